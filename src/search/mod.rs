//! Query in, ranked entries out. `docs/search.md` describes the syntax and the ranking.

mod builder;
mod corpus;
mod document;
mod facets;
mod filters;
mod knowledge;
mod outline;
mod places;
mod query;
mod quotes;
mod ranking;
mod repeats;
mod results;
mod scattered;
mod score;
mod segment;
mod spelling;
mod standing;
mod terms;
#[cfg(test)]
mod tests;
mod topics;
mod words;

use std::sync::{Arc, OnceLock};

use crate::catalog::{Catalog, Entry};
use corpus::Corpus;
use facets::Facets;
use places::Places;
use query::{Key, Query};
use quotes::Quotes;
use ranking::Ranking;
use standing::Standings;

pub use results::Results;
pub use topics::Topic;

/// A tag on more than one row in this many says nothing about any of them.
const COMMON_TAG_ONE_IN: usize = 5;
/// In a smaller catalog every tag is common.
const FEW_ROWS: usize = 20;

/// Making one costs little: its tables are made as queries need them, or by [`Self::prepare`].
pub struct Searcher {
    catalog: Arc<Catalog>,
    standings: Standings,
    corpus: OnceLock<Corpus>,
    /// The rows of the empty query.
    order: OnceLock<Vec<usize>>,
    facets: Facets,
    places: Places,
    quotes: Arc<Quotes>,
}

/// What may stand in place of a query's last word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// With its sign or key: `#dns`, `cloud:aws`.
    pub word: String,
    /// A tag's number of rows, or a topic's title.
    pub detail: String,
}

impl Searcher {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        let (corpus, order, facets, places) = Default::default();
        let (standings, quotes) = (Standings::new(&catalog), Quotes::new(&catalog).into());
        Self { catalog, standings, corpus, order, facets, places, quotes }
    }

    /// Makes every table now, so that no keystroke waits for one. It is for a worker thread.
    pub fn prepare(&self) {
        self.corpus().outlines();
        self.catalog.entries().for_each(|entry| _ = self.standings.of(entry));
        self.facets.slugs(&self.catalog);
        self.facets.tags(&self.catalog);
        self.facets.texts(&self.catalog);
        self.facets.clouds(&self.catalog);
        self.facets.releases(&self.catalog);
    }

    /// Less pressing than [`Self::prepare`]. Only entries with a pattern are slow to quote.
    pub fn prepare_quotes(&self) {
        let patterned = self.catalog.entries().filter(|entry| entry.signature().is_some());
        patterned.for_each(|entry| _ = self.quotes.of(entry));
    }

    fn corpus(&self) -> &Corpus {
        self.corpus.get_or_init(|| Corpus::new(&self.catalog))
    }

    /// With no words, the seed records come first, then the common failures.
    pub fn search(&self, text: &str) -> Results {
        let (catalog, query) = (&*self.catalog, Query::parse(text));
        let words: Vec<&str> =
            query.words.iter().copied().chain(query.wanted(Key::Exact)).collect();
        let terms = if words.is_empty() {
            Vec::new()
        } else {
            terms::read(self.corpus(), &words.join(" "))
        };
        let mut results = Results::new(&query, &terms, self.quotes.clone());
        results.scattered = ranking::scattered_words(&terms).map(|(_, it)| it.into()).collect();
        let kept = match filters::kept(catalog, &self.facets, &query.filters) {
            Ok(kept) => kept,
            Err(complaint) => {
                results.note = Some(crate::text::one_line(&complaint));
                return results;
            }
        };
        results.rows = if terms.is_empty() {
            self.browsed(&query, &kept)
        } else {
            let (corpus, facets, standings) = (self.corpus(), &self.facets, &self.standings);
            Ranking { catalog, corpus, facets, standings, query: &query, terms: &terms }.rows(&kept)
        };
        if let Some((file, line)) = &query.place {
            self.put_place_first(file, *line, &kept, !terms.is_empty(), &mut results);
        }
        results
    }

    fn browsed(&self, query: &Query, kept: &[bool]) -> Vec<usize> {
        let order = self.order.get_or_init(|| self.standings.order(&self.catalog));
        let mut rows: Vec<usize> = order.iter().copied().filter(|row| kept[*row]).collect();
        let entry = |row: &usize| self.catalog.entry(*row);
        if query.wanted(Key::Cloud).next().is_some() {
            rows.sort_by_cached_key(|row| self.standings.of(entry(row)).cloud.is_none());
        }
        if let Some(topics) = query.wanted(Key::Topic).next().map(filters::topics_named) {
            let slugs = || topics.iter().flat_map(|topic| &topic.slugs);
            rows.sort_by_cached_key(|row| slugs().position(|slug| *slug == entry(row).slug()));
        }
        rows
    }

    /// Words may have found more; without them, the rest of the file follows.
    fn put_place_first(
        &self,
        file: &str,
        line: u32,
        kept: &[bool],
        has_words: bool,
        results: &mut Results,
    ) {
        let mut placed = self.places.find(&self.catalog, file, line);
        placed.retain(|site| kept[site.row] && (site.is_at_line || !has_words));
        let by_words = if has_words { std::mem::take(&mut results.rows) } else { Vec::new() };
        placed.sort_by_cached_key(|site| {
            by_words.iter().position(|row| *row == site.row).unwrap_or(usize::MAX)
        });
        let name = crate::message::scope::file_name_of(file);
        for site in &placed {
            let place = match site.releases.is_empty() {
                true => self.catalog.entry(site.row).label(),
                false => format!("{name}:{line} in kops {}", site.releases.label()),
            };
            results.places.insert(site.row, place);
        }
        let others = by_words.into_iter().filter(|row| !results.places.contains_key(row));
        results.rows = placed.iter().map(|site| site.row).chain(others).collect();
    }

    /// For a last word that is an unfinished `#tag` or `KEY:VALUE`; none once it is whole.
    pub fn completions(&self, text: &str) -> Vec<Completion> {
        let last = text.rsplit(char::is_whitespace).next().unwrap_or_default();
        let Some((key, typed)) = query::keyed(last.trim_start_matches('!')) else {
            return Vec::new();
        };
        let (sign, typed) = (&last[..last.len() - typed.len()], typed.to_lowercase());
        let values: Vec<(String, String)> = match key {
            Key::Tag => {
                let tags = self.tags(&typed);
                tags.map(|(tag, count)| (tag.into(), crate::text::grouped(count))).collect()
            }
            Key::Topic => Topic::all().iter().map(|it| (it.name.into(), it.title.into())).collect(),
            _ => filters::values(key).into_iter().map(|value| (value, String::new())).collect(),
        };
        if values.iter().any(|(value, _)| *value == typed) {
            return Vec::new();
        }
        let fitting = values.into_iter().filter(|(value, _)| value.starts_with(&typed));
        fitting
            .map(|(value, detail)| Completion { word: sign.to_owned() + &value, detail })
            .collect()
    }

    /// The tags that begin with `prefix` and how many rows have each, the commonest first.
    pub fn tags<'a>(&'a self, prefix: &str) -> impl Iterator<Item = (&'a str, usize)> {
        let prefix = prefix.to_lowercase();
        let tags = self.facets.tags(&self.catalog).iter();
        tags.filter(move |(tag, _)| tag.starts_with(&prefix))
            .map(|(tag, rows)| (&**tag, rows.len()))
    }

    /// The entry's tags that are worth a place in a row.
    pub fn telling_tags<'a>(&self, entry: Entry<'a>) -> Vec<&'a str> {
        let most = (self.catalog.entries().len() / COMMON_TAG_ONE_IN).max(FEW_ROWS);
        let common = || self.tags("").take_while(|(_, count)| *count > most);
        let mut tags = entry.tags();
        tags.retain(|tag| !common().any(|(common, _)| common.eq_ignore_ascii_case(tag)));
        tags
    }
}
