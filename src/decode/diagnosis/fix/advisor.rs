//! Ranks every advice that an error has.

use std::cmp::Reverse;

use super::candidate::{Basis, Candidate};
use super::cases::Judge;
use super::filling::filled;
use super::records::Records;
use super::situation::Situation;
use super::{bugs, mechanisms, weights};
use crate::catalog::Catalog;
use crate::catalog::steps::Values;
use crate::decode::diagnosis::finding::{Cause, Fix};
use crate::decode::diagnosis::hops;
use crate::decode::matching::Hit;
use crate::knowledge::programs::{KOPS, Program};

const MAX_OTHERS: usize = 4;

#[derive(Default)]
pub struct Advised {
    pub fix: Option<Fix>,
    pub others: Vec<Fix>,
    pub basis: Basis,
    /// The best of the causes that are meant for its program.
    pub cause: Option<Cause>,
    /// The component that a refused option gives away.
    pub program: Option<&'static Program>,
}

pub struct Advisor<'a> {
    catalog: &'a Catalog,
    judge: Judge,
}

impl<'a> Advisor<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, judge: Judge::default() }
    }

    pub fn advise(&self, situation: Situation) -> Advised {
        let catalog = self.catalog;
        let worked_out = mechanisms::candidate(situation);
        let program = worked_out.as_ref().and_then(|it| it.program);
        let is_for_command_line = |hit: &Hit| {
            catalog.causes[hit.position].signature.program_at_fault().is_some_and(|it| it.is(KOPS))
        };
        let causes = situation.error.causes.iter();
        let causes: Vec<_> =
            causes.filter(|it| program.is_none() || !is_for_command_line(&it.hit)).collect();
        let cause = causes.first().map(|it| hops::cause(catalog, &it.hit));
        let records = Records { catalog, judge: &self.judge, situation, causes: &causes };
        let mut all = records.candidates();
        all.extend(worked_out.map(|it| self.placed(it, &all)));
        all.iter_mut()
            .filter(|it| it.score < weights::GENERIC_BELOW)
            .for_each(|it| it.basis = it.basis.min(Basis::Generic));
        all.extend(
            situation.error.bugs.iter().filter_map(|hit| bugs::candidate(catalog, hit, situation)),
        );
        all.sort_by_key(|candidate| Reverse(candidate.score));
        let general = all.iter().find(|candidate| candidate.basis != Basis::Bug).cloned();
        let mut ranked = all.into_iter();
        let Some(best) = ranked.next() else { return Advised { cause, ..Advised::default() } };
        // What only says that there was an error adds nothing to a better answer.
        let mut others: Vec<Candidate> = Vec::new();
        for other in ranked.filter(|it| {
            it.basis > Basis::Generic
                || best.basis == Basis::Generic
                || it.fix.slug == best.fix.slug
        }) {
            if others.len() < MAX_OTHERS
                && !others.iter().chain([&best]).any(|it| it.fix.title == other.fix.title)
            {
                others.push(other);
            }
        }
        let mut found = Values::new();
        let basis = if best.basis == Basis::Bug && best.score < weights::KNOWN_BUG {
            best.basis.min(Basis::General)
        } else {
            best.basis
        };
        let needs_fallback = best.basis == Basis::Bug && !bugs::is_sure(&best);
        let mut fix = filled(best, situation, &mut found);
        if let Some(general) = general.filter(|it| needs_fallback && it.basis > Basis::Generic) {
            bugs::add_fallback(&mut fix, &filled(general, situation, &mut found));
        }
        let others = others.into_iter().map(|it| filled(it, situation, &mut found)).collect();
        Advised { fix: Some(fix), others, basis, cause, program }
    }

    /// Ties a mechanism's advice to the entry that it makes precise, which `show` can find.
    fn placed(&self, mut own: Candidate, entries: &[Candidate]) -> Candidate {
        let specific = entries.iter().filter(|it| it.basis.is_specific()).map(|it| it.score).max();
        if let Some(score) = specific.filter(|_| own.yields_to_specific) {
            own.score = own.score.min(score - 1);
        }
        let fix = &mut own.fix;
        match entries.iter().min_by_key(|it| Reverse(it.score)) {
            Some(entry) => (fix.slug, fix.row) = (entry.fix.slug.clone(), entry.fix.row),
            None => {
                let position = (0..self.catalog.causes.len())
                    .find(|at| self.catalog.slug_of_cause(*at) == fix.slug);
                fix.row = position.map(|position| self.catalog.row_of_cause(position));
            }
        }
        own
    }
}
