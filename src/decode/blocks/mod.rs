//! Lines in; masked runs of lines that may hold an error out, and what the source as a whole says.
//! It knows nothing of advice.

mod block;
mod context;
mod gatherer;
mod likeness;
mod masking;
mod origin;
pub mod panic;
mod parts;
pub mod resources;
mod secrets;
pub mod terraform;
pub mod wrapping;

pub use block::Block;
pub use context::Context;
#[cfg(test)]
pub use context::shown_by;
pub use gatherer::{Gatherer, Reason};
pub use likeness::Likeness;
pub use masking::masked;
pub use origin::Origin;
pub use parts::{Part, Parts};
