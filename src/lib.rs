//! Turns the text of a kops failure back into the places in kops's source that wrote it, names
//! the root cause, and says what to do. It works offline.
//!
//! ```
//! let explainer = kopsdex::Explainer::built_in();
//! let report = explainer.explain(
//!     "checking user-data differences in server n-0 (ab12): reading expected user-data: boom",
//! );
//! let chain = &report.findings[0].chain;
//! assert_eq!(chain[0].values[..2], ["n-0", "ab12"]);
//! assert_eq!(chain[1].slug, "reading-expected-user-data-w");
//! ```

mod catalog;
mod cli;
mod decode;
mod history;
mod index;
mod knowledge;
mod mcp;
mod message;
mod nearer;
mod parallel;
mod prefilter;
mod present;
mod search;
mod sources;
mod store;
mod text;
mod tui;
mod wrapper;

pub use cli::run;
pub use decode::{Alternative, Cause, Finding, Fix, Hop, MatchKind, Place, PrintedBy, Report};
pub use message::{Role, Severity};

/// Decodes kops output. Make one and use it for many texts.
pub struct Explainer(decode::Decoder);

impl Explainer {
    /// Knows the records and causes that are compiled in, and reads no files.
    pub fn built_in() -> Self {
        Self(decode::Decoder::new(catalog::Catalog::new(catalog::Layers::built_in()).into()))
    }

    /// Finds the errors in one line or a whole log.
    pub fn explain(&self, text: &str) -> Report {
        self.0.explain(text)
    }
}

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..<_>::default() }
}
