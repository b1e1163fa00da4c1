//! Facts about every kops release: where its messages, log calls and functions stand, and which
//! commands, flags and fields it has. `docs/releases.md` describes the table.

mod banners;
pub mod build;
mod clues;
mod command_line;
mod facts;
mod fixes;
mod frames;
mod headers;
mod places;
mod release;
mod releases;
mod renames;
mod steps;
mod table;
mod tags;
#[cfg(test)]
mod tests;
pub mod vocabulary;
mod weighing;

pub use clues::Clues;
pub use command_line::{CommandLine, nearest_command, nearest_flag};
pub use fixes::Commits;
pub use headers::{has_log_call, logs_from};
pub use places::{Place, place_in, places, releases_with};
pub use release::Release;
pub use releases::Releases;
pub use renames::{other_command, other_flag};
pub use steps::{command_lines, faults_in, fit_step, spec_paths};
pub use weighing::PrintedBy;
