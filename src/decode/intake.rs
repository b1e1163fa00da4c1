//! Takes each raw line as far as it needs to go: most of a long log is let go at a glance.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::blocks::{Gatherer, Origin, Part, Parts};
use super::lines::skim::InfoLine;
use super::lines::{Cleaner, Line, RawLine};
use super::matching::Matcher;

const REMEMBERED_WORDINGS: usize = 1 << 15;

/// The wordings of info lines that had no reason to be kept, for every source. A newer one may
/// take an older one's place.
#[derive(Default)]
pub struct Dull(OnceLock<Vec<AtomicU64>>);

impl Dull {
    fn slot(&self, wording: u64) -> &AtomicU64 {
        let new = || (0..REMEMBERED_WORDINGS).map(|_| AtomicU64::new(0)).collect();
        &self.0.get_or_init(new)[wording as usize % REMEMBERED_WORDINGS]
    }
}

#[derive(Clone)]
pub struct Intake<'a> {
    matcher: &'a Matcher,
    dull: &'a Dull,
    cleaner: Cleaner,
    pub parts: Parts,
    pub gatherer: Gatherer,
    /// The last line, if it was let go at a glance: the next may turn out to be its rest.
    glanced: (u64, String),
}

impl<'a> Intake<'a> {
    pub fn new(matcher: &'a Matcher, dull: &'a Dull, origin: Origin) -> Self {
        let parts = Parts::new(origin.clone());
        let (cleaner, gatherer) = (Cleaner::default(), Gatherer::new(origin));
        Self { matcher, dull, cleaner, parts, gatherer, glanced: Default::default() }
    }

    pub fn take(&mut self, raw: RawLine) {
        match self.parts.take(raw) {
            Part::Log => {}
            Part::Other => return,
            Part::Border(origin) => return self.end_log(origin),
        }
        if self.cleaner.is_at_rest() && (self.gatherer.can_skip(raw.text) || self.lets_go(raw)) {
            return;
        }
        let (number, mut text) = std::mem::take(&mut self.glanced);
        if number + 1 == raw.number && !text.is_empty() && !raw.text.contains(".go:") {
            self.clean(RawLine { number, text: &text, is_cut: false });
        }
        text.clear();
        self.glanced.1 = text;
        self.clean(raw);
    }

    fn lets_go(&mut self, raw: RawLine) -> bool {
        let Self { matcher, gatherer, .. } = self;
        let Some(info) = InfoLine::of(raw).filter(|_| !gatherer.context.is_at_head()) else {
            return false;
        };
        let is_foreign = gatherer.is_foreign(info.unit);
        let wording = info.wording() ^ u64::from(is_foreign);
        if self.dull.slot(wording).load(Relaxed) != wording {
            let shows = |line: &Line<&str>, reason| matcher.shows(line, reason);
            if !info.skimmed().is_some_and(|line| gatherer.finds_dull(&line, &shows)) {
                return false;
            }
            self.dull.slot(wording).store(wording, Relaxed);
        }
        gatherer.pass_info(raw.number, info.time(), info.unit);
        self.cleaner.forget_above();
        self.glanced.0 = raw.number;
        self.glanced.1.clear();
        self.glanced.1 += if is_foreign { "" } else { raw.text };
        true
    }

    fn clean(&mut self, raw: RawLine) {
        let Self { matcher, cleaner, gatherer, .. } = self;
        cleaner.take(raw, &mut |line| {
            gatherer.take(&line, raw.text, &|it, why| matcher.shows(it, why))
        });
    }

    /// Hands the log so far to `parts`, and begins the next.
    pub fn end_log(&mut self, next: Origin) {
        let mut ended = std::mem::replace(&mut self.gatherer, Gatherer::new(next));
        let shows = |line: &Line<&str>, reason| self.matcher.shows(line, reason);
        std::mem::take(&mut self.cleaner).finish(&mut |line| ended.take(&line, line.text, &shows));
        ended.end_block();
        self.parts.ended.push(ended);
    }
}
