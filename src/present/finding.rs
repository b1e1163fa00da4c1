//! Findings as a document: the error, its stack trace, and the advice most likely to help.

use super::{Block, remarks, shortened, steps};
use crate::catalog::{Retry, place_label};
use crate::decode::{Finding, Hop, MatchKind, Report};
use crate::text::{counted, one_line};

const MAX_QUOTED_CHARS: usize = 2_000;
const MAX_VALUE_CHARS: usize = 100;
const MAX_LISTED_ALTERNATIVES: usize = 3;

pub fn report(report: &Report) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut advised = Vec::new();
    for finding in &report.findings {
        blocks.extend(trace(finding));
        // Advice that was just given for the same error is not given again.
        let advice = advice(finding, None);
        if advised.contains(&advice) && !advice.is_empty() {
            blocks.push(Block::Aside("The fix is the same as above.".into()));
        } else {
            blocks.extend(advice.iter().cloned());
            advised.push(advice);
        }
    }
    blocks.extend(report.notes.iter().cloned().map(Block::Caution));
    blocks
}

/// `line 3, 12 times`
pub fn when(finding: &Finding) -> String {
    match finding.count {
        1 => format!("line {}", finding.line),
        count => format!("line {}, {}", finding.line, counted(count as usize, "time")),
    }
}

/// The finding in a few words: its cause, or else its innermost message.
pub fn headline(finding: &Finding) -> String {
    let innermost = finding.chain.last().map(|hop| one_line(&hop.error_message));
    let title = finding.cause.as_ref().map(|cause| cause.title.clone()).or(innermost);
    shortened(
        &title.unwrap_or_else(|| "An error that kopsdex does not know".into()),
        MAX_VALUE_CHARS,
    )
}

/// The values of a hop, less the one that only repeats what is inside it.
pub fn own_values(finding: &Finding, position: usize) -> Vec<String> {
    let values = &finding.chain[position].values;
    let has_inner = position + 1 < finding.chain.len() || finding.cause.is_some();
    let wrapped = (0..values.len()).max_by_key(|at| values[*at].len()).filter(|_| has_inner);
    let own =
        values.iter().enumerate().filter(|(at, value)| Some(*at) != wrapped && !value.is_empty());
    own.map(|(_, value)| shortened(&one_line(value), MAX_VALUE_CHARS)).collect()
}

pub fn trace(finding: &Finding) -> Vec<Block> {
    let title = format!("{} ({})", headline(finding), when(finding));
    let mut blocks = vec![
        Block::Title(title, finding.severity),
        Block::Quote(shortened(&finding.text, MAX_QUOTED_CHARS)),
    ];
    for (depth, hop) in finding.chain.iter().enumerate() {
        let doubt = if hop.match_kind == MatchKind::Approximate { "  (approximate)" } else { "" };
        blocks.push(Block::Frame {
            depth,
            title: one_line(&hop.error_message) + doubt,
            details: hop_details(hop, &own_values(finding, depth)),
        });
    }
    if let Some(cause) = &finding.cause {
        blocks.push(Block::Frame {
            depth: finding.chain.len(),
            title: format!("cause: {}", cause.title),
            details: Vec::new(),
        });
    }
    let frames = finding
        .frames
        .iter()
        .map(|frame| format!("{} at {}:{}", frame.function, frame.file_path, frame.line_number));
    blocks.extend(frames.skip(1).map(|frame| Block::Fact("called from".into(), frame)));
    blocks
}

fn hop_details(hop: &Hop, values: &[String]) -> Vec<String> {
    let function =
        if hop.function.is_empty() { String::new() } else { format!(" in {}", hop.function) };
    let mut details: Vec<String> = (!hop.file_path.is_empty())
        .then(|| format!("at {}{function}", place_label(&hop.file_path, hop.line_number)))
        .into_iter()
        .collect();
    details.extend((!values.is_empty()).then(|| format!("with {}", values.join(", "))));
    details.extend(hop.field.iter().map(|field| format!("field {field}")));
    let others = hop.alternatives.iter().take(MAX_LISTED_ALTERNATIVES);
    details.extend(
        others.map(|other| format!("or {}", place_label(&other.file_path, other.line_number))),
    );
    let unlisted = hop.alternatives.len().saturating_sub(MAX_LISTED_ALTERNATIVES);
    details.extend((unlisted > 0).then(|| format!("or {}", counted(unlisted, "other site"))));
    details
}

/// The earlier findings that hold the reason, each in a line.
fn related(finding: &Finding) -> Vec<Block> {
    let heading =
        (!finding.related.is_empty()).then(|| Block::Heading("The reason came earlier".into()));
    let lines = finding.related.iter().map(|other| {
        Block::Fact(when(other), shortened(&one_line(&other.text), 3 * MAX_VALUE_CHARS))
    });
    heading.into_iter().chain(lines).collect()
}

/// The finding whose advice helps most: one that only gave up defers to the reason before it.
fn advised(finding: &Finding) -> &Finding {
    let reason = finding.related.iter().find(|other| other.leading_advice().next().is_some());
    reason.filter(|_| finding.cause.is_none()).unwrap_or(finding)
}

/// `except` is a catalog row whose advice the caller shows itself.
pub fn advice(finding: &Finding, except: Option<usize>) -> Vec<Block> {
    let mut blocks = if finding.cause.is_none() { related(finding) } else { Vec::new() };
    for (title, solutions, about) in
        advised(finding).leading_advice().filter(|(.., about)| Some(about.row) != except)
    {
        blocks
            .push(Block::Heading(format!("Fix: {}", shortened(&one_line(title), MAX_VALUE_CHARS))));
        blocks.extend(steps(solutions));
        blocks.extend(
            (!about.documentation.is_empty()).then(|| Block::Prose(about.documentation.clone())),
        );
        blocks.extend(remarks(about.retry.map(Retry::sentence), about.advice_source.as_deref()));
        blocks.extend(about.docs_url.clone().map(Block::Aside));
    }
    blocks
}
