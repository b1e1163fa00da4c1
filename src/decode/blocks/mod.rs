//! Lines in; masked runs of lines that may hold an error out, and what the source as a whole says.
//! It knows nothing of advice.

mod context;
mod gatherer;
mod masking;
mod origin;
pub mod panic;
mod parts;
pub mod resources;
mod secrets;
pub mod terraform;
pub mod wrapping;

pub use context::Context;
pub use gatherer::{Gatherer, Reason};
pub use masking::{Block, masked};
pub use origin::Origin;
pub use parts::{Part, Parts};
