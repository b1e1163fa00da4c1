//! Ranks every advice that an error has, and fills in the best.

use std::cmp::Reverse;

use super::candidate::{Basis, Candidate};
use super::cases::Judge;
use super::records::Records;
use super::situation::Situation;
use super::{bugs, crash, names, weights};
use crate::catalog::Catalog;
use crate::catalog::steps::{self, Values};
use crate::decode::diagnosis::finding::Fix;
use crate::history::fit_step;

const MAX_OTHERS: usize = 4;

#[derive(Default)]
pub struct Advised {
    pub fix: Option<Fix>,
    pub others: Vec<Fix>,
    pub basis: Basis,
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
        let mut all = Records { catalog, judge: &self.judge, situation }.candidates();
        let mut crash = crash::candidate(situation);
        if let Some((crash, general)) = crash.as_mut().zip(all.first()) {
            (crash.fix.slug, crash.fix.row) = (general.fix.slug.clone(), general.fix.row);
        }
        all.extend(crash);
        all.iter_mut()
            .filter(|it| it.score < weights::GENERIC_BELOW)
            .for_each(|it| it.basis = it.basis.min(Basis::Generic));
        all.extend(
            situation.error.bugs.iter().filter_map(|hit| bugs::candidate(catalog, hit, situation)),
        );
        all.sort_by_key(|candidate| Reverse(candidate.score));
        let general = all.iter().find(|candidate| candidate.basis != Basis::Bug).cloned();
        let mut ranked = all.into_iter();
        let Some(mut best) = ranked.next() else { return Advised::default() };
        if let Some(general) = general.filter(|_| best.basis == Basis::Bug) {
            bugs::add_fallback(&mut best, &general);
        }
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
        let basis = if best.score == weights::POSSIBLE_BUG {
            best.basis.min(Basis::General)
        } else {
            best.basis
        };
        let fix = Some(filled(best, situation, &mut found));
        Advised {
            fix,
            others: others.into_iter().map(|it| filled(it, situation, &mut found)).collect(),
            basis,
        }
    }
}

/// `found` keeps the names that were looked for in the rest of the input.
fn filled(candidate: Candidate, situation: Situation, found: &mut Values) -> Fix {
    let Candidate { mut fix, mut values, is_dated, .. } = candidate;
    if let Some(releases) = situation.releases().filter(|_| !is_dated && !fix.is_teams) {
        let fitted =
            fix.steps.iter().filter_map(|step| Some(fit_step(step, &releases)?.into_owned()));
        fix.steps = Some(Vec::from_iter(fitted)).filter(|it| !it.is_empty()).unwrap_or(fix.steps);
    }
    for name in fix
        .steps
        .iter()
        .chain([&fix.title, &fix.documentation])
        .flat_map(|it| steps::open_names(it))
    {
        let has = |values: &Values| values.iter().any(|(own, _)| own == name);
        if !has(found) && !values.iter().any(|(own, value)| own == name && !value.is_empty()) {
            found.push((name.into(), names::find(name, situation).unwrap_or_default()));
        }
    }
    values.extend(found.iter().cloned());
    for step in &mut fix.steps {
        let filled = steps::fill(step, &values);
        *step = filled.text;
        for command in filled.commands {
            fix.commands.extend((!fix.commands.contains(&command)).then_some(command));
        }
    }
    fix.title = steps::fill(&fix.title, &values).text;
    fix.documentation = steps::fill(&fix.documentation, &values).text;
    fix
}
