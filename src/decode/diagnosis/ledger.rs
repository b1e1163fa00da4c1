//! Folds the same failure across files and machines, and knows which of them went on to the end.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;

use super::attribution::Attributed;
use super::finding::Place;
use super::identity::{self, hash_of};
use super::source::{Source, SourceFindings};
use super::tally::{Folded, MAX_FINDINGS, Times};
use crate::catalog::Catalog;
use crate::decode::blocks::Origin;
use crate::decode::lines::Time;
use crate::history::Clues;
use crate::knowledge::programs::Program;

/// Past this many, only errors that something explains or that were fatal get an entry.
const MAX_UNEXPLAINED: usize = 2 * MAX_FINDINGS;
const MAX_ENTRIES: usize = 4 * MAX_FINDINGS;

// An error has passed if its program went on without it for this long, and for a few of its own
// intervals.
const QUIET_SECONDS: i32 = 20;
const QUIET_SECONDS_AFTER_RESTART: i32 = 120;
const QUIET_INTERVALS: i32 = 3;
const QUIET_LINES: u64 = 10;
const QUIET_LINES_WITHOUT_TIMES: u64 = 40;
/// After this long, it has passed however few lines followed.
const LONG_AGO_SECONDS: i32 = 30 * 60;

/// One failure of one program.
pub struct Entry {
    /// Equal for the same failure of another program.
    pub key: u64,
    pub error: Attributed,
    /// Where `error` was read.
    pub source: Arc<Source>,
    pub last_line: u64,
    pub times: Times,
    pub sightings: Vec<Sighting>,
}

/// A failure in one source.
#[derive(Clone)]
pub struct Sighting {
    pub origin: Arc<Origin>,
    pub line: u64,
    pub count: u64,
    pub later_lines: u64,
    /// From its first line to its last.
    lines: u64,
    span: Option<(Time, Time)>,
    unit: Option<&'static Program>,
    is_fatal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Course {
    GoesOn,
    Stopped,
    StoppedLongAgo,
}

#[derive(Default)]
pub struct Ledger {
    /// In order of arrival.
    pub entries: Vec<Entry>,
    positions: HashMap<u64, usize>,
    /// The last time that each program wrote on each machine.
    ends: HashMap<u64, Time>,
    /// Each machine, and whether it is of the control plane.
    pub nodes: BTreeMap<String, bool>,
    pub clues: Clues,
    pub sources: usize,
    pub dropped: u64,
}

fn writer(origin: &Origin, unit: Option<&'static Program>) -> u64 {
    let program = origin.program.or(unit).map(|program| &program.name);
    hash_of((origin.owner(), program, origin.pod.as_ref().filter(|_| !origin.is_copy)))
}

impl Ledger {
    pub fn add(
        &mut self,
        catalog: &Catalog,
        SourceFindings { source, found, dropped }: SourceFindings,
    ) {
        let origin = Arc::new(source.context.origin.clone());
        (self.sources, self.dropped) = (self.sources + 1, self.dropped + dropped);
        self.clues.merge(&source.clues);
        for (unit, time) in &source.context.ends {
            let end = self.ends.entry(writer(&origin, *unit)).or_insert(*time);
            *end = end.later(*time);
        }
        if let Some(node) = &origin.node {
            *self.nodes.entry(node.clone()).or_default() |=
                origin.program.is_some_and(|it| it.is_control_plane);
        }
        for (error, folded) in found {
            let sighting = Sighting {
                origin: origin.clone(),
                line: folded.first.line,
                count: folded.count,
                later_lines: source.context.last_line.saturating_sub(folded.last_line),
                lines: folded.last_line.saturating_sub(folded.first.line),
                span: folded.times.0.first().copied().zip(folded.times.0.last().copied()),
                unit: folded.first.unit,
                is_fatal: folded.first.is_fatal(),
            };
            self.enter(key_of(catalog, &error), error, &source, folded, sighting);
        }
    }

    fn enter(
        &mut self,
        key: u64,
        error: Attributed,
        source: &Arc<Source>,
        folded: Folded,
        sighting: Sighting,
    ) {
        let own_key = hash_of((key, error.program.map(|program| &program.name)));
        let Folded { last_line, times, .. } = folded;
        let Some(known) = self.positions.get(&own_key).map(|at| &mut self.entries[*at]) else {
            let is_worth_more = error.occurrence.is_explained() || sighting.is_fatal;
            if self.entries.len() >= if is_worth_more { MAX_ENTRIES } else { MAX_UNEXPLAINED } {
                return self.dropped += 1;
            }
            self.positions.insert(own_key, self.entries.len());
            let (source, sightings) = (source.clone(), vec![sighting]);
            return self.entries.push(Entry { key, error, source, last_line, times, sightings });
        };
        let worth = |error: &Attributed, source: &Source| {
            (!source.context.origin.is_copy, error.occurrence.is_fatal(), error.occurrence.level)
        };
        if Arc::ptr_eq(&known.source, source) {
            known.last_line = known.last_line.max(last_line);
        }
        if worth(&error, source) > worth(&known.error, &known.source) {
            (known.error, known.source, known.last_line) = (error, source.clone(), last_line);
        }
        times.0.into_iter().for_each(|time| known.times.add(time));
        match known.sightings.last_mut().filter(|last| Arc::ptr_eq(&last.origin, &sighting.origin))
        {
            Some(last) => last.absorb(&sighting),
            None => known.sightings.push(sighting),
        }
    }

    pub fn course_of(&self, sighting: &Sighting) -> Course {
        let Sighting { later_lines, count, is_fatal, .. } = *sighting;
        let end = self.ends.get(&writer(&sighting.origin, sighting.unit));
        let Some(((first, last), end)) = sighting.span.zip(end) else {
            let usual_gap = sighting.lines / count.max(2).saturating_sub(1);
            let has_passed =
                later_lines >= QUIET_LINES_WITHOUT_TIMES.max(QUIET_INTERVALS as u64 * usual_gap);
            return if has_passed && !is_fatal { Course::Stopped } else { Course::GoesOn };
        };
        let quiet = end.since(last);
        let interval = last.since(first) / i32::try_from(count - 1).unwrap_or(i32::MAX).max(1);
        let least = if is_fatal { QUIET_SECONDS_AFTER_RESTART } else { QUIET_SECONDS };
        match () {
            () if quiet <= least.max(QUIET_INTERVALS * interval) => Course::GoesOn,
            () if quiet > LONG_AGO_SECONDS && (later_lines >= QUIET_LINES || self.sources > 1) => {
                Course::StoppedLongAgo
            }
            () if later_lines >= QUIET_LINES => Course::Stopped,
            () => Course::GoesOn,
        }
    }

    /// Such as `on 3 of 3 control-plane nodes`; `None` where there is nothing to count.
    pub fn spread(&self, on: &BTreeSet<&str>) -> Option<String> {
        let is_control_plane = |node: &str| self.nodes.get(node) == Some(&true);
        let control_plane = self.nodes.values().filter(|is| **is).count();
        let (of, what) = match on.iter().filter(|node| is_control_plane(node)).count() {
            _ if on.is_empty() => return None,
            some if some == on.len() => (control_plane, "control-plane nodes"),
            0 if control_plane > 0 => (self.nodes.len() - control_plane, "workers"),
            _ => (self.nodes.len(), "nodes"),
        };
        (of > 1).then(|| format!("on {} of {of} {what}", on.len()))
    }
}

impl Sighting {
    /// `other` is another wording of the same failure in the same source.
    fn absorb(&mut self, other: &Self) {
        let last_line = (self.line + self.lines).max(other.line + other.lines);
        self.line = self.line.min(other.line);
        (self.lines, self.count) = (last_line - self.line, self.count + other.count);
        self.later_lines = self.later_lines.min(other.later_lines);
        let spans = self.span.into_iter().chain(other.span);
        self.span = spans.reduce(|a, b| (a.0.earlier(b.0), a.1.later(b.1)));
        self.is_fatal |= other.is_fatal;
    }
}

/// A daemon's known failure is one failure, whichever pod or address it is about.
fn key_of(catalog: &Catalog, error: &Attributed) -> u64 {
    let cause = error.causes.first().map(|cause| &cause.hit);
    let is_daemons = |position: usize| catalog.causes[position].signature.is_for_daemons();
    match cause.filter(|hit| is_daemons(hit.position) && error.occurrence.links.is_empty()) {
        Some(hit) => {
            let is_name = |value: &str| value.contains(|c: char| c.is_ascii_digit() || c == '/');
            let values = hit.values.iter().map(|(_, value)| value).filter(|it| !is_name(it));
            let is_one = catalog.causes[hit.position].is_consequence;
            let bugs = Vec::from_iter(error.bugs.iter().map(|bug| bug.position));
            hash_of((
                hit.position,
                Vec::from_iter(values.filter(|_| !is_one)),
                bugs,
                error.is_routine,
            ))
        }
        None => identity::across_sources(&error.occurrence),
    }
}

/// The files, and the count over all. A line that a journal repeats counts once.
pub fn places_of(sightings: &[&Sighting]) -> (Vec<Place>, u64) {
    let mut counted: HashMap<&str, u64> = HashMap::default();
    let (mut places, mut total) = (Vec::new(), 0);
    let (copies, own): (Vec<&Sighting>, Vec<_>) =
        sightings.iter().partition(|it| it.origin.is_copy);
    for sighting in own.into_iter().chain(copies) {
        let Origin { file, node, is_copy, .. } = &*sighting.origin;
        let folder = file.as_deref().and_then(|file| file.rsplit_once('/')).map_or("", |it| it.0);
        let so_far = counted.entry(node.as_deref().unwrap_or(folder)).or_default();
        let count = sighting.count.saturating_sub(if *is_copy { *so_far } else { 0 });
        (*so_far, total) = (*so_far + count, total + count);
        let place = |file| Place { file, line: sighting.line, node: node.clone(), count };
        places.extend(file.clone().filter(|_| count > 0).map(place));
    }
    (places, total)
}
