//! What the decoder reports. These types are also the JSON of `kopsdex explain --json`.

use serde::Serialize;

use crate::catalog::Retry;
use crate::catalog::steps::Values;
use crate::decode::blocks::panic::Frame;
use crate::decode::lines::Time;
use crate::history::Releases;
use crate::message::{Role, Severity};

/// Everything found in one input.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// Which kops printed it; `None` without a clue, or where the clues disagree.
    pub printed_by: Option<PrintedBy>,
    /// The most important first.
    pub findings: Vec<Finding>,
    /// Remarks on the input as a whole, such as that it seems to come from another kops version.
    pub notes: Vec<String>,
    /// Distinct errors left out because there were too many.
    pub dropped: u64,
    /// How many logs were read.
    #[serde(skip)]
    pub(crate) sources: usize,
    #[serde(skip)]
    pub(crate) nodes: usize,
}

/// The releases of kops that fit a text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PrintedBy {
    /// Oldest first, such as `v1.28.0`.
    pub releases: Vec<String>,
    /// The clues.
    pub because: String,
    #[serde(skip)]
    pub(crate) set: Releases,
}

/// One error, with its repeats folded in. Keys, tokens and passwords in it are masked.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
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
    /// What wrote it, where that can be told.
    pub program: Option<String>,
    /// What it is to the other findings.
    pub role: Role,
    /// The files that have it, its first line's first. Empty for a paste.
    pub places: Vec<Place>,
    /// The one advice to lead with.
    pub fix: Option<Fix>,
    /// The places in kops that wrote it, outermost first; may be empty.
    pub chain: Vec<Hop>,
    /// The root cause that kops passed on, if it is a known one.
    pub cause: Option<Cause>,
    /// Earlier findings that hold this one's reason.
    pub related: Vec<Finding>,
    /// Less likely than `fix`, or for a cloud, command or release that the text does not show.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) other_possibilities: Vec<Fix>,
    /// The position in the report of the finding that explains this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) symptom_of: Option<usize>,
    /// Such as `on 3 of 3 control-plane nodes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) spread: Option<String>,
    /// The pods or nodes in this state, or the applications' pods that logged it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) subjects: Vec<String>,
    /// The first, the last, and a sample of those between.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "first_and_last")]
    #[serde(rename = "time")]
    pub(crate) times: Vec<Time>,
    /// Which member of an aggregate error this finding is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) member: Option<String>,
    /// A panic's frames in kops, innermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) frames: Vec<Frame>,
    /// Stays the same while more input arrives.
    #[serde(skip)]
    pub(crate) key: u64,
}

fn first_and_last<S: serde::Serializer>(times: &[Time], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map([("first", times.first()), ("last", times.last())])
}

/// Where a finding is in one file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// As the user would open it, with an archive's member after the archive's name.
    pub file: String,
    /// Its first line there, from one.
    pub line: u64,
    /// The machine that the file is from, where its path tells.
    pub node: Option<String>,
    /// How often it occurred there.
    pub count: u64,
}

/// One piece of advice, filled in with the user's values.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Fix {
    /// Of the record, cause or known bug that it comes from.
    pub slug: String,
    /// The diagnosis.
    pub title: String,
    /// The likeliest remedy first.
    pub steps: Vec<String>,
    /// For a known bug, the first release of each minor that has the fix.
    pub fixed_in: Vec<String>,
    /// A known bug's pull request, or a page of kops's docs.
    pub url: Option<String>,
    /// The releases that have a known bug.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) affects: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) documentation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) retry: Option<Retry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) advice_source: Option<String>,
    /// Told from the advice's own words, before any value went in.
    #[serde(skip)]
    pub(crate) commands: Vec<String>,
    #[serde(skip)]
    pub(crate) is_teams: bool,
    #[serde(skip)]
    pub(crate) is_harmless: bool,
    /// Its catalog row.
    #[serde(skip)]
    pub(crate) row: Option<usize>,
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
    /// The releases that have the message.
    pub(crate) releases: Option<ReleaseRange>,
    /// The permalink of its line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) url: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) function: String,
    /// A field error's path as the user's v1alpha2 YAML has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) field: Option<String>,
    #[serde(flatten)]
    pub(crate) about: AboutAdvice,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ReleaseRange {
    pub first: &'static str,
    pub last: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gone_since: Option<&'static str>,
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
