//! The log that a finding came from: its lines, and the user's place in them.

pub mod lines;
pub mod needle;
pub mod view;
