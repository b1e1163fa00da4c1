//! Bare `kopsdex`: the browser where it can be drawn, and else the command that fits.

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use clap::ColorChoice;

use super::arguments::Format;
use super::outcome::Outcome;
use super::output::{Output, is_dumb_terminal, wants_color};
use super::{explain, search};
use crate::store::layers::CatalogRequest;
use crate::tui;

pub fn run(
    request: &CatalogRequest,
    query: &str,
    color: ColorChoice,
    out: &mut Output,
) -> Result<Outcome> {
    let is_piped_into = !io::stdin().is_terminal();
    if io::stdout().is_terminal() && !is_dumb_terminal() {
        let signal = tui::run(tui::Options {
            request: request.clone(),
            query,
            has_color: wants_color(color),
            is_piped_into,
        })?;
        return Ok(signal.map_or(Outcome::Found, Outcome::Signalled));
    }
    if !query.is_empty() {
        return search::run(request, query, false, None, out);
    }
    ensure!(
        is_piped_into,
        "the browser needs a terminal that can draw (not a pipe or TERM=dumb); use `kopsdex explain` or `kopsdex search`"
    );
    explain::run(request, &[], None, Format::default(), out)
}
