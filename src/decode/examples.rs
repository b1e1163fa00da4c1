//! Decodes the examples of causes and known bugs, for `kopsdex check`.

use super::blocks::Origin;
use super::decoder::Decoder;
use super::diagnosis;
use super::lines::{Cleaner, RawLine};
use super::session::Session;
use crate::catalog::Printer;
use crate::catalog::check::Judge;
use crate::history::Release;
use crate::knowledge::programs::Program;

impl Judge for Decoder {
    fn cause_of(&self, example: &str, programs: &[String]) -> Option<String> {
        let printer = printer_of(programs).map_or(Printer::Unknown, Printer::Known);
        let hits = self.matcher.hits_in(&message_of(example), &[]).causes;
        let best =
            diagnosis::ranked_causes(self.catalog(), hits.iter(), printer).into_iter().next()?;
        Some(self.catalog().slug_of_cause(best.hit.position).into())
    }

    fn fix_of(&self, example: &str, programs: &[String], release: Release) -> Option<String> {
        let mut session = Session::of(Origin::default().told(printer_of(programs)), self);
        session.push(&format!("kops version {release}\n\n{example}"));
        Some(session.into_report().findings.into_iter().next()?.fix?.slug)
    }
}

fn printer_of(programs: &[String]) -> Option<&'static Program> {
    Program::standing_for(programs.first()?)
}

/// The text of some lines without their prefixes and headers.
fn message_of(lines: &str) -> String {
    let (mut cleaner, mut message) = (Cleaner::default(), String::new());
    for text in lines.lines() {
        let raw = RawLine { number: 1, text, is_cut: false };
        cleaner.take(raw, &mut |line| message.extend([line.text, " ", line.fields, " "]));
    }
    message
}
