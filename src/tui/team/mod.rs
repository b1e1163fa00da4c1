//! "What fixed it for us": an error becomes a form to fill in, and the form a team's record.

mod form;
mod pattern;

pub use form::{Draft, check};
