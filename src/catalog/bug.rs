//! Faults of kops itself: how each shows, which releases have it, and the way round it.

use std::sync::LazyLock;

use serde::Deserialize;

use super::columns::Column;
use super::signature::Signature;
use super::table::{BUGS, Row};
use crate::history::{Release, Releases};
use crate::knowledge::wording;
use crate::message::identity::REPO;
use crate::message::version;
use crate::text::listed;

pub struct KnownBug {
    pub(super) row: Row,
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

    /// The releases that have it, as far as is known.
    pub fn affected(&self) -> Releases {
        let (fixes, since) = (self.fixes(), self.since.as_deref().and_then(version::parse));
        let has_fix = |release: Release| {
            fixes.last().is_some_and(|last| release >= *last)
                || fixes.iter().any(|fix| fix.minor() == release.minor() && release >= *fix)
        };
        let is_old_enough = |it: Release| since.as_ref().is_none_or(|since| it.version() >= since);
        Releases::all().filter(|release| is_old_enough(release) && !has_fix(release))
    }

    pub fn fixes(&self) -> Vec<Release> {
        self.fixed_in.iter().filter_map(|name| Release::named(name)).collect()
    }

    /// `1.29.2 and 1.30.0`, without the fixes that were picked to branches which never had the bug.
    pub fn fixes_label(&self) -> String {
        let first = self.affected().first();
        let fixes = self.fixes().into_iter().filter(|fix| Some(*fix) > first);
        listed(&Vec::from_iter(fixes.map(|fix| fix.to_string())))
    }

    pub fn affected_label(&self) -> String {
        match (&self.since, self.fixes().first()) {
            (None, Some(fix)) => format!("before {fix}"),
            _ => self.affected().label(),
        }
    }

    /// The first step where the user's release is unknown.
    pub fn upgrade_step(&self) -> String {
        let values = [("affected", self.affected_label()), ("fixed", self.fixes_label())];
        let values = values.map(|(name, value)| (name.to_owned(), value));
        super::steps::fill(&wording::of("bug-in-some-release").steps[0], &values).text
    }
}
