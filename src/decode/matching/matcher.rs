//! A catalog prepared for matching.

use std::sync::{Arc, OnceLock};

use super::approximate::WordIndex;
use super::format::Format;
use super::haystack::squeeze_into;
use super::occurrence::Matched;
use super::signatures::{Hit, Hits, SignatureSet};
use super::templates::TemplateSet;
use crate::catalog::{Catalog, Signature, Site};
use crate::decode::blocks::Reason;
use crate::decode::blocks::panic::Frame;
use crate::decode::lines::Line;
use crate::knowledge::programs::{KOPS, Program};

/// An info line is decoded only if a message's key is this near its start.
const INFO_LOOKAHEAD: usize = 160;

pub struct Matcher {
    pub catalog: Arc<Catalog>,
    pub(super) templates: TemplateSet,
    signatures: SignatureSet,
    /// Built on first use: most pastes match exactly.
    words: OnceLock<WordIndex>,
    has_teams_messages: OnceLock<bool>,
}

impl Matcher {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        let (templates, signatures) =
            crate::parallel::join(|| TemplateSet::new(&catalog), || SignatureSet::new(&catalog));
        Self {
            catalog,
            templates,
            signatures,
            words: OnceLock::new(),
            has_teams_messages: OnceLock::new(),
        }
    }

    /// Does now what the first texts would otherwise wait for.
    pub fn warm_up(&self) {
        self.words();
    }

    pub(super) fn words(&self) -> &WordIndex {
        self.words.get_or_init(|| WordIndex::new(&self.catalog, &self.templates))
    }

    pub(super) fn format(&self, template: usize) -> &Format {
        self.templates.all[template].format(&self.catalog)
    }

    /// Whether some template can be that program's.
    pub(super) fn has_messages_of(&self, program: &Program) -> bool {
        let is_teams = || self.catalog.sites().any(Site::is_teams);
        program.may_log_for_kops()
            || self.catalog.indexes().iter().any(|index| index.about.program != KOPS)
            || *self.has_teams_messages.get_or_init(is_teams)
    }

    /// The catalog rows that a hop may be; never empty.
    pub fn rows_of<'a>(&'a self, matched: &'a Matched) -> &'a [usize] {
        match matched {
            Matched::Template(number) => &self.templates.all[*number].rows,
            Matched::Pattern(row) => std::slice::from_ref(row),
        }
    }

    /// The most specific cause in text that kops passed on.
    pub(super) fn cause_in(&self, foreign: &str) -> Option<Hit> {
        self.signatures.best_cause(&self.catalog, foreign)
    }

    /// Every cause and known bug in a whole message. `frames` are its panic's.
    pub fn hits_in(&self, whole: &str, frames: &[Frame]) -> Hits {
        self.signatures.all(&self.catalog, whole, frames)
    }

    pub(super) fn signatures_of(&self, hits: &Hits) -> impl Iterator<Item = &Signature> {
        let causes = hits.causes.iter().map(|hit| &self.catalog.causes[hit.position].signature);
        causes.chain(hits.bugs.iter().map(|hit| &self.catalog.bugs[hit.position].signature))
    }

    /// Whether they say more than that something failed in a common way.
    pub(super) fn is_telling(&self, hits: &Hits) -> bool {
        let mut causes = hits.causes.iter().map(|hit| &self.catalog.causes[hit.position]);
        !hits.bugs.is_empty() || causes.any(|it| it.signature.is_for_daemons() || it.is_teams())
    }

    /// Whether a line that nothing marks as trouble is worth decoding.
    pub fn shows(&self, line: &Line<&str>, reason: Reason) -> bool {
        let is_signed =
            |text: &str| !text.is_empty() && self.signatures.is_telling(&self.catalog, text);
        (reason == Reason::MessageOrSignature && self.may_open_message(line.text))
            || is_signed(line.text)
            || is_signed(line.fields)
    }

    /// Whether it opens a telling message, or one message inside another. Only openings can be
    /// asked for, as the rest may be on later lines.
    fn may_open_message(&self, text: &str) -> bool {
        let (templates, mut buffer) = (&self.templates, [0; INFO_LOOKAHEAD]);
        let length = squeeze_into(&text.as_bytes()[..text.len().min(INFO_LOOKAHEAD)], &mut buffer);
        let squeezed = &buffer[..length];
        let mut first_opening = None;
        templates.keyed_in(squeezed).into_iter().any(|number| {
            self.format(number).opening_in(squeezed).is_some_and(|at| {
                templates.all[number].stands_alone_at_info(&self.catalog)
                    || *first_opening.get_or_insert(at) != at
            })
        })
    }
}
