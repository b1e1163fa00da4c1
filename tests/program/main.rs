//! The real binary, each run with a data folder and a loopback server of its own.

mod commands;
mod download;
mod dumps;
mod errlookup;
mod files;
#[cfg(unix)]
mod github;
mod mcp;
#[cfg(unix)]
mod pipe_guard;
mod resources;
mod sources;
mod stored_formats;
mod support;
mod team_records;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod terminal_work;
#[cfg(unix)]
mod wrapper;
#[cfg(unix)]
mod wrapper_terminal;
