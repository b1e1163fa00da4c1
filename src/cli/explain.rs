//! `kopsdex explain`

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result};

use super::arguments::Format;
use super::document;
use super::loading::load;
use super::outcome::Outcome;
use super::output::{Output, say};
use crate::decode::input::read_text;
use crate::decode::{Decoder, Session};
use crate::present;
use crate::store::layers::CatalogRequest;

pub fn run(
    request: &CatalogRequest,
    words: &[OsString],
    file: Option<&Path>,
    format: Format,
    out: &mut Output,
) -> Result<Outcome> {
    let decoder = Decoder::new(load(request)?);
    let mut session = Session::new(&decoder);
    let text = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    match file.filter(|path| *path != Path::new("-")) {
        Some(path) => File::open(path)
            .and_then(|file| read_text(file, |text| session.push(text)))
            .with_context(|| format!("cannot read {}; --file takes a saved log", path.display()))?,
        None if !words.is_empty() && text != "-" => session.push(&text),
        None => {
            if io::stdin().is_terminal() {
                say("paste the error, then press Ctrl-D");
            }
            read_text(io::stdin().lock(), |text| session.push(text))
                .context("cannot read standard input")?;
        }
    }
    let report = session.report();
    document::print(out, format, &report, present::finding::report)?;
    if report.findings.is_empty() && !format.json {
        let hints = present::no_match_hints(decoder.catalog().index().is_some());
        say(&format!("no kops error found in that text.\n  {}", hints.join("\n  ")));
    }
    Ok(Outcome::of(!report.findings.is_empty()))
}
