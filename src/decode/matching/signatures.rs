//! Finds causes and known bugs by their regexes. Only those whose literals are there get compiled.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use crate::catalog::steps::Values;
use crate::catalog::{Catalog, Signature};
use crate::decode::blocks::panic::Frame;
use crate::prefilter::Prefilter;
use crate::text::collapse_spaces;

pub struct SignatureSet {
    /// The causes, then the known bugs.
    prefilter: Prefilter<6>,
    /// For each of those: whether it is for a daemon, a team's or a bug.
    is_telling: Vec<bool>,
}

/// A cause or a known bug, as it was found.
#[derive(Clone, Debug)]
pub struct Hit {
    /// Among the catalog's causes, or its bugs.
    pub position: usize,
    pub specificity: u32,
    /// What it was found in, with single spaces.
    pub text: Arc<str>,
    pub matched: Range<usize>,
    pub values: Values,
}

#[derive(Clone, Debug, Default)]
pub struct Hits {
    pub causes: Vec<Hit>,
    pub bugs: Vec<Hit>,
}

impl Hit {
    pub fn rank(&self) -> (u32, usize) {
        (self.specificity, self.matched.len())
    }

    fn find(
        signature: &Signature,
        text: &Arc<str>,
        position: usize,
        specificity: u32,
    ) -> Option<Self> {
        let (matched, values) = signature.find(text)?;
        let hit = Self { position, specificity, text: text.clone(), matched, values };
        (!hit.matched.is_empty()).then_some(hit)
    }
}

/// A line break may be a space, or a hard wrap in the middle of a word.
fn readings(text: &str) -> impl Iterator<Item = Arc<str>> {
    let joined = text.contains('\n').then(|| text.replace(" \n", "").replace('\n', ""));
    [collapse_spaces(text)].into_iter().chain(joined.map(|it| collapse_spaces(&it))).map(Arc::from)
}

impl SignatureSet {
    pub fn new(catalog: &Catalog) -> Self {
        let causes = catalog.causes.iter().map(|cause| &cause.signature);
        let signatures = causes.chain(catalog.bugs.iter().map(|bug| &bug.signature));
        let causes = catalog.causes.iter().map(|it| it.signature.is_for_daemons() || it.is_teams());
        let bugs = catalog.bugs.iter().map(|bug| bug.frames().next().is_none());
        Self {
            prefilter: Prefilter::new(signatures.map(Signature::literals)),
            is_telling: causes.chain(bugs).collect(),
        }
    }

    /// Of the causes that are not for daemons.
    pub fn best_cause(&self, catalog: &Catalog, foreign: &str) -> Option<Hit> {
        let best_in = |text: Arc<str>| {
            let mut tried = self.prefilter.candidates(&*text);
            tried.retain(|it| {
                catalog.causes.get(*it).is_some_and(|it| !it.signature.is_for_daemons())
            });
            let specificity = |cause: &usize| catalog.causes[*cause].specificity;
            tried.sort_by_key(|cause| Reverse(specificity(cause)));
            tried.chunk_by(|a, b| specificity(a) == specificity(b)).find_map(|equals| {
                let find = |it: &usize| {
                    Hit::find(&catalog.causes[*it].signature, &text, *it, specificity(it))
                };
                equals.iter().filter_map(find).max_by_key(Hit::rank)
            })
        };
        readings(foreign).filter_map(best_in).min_by_key(|hit| Reverse(hit.specificity))
    }

    pub fn all(&self, catalog: &Catalog, whole: &str, frames: &[Frame]) -> Hits {
        let mut hits = Hits::default();
        let is_new = |known: &[Hit], position| known.iter().all(|hit| hit.position != position);
        for text in readings(whole) {
            for number in self.prefilter.candidates(&*text) {
                let Some(position) = number.checked_sub(catalog.causes.len()) else {
                    let cause = &catalog.causes[number];
                    let hit = Hit::find(&cause.signature, &text, number, cause.specificity);
                    hits.causes.extend(hit.filter(|_| is_new(&hits.causes, number)));
                    continue;
                };
                let bug = &catalog.bugs[position];
                let is_on_top = |name| frames.first().is_some_and(|frame| frame.is_in(name));
                if is_new(&hits.bugs, position)
                    && (self.is_telling[number] || bug.frames().any(is_on_top))
                {
                    let whole = || Hit {
                        position,
                        specificity: 0,
                        text: text.clone(),
                        matched: 0..0,
                        values: Vec::new(),
                    };
                    let by_frame = bug.signature.pattern.is_empty().then(whole);
                    hits.bugs
                        .extend(by_frame.or_else(|| Hit::find(&bug.signature, &text, position, 0)));
                }
            }
        }
        hits
    }

    /// Whether one line has a signature that counts though the line is not marked as trouble.
    pub fn is_telling(&self, catalog: &Catalog, line: &str) -> bool {
        let tried = self.prefilter.candidates(line).into_iter();
        tried.filter(|number| self.is_telling[*number]).any(|number| {
            let signature = match catalog.causes.get(number) {
                Some(cause) => &cause.signature,
                None => &catalog.bugs[number - catalog.causes.len()].signature,
            };
            signature.is_in(line)
        })
    }
}
