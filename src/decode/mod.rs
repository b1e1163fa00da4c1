//! Log text in, findings out.
//!
//! ```text
//! bytes ─ input ─▶ raw lines ─ line ─▶ clean lines ─ sorter ─▶ blocks ─ messages ─▶ one error each
//!       ─ chain ─▶ hops ─ occurrence ─▶ with a cause ─ tally ─▶ folded ─ report ─▶ sites, advice, order
//! ```
//!
//! `docs/matching.md` explains the rules and their limits.

mod approximate;
mod causes;
mod chain;
mod context;
mod finding;
mod haystack;
pub mod input;
mod line;
mod messages;
mod occurrence;
mod panic;
mod prefilter;
mod prefixes;
mod report;
pub mod secrets;
mod session;
mod sites;
mod sorter;
mod structured;
mod tally;
mod templates;
#[cfg(test)]
mod tests;
mod triage;
mod wrapping;

use std::sync::{Arc, OnceLock};

pub use finding::{Alternative, Cause, Finding, Hop, MatchKind, Report};
pub use session::Session;

use crate::catalog::Catalog;
use approximate::WordIndex;
use causes::CauseSet;
use templates::TemplateSet;

/// A catalog prepared for matching.
pub struct Decoder {
    catalog: Arc<Catalog>,
    templates: TemplateSet,
    causes: CauseSet,
    /// Built on first use: most pastes match exactly.
    words: OnceLock<WordIndex>,
}

impl Decoder {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        let (templates, causes) =
            crate::parallel::join(|| TemplateSet::new(&catalog), || CauseSet::new(&catalog));
        Self { catalog, templates, causes, words: OnceLock::new() }
    }

    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    pub fn explain(&self, text: &str) -> Report {
        let mut session = Session::new(self);
        session.push(text);
        session.report()
    }

    /// The slug of the most specific cause that matches `text`.
    pub fn cause_of(&self, text: &str) -> Option<String> {
        let found = self.causes.find(&self.catalog, text)?;
        Some(self.catalog.causes[found.row].slug.to_string())
    }

    /// Does now what the first texts would otherwise wait for.
    pub fn warm_up(&self) {
        self.words();
    }

    fn words(&self) -> &WordIndex {
        self.words.get_or_init(|| WordIndex::new(&self.catalog, &self.templates))
    }
}
