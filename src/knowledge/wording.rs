//! The advice that a mechanism gives, as against an entry of the catalog.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

static WORDINGS: LazyLock<BTreeMap<String, Wording>> = super::asset!("wording.json");

/// With placeholders, as any advice has them.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wording {
    pub title: String,
    pub steps: Vec<String>,
    pub documentation: String,
}

/// `name` is a key of the file.
pub fn of(name: &str) -> &'static Wording {
    &WORDINGS[name]
}
