//! A finding's hops and frames, as a stack trace.

use super::Block;
use crate::catalog::place_label;
use crate::decode::{Finding, Hop, MatchKind};
use crate::text::{counted, one_line, shortened};

const MAX_VALUE_CHARS: usize = 100;
const MAX_LISTED_ALTERNATIVES: usize = 3;

/// The values of a hop, less the one that only repeats what is inside it.
pub fn own_values(finding: &Finding, position: usize) -> Vec<String> {
    let values = &finding.chain[position].values;
    let has_inner = position + 1 < finding.chain.len() || finding.cause.is_some();
    let wrapped = (0..values.len()).max_by_key(|at| values[*at].len()).filter(|_| has_inner);
    let own =
        values.iter().enumerate().filter(|(at, value)| Some(*at) != wrapped && !value.is_empty());
    own.map(|(_, value)| shortened(&one_line(value), MAX_VALUE_CHARS)).collect()
}

pub fn frames(finding: &Finding) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (depth, hop) in finding.chain.iter().enumerate() {
        let doubt = if hop.match_kind == MatchKind::Approximate { "  (approximate)" } else { "" };
        blocks.push(Block::Frame {
            depth,
            title: one_line(&hop.error_message) + doubt,
            details: hop_details(hop, &own_values(finding, depth)),
        });
    }
    if let Some(cause) = finding.cause.as_ref().filter(|_| !finding.chain.is_empty()) {
        blocks.push(Block::Frame {
            depth: finding.chain.len(),
            title: format!("cause: {}", cause.title),
            details: Vec::new(),
        });
    }
    let frames = finding.frames.iter().map(ToString::to_string);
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
    let gone_since = hop.releases.as_ref().and_then(|releases| releases.gone_since);
    details.extend(gone_since.map(|release| format!("gone since kops {}", &release[1..])));
    let others = hop.alternatives.iter().take(MAX_LISTED_ALTERNATIVES);
    details.extend(
        others.map(|other| format!("or {}", place_label(&other.file_path, other.line_number))),
    );
    let unlisted = hop.alternatives.len().saturating_sub(MAX_LISTED_ALTERNATIVES);
    details.extend((unlisted > 0).then(|| format!("or {}", counted(unlisted, "other site"))));
    details
}
