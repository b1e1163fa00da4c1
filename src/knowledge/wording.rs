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
    /// The slug of the cause that it comes under, where the error matches no entry.
    pub cause: String,
}

impl Wording {
    /// Its steps with one placeholder replaced as it stands, backticks and all.
    pub fn steps_with(&self, name: &str, text: &str) -> Vec<String> {
        self.steps.iter().map(|step| step.replace(&format!("{{{{{name}}}}}"), text)).collect()
    }
}

pub fn find(name: &str) -> Option<&'static Wording> {
    WORDINGS.get(name)
}

/// `name` is a key of the file.
pub fn of(name: &str) -> &'static Wording {
    &WORDINGS[name]
}
