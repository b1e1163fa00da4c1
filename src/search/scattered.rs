//! Fuzzy search by slug and tag: `bckt` finds `bucket`.

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

/// The fuzzy matcher costs pattern times text, so it judges only the tightest names.
const JUDGED: usize = 150;
const MAX_NAME_BYTES: usize = 300;

fn matcher() -> SkimMatcherV2 {
    SkimMatcherV2::default().ignore_case()
}

/// The names that have the letters of `word` in order, each with a score of at most 1.
pub fn matches<'a, T>(word: &str, names: impl Iterator<Item = (&'a str, T)>) -> Vec<(T, f32)> {
    let names = names.filter(|(name, _)| name.len() <= MAX_NAME_BYTES);
    let mut having: Vec<(usize, &str, T)> = names
        .filter_map(|(name, item)| Some((spread(name.as_bytes(), word.as_bytes())?, name, item)))
        .collect();
    having.sort_by_key(|(spread, name, _)| (*spread, name.len()));
    let matcher = matcher();
    let perfect = matcher.fuzzy_match(word, word).unwrap_or(1).max(1) as f32;
    let judged = having.into_iter().take(JUDGED).filter_map(|(_, name, item)| {
        Some((item, (matcher.fuzzy_match(name, word)? as f32 / perfect).clamp(0.1, 1.0)))
    });
    judged.collect()
}

/// The characters of `name` that are the letters of `word`.
pub fn positions(word: &str, name: &str) -> Vec<usize> {
    let found = (name.len() <= MAX_NAME_BYTES).then(|| matcher().fuzzy_indices(name, word));
    found.flatten().map(|(_, positions)| positions).unwrap_or_default()
}

/// The length of a short stretch of `text` that has the bytes of `word` in order.
fn spread(text: &[u8], word: &[u8]) -> Option<usize> {
    let end = word
        .iter()
        .try_fold(0, |from, byte| Some(from + memchr::memchr(*byte, &text[from..])? + 1))?;
    let start = word.iter().rev().try_fold(end, |to, byte| memchr::memrchr(*byte, &text[..to]))?;
    Some(end - start)
}
