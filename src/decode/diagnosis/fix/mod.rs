//! Chooses the one advice that a finding leads with: whichever explains most of this error.

mod advisor;
mod bugs;
mod candidate;
mod cases;
mod filling;
mod mechanisms;
mod names;
mod records;
mod situation;
mod weights;

pub use advisor::Advisor;
pub use candidate::Basis;
pub use situation::Situation;
