//! The browser. `update(state, event)` returns effects, `panes::draw` only reads the state, and
//! `runtime` alone touches the terminal, threads and other programs.

mod action;
mod burst;
mod command;
mod detail;
mod drawn;
mod event;
mod findings;
mod hits;
mod keys;
mod layout;
mod library;
mod log;
mod notice;
mod overlay;
mod panes;
mod picker;
mod runtime;
mod scroll;
mod source;
mod state;
mod team;
#[cfg(test)]
mod tests;
mod text_box;
mod theme;
mod update;

pub use runtime::{Options, run};
