//! Advice that may lead, before it is fitted to the release and filled in.

use super::weights;
use crate::catalog::steps::Values;
use crate::catalog::{Advice, BUILT_IN_CREDIT};
use crate::decode::diagnosis::finding::Fix;
use crate::knowledge::programs::Program;
use crate::knowledge::wording;

/// What a fix rests on, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    #[default]
    Nothing,
    /// It says only what kind of error this is.
    Generic,
    /// How another program's failure looks from here.
    Consequence,
    /// A message of kops's, or a cause that any program may print.
    General,
    /// A cause that was written for one program, or by the team.
    Specific,
    Bug,
}

impl Basis {
    pub fn is_specific(self) -> bool {
        self >= Self::Specific
    }
}

#[derive(Clone, Default)]
pub struct Candidate {
    pub score: i32,
    pub basis: Basis,
    /// With its placeholders still open.
    pub fix: Fix,
    pub values: Values,
    /// Its steps were written for the very release that they name.
    pub is_dated: bool,
    /// The component that the error shows to have printed it.
    pub program: Option<&'static Program>,
    /// A cause that was written for this very program knows better.
    pub yields_to_specific: bool,
}

impl Candidate {
    pub fn of_advice(advice: &Advice, slug: &str, row: usize, values: Values) -> Self {
        let is_harmless = advice.harmless == Some(true);
        let fix = Fix {
            slug: slug.into(),
            title: advice.title.clone().unwrap_or_default(),
            steps: advice.solutions.clone(),
            url: advice.docs_url.clone(),
            documentation: advice.documentation.clone(),
            retry: advice.retry.filter(|_| !is_harmless),
            advice_source: advice.advice_source.clone(),
            is_teams: advice.is_teams,
            is_harmless,
            row: Some(row),
            ..Fix::default()
        };
        Self { fix, values, ..Self::default() }
    }

    /// `name` is a key of `assets/knowledge/wording.json`.
    pub fn of_wording<const N: usize>(name: &str, values: [(&str, String); N]) -> Self {
        let wording = wording::of(name);
        let fix = Fix {
            slug: wording.cause.clone(),
            title: wording.title.clone(),
            steps: wording.steps.clone(),
            documentation: wording.documentation.clone(),
            advice_source: Some(BUILT_IN_CREDIT.into()),
            ..Fix::default()
        };
        let values = values.into_iter().map(|(name, value)| (name.into(), value)).collect();
        let (score, basis) = (weights::MECHANISM, Basis::General);
        Self { fix, values, score, basis, is_dated: true, ..Self::default() }
    }

    /// Makes `text` part of the advice's own words, backticks and all. Never for text of the input.
    pub fn splice(&mut self, name: &str, text: &str) {
        let (open, Fix { title, documentation, steps, .. }) =
            (format!("{{{{{name}}}}}"), &mut self.fix);
        *title = title.replace(&open, &text.replace('`', ""));
        steps.iter_mut().chain([documentation]).for_each(|it| *it = it.replace(&open, text));
    }
}
