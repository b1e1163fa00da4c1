//! Scores the rows of a catalog for the words of a query.

use super::corpus::Corpus;
use super::facets::Facets;
use super::knowledge::WEIGHTS;
use super::outline::Outline;
use super::query::{Key, Query};
use super::repeats::{self, Hit};
use super::score::{self, Occurrence};
use super::segment::{Field, Posting};
use super::standing::Standings;
use super::terms::Term;
use super::{filters, scattered};
use crate::catalog::{Catalog, Entry};
use crate::knowledge::clouds;

/// Above any score that words can reach.
const NAMED: f32 = 1000.0;
/// Below any.
const UNSCORED: f32 = 1e-6;
const FEWEST_ROWS: usize = 8;
const SHORTEST_NAME: usize = 8;
const MAX_SCATTERED_WORDS: usize = 3;
const MAX_SCATTERED_BYTES: usize = 64;

pub struct Ranking<'a> {
    pub catalog: &'a Catalog,
    pub corpus: &'a Corpus,
    pub facets: &'a Facets,
    pub standings: &'a Standings,
    pub query: &'a Query<'a>,
    pub terms: &'a [Term<'a>],
}

/// A query of one word, and what it could be a part of.
struct Name {
    text: String,
    is_path: bool,
    is_id: bool,
    is_slug: bool,
}

/// The terms that are no known word, by number.
pub fn scattered_words<'a>(terms: &'a [Term]) -> impl Iterator<Item = (usize, &'a str)> {
    let unknown = terms.iter().enumerate().filter(|(_, term)| !term.is_known);
    let words = unknown.map(|(number, term)| (number, term.typed.as_str()));
    words.filter(|(_, it)| (3..=MAX_SCATTERED_BYTES).contains(&it.len())).take(MAX_SCATTERED_WORDS)
}

impl Ranking<'_> {
    /// Of the rows that `kept` allows, best first.
    pub fn rows(&self, kept: &[bool]) -> Vec<usize> {
        let fits = score::fits(self.terms, self.scattered(), self.corpus.size);
        let typed_clouds = self.terms.iter().filter_map(|term| clouds::of_path_word(&term.typed));
        let filtered = self.query.wanted(Key::Cloud).find_map(filters::cloud_named);
        let names_cloud = typed_clouds.count() > 0 || filtered.is_some();
        let name = self.name().map(|name| (name, self.facets.slugs(self.catalog)));
        let mut scored = Vec::new();
        for entry in self.catalog.entries().filter(|entry| kept[entry.row]) {
            let own = self.corpus.documents[entry.row].into_iter().flatten();
            let fit = own.map(|it| fits[it as usize]).max_by(|a, b| a.score.total_cmp(&b.score));
            let fit = fit.unwrap_or_default();
            let named =
                name.as_ref().map_or(0.0, |(name, slugs)| named(entry, &slugs[entry.row].1, name));
            // What `'exact` finds need not be a word.
            let is_asked_for = named > 0.0 || self.query.words.is_empty();
            if fit.score == 0.0 && !is_asked_for {
                continue;
            }
            let standing = self.standings.of(entry);
            let cloud = match filtered {
                Some(_) if standing.cloud == filtered => WEIGHTS.standing.filtered_cloud,
                _ if names_cloud => 1.0,
                _ => standing.unnamed_cloud,
            };
            // Of the sites that share advice, the one that it was written for.
            let factor = standing.factor * cloud - UNSCORED * f32::from(standing.is_borrowed);
            let score = fit.score.max(UNSCORED) * factor * (1.0 + named) + named.floor() * NAMED;
            scored.push((Hit { row: entry.row, score }, fit.has_every_word || is_asked_for));
        }
        let least = least_partial_score(scored.iter().map(|(hit, _)| hit.score).collect());
        let good = scored.into_iter().filter(|(hit, is_whole)| *is_whole || hit.score >= least);
        let mut hits: Vec<Hit> = good.map(|(hit, _)| hit).collect();
        repeats::rank(self.catalog, &mut hits);
        hits.into_iter().map(|hit| hit.row).collect()
    }

    fn name(&self) -> Option<Name> {
        let [word] = self.query.words[..] else { return None };
        let (text, is_long) = (word.to_lowercase(), word.len() >= SHORTEST_NAME);
        let is_path = word.len() > 3 && word.contains('/');
        Some(Name { text, is_path, is_id: is_long, is_slug: is_long && word.contains('-') })
    }

    fn scattered(&self) -> Vec<Occurrence> {
        let mut found = Vec::new();
        for (term, word) in scattered_words(self.terms) {
            let mut add = |row: usize, field: Field, score: f32| {
                let (term, worth) = (term as u8, score * WEIGHTS.readings.scattered);
                for document in self.corpus.documents[row].into_iter().flatten() {
                    let posting = Posting::new(document as usize, field, 0);
                    found.push(Occurrence { posting, term, worth });
                }
            };
            let (own, slugs) = (Outline::of(word), self.facets.slugs(self.catalog).iter());
            let slugs = slugs.zip(0..).filter(|((outline, _), _)| outline.may_hold(own));
            let slugs = slugs.map(|((_, slug), row)| (&**slug, row));
            for (row, score) in scattered::matches(word, slugs) {
                add(row, Field::Slug, score);
            }
            let tags = self.facets.tags(self.catalog).iter().map(|(tag, rows)| (&**tag, rows));
            for (rows, score) in scattered::matches(word, tags) {
                rows.iter().for_each(|row| add(*row, Field::Tags, score));
            }
        }
        found
    }
}

/// One very good hit does not empty the list, unless it was asked for by name.
fn least_partial_score(mut scores: Vec<f32>) -> f32 {
    let best = scores.iter().copied().fold(0.0, f32::max);
    let least = best * WEIGHTS.words.partial_cutoff;
    match scores.len() {
        _ if best >= NAMED => least,
        ..=FEWEST_ROWS => 0.0,
        _ => least.min(*scores.select_nth_unstable_by(FEWEST_ROWS - 1, |a, b| b.total_cmp(a)).1),
    }
}

/// 1 for an entry's slug, its id or a part of its path, and a half for its slug's beginning.
fn named(entry: Entry, slug: &str, name: &Name) -> f32 {
    let Name { text, is_path, is_id, is_slug } = name;
    let in_path = *is_path && entry.file_path().contains(text);
    if slug == text || in_path || (*is_id && entry.id().starts_with(text)) {
        return 1.0;
    }
    f32::from(*is_slug && slug.starts_with(text)) / 2.0
}
