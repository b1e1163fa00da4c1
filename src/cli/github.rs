//! `--github`, for `explain` and `run`.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::output::{Output, say};
use crate::decode::Report;
use crate::present::{self, github};

pub fn print(report: &Report, out: &mut Output) -> io::Result<()> {
    if let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty())
        && !report.findings.is_empty()
        && let Err(fault) = append_summary(report, path.as_ref())
    {
        let path = path.display();
        say(&format!("warning: cannot add the report to GITHUB_STEP_SUMMARY ({path}): {fault}"));
    }
    github::annotations(report).iter().try_for_each(|line| out.line(line))
}

fn append_summary(report: &Report, path: &Path) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(path)?;
    let room = github::MAX_SUMMARY_BYTES.saturating_sub(file.metadata()?.len() as usize);
    match github::summary(&present::finding::report(report), room) {
        page if page.is_empty() => Err(io::Error::other("it has reached GitHub's limit of 1 MiB")),
        page => file.write_all(page.as_bytes()),
    }
}
