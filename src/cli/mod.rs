//! The command line: one small file a command.

mod arguments;
mod browse;
mod check;
mod explain;
mod export;
mod index;
mod layout;
mod manual;
mod output;
mod progress;
mod search;
mod show;
mod sources;
mod sync;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::Parser;

use crate::catalog::Catalog;
use crate::store::DataFolder;
use crate::store::layers::Choice;
use arguments::{Arguments, Command};
use output::{Output, say};

/// Warnings past this many are counted; `kopsdex check` lists them all.
const MAX_WARNINGS: usize = 20;

/// How a command that did not fail ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Found,
    NothingFound,
    /// The browser was ended by this signal.
    Signalled(u8),
}

impl Outcome {
    fn of(has_found: bool) -> Self {
        if has_found { Self::Found } else { Self::NothingFound }
    }
}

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
    let choice = Choice { folder: DataFolder::locate(), kops, data };
    let out = &mut Output::new(color);
    let outcome = match command {
        None => browse::run(&choice, &query.join(" "), color, out),
        Some(Command::Explain { text, file, format }) => {
            explain::run(&choice, &text, file.as_deref(), format, out)
        }
        Some(Command::Search { query, json, limit }) => {
            search::run(&choice, &query.join(" "), json, limit, out)
        }
        Some(Command::Show { name, format }) => show::run(&choice, &name, format, out),
        Some(Command::Index { version, from }) => index::run(
            &choice.folder,
            version.or(choice.kops.clone()).as_deref(),
            from.as_deref(),
            out,
        ),
        Some(Command::Sync) => sync::run(&choice.folder, out),
        Some(Command::Sources { change }) => sources::run(&choice, change, out),
        Some(Command::Check { path }) => check::run(&choice, path, out),
        Some(Command::Export { causes }) => export::run(&choice, causes, out),
        Some(Command::Completions { shell }) => manual::completions(shell, out),
        Some(Command::Man) => manual::page(out),
    }?;
    // After a signal the terminal may be gone, with part of a frame still unwritten.
    if !matches!(outcome, Outcome::Signalled(_)) {
        out.flush()?;
    }
    Ok(outcome)
}

/// Loads the catalog for a command, with its warnings on standard error.
fn load(choice: &Choice) -> Result<Arc<Catalog>> {
    let catalog = Arc::new(choice.load()?);
    if choice.kops.is_some() && catalog.index().is_none() {
        // A script that names a version must not get answers from none.
        anyhow::bail!("{}", catalog.warnings.join("\n"));
    }
    catalog
        .warnings
        .iter()
        .take(MAX_WARNINGS)
        .for_each(|warning| say(&format!("warning: {warning}")));
    if catalog.warnings.len() > MAX_WARNINGS {
        say(&format!(
            "warning: {} more; `kopsdex check` lists them",
            catalog.warnings.len() - MAX_WARNINGS
        ));
    }
    // The process ends soon, which frees it much faster than dropping it would.
    std::mem::forget(catalog.clone());
    Ok(catalog)
}
