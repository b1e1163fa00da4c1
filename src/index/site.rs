//! A view of one stored site.

use super::table::{StoredSite, Table};
use crate::message::{Severity, SiteKind};

/// One place in the source that writes a failure.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub(super) table: &'a Table,
    pub(super) stored: &'a StoredSite,
}

/// Accessors for the fields of [`StoredSite`] that are text.
macro_rules! text_fields {
    ($($name:ident),*) => {
        $(pub fn $name(self) -> &'a str {
            self.table.text(self.stored.$name)
        })*
    };
}

impl<'a> Site<'a> {
    text_fields!(id, slug, message, function, field_kind, field_leaf, failing_call, callee, guard);

    /// The code that fills each verb.
    pub fn arguments(self) -> impl Iterator<Item = &'a str> {
        self.table.text(self.stored.arguments).lines()
    }

    pub fn file_path(self) -> &'a str {
        self.table
            .files
            .get(self.stored.file as usize)
            .map_or("", |file| self.table.text(file.path))
    }

    pub fn line(self) -> u32 {
        self.stored.line
    }

    pub fn kind(self) -> SiteKind {
        self.stored.kind
    }

    pub fn severity(self) -> Severity {
        self.stored.severity
    }
}
