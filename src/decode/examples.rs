//! Decodes the examples of causes and known bugs, for `kopsdex check`.

use super::blocks::Origin;
use super::decoder::Decoder;
use super::session::Session;
use crate::catalog::check::Judge;
use crate::history::Release;
use crate::knowledge::programs::Program;

impl Judge for Decoder {
    fn cause_of(&self, example: &str, programs: &[String]) -> Option<String> {
        self.winner_of(example, programs)
    }

    fn fix_of(&self, example: &str, programs: &[String], release: Release) -> Option<String> {
        let named = |name: &String| Program::all().iter().find(|program| program.is(name));
        let mut session =
            Session::of(Origin::default().told(programs.first().and_then(named)), self);
        session.push(&format!("kops version {release}\n\n{example}"));
        Some(session.into_report().findings.into_iter().next()?.fix?.slug)
    }
}
