//! Finds the most specific cause in foreign text. Only regexes whose literals are there get compiled.

use std::ops::Range;

use super::prefilter::Prefilter;
use crate::catalog::steps::Values;
use crate::catalog::{Catalog, Printer, regexes};
use crate::text::collapse_spaces;

pub struct CauseSet(Prefilter);

#[derive(Clone, Debug)]
pub struct CauseMatch {
    pub row: usize,
    pub specificity: u32,
    /// The foreign text, with single spaces.
    pub text: String,
    pub matched: Range<usize>,
    pub values: Values,
}

impl CauseMatch {
    pub fn rank(&self) -> (u32, usize) {
        (self.specificity, self.matched.len())
    }
}

impl CauseSet {
    pub fn new(catalog: &Catalog) -> Self {
        Self(Prefilter::new(catalog.causes.iter().map(|cause| cause.signature.literals())))
    }

    /// A line break in `foreign` may be a space, or a hard wrap in the middle of a word.
    pub fn find(&self, catalog: &Catalog, foreign: &str) -> Option<CauseMatch> {
        let spaced = self.find_in(catalog, collapse_spaces(foreign));
        let joined = foreign
            .contains('\n')
            .then(|| {
                self.find_in(
                    catalog,
                    collapse_spaces(&foreign.replace(" \n", "").replace('\n', "")),
                )
            })
            .flatten();
        match (spaced, joined) {
            (Some(spaced), Some(joined)) if joined.specificity > spaced.specificity => Some(joined),
            (spaced, joined) => spaced.or(joined),
        }
    }

    fn find_in(&self, catalog: &Catalog, text: String) -> Option<CauseMatch> {
        let mut tried = self.0.candidates(&text);
        tried.retain(|cause| catalog.causes[*cause].signature.answers(Printer::Unknown));
        let specificity = |cause: &usize| catalog.causes[*cause].specificity;
        tried.sort_by_key(|cause| std::cmp::Reverse(specificity(cause)));
        let mut ranks = tried.chunk_by(|a, b| specificity(a) == specificity(b));
        let (cause, regex, _) = ranks.find_map(|equals| {
            let matches = equals.iter().filter_map(|cause| {
                let regex = catalog.causes[*cause].signature.regex()?;
                let found = regex.find(text.as_bytes()).filter(|found| !found.is_empty())?;
                Some((cause, regex, found.len()))
            });
            matches.max_by_key(|(.., length)| *length)
        })?;
        let (matched, values) = regexes::named_groups(regex, &text)?;
        Some(CauseMatch { row: *cause, specificity: specificity(cause), matched, values, text })
    }
}
