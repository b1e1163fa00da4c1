//! Faults of kops itself: how each shows, which releases have it, and the way round it.

use std::sync::LazyLock;

use serde::Deserialize;

use super::columns::Column;
use super::signature::Signature;
use super::table::{BUGS, Row};
use crate::message::identity::REPO;

pub struct KnownBug {
    row: Row,
    /// Its pattern is empty if the frames say enough.
    pub signature: Signature,
}

/// What is needed only once a bug's signature has been seen.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BugFacts {
    pub pull_request: u32,
    /// The merge on master, then its cherry-picks.
    pub commits: Vec<String>,
    /// The first release of each minor with the fix. All after the last have it too.
    pub fixed_in: Vec<String>,
    /// The first release with the bug, where that is known.
    pub since: Option<String>,
    pub cloud: Option<String>,
    /// Without the bug, the same text is commonly the user's or the cloud's fault.
    pub needs_release: bool,
    pub harmless: bool,
    pub documentation: String,
    pub workaround: Vec<String>,
    pub example: String,
}

impl KnownBug {
    pub fn built_in() -> &'static [Self] {
        static ALL: LazyLock<Vec<KnownBug>> = LazyLock::new(|| {
            BUGS.rows().map(|row| KnownBug { row, signature: Signature::compiled(row) }).collect()
        });
        &ALL
    }

    pub fn id(&self) -> &'static str {
        self.row.get(Column::Id)
    }

    pub fn slug(&self) -> &'static str {
        self.row.get(Column::Slug)
    }

    pub fn title(&self) -> &'static str {
        self.row.get(Column::Title)
    }

    pub fn file(&self) -> &'static str {
        self.row.get(Column::File)
    }

    pub fn tags(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.row.get(Column::Tags).lines()
    }

    /// For a panic, the functions that can be its top frame in kops.
    pub fn frames(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.row.get(Column::Frames).lines()
    }

    pub fn facts(&self) -> BugFacts {
        serde_json::from_str(self.row.get(Column::Json)).unwrap_or_default()
    }
}

impl BugFacts {
    pub fn url(&self) -> String {
        format!("https://github.com/{REPO}/pull/{}", self.pull_request)
    }

    /// The first step where the user's release is unknown.
    pub fn upgrade_step(&self) -> String {
        let bare = |name: &String| name.trim_start_matches('v').to_owned();
        let fixed: Vec<String> = self.fixed_in.iter().map(bare).collect();
        let fixed = match &fixed[..] {
            [earlier @ .., last] if !earlier.is_empty() => {
                format!("{} and {last}", earlier.join(", "))
            }
            _ => fixed.concat(),
        };
        let since =
            self.since.as_ref().map_or(String::new(), |since| format!(" since {}", bare(since)));
        format!(
            "This is a bug in kops{since}, fixed in {fixed}. If `kops version` shows a release \
             without the fix, upgrade kops."
        )
    }
}
