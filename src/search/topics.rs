//! The topics by which the commoner failures are browsed.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    /// What follows `topic:` in a query.
    pub name: &'static str,
    #[serde(rename = "topic")]
    pub title: &'static str,
    /// The commonest first.
    pub slugs: Vec<&'static str>,
}

impl Topic {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Topic>> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../assets/topics.json")).expect("topics.json")
        });
        &ALL
    }

    /// The query that lists it.
    pub fn query(&self) -> String {
        format!("topic:{}", self.name)
    }
}
