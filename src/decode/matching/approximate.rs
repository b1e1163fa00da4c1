//! Finds the message that some text most resembles, word by word: one reworded between versions,
//! edited by hand, or cut off at either end.

use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};

use super::templates::TemplateSet;
use crate::catalog::Catalog;
use crate::message::{strength, verbs};

const MAX_TEXT_WORDS: usize = 120;
/// Templates compared in full, of those that share the most words with the text.
const SHORTLIST: usize = 24;
/// The fewest words in common, and their least weight.
const MIN_PAIRS: usize = 3;
const MIN_WEIGHT: f32 = 1.7;
const STOCK_WEIGHT: f32 = 0.4;
/// The share of the template's wording that must be present, and of the text's that must be
/// explained.
const MIN_SHARE: f32 = 0.68;

pub struct WordIndex {
    /// Each template's words.
    words: Vec<Vec<u64>>,
    /// The templates that hold each word, and that word's weight.
    postings: HashMap<u64, (Vec<u32>, f32)>,
}

pub struct Resemblance {
    pub template: usize,
    /// Where the resembling clause ends in the text.
    pub end: usize,
    /// The weight of the words in common.
    pub weight: f32,
}

/// Letter case and a plural's `s` do not count.
fn key(word: &str) -> u64 {
    let stem = word.strip_suffix('s').filter(|stem| stem.len() > 3).unwrap_or(word);
    let folded = stem.bytes().fold(0u64, |sum, byte| {
        sum.wrapping_mul(131).wrapping_add(byte.to_ascii_lowercase().into())
    });
    foldhash::fast::FixedState::default().hash_one(folded)
}

struct Word {
    key: u64,
    end: usize,
    /// Which `: `-separated clause it is in.
    clause: usize,
    /// Part of a name, a number or a quoted string, so no wording needs to explain it.
    is_value: bool,
}

fn words_of(text: &str) -> Vec<Word> {
    let (mut words, mut clause, mut in_quotes) = (Vec::new(), 0, false);
    for token in text.split_ascii_whitespace() {
        let core = token.trim_matches(|c: char| !c.is_alphanumeric());
        let is_value = in_quotes
            || token.contains('"')
            || core.contains(|c: char| !c.is_alphabetic() && c != '\'');
        let end = token.as_ptr() as usize - text.as_ptr() as usize + token.len();
        words.extend(strength::words(token).map(|word| Word {
            key: key(word),
            end,
            clause,
            is_value,
        }));
        in_quotes ^= token.matches('"').count() % 2 == 1;
        clause += usize::from(token.ends_with(':') && !in_quotes);
        if words.len() >= MAX_TEXT_WORDS {
            break;
        }
    }
    words.truncate(MAX_TEXT_WORDS);
    words
}

impl WordIndex {
    pub fn new(catalog: &Catalog, templates: &TemplateSet) -> Self {
        let mut postings: HashMap<u64, (Vec<u32>, f32)> = HashMap::default();
        let words = (0u32..).zip(&templates.all).map(|(number, template)| {
            let own =
                verbs::literals(catalog.site(template.rows[0]).message()).flat_map(strength::words);
            let file = |word: &str| {
                let weight = || if strength::is_stock_word(word) { STOCK_WEIGHT } else { 1.0 };
                let (holders, _) =
                    postings.entry(key(word)).or_insert_with(|| (Vec::new(), weight()));
                holders.extend((holders.last() != Some(&number)).then_some(number));
                key(word)
            };
            own.take(MAX_TEXT_WORDS).map(file).collect()
        });
        Self { words: words.collect(), postings }
    }

    fn weight(&self, word: u64) -> f32 {
        self.postings.get(&word).map_or(1.0, |(_, weight)| *weight)
    }

    /// The template that the start of `text` resembles, among those that `is_allowed`.
    pub fn resembling(
        &self,
        text: &str,
        is_allowed: impl Fn(usize) -> bool,
    ) -> Option<Resemblance> {
        let words = words_of(text);
        let mut telling: Vec<u64> = words
            .iter()
            .take(40)
            .map(|word| word.key)
            .filter(|key| self.weight(*key) > STOCK_WEIGHT)
            .collect();
        telling.sort_unstable();
        telling.dedup();
        let mut shared: HashMap<u32, f32> = HashMap::default();
        for (holders, _) in telling.iter().filter_map(|key| self.postings.get(key)) {
            let rarity = 1.0 / (holders.len() as f32).sqrt();
            holders.iter().for_each(|number| *shared.entry(*number).or_default() += rarity);
        }
        let mut ranked: Vec<(u32, f32)> = shared.into_iter().collect();
        let order = |a: &(u32, f32), b: &(u32, f32)| {
            b.1.total_cmp(&a.1)
                .then(self.words[a.0 as usize].len().cmp(&self.words[b.0 as usize].len()))
                .then(a.0.cmp(&b.0))
        };
        if ranked.len() > SHORTLIST {
            ranked.select_nth_unstable_by(SHORTLIST, order);
            ranked.truncate(SHORTLIST);
        }
        ranked.sort_unstable_by(order);
        let numbers = ranked
            .into_iter()
            .map(|(number, _)| number as usize)
            .filter(|number| is_allowed(*number));
        let present: HashSet<u64> = words.iter().map(|word| word.key).collect();
        let scored = numbers
            .filter(|number| self.may_resemble(*number, &present))
            .filter_map(|number| self.compare(number, &words));
        scored
            .reduce(|best, other| if other.0 > best.0 { other } else { best })
            .map(|(_, resemblance)| resemblance)
    }

    /// A cheap bound on [`Self::compare`], which rules out most of a shortlist.
    fn may_resemble(&self, template: usize, present: &HashSet<u64>) -> bool {
        let shared = self.words[template].iter().filter(|word| present.contains(word));
        let (count, weight) =
            shared.fold((0, 0.0), |(count, sum), word| (count + 1, sum + self.weight(*word)));
        count >= MIN_PAIRS && weight >= MIN_WEIGHT
    }

    fn compare(&self, template: usize, text: &[Word]) -> Option<(f32, Resemblance)> {
        let own = &self.words[template];
        let pairs = common_subsequence(own, &text[..text.len().min(3 * own.len() + 24)]);
        let (&(first_own, first), &(last_own, last)) = (pairs.first()?, pairs.last()?);
        let clause = &text[..text.partition_point(|word| word.clause <= text[last].clause)];
        let total = |words: &[u64]| words.iter().map(|word| self.weight(*word)).sum::<f32>();
        let weight: f32 = pairs.iter().map(|(at, _)| self.weight(own[*at])).sum();
        let is_unexplained = |(at, word): &(usize, &Word)| {
            !word.is_value && !pairs.iter().any(|(_, paired)| paired == at)
        };
        let unexplained: f32 = clause
            .iter()
            .enumerate()
            .filter(is_unexplained)
            .map(|(_, word)| self.weight(word.key))
            .sum();
        let precision = weight / (weight + unexplained);
        // A text that stops, or starts, in the middle of a message is judged on the part that it
        // has.
        let from = if first <= 1 && first_own > 0 { first_own } else { 0 };
        let to = if text[last + 1..].iter().filter(|word| !word.is_value).count() <= 1 {
            last_own + 1
        } else {
            own.len()
        };
        let is_cut = pairs.len() >= 4
            && weight >= 2.3
            && weight / total(&own[from..to]) >= 0.9
            && precision >= 0.7;
        let recall = weight / total(own);
        let is_reworded = pairs.len() >= MIN_PAIRS
            && weight >= MIN_WEIGHT
            && recall >= MIN_SHARE
            && precision >= MIN_SHARE;
        let resemblance = Resemblance { template, end: clause.last()?.end, weight };
        (is_cut || is_reworded).then_some((weight * precision + recall, resemblance))
    }
}

/// The positions of a longest common subsequence, as early in `text` as can be.
fn common_subsequence(own: &[u64], text: &[Word]) -> Vec<(usize, usize)> {
    let width = text.len() + 1;
    let mut lengths = vec![0u8; (own.len() + 1) * width];
    for row in (0..own.len()).rev() {
        for column in (0..text.len()).rev() {
            let at = row * width + column;
            lengths[at] = if own[row] == text[column].key {
                lengths[at + width + 1] + 1
            } else {
                lengths[at + 1].max(lengths[at + width])
            };
        }
    }
    let (mut row, mut column, mut pairs) = (0, 0, Vec::new());
    while row < own.len() && column < text.len() {
        if own[row] == text[column].key {
            pairs.push((row, column));
            (row, column) = (row + 1, column + 1);
        } else if lengths[(row + 1) * width + column] >= lengths[row * width + column + 1] {
            row += 1;
        } else {
            column += 1;
        }
    }
    pairs
}
