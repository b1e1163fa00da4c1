//! Keeping results short enough for a model's context.

use serde::Serialize;

use crate::text::{sanitize, shortened};

pub const MAX_LINE_CHARS: usize = 300;
pub const MAX_PROSE_CHARS: usize = 1_000;
const MAX_ITEMS: usize = 8;

/// Also without Unicode's tag characters, which a model reads and its user does not see.
pub fn brief(text: &str, limit: usize) -> String {
    shortened(&sanitize(text).replace(|c| matches!(c, '\u{e0000}'..='\u{e007f}'), ""), limit)
}

pub fn line(text: &str) -> String {
    brief(text, MAX_LINE_CHARS)
}

/// Without the middle of a long error, since its cause comes last.
pub fn both_ends(error: &str) -> String {
    let error = brief(error, usize::MAX);
    match error.char_indices().nth_back(MAX_PROSE_CHARS / 2 - 1) {
        Some((end, _)) => shortened(&error[..end], MAX_PROSE_CHARS / 2) + &error[end..],
        None => error,
    }
}

pub fn briefs(texts: &[String], limit: usize) -> Vec<String> {
    texts.iter().take(MAX_ITEMS).map(|text| brief(text, limit)).collect()
}

/// A plain enum's word in `explain --json`.
pub fn word_for(variant: impl Serialize) -> String {
    serde_json::to_value(variant)
        .ok()
        .and_then(|word| word.as_str().map(Into::into))
        .unwrap_or_default()
}
