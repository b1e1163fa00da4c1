//! Records as a model gets them.

use rmcp::schemars::JsonSchema;
use serde::Serialize;

use super::brief::{MAX_LINE_CHARS, MAX_PROSE_CHARS, brief, briefs, line, word_for};
use crate::catalog::Entry;

#[derive(Serialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub struct Matches {
    /// How many records match, of which the best are listed.
    pub total: usize,
    pub matches: Vec<Match>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
#[serde(rename_all = "camelCase")]
pub struct Match {
    /// For get_error.
    slug: String,
    /// A Go format string, or the title of a cause or a known bug.
    message: String,
    /// Where it is written.
    place: String,
    has_advice: bool,
}

impl Match {
    pub fn of(entry: Entry) -> Self {
        Self {
            slug: line(entry.slug()),
            message: line(entry.message()),
            place: line(&entry.label()),
            has_advice: entry.has_advice(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
#[serde(rename_all = "camelCase")]
pub struct Detail {
    #[serde(flatten)]
    record: Match,
    /// The diagnosis in plain words.
    title: Option<String>,
    documentation: String,
    trigger_scenarios: String,
    /// The likeliest remedy first. A <placeholder> stands for the user's own value.
    solutions: Vec<String>,
    /// Whether waiting or retrying can help: yes, no or depends.
    retry: Option<String>,
    /// For a known bug, the kops releases that fix it.
    fixed_in: Vec<String>,
    url: Option<String>,
    source_code: Option<String>,
    /// Who wrote the advice.
    advice_source: Option<String>,
}

impl Detail {
    pub fn of(entry: Entry) -> Self {
        let record = entry.record();
        let source_url = Some(record.place.github_url).filter(|url| !url.is_empty());
        Self {
            record: Match::of(entry),
            title: record.advice.title.as_deref().map(line),
            documentation: brief(&record.advice.documentation, MAX_PROSE_CHARS),
            trigger_scenarios: brief(&record.advice.trigger_scenarios, MAX_PROSE_CHARS),
            solutions: briefs(&record.advice.solutions, MAX_PROSE_CHARS),
            retry: record.advice.retry.map(word_for),
            fixed_in: record.bug.map_or_else(Vec::new, |bug| briefs(&bug.fixed_in, MAX_LINE_CHARS)),
            url: record.advice.docs_url.or(source_url).as_deref().map(line),
            source_code: record.place.source_code.map(|code| brief(&code, 2 * MAX_PROSE_CHARS)),
            advice_source: record.advice.advice_source.as_deref().map(line),
        }
    }
}
