//! Every match of every source in; release, roles, order and fixes out. It knows nothing of log
//! formats.
//!
//! ```text
//! one source:  tally ─▶ attribution ─▶ source
//! resources:   states
//! all:         ledger ─▶ draft (sites, hops, fix) ─▶ order ─▶ roles (blame) ─▶ report
//! ```

mod attribution;
mod blame;
mod course;
mod draft;
mod finding;
mod fix;
mod hops;
mod identity;
mod ledger;
mod next_log;
mod notes;
mod order;
mod printer;
mod report;
mod roles;
mod routine;
mod sighting;
mod site_scores;
mod sites;
mod source;
mod states;
mod tally;

pub use attribution::ranked_causes;
pub use finding::{Alternative, Cause, Finding, Fix, Hop, MatchKind, Place, PrintedBy, Report};
pub use report::Diagnosis;
pub use source::SourceFindings;
#[cfg(test)]
pub use tally::MAX_FINDINGS;
pub use tally::Tally;
