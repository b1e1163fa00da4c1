//! The regex by which a cause or a known bug shows itself, and whose lines it is meant for.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::Regex;

use super::columns::Column;
use super::literals::Needs;
use super::regexes;
use super::steps::Values;
use super::table::{Row, Text};
use crate::knowledge::programs::{OTHER, Program};

pub struct Signature {
    pub pattern: Text,
    /// One a line. Every match holds one of them, unless there are none.
    literals: Text,
    /// One a line; none for any program.
    programs: Text,
    /// The wording is too general to be trusted where the program is unknown.
    needs_program: bool,
    needs: OnceLock<Box<Needs>>,
    regex: OnceLock<Option<Box<Regex>>>,
}

impl Signature {
    pub fn new(pattern: &str, programs: &[String], needs_program: bool) -> Self {
        let needs = Needs::of(pattern);
        Self {
            pattern: pattern.to_owned().into(),
            literals: needs.literals().join("\n").into(),
            programs: programs.join("\n").into(),
            needs_program,
            needs: Box::new(needs).into(),
            regex: OnceLock::new(),
        }
    }

    pub(super) fn compiled(row: Row) -> Self {
        Self {
            pattern: row.text(Column::Pattern),
            literals: row.text(Column::Literals),
            programs: row.text(Column::Programs),
            needs_program: row.value(Column::NeedsProgram).unwrap_or(false),
            needs: OnceLock::new(),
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
    fn regex(&self) -> Option<&Regex> {
        self.regex.get_or_init(|| regexes::compile(&self.pattern).ok().map(Box::new)).as_deref()
    }

    /// Compiling is slow, so it waits for a text that has all the wording that a match needs.
    pub fn is_in(&self, text: &str) -> bool {
        let needs = || self.needs.get_or_init(|| Needs::of(&self.pattern).into());
        (self.regex.get().is_some() || needs().are_met_by(&text.to_ascii_lowercase()))
            && self.regex().is_some_and(|regex| regex.is_match(text.as_bytes()))
    }

    /// Where it matches, and its named groups.
    pub fn find(&self, text: &str) -> Option<(Range<usize>, Values)> {
        regexes::named_groups(self.is_in(text).then(|| self.regex())??, text)
    }

    /// How well it is meant for text that `printer` wrote; `None` if it is not.
    pub fn fit(&self, printer: Printer) -> Option<Fit> {
        let is_named = |program: &Program| self.programs().any(|name| program.is(name));
        let mut named = self.programs().filter_map(Program::named);
        match printer {
            _ if self.programs.is_empty() => Some(Fit::General),
            Printer::Known(program) if is_named(program) || program.guests().any(is_named) => {
                Some(Fit::Named)
            }
            Printer::SomeDaemon if self.programs().any(|name| name == OTHER) => Some(Fit::General),
            _ if self.needs_program => None,
            Printer::Known(program) => {
                (program.is_daemon() && self.is_for_daemons()).then_some(Fit::Relayed)
            }
            Printer::BuiltFromKops => {
                named.any(Program::is_built_from_kops).then_some(Fit::General)
            }
            Printer::SomeDaemon => self.is_for_daemons().then_some(Fit::General),
            Printer::Unknown => Some(Fit::General),
        }
    }

    pub fn program_at_fault(&self) -> Option<&'static Program> {
        Program::standing_for(self.programs().next()?)
    }

    /// Whether it was written for the logs of a cluster's own programs.
    pub fn is_for_daemons(&self) -> bool {
        self.program_at_fault().is_some_and(Program::is_daemon)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// It was written for another daemon, whose error this one passes on.
    Relayed,
    General,
    Named,
}

/// What is known of who wrote a text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Printer {
    Known(&'static Program),
    /// The command line, nodeup or another of kops's own programs.
    BuiltFromKops,
    /// None of kops's own, to judge by its header.
    SomeDaemon,
    #[default]
    Unknown,
}
