//! Query in, ranked records out.

mod query;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use memchr::memmem::Finder;
use rayon::prelude::*;

use crate::catalog::{Catalog, Entry};
use query::{Mode, Term};

/// The fuzzy matcher costs pattern times text, so it orders only the tightest scattered hits.
const FUZZY_RANKED: usize = 300;
/// Fewer rows are searched sooner than a thread pool is started.
const MIN_PARALLEL_ROWS: usize = 10_000;
const MAX_FUZZY_TEXT: usize = 300;

/// In the order in which they count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Message,
    Tags,
    Slug,
    Path,
}

const FIELDS: [Field; 4] = [Field::Message, Field::Tags, Field::Slug, Field::Path];

pub struct Searcher {
    catalog: Arc<Catalog>,
    /// Every row's fields in lower case, each ended by a line break.
    text: String,
    /// Where each row's fields begin, and where the last ends.
    bounds: Vec<[u32; 5]>,
    /// Breaks ties: rows with advice come first, and records before causes.
    standings: Vec<u8>,
    tag_counts: OnceLock<Vec<(String, usize)>>,
}

struct Hit {
    row: usize,
    /// How many terms matched only with gaps.
    scattered: u8,
    score: i64,
}

impl Searcher {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        let mut text = String::with_capacity(catalog.entries().len() * 170);
        let bounds = catalog.entries().map(|entry| {
            let mut bounds = [text.len() as u32; 5];
            for (number, field) in FIELDS.into_iter().enumerate() {
                match field {
                    Field::Message => push_lower(&mut text, entry.message()),
                    Field::Tags => entry.tags().into_iter().for_each(|tag| {
                        push_lower(&mut text, tag);
                        text.push(' ');
                    }),
                    Field::Slug => push_lower(&mut text, entry.slug()),
                    Field::Path => push_lower(&mut text, entry.file_path()),
                }
                text.push('\n');
                bounds[number + 1] = text.len() as u32;
            }
            bounds
        });
        let bounds = bounds.collect();
        let standing =
            |entry: Entry| 2 * u8::from(!entry.has_advice()) + u8::from(entry.site().is_none());
        let standings = catalog.entries().map(standing).collect();
        Self { catalog, text, bounds, standings, tag_counts: OnceLock::new() }
    }

    fn span(&self, row: usize, field: Field) -> Range<usize> {
        self.bounds[row][field as usize] as usize..self.bounds[row][field as usize + 1] as usize - 1
    }

    fn field(&self, row: usize, field: Field) -> &str {
        &self.text[self.span(row, field)]
    }

    /// The matching rows, best first.
    pub fn search(&self, query: &str) -> Vec<usize> {
        let terms = query::parse(query);
        let mut hits: Vec<Hit> =
            (0..self.bounds.len()).map(|row| Hit { row, scattered: 0, score: 0 }).collect();
        for term in &terms {
            let finder = Finder::new(&term.text);
            // `#dns` means that tag alone, while `#dn` means any that begins so.
            let is_whole_tag =
                term.mode == Mode::Tag && self.tags(&term.text).any(|(tag, _)| tag == term.text);
            let is_kept =
                |hit: &mut Hit| self.matches(hit, term, &finder, is_whole_tag) != term.is_negated;
            if hits.len() < MIN_PARALLEL_ROWS {
                hits.retain_mut(is_kept);
            } else {
                hits = hits
                    .into_par_iter()
                    .filter_map(|mut hit| is_kept(&mut hit).then_some(hit))
                    .collect();
            }
        }
        let words: Vec<&str> = terms
            .iter()
            .filter(|term| !term.is_negated && term.mode != Mode::Tag)
            .map(|term| &*term.text)
            .collect();
        if words.len() > 1 {
            let phrases = [(Field::Message, words.join(" ")), (Field::Slug, words.join("-"))];
            for hit in hits.iter_mut().filter(|hit| hit.scattered == 0) {
                hit.score += 200
                    * i64::from(
                        phrases
                            .iter()
                            .any(|(field, phrase)| self.field(hit.row, *field).contains(phrase)),
                    );
            }
        }
        let order = |hit: &Hit| {
            let length =
                if words.is_empty() { 0 } else { self.span(hit.row, Field::Message).len() };
            (
                hit.scattered,
                Reverse(hit.score),
                self.standings[hit.row],
                length as u32,
                hit.row as u32,
            )
        };
        hits.sort_by_cached_key(order);
        let first_scattered = hits.partition_point(|hit| hit.scattered == 0);
        let tightest = &mut hits[first_scattered..];
        let ranked = tightest.len().min(FUZZY_RANKED.saturating_sub(first_scattered));
        let matcher = matcher();
        for hit in &mut tightest[..ranked] {
            let best = |word: &&str| {
                FIELDS
                    .iter()
                    .filter_map(|field| {
                        let score =
                            matcher.fuzzy_match(clipped(self.field(hit.row, *field)), word)?;
                        Some(if *field == Field::Path { score / 2 } else { score })
                    })
                    .max()
            };
            hit.score = words.iter().filter_map(best).sum();
        }
        tightest[..ranked].sort_by_cached_key(order);
        hits.into_iter().map(|hit| hit.row).collect()
    }

    /// Adds what a matching term is worth to the hit.
    fn matches(&self, hit: &mut Hit, term: &Term, finder: &Finder, is_whole_tag: bool) -> bool {
        let (row, word) = (hit.row, term.text.as_str());
        if term.mode == Mode::Tag {
            return self
                .field(row, Field::Tags)
                .split(' ')
                .any(|tag| if is_whole_tag { tag == word } else { tag.starts_with(word) });
        }
        let start = self.bounds[row][0] as usize;
        let all_fields = &self.text.as_bytes()[start..self.bounds[row][4] as usize];
        let is_edge = |byte: Option<&u8>| !byte.is_some_and(u8::is_ascii_alphanumeric);
        let worth = finder.find_iter(all_fields).take(6).map(|at| match () {
            () if start + at >= self.span(row, Field::Path).start => 100,
            () if self.field(row, Field::Slug) == word => 1000,
            () => {
                200 + 100 * i64::from(is_edge(all_fields.get(at.wrapping_sub(1))))
                    + 50 * i64::from(is_edge(all_fields.get(at + word.len())))
            }
        });
        let by_id =
            || (word.len() >= 8 && self.catalog.entry(row).id().starts_with(word)).then_some(1000);
        if let Some(worth) = worth.max().or_else(by_id) {
            hit.score += worth;
            return true;
        }
        let spreads = FIELDS.iter().filter(|_| term.mode == Mode::Fuzzy).filter_map(|field| {
            Some(
                spread(self.field(row, *field).as_bytes(), word.as_bytes())?
                    + if *field == Field::Path { 100 } else { 0 },
            )
        });
        let Some(tightest) = spreads.min() else { return false };
        hit.scattered += 1;
        hit.score -= tightest as i64;
        true
    }

    /// The fields in which a row matches `query`.
    pub fn matched_fields(&self, query: &str, row: usize) -> Vec<Field> {
        let field_of = |term: Term| {
            let holding = |holds: &dyn Fn(&str) -> bool| {
                FIELDS.into_iter().find(|field| holds(self.field(row, *field)))
            };
            match term.mode {
                Mode::Tag => Some(Field::Tags),
                _ => holding(&|text| text.contains(&term.text)).or_else(|| {
                    holding(&|text| spread(text.as_bytes(), term.text.as_bytes()).is_some())
                }),
            }
        };
        query::parse(query)
            .into_iter()
            .filter(|term| !term.is_negated)
            .filter_map(field_of)
            .collect()
    }

    /// The characters of `shown`, one field of a row, that `query` matches.
    pub fn highlights(&self, query: &str, row: usize, field: Field, shown: &str) -> Vec<usize> {
        // Character by character, so that positions stay those of `shown`.
        let lower: String = shown
            .chars()
            .take(MAX_FUZZY_TEXT)
            .map(|c| c.to_lowercase().next().unwrap_or(c))
            .collect();
        let terms = query::parse(query)
            .into_iter()
            .filter(|term| !term.is_negated && (term.mode != Mode::Tag || field == Field::Tags));
        let positions = terms.flat_map(|term| match lower.find(&term.text) {
            Some(at) => (lower[..at].chars().count()..).take(term.text.chars().count()).collect(),
            None if self.matched_fields(&term.text, row) == [field] => matcher()
                .fuzzy_indices(&lower, &term.text)
                .map(|(_, found)| found)
                .unwrap_or_default(),
            None => Vec::new(),
        });
        positions.collect()
    }

    /// The tags that begin with `prefix` and how many rows have each, the commonest first.
    pub fn tags<'a>(&'a self, prefix: &str) -> impl Iterator<Item = (&'a str, usize)> {
        let counts = self.tag_counts.get_or_init(|| {
            let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
            for tag in (0..self.bounds.len())
                .flat_map(|row| self.field(row, Field::Tags).split_ascii_whitespace())
            {
                *counts.entry(tag).or_default() += 1;
            }
            let mut counts: Vec<_> =
                counts.into_iter().map(|(tag, count)| (tag.to_owned(), count)).collect();
            counts.sort_by_key(|(_, count)| Reverse(*count));
            counts
        });
        let prefix = prefix.to_lowercase();
        counts
            .iter()
            .filter(move |(tag, _)| tag.starts_with(&prefix))
            .map(|(tag, count)| (tag.as_str(), *count))
    }
}

fn matcher() -> SkimMatcherV2 {
    SkimMatcherV2::default().ignore_case()
}

fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_FUZZY_TEXT)]
}

fn push_lower(text: &mut String, part: &str) {
    if part.is_ascii() {
        let start = text.len();
        text.push_str(part);
        text[start..].make_ascii_lowercase();
    } else {
        text.push_str(&part.to_lowercase());
    }
}

/// The length of a short stretch of `text` that has the bytes of `word` in order.
fn spread(text: &[u8], word: &[u8]) -> Option<usize> {
    let end = word
        .iter()
        .try_fold(0, |from, byte| Some(from + memchr::memchr(*byte, &text[from..])? + 1))?;
    let start = word.iter().rev().try_fold(end, |to, byte| memchr::memrchr(*byte, &text[..to]))?;
    Some(end - start)
}
