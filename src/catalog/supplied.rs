//! What one layer says about one message: enough to merge and match it, and the rest on demand.

use super::columns::Column;
use super::layer::{Body, Layer};
use super::records::{Origin, Record};
use super::table::{Row, Text};
use crate::message::scope::Scope;
use crate::message::{Severity, SiteKind, verbs};
use crate::text::restore_ascii;

pub struct Supplied {
    pub id: Text,
    pub slug: Text,
    pub message: Text,
    /// A `messagePattern` that says more than the message does.
    pub pattern: Text,
    pub title: Text,
    pub file_path: Text,
    pub line: Option<u32>,
    pub function: Text,
    pub kind: Option<SiteKind>,
    pub field_kind: Text,
    pub severity: Option<Severity>,
    /// One a line.
    pub tags: Text,
    pub has_advice: bool,
    pub has_snippet: bool,
    /// Its author gave the id, so it stands for that record and no other.
    pub has_own_id: bool,
    /// It only changes fields of a record from another layer.
    pub is_override: bool,
    pub shape: u64,
    pub body: Body,
}

impl Supplied {
    pub fn compiled(row: Row) -> Self {
        Self {
            id: row.text(Column::Id),
            slug: row.text(Column::Slug),
            message: row.text(Column::Message),
            pattern: Text::default(),
            title: row.text(Column::Title),
            file_path: row.text(Column::FilePath),
            line: row.value(Column::Line),
            function: row.text(Column::Function),
            kind: row.variant(Column::Kind),
            field_kind: row.text(Column::FieldKind),
            severity: row.variant(Column::Severity),
            tags: row.text(Column::Tags),
            has_advice: true,
            has_snippet: false,
            has_own_id: false,
            is_override: false,
            shape: verbs::shape(row.get(Column::Message)),
            body: Body::Compiled(row),
        }
    }

    pub fn read(layer: Layer, record: Box<Record>, origin: Origin) -> Self {
        let text = |text: &String| Text::from(text.clone());
        let optional = |given: &Option<String>| given.as_ref().map(text).unwrap_or_default();
        Self {
            id: text(&record.id),
            slug: text(&record.slug),
            message: text(&record.error_message),
            pattern: text(&record.message_pattern),
            title: optional(&record.advice.title),
            file_path: text(&record.place.file_path),
            line: record.place.line_number,
            function: optional(&record.place.function),
            kind: record.place.site_kind,
            field_kind: optional(&record.place.field_kind),
            severity: record.severity,
            tags: record.tags.join("\n").into(),
            has_advice: !record.advice.is_empty(),
            has_snippet: record.place.source_code.is_some(),
            has_own_id: false,
            is_override: false,
            // An editor may have put its own spaces and quotes into the message.
            shape: verbs::shape(&restore_ascii(&record.error_message)),
            body: Body::Read(layer, record, origin),
        }
    }

    pub fn layer(&self) -> Layer {
        self.body.layer()
    }

    pub fn scope(&self) -> Scope {
        match &*self.file_path {
            "" => Scope::of_tags(self.tags.lines()),
            path => Scope::of_path(path),
        }
    }
}
