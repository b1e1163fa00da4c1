//! Bare `kopsdex`: the browser where it can be drawn, and else the command that fits.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};

use super::arguments::Format;
use super::input::{Input, joined};
use super::outcome::Outcome;
use super::output::{Output, is_dumb_terminal};
use super::pipe_guard::PipeGuard;
use super::{explain, search};
use crate::sources::is_standard_input;
use crate::store::layers::CatalogRequest;
use crate::tui;

pub fn can_draw() -> bool {
    io::stdout().is_terminal() && !is_dumb_terminal()
}

pub fn run(
    request: &CatalogRequest,
    words: &[OsString],
    recalled: Option<String>,
    pipe: &mut PipeGuard,
    out: &mut Output,
) -> Result<Outcome> {
    let is_piped_into = recalled.is_none() && !io::stdin().is_terminal();
    if can_draw() {
        let (query, paths) = match input_of(words) {
            Input::Paths(paths) if !paths.iter().any(|path| is_standard_input(path)) => {
                (String::new(), paths)
            }
            Input::Paths(paths) if paths.len() == 1 => (String::new(), Vec::new()),
            _ => (joined(words), Vec::new()),
        };
        let signal = tui::run(tui::Options {
            request: request.clone(),
            paste: recalled,
            query: &query,
            paths,
            has_color: out.has_color,
            is_piped_into,
            earlier_signal: &|| pipe.signal(),
        })?;
        return Ok(signal.map_or(Outcome::Found, Outcome::Signalled));
    }
    if let Some(text) = recalled {
        return explain::run(request, &Input::Text(text), None, pipe, Format::default(), out);
    }
    ensure!(
        is_piped_into || !words.is_empty(),
        "the browser needs a terminal that can draw (not a pipe or TERM=dumb); \
         use `kopsdex explain` or `kopsdex search`"
    );
    match input_of(words) {
        Input::Text(query) => search::run(request, &query, false, None, out),
        paths => explain::run(request, &paths, None, pipe, Format::default(), out),
    }
}

/// An empty query, as from `kopsdex "$unset"`, is none.
pub fn input_of(words: &[OsString]) -> Input {
    Input::of(if joined(words).is_empty() { &[] } else { words }, &[])
}
