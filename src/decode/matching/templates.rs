//! The catalog's distinct messages, and finding the few that a text can hold.
//!
//! Each is filed under one piece of its wording, its key, and compiled only once a text has that.

use std::sync::OnceLock;

use foldhash::HashMap;
use regex::bytes::Regex;

use super::format::{Format, unmarked};
use super::haystack::squeeze_into;
use crate::catalog::{Catalog, regexes};
use crate::message::strength::{self, Strength};
use crate::message::{Severity, SiteKind, pattern, verbs};
use crate::prefilter::Prefilter;
use crate::text::restore_ascii;

const KEY_BYTES: usize = 8;
/// The key comes from this much of a template's wording, so that one cut off later is still found.
const KEY_WINDOW: usize = 56;
/// With fewer letters, such as `%s: %v`, a message would match anything.
const MIN_LETTERS: usize = 5;

pub struct Template {
    /// The catalog rows that have this wording.
    pub rows: Vec<usize>,
    format: OnceLock<Box<Format>>,
    strength: OnceLock<Strength>,
}

pub struct TemplateSet {
    pub all: Vec<Template>,
    keys: Prefilter<KEY_BYTES>,
    /// Templates too short for a key.
    unkeyed: Vec<usize>,
    /// Records that are matched by their own `messagePattern`.
    pub patterns: Vec<(usize, Regex)>,
}

impl TemplateSet {
    pub fn new(catalog: &Catalog) -> Self {
        let rows = catalog.sites().len();
        let (all, keys) = (Vec::with_capacity(rows), Prefilter::with_capacity(rows));
        let mut set = Self { all, keys, unkeyed: Vec::new(), patterns: Vec::new() };
        let mut by_shape = HashMap::with_capacity_and_hasher(rows, <_>::default());
        for site in catalog.sites() {
            let number = by_shape.entry(site.shape()).or_insert_with(|| set.add(site.message()));
            if let Some(number) = *number {
                set.all[number].rows.push(site.row);
            }
            let own = site.own_pattern().map(pattern::repaired);
            let regex = own.and_then(|own| regexes::compile(&own).ok());
            set.patterns.extend(regex.filter(|it| !it.is_match(b"")).map(|it| (site.row, it)));
        }
        set
    }

    fn add(&mut self, message: &str) -> Option<usize> {
        let (number, mut buffer) = (self.all.len(), [0; KEY_WINDOW]);
        let key = key_of(message, &mut buffer);
        if key.iter().filter(|byte| byte.is_ascii_alphanumeric()).count() < MIN_LETTERS {
            let letters = verbs::literals(message).flat_map(str::chars);
            letters.filter(|c| c.is_alphanumeric()).nth(MIN_LETTERS - 1)?;
        }
        match key.len().checked_sub(KEY_BYTES) {
            // Messages begin more alike than they end.
            Some(offset) => self.keys.file(key, offset, number),
            None => self.unkeyed.push(number),
        }
        let (rows, format, strength) = Default::default();
        self.all.push(Template { rows, format, strength });
        Some(number)
    }

    /// The templates whose key is in `squeezed`.
    pub fn keyed_in(&self, squeezed: &[u8]) -> Vec<usize> {
        self.keys.candidates(squeezed)
    }

    /// The templates all of whose wording is in `squeezed`.
    pub fn candidates(&self, catalog: &Catalog, squeezed: &[u8]) -> Vec<usize> {
        let mut found = self.keyed_in(squeezed);
        found.extend(&self.unkeyed);
        found.retain(|number| self.all[*number].format(catalog).is_in(squeezed));
        found
    }
}

/// Its longest early wording, squeezed.
fn key_of<'a>(message: &str, buffer: &'a mut [u8; KEY_WINDOW]) -> &'a [u8] {
    let message = restore_ascii(message);
    let mut room = KEY_WINDOW;
    let early = verbs::literals(unmarked(&message).trim_end_matches('.')).map(|wording| {
        let wording = &wording.as_bytes()[..wording.len().min(room)];
        room -= wording.len();
        wording
    });
    let longest = early.max_by_key(|wording| wording.len()).unwrap_or_default();
    let length = squeeze_into(longest, buffer);
    &buffer[..length]
}

impl Template {
    pub fn format(&self, catalog: &Catalog) -> &Format {
        let message = |row: &usize| catalog.site(*row).message();
        self.format.get_or_init(|| {
            let first = Format::of(message(&self.rows[0]));
            self.rows[1..].iter().map(message).fold(first, Format::widened_for).into()
        })
    }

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

    /// Whether some row is of a kind that `test` accepts. A site of unknown kind passes `None`.
    pub fn has_kind(&self, catalog: &Catalog, test: impl Fn(Option<SiteKind>) -> bool) -> bool {
        self.rows.iter().any(|row| test(catalog.site(*row).kind()))
    }
}
