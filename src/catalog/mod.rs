//! Everything known about errors: sites, causes and known bugs, from every layer.
//!
//! The catalog holds only what merging and matching need. Advice is parsed and merged when it is
//! asked for, which keeps start-up short.

mod advice;
mod bug;
pub mod built_in;
mod cause;
pub mod check;
mod columns;
mod digest;
mod entry;
mod grouping;
mod intake;
mod layer;
mod literals;
mod merge;
mod records;
pub mod regexes;
mod shelf;
mod signature;
mod site;
mod slugs;
pub mod steps;
mod supplied;
mod table;
#[cfg(test)]
pub mod tests;
pub mod yaml_paths;

use std::sync::OnceLock;

pub use advice::{Advice, Case, Retry};
pub use bug::{BugFacts, KnownBug};
pub use cause::Cause;
pub use digest::Synced;
pub use entry::{Entry, Subject};
pub use layer::{BUILT_IN_CREDIT, Layer};
pub use records::{Record, RecordSet, SCHEMA_VERSION, place_label};
pub use signature::{Fit, Printer, Signature};
pub use site::Site;

use crate::history::Release;
use crate::index::Index;
use crate::knowledge::programs::KOPS;
use built_in::BuiltIn;
use intake::Intake;
use merge::SiteTable;
use supplied::Supplied;

/// What a catalog is made from.
#[derive(Default)]
pub struct Layers {
    /// At most one a program.
    pub indexes: Vec<Index>,
    pub errlookup: Synced,
    pub built_in: BuiltIn,
    pub user: RecordSet,
    /// Trouble met while gathering the layers.
    pub warnings: Vec<String>,
    /// The release that the user named.
    pub asked_release: Option<Release>,
}

impl Layers {
    pub fn built_in() -> Self {
        Self { built_in: BuiltIn::all(), ..Self::default() }
    }
}

pub struct Catalog {
    sites: SiteTable,
    slugs: OnceLock<Vec<Option<Box<str>>>>,
    pub causes: Vec<Cause>,
    pub bugs: &'static [KnownBug],
    pub warnings: Vec<String>,
    pub asked_release: Option<Release>,
}

impl Catalog {
    pub fn new(layers: Layers) -> Self {
        let Layers { indexes, errlookup, built_in, user, warnings, asked_release } = layers;
        let take_records = || {
            let mut intake = Intake::new(&indexes, built_in.causes, warnings);
            intake.messages = errlookup.digested;
            intake.take(Layer::ErrLookup, errlookup.parsed);
            intake.take(Layer::Seed, built_in.seeds);
            // Before our messages, so that finding the seeds by id need not go through those.
            intake.take(Layer::BuiltIn, built_in.corrections);
            intake.messages.extend(built_in.messages.into_iter().map(Supplied::compiled));
            intake.take(Layer::User, user);
            (intake.messages, intake.causes, intake.warnings)
        };
        let ((messages, causes, warnings), rows) =
            crate::parallel::join(take_records, || merge::rows_of(&indexes));
        let sites = SiteTable::merge(indexes, rows, messages);
        Self { sites, slugs: OnceLock::new(), causes, bugs: built_in.bugs, warnings, asked_release }
    }

    /// By row, those that are not the entry's own. A spare thread may ask for them early.
    pub fn settled_slugs(&self) -> &[Option<Box<str>>] {
        self.slugs.get_or_init(|| slugs::settle(&self.sites, &self.causes, self.bugs))
    }

    pub fn slug_of_cause(&self, position: usize) -> &str {
        self.entry(self.row_of_cause(position)).slug()
    }

    pub fn indexes(&self) -> &[Index] {
        &self.sites.indexes
    }

    /// The selected index of kops.
    pub fn index(&self) -> Option<&Index> {
        self.indexes().iter().find(|index| index.about.program == KOPS)
    }

    pub fn sites(&self) -> impl ExactSizeIterator<Item = Site<'_>> {
        (0..self.sites.rows.len()).map(|row| self.site(row))
    }

    /// `row` is a [`Site::row`] of this catalog.
    pub fn site(&self, row: usize) -> Site<'_> {
        Site { catalog: self, row }
    }

    /// Sites, then causes, then known bugs.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        (0..self.sites.rows.len() + self.causes.len() + self.bugs.len()).map(|row| self.entry(row))
    }

    /// `row` is an [`Entry::row`] of this catalog, which for a site is its own.
    pub fn entry(&self, row: usize) -> Entry<'_> {
        let subject = match row.checked_sub(self.sites.rows.len()) {
            None => Subject::Site(self.site(row)),
            Some(cause) if cause < self.causes.len() => Subject::Cause(&self.causes[cause]),
            Some(later) => Subject::Bug(&self.bugs[later - self.causes.len()]),
        };
        Entry { catalog: self, row, subject }
    }

    /// The [`Entry::row`] of the cause at this position.
    pub fn row_of_cause(&self, position: usize) -> usize {
        self.sites.rows.len() + position
    }

    /// The [`Entry::row`] of the known bug at this position.
    pub fn row_of_bug(&self, position: usize) -> usize {
        self.row_of_cause(self.causes.len() + position)
    }

    /// The entries that `SLUG`, `ID` or either with `:LINE` names.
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
        if !own.is_empty() {
            return own;
        }
        matching(&|entry| entry.site().is_some_and(|site| site.was_called(name)))
    }
}
