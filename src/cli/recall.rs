//! `--last` and `--tmux`: a failure that has already been printed.

use std::env;
use std::process::Command as Program;

use anyhow::{Context, Result, ensure};

use super::arguments::{Arguments, Command, Recall};
use crate::store::{DataFolder, last_failure};
use crate::text::one_line;

/// `kopsdex --last explain` is `kopsdex explain --last`.
pub fn asked_in(arguments: &Arguments) -> Option<Recall> {
    let own = match &arguments.command {
        None => None,
        Some(Command::Explain { recall, text, file, .. }) if text.is_empty() && file.is_empty() => {
            Some(*recall)
        }
        Some(_) => return None,
    };
    own.into_iter().chain([arguments.recall]).find(|recall| recall.last || recall.tmux)
}

/// `None` if neither flag was given.
pub fn text(arguments: &Arguments, folder: &DataFolder) -> Result<Option<String>> {
    let (recall, Recall { last, tmux }) = (asked_in(arguments), arguments.recall);
    ensure!(
        recall.is_some() || !(last || tmux),
        "--last and --tmux go with no other input; use them alone, or after `explain`"
    );
    recall.map(|recall| read(recall, folder)).transpose()
}

fn read(recall: Recall, folder: &DataFolder) -> Result<String> {
    if recall.tmux {
        return scrollback();
    }
    let failure = last_failure::load(folder)?;
    // As a paste of the screen would be, from which the decoder reads the command too.
    Ok(format!("$ {}\n{}", failure.command, failure.output))
}

fn scrollback() -> Result<String> {
    ensure!(
        env::var_os("TMUX").is_some_and(|server| !server.is_empty()),
        "this shell is not inside tmux; paste the failure into `kopsdex` instead"
    );
    let mut tmux = Program::new("tmux");
    // To standard output, with wrapped lines joined, from the start of the history.
    tmux.args(["capture-pane", "-p", "-J", "-S", "-"]);
    // A popup has no pane of its own, and reads the one under it.
    if let Some(pane) = env::var_os("TMUX_PANE").filter(|pane| !pane.is_empty()) {
        tmux.arg("-t").arg(pane);
    }
    let output = tmux.output().context("cannot run `tmux`; check that it is on the PATH")?;
    ensure!(
        output.status.success(),
        "tmux cannot read the pane ({}); paste the failure into `kopsdex` instead",
        one_line(&String::from_utf8_lossy(&output.stderr))
    );
    let screen = String::from_utf8_lossy(&output.stdout);
    // The call itself would be read as the end of the error above it.
    let call = screen.trim_end().rsplit_once('\n').filter(|(_, last)| last.contains("--tmux"));
    Ok(call.map_or(screen.trim_end(), |(earlier, _)| earlier).into())
}
