//! What to do about a message, a cause or a known bug.

use serde::{Deserialize, Serialize};

/// Empty text and lists mean "not known".
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Advice {
    /// The diagnosis in plain words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub documentation: String,
    pub trigger_scenarios: String,
    pub common_situations: String,
    pub solutions: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cases: Vec<Case>,
    pub example_fix: Option<String>,
    pub handling_strategy: Option<String>,
    pub validation_code: Option<String>,
    pub type_guard: Option<String>,
    pub try_catch_pattern: Option<String>,
    pub prevention_tips: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<Retry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harmless: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub docs_url: Option<String>,
    /// The placeholder that each verb fills.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub value_names: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice_source: Option<String>,
    /// The solutions are the user's own.
    #[serde(skip)]
    pub is_teams: bool,
}

/// Steps for when the paste shows all that is named here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// A regex on the whole error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cloud: Option<String>,
    /// The beginning of kops's subcommand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// A semver requirement on kops's release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub releases: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    pub solutions: Vec<String>,
}

/// Whether waiting or retrying can help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Retry {
    Yes,
    No,
    Depends,
}

impl Retry {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Yes => "Waiting or retrying can help.",
            Self::No => "Retrying will not help until something is changed.",
            Self::Depends => "Whether retrying helps depends on the underlying error.",
        }
    }
}

/// For each named field that `$upper` leaves empty, takes `$lower`'s.
macro_rules! fill_gaps {
    ($upper:ident, $lower:ident: $($field:ident),+) => {
        $(if $crate::catalog::advice::is_default(&$upper.$field) {
            $upper.$field.clone_from(&$lower.$field);
        })+
    };
}
pub(super) use fill_gaps;

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Advice {
    pub fn is_empty(&self) -> bool {
        self.solutions.is_empty() && self.documentation.is_empty()
    }

    /// Fills the gaps from a lower layer's advice.
    pub(super) fn fill_from(&mut self, lower: &Self) {
        // A lower layer's cases would put its steps before this one's.
        if self.solutions.is_empty() {
            fill_gaps!(self, lower: solutions, cases, is_teams);
        }
        fill_gaps!(self, lower:
            title, documentation, trigger_scenarios, common_situations, example_fix,
            handling_strategy, validation_code, type_guard, try_catch_pattern, prevention_tips,
            retry, harmless, docs_url, value_names
        );
    }

    /// Every piece of prose outside the cases that may hold commands and placeholders.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let prose = [&self.documentation, &self.trigger_scenarios, &self.common_situations];
        self.solutions.iter().chain(prose).chain(&self.prevention_tips).chain(&self.title)
    }
}

impl Case {
    /// What it is for, in a few words.
    pub fn heading(&self) -> String {
        let conditions = [
            self.cloud.as_ref().map(|cloud| format!("on {cloud}")),
            self.command.as_ref().map(|command| format!("in kops {command}")),
            self.releases.as_ref().map(|releases| format!("with kops {releases}")),
            (!self.programs.is_empty()).then(|| format!("from {}", self.programs.join(" or "))),
            self.when
                .as_ref()
                .filter(|_| self.title.is_none())
                .map(|when| format!("with /{when}/")),
        ];
        let conditions = conditions.into_iter().flatten().collect::<Vec<_>>().join(", ");
        match &self.title {
            Some(title) if conditions.is_empty() => title.clone(),
            Some(title) => format!("{title} ({conditions})"),
            None => format!("If it is {conditions}"),
        }
    }
}
