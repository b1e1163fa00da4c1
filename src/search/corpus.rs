//! The words of a catalog: the index that `build.rs` compiled of the built-in advice, and one made
//! at start of the rest.

use std::borrow::Cow;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

use super::builder::Builder;
use super::document;
use super::knowledge::VOCABULARY;
use super::segment::{Field, MAX_DOCUMENTS, Segment, Word};
use crate::catalog::{Catalog, Entry, Layer};

static COMPILED: Segment = Segment {
    words: Cow::Borrowed(include_str!(concat!(env!("OUT_DIR"), "/search.words"))),
    starts: Cow::Borrowed(include_bytes!(concat!(env!("OUT_DIR"), "/search.starts"))),
    postings: Cow::Borrowed(include_bytes!(concat!(env!("OUT_DIR"), "/search.postings"))),
};

pub struct Corpus {
    has_compiled: bool,
    fresh: Segment,
    /// By row: its compiled document and its fresh one. Sites of one message share the first.
    pub documents: Vec<[Option<u32>; 2]>,
    /// One more than the highest document.
    pub size: usize,
}

impl Corpus {
    pub fn new(catalog: &Catalog) -> Self {
        let compiled = catalog.compiled_numbers();
        let mut size = compiled.iter().flatten().max().map_or(0, |_| Catalog::compiled_count());
        let has_compiled = size > 0;
        let mut builder = Builder::new(VOCABULARY.stop.iter().copied());
        let documents = catalog.entries().zip(compiled).map(|(entry, compiled)| {
            let is_read = entry.has_layer(Layer::User) || entry.has_layer(Layer::Seed);
            let is_fresh = (is_read || compiled.is_none()) && size < MAX_DOCUMENTS;
            if is_fresh {
                add(&mut builder, size, entry, is_read);
                size += 1;
            }
            [compiled.map(|number| number as u32), is_fresh.then(|| size as u32 - 1)]
        });
        let documents = documents.collect();
        Self { has_compiled, fresh: builder.finish(), documents, size }
    }

    /// A word that both indexes have comes twice.
    pub fn beginning_with<'a>(&'a self, prefix: &str) -> impl Iterator<Item = Word<'a>> {
        let segments = self.has_compiled.then_some(&COMPILED).into_iter().chain([&self.fresh]);
        segments.flat_map(move |segment| segment.beginning_with(prefix))
    }

    pub fn exactly<'a>(&'a self, word: &str) -> impl Iterator<Item = Word<'a>> {
        let segments = self.has_compiled.then_some(&COMPILED).into_iter().chain([&self.fresh]);
        let firsts = segments.filter_map(move |segment| segment.beginning_with(word).next());
        firsts.filter(move |first| first.text == word)
    }

    /// The words with the stem of `word`. Only those that could have it are stemmed.
    pub fn forms_of(&self, word: &str) -> Vec<Word<'_>> {
        const LONGEST_ENDING: usize = 8;
        let own = stem(word);
        if own.len() < 3 {
            let plural = format!("{word}s");
            let forms = [word, &plural].into_iter().take(if word.len() > 1 { 2 } else { 1 });
            return forms.flat_map(|form| self.exactly(form)).collect();
        }
        // A stem's last letter may not be the word's: `deni`, `deny`.
        let root = own.strip_suffix(['i', 'e']).unwrap_or(&own);
        let is_form = |other: &Word| {
            other.text == word
                || (other.text.len() <= own.len() + LONGEST_ENDING && stem(other.text) == own)
        };
        let root = if word.starts_with(root) { root } else { word };
        self.beginning_with(root).filter(is_form).collect()
    }
}

pub fn stem(word: &str) -> Cow<'_, str> {
    static ENGLISH: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));
    ENGLISH.stem(word)
}

/// Synced advice is left out: there is too much of it to read at every start.
fn add(builder: &mut Builder, number: usize, entry: Entry, with_advice: bool) {
    let title = entry.site().map_or(Some(entry.message()), |site| site.title());
    builder.add(number, Field::Title, 0, title.unwrap_or_default());
    if let Some(site) = entry.site() {
        builder.add(number, Field::Message, 0, site.message());
        builder.add(number, Field::Path, 0, document::telling_end(site.file_path()));
        site.tags().for_each(|tag| builder.add(number, Field::Tags, 0, tag));
    }
    if with_advice {
        let json = serde_json::to_value(entry.written()).unwrap_or_default();
        let lines = document::lines(&json).into_iter().enumerate();
        for (line, (field, text)) in lines.filter(|(_, (field, _))| *field > Field::Message) {
            builder.add(number, field, line, &text);
        }
    }
}
