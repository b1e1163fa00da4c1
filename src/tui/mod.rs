//! The browser. `update(state, event)` returns effects, `panes::draw` only reads the state, and
//! `runtime` alone touches the terminal, threads and other programs.

mod burst;
mod detail;
mod event;
mod findings;
mod keys;
mod layout;
mod library;
mod notice;
mod panes;
mod raw_log;
mod runtime;
mod state;
#[cfg(test)]
mod tests;
mod theme;
mod update;

pub use runtime::{Options, run};
