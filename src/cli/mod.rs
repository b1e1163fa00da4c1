//! The command line: one small file a command.

mod arguments;
mod browse;
mod check;
mod document;
mod explain;
mod export;
mod index;
mod loading;
mod manual;
mod outcome;
mod output;
mod progress;
mod search;
mod show;
mod sources;
mod sync;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::store::DataFolder;
use crate::store::layers::CatalogRequest;
use arguments::{Arguments, Command};
use outcome::Outcome;
use output::{Output, say};

/// Runs the `kopsdex` program on this process's arguments.
pub fn run() -> ExitCode {
    match dispatch(Arguments::parse()) {
        Ok(Outcome::Found) => ExitCode::SUCCESS,
        Ok(Outcome::NothingFound) => ExitCode::from(1),
        Ok(Outcome::Signalled(signal)) => ExitCode::from(128 + signal),
        // The reader has had enough, as `head` does.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
                && error.chain().count() == 1 =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            say(&format!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}

fn dispatch(arguments: Arguments) -> Result<Outcome> {
    let Arguments { query, command, kops, data, color } = arguments;
    let request = CatalogRequest { folder: DataFolder::locate(), kops, data };
    let out = &mut Output::new(color);
    let outcome = match command {
        None => browse::run(&request, &query.join(" "), color, out),
        Some(Command::Explain { text, file, format }) => {
            explain::run(&request, &text, file.as_deref(), format, out)
        }
        Some(Command::Search { query, json, limit }) => {
            search::run(&request, &query.join(" "), json, limit, out)
        }
        Some(Command::Show { name, format }) => show::run(&request, &name, format, out),
        Some(Command::Index { version, from }) => index::run(
            &request.folder,
            version.or(request.kops.clone()).as_deref(),
            from.as_deref(),
            out,
        ),
        Some(Command::Sync) => sync::run(&request.folder, out),
        Some(Command::Sources { change }) => sources::run(&request, change, out),
        Some(Command::Check { path }) => check::run(&request, path, out),
        Some(Command::Export { causes }) => export::run(&request, causes, out),
        Some(Command::Completions { shell }) => manual::completions(shell, out),
        Some(Command::Man) => manual::page(out),
    }?;
    // After a signal the terminal may be gone, with part of a frame still unwritten.
    if !matches!(outcome, Outcome::Signalled(_)) {
        out.flush()?;
    }
    Ok(outcome)
}
