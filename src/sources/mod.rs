//! Paths and pipes in, named streams of text out. It knows nothing of errors.
//!
//! ```text
//! paths ─ folders ─▶ files ─ unpack ─▶ plain bytes ─ text ─▶ pieces ─ workers ─▶ your closure
//! ```
//!
//! One thread reads and unpacks, since an archive can only be read from its start. That also makes
//! the order of sources, warnings and refusals the same on every run. Nothing is written to disk.

pub mod excerpt;
mod folders;
mod format;
mod limits;
mod live;
mod streams;
#[cfg(test)]
mod tests;
mod text;
mod unpack;
mod workers;

pub use folders::is_standard_input;
pub use live::follow;
pub use text::text_of_file;
pub use unpack::STANDARD_INPUT;
pub use workers::{Progress, Reading, Source};
