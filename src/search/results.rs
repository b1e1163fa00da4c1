//! The rows that a query found, and why each is among them.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::query::{Key, Query};
use super::quotes::Quotes;
use super::segment::Field;
use super::terms::Term;
use super::{scattered, words};
use crate::catalog::Entry;
use crate::text::one_line;

const EXCERPT_CHARS: usize = 120;
/// Characters kept before the first match.
const LEAD_CHARS: usize = 20;

#[derive(Default)]
pub struct Results {
    /// [`Entry::row`]s, best first.
    pub rows: Vec<usize>,
    /// What is wrong with the query, in one line.
    pub note: Option<String>,
    /// The words that stand for terms, each with one bit for every term that it stands for.
    words: HashMap<String, u32>,
    /// By the first letter of those, one bit for each last letter: most words need no look-up.
    ends: [u32; 32],
    /// One bit for each word of the query.
    all_terms: u32,
    /// Texts that match wherever they occur.
    exact: Vec<String>,
    tags: Vec<String>,
    /// Words whose letters may be scattered in a slug or a tag.
    pub(super) scattered: Vec<String>,
    /// By row: the file, line and releases by which it was found.
    pub(super) places: HashMap<usize, String>,
    quotes: Arc<Quotes>,
}

/// Text of an entry that shows why it matched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    pub field: Field,
    /// One line, safe for a terminal.
    pub excerpt: String,
    /// The characters of `excerpt` that matched, in order.
    pub positions: Vec<usize>,
}

impl Results {
    pub(super) fn new(query: &Query, terms: &[Term], quotes: Arc<Quotes>) -> Self {
        let mut results = Self { quotes, ..Self::default() };
        for (number, term) in terms.iter().enumerate() {
            results.all_terms |= 1 << number;
            for word in term.readings.iter().flat_map(|reading| reading.phrase.iter().flatten()) {
                *results.words.entry(word.text.replace('-', "")).or_default() |= 1 << number;
            }
        }
        for (first, last) in results.words.keys().filter_map(|word| ends_of(word)) {
            results.ends[first] |= last;
        }
        let exact = query.wanted(Key::Exact).chain(query.wanted(Key::File));
        results.exact = exact.map(String::from).collect();
        results.tags = query.wanted(Key::Tag).map(String::from).collect();
        results
    }

    /// The characters of `text`, such as an entry's title, that the query matches, in order.
    pub fn highlights(&self, text: &str) -> Vec<usize> {
        self.marks(text, &self.exact)
    }

    /// The line of the entry that shows most of what its [`Entry::title`] does not. `None` if the
    /// title says it all, or the query has no words.
    pub fn reason(&self, entry: Entry) -> Option<Reason> {
        if let Some(place) = self.places.get(&entry.row) {
            let excerpt = one_line(place);
            let positions = (0..excerpt.chars().take_while(|c| *c != ' ').count()).collect();
            return Some(Reason { field: Field::Path, excerpt, positions });
        }
        let (title, tags) = (entry.title(), entry.tags().join(" "));
        let names = [(Field::Slug, entry.slug()), (Field::Tags, &tags)];
        let missing = self.all_terms & !self.terms_in(&title);
        let is_marked = |text: &str| !self.marks(text, &self.exact).is_empty();
        let lacks_sign = !self.exact.is_empty() && !is_marked(&title);
        let mut best = (0, None);
        let mut offer = |field: Field, text: &str| {
            let is_first_sign = self.all_terms == 0 && lacks_sign && is_marked(text);
            let added = (self.terms_in(text) & missing).count_ones() + u32::from(is_first_sign);
            if added > best.0 {
                best = (added, Some((field, text.to_owned())));
            }
            best.0 == missing.count_ones().max(1)
        };
        if (missing != 0 || lacks_sign) && !offer(Field::Message, entry.message()) {
            self.quotes.of(entry).iter().any(|(field, text)| offer(*field, text));
        }
        let by_letters = || {
            let mut pairs = self.scattered.iter().flat_map(|word| names.map(|name| (word, name)));
            pairs.find_map(|(word, (field, name))| {
                let excerpt = one_line(name);
                let positions = scattered::positions(word, &excerpt);
                (missing != 0 && !positions.is_empty()).then_some(Reason {
                    field,
                    excerpt,
                    positions,
                })
            })
        };
        let by_tag =
            || (!self.tags.is_empty()).then(|| self.excerpt(Field::Tags, &tags, &self.tags));
        let by_words = best.1.map(|(field, text)| self.excerpt(field, &text, &self.exact));
        by_words.or_else(by_letters).or_else(by_tag)
    }

    fn excerpt(&self, field: Field, text: &str, exact: &[String]) -> Reason {
        let whole = one_line(&Entry::readable(text));
        let first = self.marks(&whole, exact).first().copied().unwrap_or(0);
        let mut before = whole.char_indices().take(first).skip(first.saturating_sub(LEAD_CHARS));
        let start = before.find(|(_, c)| *c == ' ' && first > LEAD_CHARS).map(|(at, _)| at + 1);
        let start = start.or_else(|| {
            whole.char_indices().nth(first).filter(|_| first > 2 * LEAD_CHARS).map(|(at, _)| at)
        });
        let mut rest = whole[start.unwrap_or(0)..].chars();
        let mut excerpt: String = start.map(|_| '…').into_iter().collect();
        excerpt.extend(rest.by_ref().take(EXCERPT_CHARS));
        excerpt.extend(rest.next().map(|_| '…'));
        Reason { field, positions: self.marks(&excerpt, exact), excerpt }
    }

    /// Calls `each` with the terms that a word of `text` stands for, and with its bytes.
    fn find_words(&self, text: &str, mut each: impl FnMut(u32, Range<usize>)) {
        for compound in words::compounds(text) {
            let parts = words::parts(text, compound.clone()).filter(|part| *part != compound);
            for span in parts.chain([compound.clone()]) {
                let word = &text[span.clone()];
                if ends_of(word).is_none_or(|(first, last)| self.ends[first] & last != 0)
                    && let Some(terms) = self.words.get(&words::spelled(word))
                {
                    each(*terms, span);
                }
            }
        }
    }

    fn terms_in(&self, text: &str) -> u32 {
        let mut all = 0;
        self.find_words(text, |terms, _| all |= terms);
        all
    }

    /// The characters of `text` that are terms, or one of `exact`.
    fn marks(&self, text: &str, exact: &[String]) -> Vec<usize> {
        let mut is_marked = vec![false; text.len()];
        self.find_words(text, |_, span| is_marked[span].fill(true));
        let mut marked: Vec<bool> = text.char_indices().map(|(at, _)| is_marked[at]).collect();
        for wanted in exact {
            // Character by character, so that positions stay those of `text`.
            let lower: String =
                text.chars().map(|c| c.to_lowercase().next().unwrap_or(c)).collect();
            if let Some(at) = lower.find(wanted) {
                marked[lower[..at].chars().count()..][..wanted.chars().count()].fill(true);
            }
        }
        (0..marked.len()).filter(|at| marked[*at]).collect()
    }
}

/// The place and the bit of a word in [`Results::ends`], unless spelling it may change them.
fn ends_of(word: &str) -> Option<(usize, u32)> {
    let (first, last) = (word.bytes().next()?, word.bytes().last()?);
    let is_plain = first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric();
    is_plain.then(|| (usize::from(first % 32), 1 << (last % 32)))
}

impl Field {
    /// For a row's second line.
    pub fn label(self) -> &'static str {
        match self {
            Self::Title => "title",
            Self::Message => "message",
            Self::Symptom => "symptom",
            Self::Code => "matches",
            Self::Case => "case",
            Self::Tags => "tags",
            Self::Slug => "slug",
            Self::Path => "place",
            Self::Example => "example",
            Self::Explanation => "about",
            Self::Step => "fix",
        }
    }
}
