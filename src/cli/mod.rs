//! The command line: one small file a command.

mod arguments;
mod browse;
mod check;
mod document;
mod explain;
mod export;
mod github;
mod history;
mod index;
mod input;
mod loading;
mod manual;
mod mcp;
mod outcome;
mod output;
mod pipe_guard;
mod progress;
mod recall;
mod replay;
mod retries;
mod run;
mod search;
mod show;
mod sources;
mod sync;

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::{CommandFactory, Parser};

use crate::store::DataFolder;
use crate::store::layers::CatalogRequest;
use arguments::{Arguments, Command, Format};
use input::Input;
use outcome::Outcome;
use output::{Output, say};
use pipe_guard::PipeGuard;

/// Runs the `kopsdex` program on this process's arguments.
pub fn run() -> ExitCode {
    let parsed = Arguments::try_parse().map(Arguments::or_search);
    // Before anything is said or done. However this function is left, the guard is dropped last.
    let mut pipe = PipeGuard::take(parsed.as_ref().map_or_else(meant_to_read_input, reads_input));
    if std::env::args_os().any(|word| word == "--github") {
        // The runner would obey workflow commands in a log that is passed through.
        pipe.mute();
    }
    let arguments = match parsed {
        Ok(arguments) => arguments,
        Err(usage) => {
            let _ = usage.print();
            if usage.use_stderr() {
                pipe.repeat_at_end(usage.to_string().lines().take(1).collect());
            }
            return ExitCode::from(usage.exit_code() as u8);
        }
    };
    let result = catch_unwind(AssertUnwindSafe(|| dispatch(arguments, &mut pipe)));
    match result
        .unwrap_or_else(|_| Err(anyhow!("kopsdex crashed; please report the message above")))
    {
        Ok(Outcome::Found) => ExitCode::SUCCESS,
        Ok(Outcome::NothingFound) => ExitCode::from(1),
        Ok(Outcome::Signalled(signal)) => ExitCode::from(128 + signal),
        Ok(Outcome::Relayed(status)) => ExitCode::from(status),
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
            let remark = format!("error: {error:#}");
            say(&remark);
            pipe.repeat_at_end(remark);
            ExitCode::from(2)
        }
    }
}

/// Any other command leaves standard input alone: in a script it may be a pipe that never ends.
fn reads_input(arguments: &Arguments) -> bool {
    match &arguments.command {
        _ if recall::asked_in(arguments).is_some() => false,
        None => browse::can_draw() || browse::input_of(&arguments.query).has_standard_input(),
        Some(Command::Explain { text, file, .. }) => Input::of(text, file).has_standard_input(),
        Some(_) => false,
    }
}

/// The best guess for a call that ends in help or a usage error.
fn meant_to_read_input(usage: &clap::Error) -> bool {
    let grammar = Arguments::command();
    let command = std::env::args_os().skip(1).find_map(|word| grammar.find_subcommand(word));
    // Scripts ask for `--version` with whatever standard input they have.
    command.is_none_or(|command| command.get_name() == "explain")
        && (usage.use_stderr() || pipe_guard::is_own_pipeline())
}

fn dispatch(arguments: Arguments, pipe: &mut PipeGuard) -> Result<Outcome> {
    let folder = DataFolder::locate();
    let recalled = recall::text(&arguments, &folder)?;
    let Arguments { query, command, kops, data, color, .. } = arguments;
    let request = CatalogRequest::new(folder, kops, data);
    let out = &mut Output::new(color);
    let outcome = match command {
        None => browse::run(&request, &query, recalled, pipe, out),
        Some(Command::Explain { text, file, program, format, github, .. }) => {
            let input = recalled.map_or_else(|| Input::of(&text, &file), Input::Text);
            explain::run(
                &request,
                &input,
                program.as_deref(),
                pipe,
                Format { github, ..format },
                out,
            )
        }
        Some(Command::Run { github, command, .. }) => run::run(&request, &command, github, color),
        Some(Command::Search { query, json, limit }) => {
            search::run(&request, &query.join(" "), json, limit, out)
        }
        Some(Command::Show { name, format }) => show::run(&request, &name, format, out),
        Some(Command::Index(source)) => index::run(&request, source, out),
        Some(Command::Sync) => sync::run(&request.folder, out),
        Some(Command::Sources { change }) => sources::run(&request, change, out),
        Some(Command::Check { path, from }) => check::run(&request, path, from.as_deref(), out),
        Some(Command::History { from, out: file, .. }) => history::run(from.as_deref(), &file, out),
        Some(Command::Export(what)) => export::run(&request, what, out),
        Some(Command::Mcp { .. }) => mcp::run(&request),
        Some(Command::Completions { shell }) => manual::completions(shell, out),
        Some(Command::Man) => manual::page(out),
    }?;
    // After a signal the terminal may be gone, with part of a frame still unwritten.
    if !matches!(outcome, Outcome::Signalled(_)) {
        out.flush()?;
    }
    Ok(outcome)
}
