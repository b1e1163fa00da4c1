//! The flat record: ErrLookup's schema 2, plus the fields that kopsdex adds.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::catalog::advice::{Advice, fill_gaps};
use crate::message::identity::REPO;
use crate::message::{Severity, SiteKind};

pub const SCHEMA_VERSION: u64 = 2;

/// One error message at one place, a cause or a known bug. Empty text and lists mean "not known".
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub id: String,
    pub repo: String,
    pub slug: String,
    pub error_code: Option<String>,
    /// For a cause, its title.
    pub error_message: String,
    pub message_pattern: String,
    pub error_type: String,
    pub error_class: Option<String>,
    pub http_status: Option<u32>,
    pub severity: Option<Severity>,
    #[serde(flatten)]
    pub place: Place,
    #[serde(flatten)]
    pub advice: Advice,
    pub tags: Vec<String>,
    pub background_tag: Option<String>,
    pub analyzed_at: Option<String>,
    pub content_changed_at: Option<String>,
    pub schema_version: u64,
    #[serde(flatten)]
    pub cause: CauseFields,
    #[serde(flatten)]
    pub bug: Option<BugFields>,
    /// Fields that this release does not know, kept for `export`.
    #[serde(flatten)]
    pub unknown: Map<String, Value>,
}

/// What belongs to one commit, and so is never merged field by field.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub file_path: String,
    pub line_number: Option<u32>,
    pub source_code: Option<String>,
    pub source_code_start: Option<u32>,
    pub source_code_end: Option<u32>,
    pub github_url: String,
    pub analyzed_sha: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kops_version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site_kind: Option<SiteKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field_kind: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failing_call: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guard: Option<String>,
    /// The code that fills each verb.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CauseFields {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub specificity: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub programs: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_program: bool,
    /// It is only how another program's failure looks from here.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub consequence: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BugFields {
    pub pull_request: u32,
    pub fixed_in: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cloud: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<String>,
}

impl Record {
    pub fn is_cause(&self) -> bool {
        self.cause.pattern.is_some()
    }

    /// Fills the gaps in all but identity and place from a record of a lower layer.
    pub(in crate::catalog) fn fill_from(&mut self, lower: &Self) {
        self.advice.fill_from(&lower.advice);
        fill_gaps!(self, lower:
            error_class, http_status, severity, tags, background_tag, analyzed_at,
            content_changed_at, error_type
        );
        let (cause, lower_cause) = (&mut self.cause, &lower.cause);
        fill_gaps!(cause, lower_cause:
            pattern, specificity, example, programs, needs_program, consequence
        );
        for (key, value) in &lower.unknown {
            self.unknown.entry(key).or_insert_with(|| value.clone());
        }
    }
}

impl Place {
    /// `file:line`, or as much of it as is known.
    pub fn label(&self) -> String {
        place_label(&self.file_path, self.line_number)
    }

    /// The link to it on GitHub, if its commit is known.
    pub fn permalink(&self) -> Option<String> {
        let lines = match (self.source_code_start.zip(self.source_code_end), self.line_number) {
            (Some((start, end)), _) => format!("#L{start}-L{end}"),
            (None, line) => line.map(|line| format!("#L{line}")).unwrap_or_default(),
        };
        let Self { analyzed_sha: commit, file_path: path, .. } = self;
        let is_known = !commit.is_empty() && !path.is_empty();
        is_known.then(|| format!("https://github.com/{REPO}/blob/{commit}/{path}{lines}"))
    }
}

pub fn place_label(file_path: &str, line: Option<u32>) -> String {
    line.map_or_else(|| file_path.into(), |line| format!("{file_path}:{line}"))
}
