//! The regex by which a cause or a known bug shows itself, and whose lines it is meant for.

use std::sync::OnceLock;

use regex::bytes::Regex;

use super::columns::Column;
use super::table::{Row, Text};
use super::{literals, regexes};
use crate::knowledge::programs::{OTHER, Program};

pub struct Signature {
    pub pattern: Text,
    /// One a line. Every match holds one of them, unless there are none.
    literals: Text,
    /// One a line; none for any program.
    programs: Text,
    /// The wording is too general to be trusted where the program is unknown.
    needs_program: bool,
    regex: OnceLock<Option<Regex>>,
}

impl Signature {
    pub fn new(pattern: &str, programs: &[String], needs_program: bool) -> Self {
        Self {
            pattern: pattern.to_owned().into(),
            literals: literals::required_by(pattern).unwrap_or_default().join("\n").into(),
            programs: programs.join("\n").into(),
            needs_program,
            regex: OnceLock::new(),
        }
    }

    pub(super) fn compiled(row: Row) -> Self {
        Self {
            pattern: row.text(Column::Pattern),
            literals: row.text(Column::Literals),
            programs: row.text(Column::Programs),
            needs_program: row.value(Column::NeedsProgram).unwrap_or(false),
            regex: OnceLock::new(),
        }
    }

    /// In lower case.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.literals.lines()
    }

    /// The program at fault comes first.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.programs.lines()
    }

    /// Compiled on first use.
    pub fn regex(&self) -> Option<&Regex> {
        self.regex.get_or_init(|| regexes::compile(&self.pattern).ok()).as_ref()
    }

    /// Whether it is meant for text that `printer` wrote.
    pub fn answers(&self, printer: Printer) -> bool {
        let is_named = |program: &Program| self.programs().any(|name| program.is(name));
        match printer {
            _ if self.programs.is_empty() => true,
            Printer::Known(program) if is_named(program) => true,
            Printer::Known(program) => {
                let is_for_daemon =
                    |name: &str| Program::named(name).is_some_and(Program::is_daemon);
                let is_open = program.is(OTHER) || self.programs().any(|name| name == OTHER);
                is_open
                    && program.is_daemon()
                    && !self.needs_program
                    && self.programs().any(is_for_daemon)
            }
            _ if self.needs_program => false,
            Printer::BuiltFromKops => {
                self.programs().filter_map(Program::named).any(Program::is_built_from_kops)
            }
            Printer::Unknown => true,
        }
    }

    /// Whether it was written for the logs of a cluster's own programs.
    pub fn is_for_daemons(&self) -> bool {
        self.programs().next().and_then(Program::named).is_some_and(Program::is_daemon)
    }
}

/// What is known of who wrote a text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Printer {
    Known(&'static Program),
    /// The command line, nodeup or another of kops's own programs.
    BuiltFromKops,
    #[default]
    Unknown,
}
