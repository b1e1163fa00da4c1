//! Finds keys, tokens and passwords, by the rules in `assets/knowledge/secrets.json`.

use std::ops::Range;
use std::sync::LazyLock;

use crate::knowledge::rules::Rules;

/// A shorter secret may also be an ordinary word or number, so it is masked only where it was
/// found.
const MIN_RECURRING_BYTES: usize = 12;
/// Recurrences are looked for this many times in one text.
const MAX_RECURRING: usize = 64;

static RULES: LazyLock<Rules> = crate::knowledge::asset!("secrets.json");

/// In no order; they may overlap.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = RULES.find(text).map(|(_, span)| span).collect();
    let long =
        spans.iter().map(|span| &text[span.clone()]).filter(|it| it.len() >= MIN_RECURRING_BYTES);
    let long: Vec<&str> = long.take(MAX_RECURRING).collect();
    for secret in long {
        spans.extend(text.match_indices(secret).map(|(at, _)| at..at + secret.len()));
    }
    spans
}
