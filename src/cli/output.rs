//! Standard output and standard error, through which no foreign text passes unsanitised.

use std::io::{self, BufWriter, Write};

use anstream::AutoStream;
use anstream::stream::{AsLockedWrite, RawStream};
use anstyle::Style;
use clap::ColorChoice;
use serde::Serialize;

use crate::present::github;
use crate::text::{is_hidden, sanitize};

const MAX_WIDTH: usize = 110;
/// Warnings past this many are only counted.
const MAX_WARNINGS: usize = 20;

pub struct Output {
    writer: BufWriter<Box<dyn Write>>,
    pub has_color: bool,
    /// `None` if lines are not wrapped.
    pub width: Option<usize>,
}

pub fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// One remark on standard error.
pub fn say(remark: &str) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "kopsdex: {}", github::inert(remark));
}

pub fn warn(warnings: &[String], how_to_see_more: &str) {
    for warning in warnings.iter().take(MAX_WARNINGS) {
        // A line break in a file's name must not start a line of its own.
        say(&format!("warning: {}", warning.replace('\n', " ")));
    }
    if let more @ 1.. = warnings.len().saturating_sub(MAX_WARNINGS) {
        say(&format!("warning: {more} more; {how_to_see_more}"));
    }
}

impl Output {
    pub fn new(choice: ColorChoice) -> Self {
        Self::to(io::stdout(), choice)
    }

    pub fn to(raw: impl RawStream + AsLockedWrite + 'static, choice: ColorChoice) -> Self {
        let columns = raw
            .is_terminal()
            .then(crossterm::terminal::size)
            .and_then(Result::ok)
            .filter(|(columns, _)| *columns >= 20);
        let has_color = match choice {
            ColorChoice::Auto => AutoStream::choice(&raw) != anstream::ColorChoice::Never,
            _ => choice == ColorChoice::Always,
        };
        // Without colours none are written, which is quicker than having them stripped.
        let stream = if has_color { AutoStream::always } else { AutoStream::always_ansi };
        Self {
            writer: BufWriter::with_capacity(64 * 1024, Box::new(stream(raw))),
            has_color,
            width: columns.map(|(columns, _)| usize::from(columns).min(MAX_WIDTH)),
        }
    }

    pub fn styled(&mut self, style: Style, text: &str) -> io::Result<()> {
        let text = sanitize(text);
        if self.has_color && !style.is_plain() {
            write!(self.writer, "{style}{text}{style:#}")
        } else {
            self.writer.write_all(text.as_bytes())
        }
    }

    pub fn line(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.writer, "{}", sanitize(text))
    }

    pub fn json(&mut self, value: &impl Serialize, is_pretty: bool) -> io::Result<()> {
        let json = if is_pretty {
            serde_json::to_string_pretty(value)
        } else {
            serde_json::to_string(value)
        }?;
        // JSON escapes only the ASCII controls; the others can act on a terminal too.
        let mut rest = json.as_str();
        while let Some((at, hidden)) = rest.char_indices().find(|(_, c)| is_hidden(*c)) {
            write!(self.writer, "{}\\u{:04x}", &rest[..at], u32::from(hidden))?;
            rest = &rest[at + hidden.len_utf8()..];
        }
        writeln!(self.writer, "{rest}")
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
