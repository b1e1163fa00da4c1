//! `kopsdex explain`

use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::arguments::Format;
use super::input::Input;
use super::loading::load;
use super::outcome::Outcome;
use super::output::{Output, say, warn};
use super::pipe_guard::PipeGuard;
use super::replay::Recorder;
use super::{document, github, progress};
use crate::decode::{self, Decoder, Origin, Report, Session};
use crate::knowledge::programs::Program;
use crate::nearer::load_nearer;
use crate::store::layers::CatalogRequest;
use crate::text::counted;
use crate::{parallel, present};

pub fn run(
    request: &CatalogRequest,
    input: &Input,
    program: Option<&str>,
    pipe: &mut PipeGuard,
    format: Format,
    out: &mut Output,
) -> Result<Outcome> {
    let program = program.map(program_named).transpose()?;
    let decoder = Decoder::new(load(request)?);
    // Only a debug build can be made to crash, for the test that a piped command survives that.
    debug_assert!(std::env::var_os("KOPSDEX_TEST_PANIC").is_none(), "asked to panic");
    let report = match input {
        Input::Text(text) => {
            let explain = |decoder: &Decoder| {
                let mut session = Session::of(Origin::default().told(program), decoder);
                session.push(text);
                session.into_report()
            };
            let (report, _) =
                parallel::join(|| explain(&decoder), || decoder.catalog().settled_slugs());
            load_nearer(request, &report).map_or(report, |nearer| explain(&nearer))
        }
        Input::Paths(paths) => {
            let is_live = input.has_standard_input();
            if is_live && io::stdin().is_terminal() {
                say("paste the error, then press Ctrl-D");
            }
            let mut recorder = Recorder::new(&mut *pipe);
            let report = read(&decoder, paths, program, is_live, &mut recorder);
            let replay = recorder.replay_with(paths);
            if report.is_err() && paths.len() == 1 {
                pipe.mute();
            }
            let report = report?;
            let again = replay.and_then(|piped| {
                let nearer = load_nearer(request, &report)?;
                decode::read_paths(&nearer, paths, &mut &piped[..], program, &|_| ()).ok()
            });
            again.map_or(report, |(again, _)| again)
        }
    };
    if let Some(signal) = pipe.signal() {
        return Ok(Outcome::Signalled(signal));
    }
    if format.github {
        github::print(&report, out)?;
    } else {
        document::print(out, format, &report, present::finding::report)?;
    }
    if report.findings.is_empty() && !format.json {
        let hints = present::no_match_hints(decoder.catalog().index().is_some());
        say(&match report.sources {
            0 | 1 => format!("no kops error found in that text.\n  {}", hints.join("\n  ")),
            sources => format!("found nothing wrong in {}.", counted(sources, "file")),
        });
    }
    Ok(Outcome::of(!report.findings.is_empty()))
}

fn program_named(name: &str) -> Result<&'static Program> {
    let lower = name.to_ascii_lowercase();
    Program::named(&lower).or_else(|| Program::of_file(&lower)).with_context(|| {
        let names = Vec::from_iter(Program::all().iter().map(|program| program.name.as_str()));
        format!("kopsdex knows no program {name:?}; use one of {}", names.join(", "))
    })
}

fn read(
    decoder: &Decoder,
    paths: &[PathBuf],
    program: Option<&'static Program>,
    is_live: bool,
    pipe: &mut dyn Read,
) -> Result<Report> {
    // A bar would get in the way of a paste, or of a piped command's own messages.
    let (report, warnings) = progress::while_reading(!is_live, |progress| {
        decode::read_paths(decoder, paths, pipe, program, progress)
    })?;
    warn(&warnings, "name fewer files to see them");
    Ok(report)
}
