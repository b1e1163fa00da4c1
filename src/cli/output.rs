//! Standard output and standard error, through which no foreign text passes unsanitised.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anstyle::Style;
use clap::ColorChoice;
use serde::Serialize;

use crate::text::{is_hidden, sanitize};

const MAX_WIDTH: usize = 110;

pub struct Output {
    writer: BufWriter<Stdout>,
    has_color: bool,
    /// `None` if lines are not wrapped.
    pub width: Option<usize>,
}

/// Whether a terminal gets colours.
pub fn wants_color(choice: ColorChoice) -> bool {
    match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => {
            std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && !is_dumb_terminal()
        }
    }
}

pub fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// One remark on standard error.
pub fn say(remark: &str) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "kopsdex: {}", sanitize(remark));
}

impl Output {
    pub fn new(choice: ColorChoice) -> Self {
        let is_terminal = io::stdout().is_terminal();
        let columns = is_terminal
            .then(crossterm::terminal::size)
            .and_then(Result::ok)
            .filter(|(columns, _)| *columns >= 20);
        Self {
            writer: BufWriter::with_capacity(64 * 1024, io::stdout()),
            has_color: wants_color(choice) && (is_terminal || choice == ColorChoice::Always),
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
