//! A finding in the words that were printed.

use crate::decode::Finding;
use crate::message::verbs::{self, Part};
use crate::present::finding::headline;
use crate::text::{counted, one_line, sanitize, shortened};

const MAX_VALUE_CHARS: usize = 400;

/// The diagnosis, or else the error itself.
pub fn title(finding: &Finding) -> String {
    headline(finding).replace('`', "")
}

/// A hop's message in pieces, each true if it is a value. What the next row shows is left out.
pub fn message(finding: &Finding, position: usize) -> Vec<(String, bool)> {
    let hop = &finding.chain[position];
    let has_inner = position + 1 < finding.chain.len() || finding.cause.is_some();
    let inner = (0..hop.values.len()).max_by_key(|at| hop.values[*at].len()).filter(|_| has_inner);
    let mut values = hop.values.iter().enumerate();
    let pieces = verbs::parts(hop.error_message.trim()).map(|part| match part {
        Part::Text(text) => (sanitize(text).replace(['\n', '\t'], " "), false),
        Part::Verb(_) => match values.next().filter(|(at, _)| Some(*at) != inner) {
            Some((_, value)) => (one_line(&shortened(value, MAX_VALUE_CHARS)), true),
            None => ("…".into(), false),
        },
    });
    let mut pieces: Vec<_> = pieces.collect();
    if has_inner && pieces.len() > 1 && pieces.pop_if(|(text, _)| text == "…").is_some() {
        pieces.last_mut().into_iter().for_each(|(text, _)| text.truncate(text.trim_end().len()));
    }
    pieces
}

/// The error from its innermost message on, which is the same whatever wrapped it.
pub fn core(finding: &Finding) -> &str {
    let text = finding.member.as_deref().unwrap_or(&finding.text);
    let opening = finding.chain.last().and_then(|hop| verbs::parts(&hop.error_message).next());
    let start = match opening {
        Some(Part::Text(opening)) => text.find(opening.trim()),
        _ => None,
    };
    start.map_or_else(|| text.trim_start_matches("Error: "), |start| &text[start..])
}

pub fn consequences(count: usize) -> String {
    counted(count, "consequence")
}

pub fn noise(count: usize) -> String {
    format!("{} that passed or did no harm", counted(count, "error"))
}
