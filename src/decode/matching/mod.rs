//! A message in; hops, values and causes out. It knows nothing of other messages.

mod approximate;
mod branch;
mod chain;
mod credibility;
mod division;
mod format;
mod haystack;
mod matcher;
mod occurrence;
mod signatures;
mod templates;

pub use chain::has_field_error;
pub use division::decode;
pub use matcher::Matcher;
pub use occurrence::{Link, Occurrence};
pub use signatures::Hit;
