//! Everything known about kops's errors: four layers merged into one list of rows.
//!
//! A row only points into the layers. Merging a whole [`Record`] is left until one is asked for,
//! which keeps start-up short.

pub mod advice;
pub mod built_in;
pub mod check;
mod entry;
mod fields;
mod merge;
mod reader;
mod record;
pub mod regexes;
mod supplied;
#[cfg(test)]
pub mod tests;

pub use entry::Entry;
pub use reader::RecordSet;
pub use record::{Record, Retry, SCHEMA_VERSION, place_label};
pub use supplied::Layer;

use crate::index::Index;
use merge::Row;
use supplied::Supplied;

/// What a catalog is made from.
#[derive(Default)]
pub struct Layers {
    pub index: Option<Index>,
    pub errlookup: RecordSet,
    pub seeds: RecordSet,
    pub built_in: RecordSet,
    pub user: RecordSet,
    /// Trouble met while gathering the layers.
    pub warnings: Vec<String>,
}

impl Layers {
    pub fn built_in() -> Self {
        Self { seeds: built_in::seeds(), built_in: built_in::advice(), ..Self::default() }
    }
}

pub struct Catalog {
    index: Option<Index>,
    supplied: Vec<Supplied>,
    rows: Vec<Row>,
    pub warnings: Vec<String>,
}

impl Catalog {
    pub fn new(layers: Layers) -> Self {
        let Layers { index, errlookup, seeds, built_in, user, mut warnings } = layers;
        let sets = [
            (Layer::ErrLookup, errlookup),
            (Layer::Seed, seeds),
            (Layer::BuiltIn, built_in),
            (Layer::User, user),
        ];
        let supplied = supplied::complete(sets, index.as_ref(), &mut warnings);
        let rows = merge::rows(index.as_ref(), &supplied);
        Self { index, supplied, rows, warnings }
    }

    pub fn index(&self) -> Option<&Index> {
        self.index.as_ref()
    }

    /// Records and causes.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        (0..self.rows.len()).map(|row| self.entry(row))
    }

    /// `row` is an [`Entry::row`] of this catalog.
    pub fn entry(&self, row: usize) -> Entry<'_> {
        Entry::new(self, row)
    }

    /// The sites that `SLUG`, `ID` or either with `:LINE` names.
    pub fn find(&self, name: &str) -> Vec<Entry<'_>> {
        let with_line = name
            .rsplit_once(':')
            .and_then(|(name, line)| Some((name, Some(line.parse::<u32>().ok()?))));
        let (name, line) = with_line.unwrap_or((name, None));
        let matching = |is_named: &dyn Fn(Entry) -> bool| -> Vec<Entry> {
            self.entries()
                .filter(|entry| is_named(*entry) && (line.is_none() || entry.line() == line))
                .collect()
        };
        let own = matching(&|entry| entry.id().eq_ignore_ascii_case(name) || entry.slug() == name);
        if own.is_empty() { matching(&|entry| entry.was_called(name)) } else { own }
    }
}
