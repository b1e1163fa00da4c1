//! What the decoder reports. These types are also the JSON of `kopsdex explain --json`.

use serde::Serialize;

use super::panic::Frame;
use crate::catalog::Retry;
use crate::catalog::steps::Values;
use crate::message::Severity;

/// Everything found in one input.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The most important first.
    pub findings: Vec<Finding>,
    /// Remarks on the input as a whole, such as that it seems to come from another kops version.
    pub notes: Vec<String>,
    /// Distinct errors left out because there were too many.
    pub dropped: u64,
}

/// One error, with its repeats folded in. Keys, tokens and passwords in it are masked.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its first line in the input, from one.
    pub line: u64,
    /// How often it occurred.
    pub count: u64,
    /// The error as it was printed, without log prefixes.
    pub text: String,
    /// How bad it is.
    pub severity: Severity,
    /// The places in kops that wrote it, outermost first; may be empty.
    pub chain: Vec<Hop>,
    /// The root cause that kops passed on, if it is a known one.
    pub cause: Option<Cause>,
    /// Earlier findings that hold this one's reason.
    pub related: Vec<Finding>,
    /// Which member of an aggregate error this finding is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) member: Option<String>,
    /// A panic's frames in kops, innermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) frames: Vec<Frame>,
    #[serde(skip)]
    pub(crate) key: u64,
}

/// One kops message inside an error.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Hop {
    /// The record's id.
    pub id: String,
    /// The record's slug.
    pub slug: String,
    /// The format string in the source.
    pub error_message: String,
    /// From the top of kops's source tree.
    pub file_path: String,
    /// The line in that file, where it is known.
    pub line_number: Option<u32>,
    /// How sure the match is.
    #[serde(rename = "match")]
    pub match_kind: MatchKind,
    /// What filled each verb; empty for a reworded message.
    pub values: Vec<String>,
    /// Other sites with the same text that may have written it, the likeliest first.
    pub alternatives: Vec<Alternative>,
    /// The record's own solutions, filled in with the values.
    pub solutions: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) function: String,
    /// A field error's path as the user's v1alpha2 YAML has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) field: Option<String>,
    #[serde(flatten)]
    pub(crate) about: AboutAdvice,
}

/// How sure a match is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MatchKind {
    /// The wording is the source's, and it stands where kops would put it.
    Exact,
    /// The wording differs, or is too common to prove that kops wrote it.
    Approximate,
}

/// Another site with a hop's text.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Alternative {
    /// The record's id.
    pub id: String,
    /// From the top of kops's source tree.
    pub file_path: String,
    /// The line in that file, where it is known.
    pub line_number: Option<u32>,
    #[serde(skip)]
    pub(crate) row: usize,
}

/// Advice for text that kops passed on but did not write.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// The cause's slug.
    pub slug: String,
    /// What went wrong, in a few words.
    pub title: String,
    /// Filled in with what the text holds.
    pub solutions: Vec<String>,
    /// The foreign part of the error.
    pub text: String,
    #[serde(flatten)]
    pub(crate) about: AboutAdvice,
}

/// What hops and causes both carry beside their solutions.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AboutAdvice {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub documentation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<Retry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub docs_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice_source: Option<String>,
    /// The catalog row.
    #[serde(skip)]
    pub row: usize,
    #[serde(skip)]
    pub placeholders: Values,
}

impl Finding {
    /// The advice most likely to help: the cause's, then the innermost hop's that has any.
    pub(crate) fn leading_advice(&self) -> impl Iterator<Item = (&str, &[String], &AboutAdvice)> {
        let cause = self
            .cause
            .iter()
            .map(|cause| (cause.title.as_str(), &cause.solutions[..], &cause.about));
        let hop = self.chain.iter().rev().find(|hop| !hop.solutions.is_empty());
        cause.chain(hop.map(|hop| (hop.error_message.as_str(), &hop.solutions[..], &hop.about)))
    }
}
