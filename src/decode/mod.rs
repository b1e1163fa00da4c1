//! Log text in, findings out.
//!
//! ```text
//! text ─ lines ─▶ lines ─ blocks ─▶ masked blocks ─ matching ─▶ occurrences ─ diagnosis ─▶ report
//! ```
//!
//! Each stage uses only those before it. `docs/matching.md` explains the rules and their limits.

mod blocks;
mod decoder;
mod diagnosis;
mod examples;
mod intake;
mod lines;
mod matching;
mod paths;
mod recall;
mod session;
#[cfg(test)]
mod tests;

pub use blocks::{Origin, masked};
pub use decoder::Decoder;
pub use diagnosis::{Alternative, Cause, Finding, Fix, Hop, MatchKind, Place, PrintedBy, Report};
pub use lines::{LineSplitter, Time};
pub use paths::read_paths;
pub use session::Session;
