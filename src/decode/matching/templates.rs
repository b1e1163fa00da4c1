//! Messages compiled for matching, and finding the few that a text can hold.
//!
//! Each template is filed under the rarest eight bytes of its wording. One pass over a text looks
//! up every eight bytes of it, which is far cheaper to set up than an automaton over all messages.

use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;
use regex::bytes::Regex;

use super::haystack::squeeze;
use crate::catalog::{Catalog, Site, regexes};
use crate::message::strength::{self, Strength};
use crate::message::verbs::{self, Part};
use crate::message::{Severity, SiteKind, pattern};
use crate::text::restore_ascii;

const GRAM: usize = 8;
/// The key comes from this much of a template's start, so that one cut off later is still found.
const KEY_WINDOW: usize = 48;
const HASH_BITS: u32 = 18;
/// With fewer letters, such as `%s: %v`, a message would match anything.
const MIN_LETTERS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filler {
    Any,
    Number,
    Quoted,
}

/// One or more verbs with nothing but white space between them.
#[derive(Clone, Copy, Debug)]
pub struct Hole {
    pub verbs: u16,
    pub filler: Filler,
}

/// Fixed wording, and the hole after it. Only a template's first step can lack wording.
#[derive(Clone, Debug)]
pub struct Step {
    wording: Range<u32>,
    /// The wording's length with its inner spaces.
    pub spaced_length: usize,
    pub gap_before: bool,
    pub gap_after: bool,
    pub hole: Option<Hole>,
}

pub struct Template {
    steps: Range<u32>,
    /// The catalog rows that have this wording.
    pub rows: Vec<usize>,
    /// The full stop at its end, which people drop, is left out of the steps.
    pub ends_in_period: bool,
    pub has_line_break: bool,
    strength: OnceLock<Strength>,
}

#[derive(Default)]
pub struct TemplateSet {
    pub all: Vec<Template>,
    steps: Vec<Step>,
    squeezed: Vec<u8>,
    /// As `squeezed`, in the original letter case.
    cased: Vec<u8>,
    /// One bit for each hash that some key has.
    filter: Vec<u64>,
    /// Keys with their templates, sorted.
    keyed: Vec<(u64, u32)>,
    /// Templates too short for a key.
    unkeyed: Vec<u32>,
    /// Records that are matched by their own `messagePattern`.
    pub patterns: Vec<(usize, Regex)>,
}

fn hash(gram: u64) -> usize {
    (gram.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HASH_BITS)) as usize
}

fn grams(text: &[u8]) -> impl Iterator<Item = u64> {
    text.array_windows::<GRAM>().map(|bytes| u64::from_le_bytes(*bytes))
}

impl TemplateSet {
    pub fn new(catalog: &Catalog) -> Self {
        let mut set = Self::default();
        let mut by_shape: HashMap<u64, Option<usize>> =
            HashMap::with_capacity_and_hasher(catalog.sites().len(), <_>::default());
        for entry in catalog.sites() {
            if let Some(number) =
                *by_shape.entry(entry.shape()).or_insert_with(|| set.compile(entry.message()))
            {
                set.add_row(number, entry);
            }
            if let Some(regex) =
                entry.own_pattern().and_then(|own| regexes::compile(&pattern::repaired(own)).ok())
            {
                set.patterns.extend((!regex.is_match(b"")).then_some((entry.row, regex)));
            }
        }
        set.choose_keys();
        set
    }

    fn compile(&mut self, message: &str) -> Option<usize> {
        let mut letters =
            verbs::literals(message).flat_map(str::chars).filter(|c| c.is_alphanumeric());
        letters.nth(MIN_LETTERS - 1)?;
        // The text that it is looked for in has had the same done to it.
        let message = restore_ascii(message);
        let message = message.trim().trim_start_matches(['#', ' ']);
        let message =
            message.strip_prefix("Error: ").or(message.strip_prefix("error: ")).unwrap_or(message);
        let body = message.trim_end_matches('.');
        let first = self.steps.len();
        for part in verbs::parts(body) {
            let end = self.squeezed.len() as u32;
            let is_new_wording = matches!(part, Part::Text(text) if !text.trim().is_empty());
            if self.steps[first..].last().is_none_or(|step| is_new_wording && step.hole.is_some()) {
                let gap_before =
                    matches!(part, Part::Text(text) if text.starts_with(char::is_whitespace));
                self.steps.push(Step {
                    wording: end..end,
                    spaced_length: 0,
                    gap_before,
                    gap_after: false,
                    hole: None,
                });
            }
            let step = self.steps.last_mut()?;
            match (part, &mut step.hole) {
                (Part::Text(text), None) => {
                    squeeze(text, &mut self.squeezed);
                    self.cased.extend(text.bytes().filter(|byte| *byte > b' '));
                    step.wording.end = self.squeezed.len() as u32;
                    step.spaced_length += text.trim().len();
                    step.gap_after = text.ends_with(char::is_whitespace);
                }
                (Part::Text(_), Some(_)) => {}
                (Part::Verb(verb), hole @ None) => {
                    *hole = Some(Hole { verbs: 1, filler: filler_of(verb.letter) })
                }
                (Part::Verb(_), Some(hole)) => {
                    *hole = Hole { verbs: hole.verbs.saturating_add(1), filler: Filler::Any }
                }
            }
        }
        let steps = first as u32..self.steps.len() as u32;
        self.all.push(Template {
            steps,
            rows: Vec::new(),
            ends_in_period: body.len() < message.len(),
            has_line_break: body.contains('\n'),
            strength: OnceLock::new(),
        });
        Some(self.all.len() - 1)
    }

    /// A hole takes only numbers, or only quoted text, if every row's verb does.
    fn add_row(&mut self, number: usize, entry: Site) {
        let template = &mut self.all[number];
        if !template.rows.is_empty() {
            let mut own = verbs::verbs(entry.message());
            let steps = &mut self.steps[template.steps.start as usize..template.steps.end as usize];
            for hole in steps.iter_mut().filter_map(|step| step.hole.as_mut()) {
                if own.nth(usize::from(hole.verbs) - 1).map(|verb| filler_of(verb.letter))
                    != Some(hole.filler)
                {
                    hole.filler = Filler::Any;
                }
            }
        }
        template.rows.push(entry.row);
    }

    fn choose_keys(&mut self) {
        let mut counts = vec![0u8; 1 << HASH_BITS];
        for gram in grams(&self.squeezed) {
            counts[hash(gram)] = counts[hash(gram)].saturating_add(1);
        }
        self.filter = vec![0; (1 << HASH_BITS) / 64];
        for (number, template) in (0u32..).zip(&self.all) {
            let own = self.steps(template).iter().flat_map(|step| grams(self.wording(step)));
            match own.take(KEY_WINDOW).min_by_key(|gram| counts[hash(*gram)]) {
                Some(key) => {
                    self.filter[hash(key) / 64] |= 1 << (hash(key) % 64);
                    self.keyed.push((key, number));
                }
                None => self.unkeyed.push(number),
            }
        }
        self.keyed.sort_unstable();
    }

    pub fn steps(&self, template: &Template) -> &[Step] {
        &self.steps[template.steps.start as usize..template.steps.end as usize]
    }

    pub fn wording(&self, step: &Step) -> &[u8] {
        &self.squeezed[step.wording.start as usize..step.wording.end as usize]
    }

    pub fn cased_wording(&self, step: &Step) -> &[u8] {
        &self.cased[step.wording.start as usize..step.wording.end as usize]
    }

    /// The templates whose key is in `squeezed`; one may come more than once.
    pub fn keyed_in<'a>(&'a self, squeezed: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
        let present = grams(squeezed)
            .filter(|gram| self.filter[hash(*gram) / 64] & 1 << (hash(*gram) % 64) != 0);
        present.flat_map(|gram| {
            let first = self.keyed.partition_point(|(key, _)| *key < gram);
            self.keyed[first..]
                .iter()
                .take_while(move |(key, _)| *key == gram)
                .map(|(_, number)| *number as usize)
        })
    }

    /// The templates all of whose wording is in `squeezed`, in order.
    pub fn candidates(&self, squeezed: &[u8]) -> Vec<usize> {
        let mut found: Vec<usize> = self
            .keyed_in(squeezed)
            .chain(self.unkeyed.iter().map(|number| *number as usize))
            .collect();
        found.sort_unstable();
        found.dedup();
        found.retain(|number| self.is_in(*number, squeezed));
        found
    }

    /// Where the start of a template's first wording is in `squeezed`.
    pub fn opening_in(&self, number: usize, squeezed: &[u8]) -> Option<usize> {
        let first = self.first_wording(number)?;
        find(squeezed, &first[..first.len().min(32)])
    }

    pub fn first_wording(&self, number: usize) -> Option<&[u8]> {
        self.steps(&self.all[number])
            .iter()
            .map(|step| self.wording(step))
            .find(|wording| !wording.is_empty())
    }

    fn is_in(&self, number: usize, squeezed: &[u8]) -> bool {
        let mut wordings = self.steps(&self.all[number]).iter().map(|step| self.wording(step));
        wordings
            .try_fold(squeezed, |rest, wording| Some(&rest[find(rest, wording)? + wording.len()..]))
            .is_some()
    }
}

/// For short texts this beats building a searcher.
pub fn find(text: &[u8], wording: &[u8]) -> Option<usize> {
    let Some(&last) = wording.last() else { return Some(0) };
    if text.len() > 1024 {
        return memchr::memmem::find(text, wording);
    }
    memchr::memchr_iter(last, text.get(wording.len() - 1..)?)
        .find(|at| text[*at] == wording[0] && text[*at..].starts_with(wording))
}

fn filler_of(verb: u8) -> Filler {
    match verb {
        b'd' => Filler::Number,
        b'q' => Filler::Quoted,
        _ => Filler::Any,
    }
}

impl Template {
    pub fn strength(&self, catalog: &Catalog) -> Strength {
        *self.strength.get_or_init(|| strength::of(catalog.site(self.rows[0]).message()))
    }

    /// Whether an info line with this message, and no error inside it, is worth a finding.
    pub fn stands_alone_at_info(&self, catalog: &Catalog) -> bool {
        let is_info_site = |row: &usize| {
            catalog.site(*row).indexed().is_none_or(|site| site.severity() == Severity::Info)
        };
        match self.strength(catalog) {
            Strength::Weak => false,
            Strength::Medium => self.rows.iter().any(is_info_site),
            Strength::Strong => true,
        }
    }

    /// Whether some row is of a kind that `test` accepts. An entry of unknown kind passes `None`.
    pub fn has_kind(&self, catalog: &Catalog, test: impl Fn(Option<SiteKind>) -> bool) -> bool {
        self.rows.iter().any(|row| test(catalog.site(*row).kind()))
    }
}
