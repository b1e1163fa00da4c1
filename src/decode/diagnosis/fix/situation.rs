//! What is known about one error when its advice is chosen.

use crate::catalog::Printer;
use crate::decode::diagnosis::attribution::Attributed;
use crate::decode::diagnosis::finding::Hop;
use crate::decode::diagnosis::source::Source;
use crate::history::{PrintedBy, Releases};
use crate::knowledge::programs::{KOPS, Program};

#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub error: &'a Attributed,
    pub source: &'a Source,
    pub chain: &'a [Hop],
    /// The error with a structured line's other keys.
    pub whole: &'a str,
    pub cloud: Option<&'static str>,
    pub printed_by: Option<&'a PrintedBy>,
}

impl Situation<'_> {
    pub fn releases(&self) -> Option<Releases> {
        self.printed_by.map(|printed_by| printed_by.releases)
    }

    pub fn may_be_command_line(&self) -> bool {
        self.error.printer != Printer::SomeDaemon && self.program().is_none_or(|it| it.is(KOPS))
    }

    /// The printer, where that is more than a guess.
    pub fn program(&self) -> Option<&'static Program> {
        if let Printer::Known(program) = self.error.printer { Some(program) } else { None }
    }
}
