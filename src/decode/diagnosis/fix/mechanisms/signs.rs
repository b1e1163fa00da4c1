//! The wordings that set a mechanism going, and the name that each is about.

use std::sync::LazyLock;

use crate::knowledge::rules::Rules;

static RULES: LazyLock<Rules> = crate::knowledge::asset!("signs.json");

pub struct Signs<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Signs<'a> {
    pub fn of(text: &'a str) -> Self {
        Self(RULES.find(text).map(|(name, span)| (name, &text[span])).collect())
    }

    /// `name` is a rule's in `assets/knowledge/signs.json`.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.0.iter().find(|(own, _)| *own == name).map(|(_, found)| *found)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}
