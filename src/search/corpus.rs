//! The words of a catalog: the index that `build.rs` compiled of the built-in advice, and one made
//! at start of the rest.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use rust_stemmers::{Algorithm, Stemmer};

use super::builder::Builder;
use super::document;
use super::knowledge::VOCABULARY;
use super::outline::Outline;
use super::segment::{Field, MAX_DOCUMENTS, Segment, Word};
use crate::catalog::{Catalog, Entry, Layer};
use crate::parallel;

static COMPILED: Segment = Segment {
    words: Cow::Borrowed(include_str!(concat!(env!("OUT_DIR"), "/search.words"))),
    starts: Cow::Borrowed(include_bytes!(concat!(env!("OUT_DIR"), "/search.starts"))),
    postings: Cow::Borrowed(include_bytes!(concat!(env!("OUT_DIR"), "/search.postings"))),
};

/// Fewer sites are indexed sooner than a thread is started.
const MIN_PARALLEL_ROWS: usize = 500;

pub struct Corpus {
    has_compiled: bool,
    fresh: [Segment; 2],
    /// By row: its compiled document and its fresh one. Sites of one message share the first.
    pub documents: Vec<[Option<u32>; 2]>,
    /// One more than the highest document.
    pub size: usize,
    /// By segment and word.
    outlines: OnceLock<Vec<Vec<Outline>>>,
}

impl Corpus {
    pub fn new(catalog: &Catalog) -> Self {
        let compiled = catalog.compiled_numbers();
        let has_compiled = compiled.iter().any(Option::is_some);
        let first = if has_compiled { Catalog::compiled_count() } else { 0 };
        let mut fresh: Vec<(usize, Entry)> = Vec::new();
        let documents = catalog.entries().zip(compiled).map(|(entry, compiled)| {
            let number = first + fresh.len();
            let is_fresh = (compiled.is_none() || is_read(entry)) && number < MAX_DOCUMENTS;
            fresh.extend(is_fresh.then_some((number, entry)));
            [compiled.map(|number| number as u32), is_fresh.then_some(number as u32)]
        });
        let documents = documents.collect();
        let (one, other) = fresh.split_at(fresh.len() / 2);
        let halves = if fresh.len() < MIN_PARALLEL_ROWS {
            (index(one), index(other))
        } else {
            parallel::join(|| index(one), || index(other))
        };
        let (size, outlines) = (first + fresh.len(), OnceLock::new());
        Self { has_compiled, fresh: halves.into(), documents, size, outlines }
    }

    fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.has_compiled.then_some(&COMPILED).into_iter().chain(&self.fresh)
    }

    /// A word comes once for each segment that has it.
    pub fn beginning_with<'a>(&'a self, prefix: &str) -> impl Iterator<Item = Word<'a>> {
        self.segments().flat_map(move |segment| segment.beginning_with(prefix))
    }

    pub fn outlines(&self) -> &[Vec<Outline>] {
        let of = |segment: &Segment| {
            (0..segment.word_count()).map(|at| Outline::of(segment.word(at).text)).collect()
        };
        self.outlines.get_or_init(|| self.segments().map(of).collect())
    }

    pub fn with_outline(&self, fits: impl Fn(Outline) -> bool) -> Vec<Word<'_>> {
        let mut words = Vec::new();
        for (segment, outlines) in self.segments().zip(self.outlines()) {
            let fitting = outlines.iter().enumerate().filter(|(_, outline)| fits(**outline));
            words.extend(fitting.map(|(number, _)| segment.word(number)));
        }
        words
    }

    pub fn exactly<'a>(&'a self, word: &str) -> impl Iterator<Item = Word<'a>> {
        let firsts = self.segments().filter_map(|segment| segment.beginning_with(word).next());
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

/// Whether its advice is indexed at start. There is too much synced advice for that.
fn is_read(entry: Entry) -> bool {
    entry.layers().any(|layer| matches!(layer, Layer::User | Layer::Seed))
}

fn index(documents: &[(usize, Entry)]) -> Segment {
    let mut builder = Builder::new(VOCABULARY.stop.iter().copied());
    // The latest file of an indexed site with no record, and the postings of its path and tags.
    let mut recent = (None, 0..0);
    for &(number, entry) in documents {
        let title = entry.site().map_or(Some(entry.message()), |site| site.title());
        builder.add(number, Field::Title, 0, title.unwrap_or_default());
        if let Some(site) = entry.site() {
            builder.add(number, Field::Message, 0, site.message());
            let file = entry.layers().next().is_none().then(|| (site.program(), site.file_path()));
            if file.is_some() && file == recent.0 {
                builder.repeat(number, recent.1.clone());
            } else {
                let start = builder.posted();
                builder.add(number, Field::Path, 0, document::telling_end(site.file_path()));
                site.tags().for_each(|tag| builder.add(number, Field::Tags, 0, tag));
                recent = (file, start..builder.posted());
            }
        }
        if is_read(entry) {
            let json = entry.written();
            let lines = document::lines(&json).into_iter().enumerate();
            for (line, (field, text)) in lines.filter(|(_, (field, _))| *field > Field::Message) {
                builder.add(number, field, line, &text);
            }
        }
    }
    builder.finish()
}
