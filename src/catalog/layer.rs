//! Where a message's or a cause's record comes from, and the record itself on demand.

use std::borrow::Cow;
use std::sync::Arc;

use super::columns::Column;
use super::records::{self, Origin, Record};
use super::shelf::{Shelf, Span};
use super::table::Row;

pub const BUILT_IN_CREDIT: &str = "kopsdex (model-written)";

/// From the lowest precedence to the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    ErrLookup,
    Seed,
    BuiltIn,
    User,
}

pub enum Body {
    Compiled(Row),
    Read(Layer, Box<Record>, Origin),
    Shelved(Arc<Shelf>, Span),
}

impl Body {
    pub fn layer(&self) -> Layer {
        match self {
            Self::Compiled(_) => Layer::BuiltIn,
            Self::Read(layer, ..) => *layer,
            Self::Shelved(..) => Layer::ErrLookup,
        }
    }

    /// As its author wrote it.
    pub fn record(&self) -> Cow<'_, Record> {
        match self {
            Self::Compiled(row) => Cow::Owned(records::parse_one(row.get(Column::Json)).0),
            Self::Read(_, record, _) => Cow::Borrowed(record),
            Self::Shelved(shelf, span) => Cow::Owned(shelf.record(span)),
        }
    }

    /// What is wrong with a compiled record's fields. One from a file was refused for that.
    pub fn fault(&self) -> Option<String> {
        let Self::Compiled(row) = self else { return None };
        let (record, fault) = records::parse_one(row.get(Column::Json));
        fault.or(record.unknown.keys().next().map(|key| format!("`{key}` is unknown or malformed")))
    }

    /// Its file, and its place there if that is known.
    pub fn origin(&self) -> String {
        match self {
            Self::Compiled(row) => row.get(Column::File).into(),
            Self::Read(.., origin) => origin.to_string(),
            Self::Shelved(shelf, span) => shelf.origin(span).to_string(),
        }
    }

    fn credit(&self, record: &Record) -> String {
        record.advice.advice_source.clone().unwrap_or_else(|| match self {
            Self::Read(Layer::User, _, origin) => origin.file.to_string(),
            Self::Read(Layer::ErrLookup | Layer::Seed, ..) | Self::Shelved(..) => {
                "ErrLookup (model-written)".into()
            }
            Self::Read(Layer::BuiltIn, ..) | Self::Compiled(_) => BUILT_IN_CREDIT.into(),
        })
    }
}

/// Merges field by field, the highest layer first. Identity and place are left to the caller.
pub fn merged<'a>(bodies: impl Iterator<Item = &'a Body>) -> Record {
    let (mut merged, mut credits) = (Record::default(), Vec::new());
    let prose_length = |record: &Record| record.advice.texts().map(String::len).sum::<usize>();
    for body in bodies {
        let (record, length_before) = (body.record(), prose_length(&merged));
        let had_solutions = !merged.advice.solutions.is_empty();
        merged.fill_from(&record);
        merged.advice.is_teams |=
            body.layer() == Layer::User && !had_solutions && !record.advice.solutions.is_empty();
        let credit = body.credit(&record);
        if prose_length(&merged) > length_before && !credits.contains(&credit) {
            credits.push(credit);
        }
    }
    merged.advice.advice_source = (!credits.is_empty()).then(|| credits.join(", "));
    merged
}
