//! `kopsdex explain`

use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::arguments::Format;
use super::input::Input;
use super::loading::load;
use super::outcome::Outcome;
use super::output::{Output, say, warn};
use super::pipe_guard::PipeGuard;
use super::{document, progress};
use crate::decode::{Decoder, Session};
use crate::present;
use crate::sources::{Reading, Source};
use crate::store::layers::CatalogRequest;
use crate::text::counted;

pub fn run(
    request: &CatalogRequest,
    input: &Input,
    pipe: &mut PipeGuard,
    format: Format,
    out: &mut Output,
) -> Result<Outcome> {
    let decoder = Decoder::new(load(request)?);
    let mut session = Session::new(&decoder);
    // Only a debug build can be made to crash, for the test that a piped command survives that.
    debug_assert!(std::env::var_os("KOPSDEX_TEST_PANIC").is_none(), "asked to panic");
    let mut searched = "that text".into();
    match input {
        Input::Text(text) => session.push(text),
        Input::Paths(paths) => {
            let is_live = input.has_standard_input();
            if is_live && io::stdin().is_terminal() {
                say("paste the error, then press Ctrl-D");
            }
            if let sources @ 2.. = read(paths, is_live, pipe, &mut session)? {
                searched = counted(sources, "file");
            }
        }
    }
    if let Some(signal) = pipe.signal() {
        return Ok(Outcome::Signalled(signal));
    }
    let report = session.report();
    document::print(out, format, &report, present::finding::report)?;
    if report.findings.is_empty() && !format.json {
        let hints = present::no_match_hints(decoder.catalog().index().is_some());
        say(&format!("no kops error found in {searched}.\n  {}", hints.join("\n  ")));
    }
    Ok(Outcome::of(!report.findings.is_empty()))
}

/// Returns how many sources there were.
fn read(
    paths: &[PathBuf],
    is_live: bool,
    pipe: &mut PipeGuard,
    session: &mut Session,
) -> Result<usize> {
    let session = Mutex::new(session);
    let decode = |source: Source| {
        let mut session = session.lock().unwrap_or_else(PoisonError::into_inner);
        let mut is_line_ended = true;
        for piece in source {
            session.push(&piece);
            is_line_ended = piece.ends_with('\n');
        }
        if !is_line_ended {
            session.push("\n");
        }
    };
    // A bar would get in the way of a paste, or of a piped command's own messages.
    let summary = progress::while_reading(!is_live, |progress| {
        let workers = NonZero::<usize>::MIN;
        Reading { paths, standard_input: pipe, workers, progress }.run(decode, |()| {})
    });
    if summary.is_err() && paths.len() == 1 {
        pipe.mute();
    }
    let summary = summary?;
    warn(&summary.warnings, "name fewer files to see them");
    Ok(summary.sources)
}
