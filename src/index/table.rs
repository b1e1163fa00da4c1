//! An index's sites as they are stored. All strings share one buffer, so that loading them costs
//! a few allocations.

use serde::{Deserialize, Serialize};

use crate::message::{Severity, SiteKind};

/// Start and length in the table's buffer.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Text(pub u32, pub u32);

/// This and the two structs below are the stored format: a change needs a new format version.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Table {
    pub text: String,
    pub files: Vec<StoredFile>,
    pub sites: Vec<StoredSite>,
    pub edges: Vec<(Text, Text)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredFile {
    pub path: Text,
    pub source_offset: u64,
    pub source_length: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSite {
    pub file: u32,
    pub line: u32,
    pub kind: SiteKind,
    pub severity: Severity,
    pub id: Text,
    pub slug: Text,
    pub message: Text,
    pub function: Text,
    pub field_kind: Text,
    pub field_leaf: Text,
    pub failing_call: Text,
    pub callee: Text,
    pub guard: Text,
    /// One a line.
    pub arguments: Text,
}

impl Table {
    pub fn text(&self, Text(start, length): Text) -> &str {
        self.text.get(start as usize..start as usize + length as usize).unwrap_or_default()
    }
}
