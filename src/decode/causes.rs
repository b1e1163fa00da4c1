//! Finds the most specific cause in foreign text. Only regexes whose literals are there get compiled.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::bytes::Regex;

use crate::catalog::advice::Values;
use crate::catalog::{Catalog, regexes};
use crate::text::collapse_spaces;

/// A literal's start is selective enough, and keeps the automaton small.
const LITERAL_BYTES: usize = 12;

pub struct CauseSet {
    /// Each cause's catalog row and, once needed, its regex.
    causes: Vec<(usize, OnceLock<Option<Regex>>)>,
    literals: Option<AhoCorasick>,
    /// The cause that each literal belongs to.
    owners: Vec<usize>,
    /// Causes that no literal announces.
    always_tried: Vec<usize>,
}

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
        let (mut causes, mut literals, mut owners, mut always_tried) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (row, pattern) in
            catalog.entries().filter_map(|entry| Some((entry.row, entry.cause_pattern()?)))
        {
            match super::literals::required_by(pattern) {
                Some(required) => {
                    owners.extend(required.iter().map(|_| causes.len()));
                    literals.extend(
                        required
                            .into_iter()
                            .map(|literal| literal[..literal.len().min(LITERAL_BYTES)].to_owned()),
                    );
                }
                None => always_tried.push(causes.len()),
            }
            causes.push((row, OnceLock::new()));
        }
        let literals = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::ContiguousNFA))
            .prefilter(false)
            .build(literals)
            .ok();
        if literals.is_none() {
            always_tried = (0..causes.len()).collect();
        }
        Self { causes, literals, owners, always_tried }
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
        let lower = text.to_ascii_lowercase();
        let announced =
            self.literals.iter().flat_map(|literals| literals.find_overlapping_iter(&lower));
        let mut tried: Vec<usize> = announced
            .map(|found| self.owners[found.pattern()])
            .chain(self.always_tried.iter().copied())
            .collect();
        let specificity = |cause: &usize| catalog.entry(self.causes[*cause].0).specificity();
        tried.sort_unstable();
        tried.dedup();
        tried.sort_by_key(|cause| std::cmp::Reverse(specificity(cause)));
        let (cause, regex, _) =
            tried.chunk_by(|a, b| specificity(a) == specificity(b)).find_map(|equals| {
                let matches = equals.iter().filter_map(|cause| {
                    let (row, regex) = &self.causes[*cause];
                    let regex = regex
                        .get_or_init(|| regexes::compile(catalog.entry(*row).cause_pattern()?).ok())
                        .as_ref()?;
                    Some((
                        cause,
                        regex,
                        regex.find(text.as_bytes()).filter(|found| !found.is_empty())?.len(),
                    ))
                });
                matches.max_by_key(|(.., length)| *length)
            })?;
        let captures = regex.captures(text.as_bytes())?;
        let named =
            regex.capture_names().flatten().filter_map(|name| Some((name, captures.name(name)?)));
        let values = named
            .map(|(name, value)| (name.into(), String::from_utf8_lossy(value.as_bytes()).into()))
            .collect();
        let matched = captures.get(0)?.range();
        Some(CauseMatch {
            row: self.causes[*cause].0,
            specificity: specificity(cause),
            matched,
            values,
            text,
        })
    }
}
