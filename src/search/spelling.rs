//! What may be meant by a word that no entry has.

use std::cmp::Reverse;

use super::corpus::Corpus;
use super::outline::Outline;
use super::segment::Word;

const MAX_GUESSES: usize = 24;
const SHORTEST_TYPO: usize = 4;
const SHORTEST_DOUBLE_TYPO: usize = 8;
const SHORTEST_INSIDE: usize = 4;
const SHORTEST_PIECE: usize = 3;

/// The commonest first.
fn commonest<'a>(words: impl Iterator<Item = Word<'a>>) -> Vec<Word<'a>> {
    let mut words: Vec<Word> = words.collect();
    words.sort_by_key(|word| Reverse(word.postings().len()));
    // Each segment has its own share of a word.
    let texts: Vec<&str> = words.iter().take(MAX_GUESSES).map(|word| word.text).collect();
    words.retain(|word| texts.contains(&word.text));
    words
}

pub fn completions<'a>(corpus: &'a Corpus, typed: &str) -> Vec<Word<'a>> {
    commonest(corpus.beginning_with(typed))
}

pub fn holding<'a>(corpus: &'a Corpus, typed: &str) -> Vec<Word<'a>> {
    let own = Outline::of(typed);
    let all = (typed.len() >= SHORTEST_INSIDE).then(|| corpus.with_outline(|it| it.may_hold(own)));
    let longer = all.into_iter().flatten().filter(|word| word.text.len() > typed.len());
    commonest(longer.filter(|word| word.text.contains(typed)))
}

/// The words that the fewest swapped, missing, added or wrong letters lead to.
pub fn corrections<'a>(corpus: &'a Corpus, typed: &str) -> Vec<&'a str> {
    // `ec2` and `403` are not `ec3` and `404` mistyped.
    if typed.len() < SHORTEST_TYPO || !typed.starts_with(char::is_alphabetic) {
        return Vec::new();
    }
    let allowed = if typed.len() < SHORTEST_DOUBLE_TYPO { 1 } else { 2 };
    let own = Outline::of(typed);
    let near: Vec<(usize, Word)> = corpus
        .with_outline(|other| other.is_within(allowed, own))
        .into_iter()
        .map(|word| (strsim::osa_distance(typed, word.text), word))
        .filter(|(distance, _)| *distance <= allowed as usize)
        .collect();
    let least = near.iter().map(|(distance, _)| *distance).min();
    let nearest = near.into_iter().filter(|(own, _)| Some(*own) == least).map(|(_, word)| word);
    let mut texts = Vec::new();
    for word in commonest(nearest) {
        texts.extend((!texts.contains(&word.text)).then_some(word.text));
    }
    texts
}

/// The fewest known words that `typed` is made of, as in `imagepullbackoff`.
pub fn pieces<'a>(corpus: &Corpus, typed: &'a str) -> Option<Vec<&'a str>> {
    let mut best: Vec<Option<Vec<&str>>> = vec![None; typed.len() + 1];
    best[0] = Some(Vec::new());
    for end in SHORTEST_PIECE..=typed.len() {
        let splits = (0..=end - SHORTEST_PIECE).filter_map(|start| {
            let (before, piece) = (best[start].as_ref()?, typed.get(start..end)?);
            corpus.exactly(piece).next().map(|_| [&before[..], &[piece]].concat())
        });
        best[end] = splits.min_by_key(Vec::len);
    }
    best.pop().flatten()
}
