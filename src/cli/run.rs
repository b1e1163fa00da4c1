//! `kopsdex run`

use std::ffi::OsString;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context, Result};
use clap::ColorChoice;

use super::arguments::Format;
use super::loading::load;
use super::outcome::Outcome;
use super::output::{Output, say};
use super::{document, github, retries};
use crate::catalog::{Catalog, Layers};
use crate::decode::{Decoder, Report, Session, masked};
use crate::nearer::load_nearer;
use crate::present;
use crate::store::last_failure::{self, Failure};
use crate::store::layers::CatalogRequest;
use crate::text::sanitize;
use crate::wrapper::{self, Ended, Invocation, Running};

const SIGPIPE: i32 = 13;

pub fn run(
    request: &CatalogRequest,
    words: &[OsString],
    is_for_github: bool,
    color: ColorChoice,
) -> Result<Outcome> {
    let invocation = Invocation::of(words).context("name a command after `--`")?;
    let running = match Running::start(&invocation) {
        Ok(running) => running,
        Err(fault) => return Ok(cannot_start(&invocation, &fault)),
    };
    // A crash of the watcher is no reason to write into the command's output.
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() == Some("main") {
            report_panic(panic);
        }
    }));
    if io::stderr().is_terminal() {
        retries::watch(running.tap(), request.clone(), invocation.line());
    }
    let ended = running.wait().context("cannot learn how the command ended")?;
    let signal = wrapper::signal_of(ended.status);
    if let Some(fault) = &ended.lost_output {
        say(&format!("error: some of the command's output could not be written: {fault}"));
    }
    // Dying of a closed pipe, as under `| head`, is no failure.
    if !ended.status.success() && signal != Some(SIGPIPE) && !ended.text.trim().is_empty() {
        let diagnosis = Diagnosis { request, command: invocation.line(), ended: &ended };
        match panic::catch_unwind(AssertUnwindSafe(|| diagnosis.give(is_for_github, color))) {
            // It fails only if standard error does, and then nobody is left to tell.
            Ok(_) => {}
            Err(_) => say("crashed while explaining the failure; the command was not affected"),
        }
    }
    if let Some(signal) = signal {
        wrapper::end_by(signal);
        return Ok(Outcome::Signalled(signal as u8));
    }
    // Windows has larger statuses, which must not wrap round to success.
    let status = ended.status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(u8::MAX);
    Ok(Outcome::Relayed(status.max(ended.lost_output.is_some().into())))
}

/// With a shell's statuses.
fn cannot_start(invocation: &Invocation, fault: &io::Error) -> Outcome {
    let (status, hint) = match fault.kind() {
        ErrorKind::NotFound => (127, "check its name and the PATH"),
        _ => (126, "check that it is executable, and that a script begins with `#!`"),
    };
    say(&format!("error: cannot run {}: {fault}; {hint}", invocation.program().display()));
    Outcome::Relayed(status)
}

struct Diagnosis<'a> {
    request: &'a CatalogRequest,
    command: String,
    ended: &'a Ended,
}

impl Diagnosis<'_> {
    fn give(&self, is_for_github: bool, color: ColorChoice) -> io::Result<()> {
        if self.ended.is_line_open {
            writeln!(io::stderr())?;
        }
        let report = self.decode();
        let was_interrupted = wrapper::signal_of(self.ended.status).is_some();
        if report.findings.is_empty() && was_interrupted {
            return Ok(());
        }
        let kept = self.keep();
        if report.findings.is_empty() {
            return Ok(());
        }
        let out = &mut Output::to(io::stderr(), color);
        if is_for_github {
            github::print(&report, out)?;
            return out.flush();
        }
        out.line("")?;
        document::print(out, Format::default(), &report, present::digest::report)?;
        out.line("")?;
        out.flush()?;
        say(&match kept {
            Ok(()) => "`kopsdex --last` opens this failure, with the trace and the source".into(),
            Err(fault) => format!("warning: this failure was not kept: {fault:#}"),
        });
        Ok(())
    }

    fn decode(&self) -> Report {
        let catalog = load(self.request).unwrap_or_else(|fault| {
            say(&format!("warning: only the built-in records are used: {fault:#}"));
            Catalog::new(Layers::built_in()).into()
        });
        // Only a debug build can be made to crash, for the test that the status survives that.
        debug_assert!(std::env::var_os("KOPSDEX_TEST_PANIC").is_none(), "asked to panic");
        let explain = |decoder: Decoder| {
            let mut session = Session::new(&decoder);
            session.note_command(&self.command);
            session.push(&self.ended.text);
            session.into_report()
        };
        let report = explain(Decoder::new(catalog));
        load_nearer(self.request, &report).map_or(report, explain)
    }

    fn keep(&self) -> Result<()> {
        // A colour code inside a secret would hide it from the masks.
        let [command, output] =
            [&self.command, &self.ended.text].map(|text| masked(&sanitize(text)));
        last_failure::save(&self.request.folder, &Failure { command, output })
    }
}
