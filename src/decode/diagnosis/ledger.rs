//! Folds the same failure across files and machines, and knows which of them went on to the end.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;

use super::attribution::Attributed;
use super::course::{Course, Courses};
use super::identity::{self, hash_of};
use super::sighting::Sighting;
use super::source::{Source, SourceFindings};
use super::states::{self, About};
use super::tally::{MAX_FINDINGS, Times};
use crate::catalog::Catalog;
use crate::decode::blocks::Origin;
use crate::decode::blocks::resources::{Kind, Observed};
use crate::decode::matching::Matcher;
use crate::history::Clues;

/// Past this many, only errors that something explains or that were fatal get an entry.
const MAX_UNEXPLAINED: usize = 2 * MAX_FINDINGS;
const MAX_ENTRIES: usize = 4 * MAX_FINDINGS;
/// Further pods with one state are only counted.
const MAX_SUBJECTS: usize = 5_000;

/// One failure of one program.
#[derive(Clone)]
pub struct Entry {
    /// Equal for the same failure of another program.
    pub key: u64,
    pub error: Attributed,
    /// Where `error` was read.
    pub source: Arc<Source>,
    pub last_line: u64,
    pub times: Times,
    /// The one that `error` is from comes first.
    pub sightings: Vec<Sighting>,
}

#[derive(Clone, Default)]
pub struct Ledger {
    /// In order of arrival.
    pub entries: Vec<Entry>,
    positions: HashMap<u64, usize>,
    pub courses: Courses,
    /// Each machine, and whether it is of the control plane.
    pub nodes: BTreeMap<String, bool>,
    /// How many of them are.
    pub control_plane: usize,
    pub clues: Clues,
    pub sources: usize,
    pub dropped: u64,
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
            self.courses.note_end(&origin, *unit, *time);
        }
        if let Some(node) = &origin.node {
            self.note_node(node.clone(), origin.program.is_some_and(|it| it.is_control_plane));
        }
        for (error, folded) in found {
            let is_overcome = source.context.successes.iter().any(|(own, line)| {
                own.is_daemon() && error.program == Some(own) && *line > folded.last_line
            });
            let sighting = Sighting {
                origin: origin.clone(),
                about: None,
                line: folded.first.line,
                count: folded.count,
                later_lines: source.context.last_line.saturating_sub(folded.last_line),
                lines: folded.last_line.saturating_sub(folded.first.line),
                span: folded.times.0.first().copied().zip(folded.times.0.last().copied()),
                log_end: source.context.last_time(folded.first.unit),
                unit: folded.first.unit,
                is_fatal: folded.first.is_fatal(),
                is_overcome,
            };
            let (key, source, sightings) =
                (key_of(catalog, &error), source.clone(), vec![sighting]);
            let (last_line, times) = (folded.last_line, folded.times);
            self.enter(Entry { key, error, source, last_line, times, sightings });
        }
    }

    /// `origin` is that of `source`.
    pub fn observe(
        &mut self,
        matcher: &Matcher,
        (source, origin): &(Arc<Source>, Arc<Origin>),
        observed: Observed,
    ) {
        self.courses.roster.add(&observed);
        let Observed { subject, health, is_control_plane, states, .. } = observed;
        if subject.kind == Kind::Node && health.is_some() {
            self.note_node(subject.name.clone(), is_control_plane);
        }
        for state in states {
            let found = states::error_of(matcher, &subject, &state, &source.context);
            let Some((key, error)) = found else { continue };
            let (reason, is_event) = (state.reason, state.is_event);
            let sighting = Sighting {
                origin: origin.clone(),
                about: Some(Arc::new(About { subject: subject.clone(), reason, is_event })),
                line: state.line,
                count: state.count,
                later_lines: 0,
                lines: 0,
                span: state.time.zip(state.time),
                log_end: None,
                unit: None,
                is_fatal: false,
                is_overcome: false,
            };
            let (source, times) = (source.clone(), Times(Vec::from_iter(state.time)));
            let (last_line, sightings) = (state.line, vec![sighting]);
            self.enter(Entry { key, error, source, last_line, times, sightings });
        }
    }

    pub fn merge(&mut self, other: Self) {
        (self.sources, self.dropped) = (self.sources + other.sources, self.dropped + other.dropped);
        self.clues.merge(&other.clues);
        self.courses.merge(other.courses);
        other.nodes.into_iter().for_each(|(node, is)| self.note_node(node, is));
        other.entries.into_iter().for_each(|entry| self.enter(entry));
    }

    fn note_node(&mut self, node: String, is_control_plane: bool) {
        let known = self.nodes.entry(node).or_default();
        self.control_plane += usize::from(is_control_plane && !*known);
        *known |= is_control_plane;
    }

    fn enter(&mut self, mut new: Entry) {
        let own_key = hash_of((new.key, new.error.program.map(|program| &program.name)));
        let Some(known) = self.positions.get(&own_key).map(|at| &mut self.entries[*at]) else {
            let occurrence = &new.error.occurrence;
            let is_worth_more = occurrence.is_explained() || occurrence.is_fatal();
            if self.entries.len() >= if is_worth_more { MAX_ENTRIES } else { MAX_UNEXPLAINED } {
                return self.dropped += 1;
            }
            self.positions.insert(own_key, self.entries.len());
            return self.entries.push(new);
        };
        let worth = |Entry { error, source, .. }: &Entry| {
            (!source.context.origin.is_copy, error.occurrence.is_fatal(), error.occurrence.level)
        };
        let is_same_source = Arc::ptr_eq(&known.source, &new.source);
        let last_line = known.last_line.max(new.last_line);
        if worth(&new) > worth(known) {
            std::mem::swap(known, &mut new);
        }
        known.last_line = if is_same_source { last_line } else { known.last_line };
        new.times.0.into_iter().for_each(|time| known.times.add(time));
        for sighting in new.sightings {
            let is_apart = sighting.about.is_some() && known.sightings.len() < MAX_SUBJECTS;
            let is_same = |last: &&mut Sighting| Arc::ptr_eq(&last.origin, &sighting.origin);
            match known.sightings.last_mut().filter(is_same).filter(|_| !is_apart) {
                Some(last) => last.absorb(&sighting),
                None => known.sightings.push(sighting),
            }
        }
    }

    pub fn is_control_plane(&self, node: &str) -> bool {
        self.nodes.get(node) == Some(&true)
    }

    /// The path of a pod's log does not name its machine, but its state does.
    pub fn node_of<'a>(&'a self, sighting: &'a Sighting) -> Option<&'a str> {
        sighting.node().or_else(|| self.courses.roster.node_of_pod(sighting.pod()?))
    }

    pub fn course_of(&self, sighting: &Sighting) -> Course {
        self.courses.of(sighting, self.sources > 1)
    }

    /// Such as `on 3 of 3 control-plane nodes`; `None` where there is nothing to count.
    pub fn spread(&self, on: &BTreeSet<&str>) -> Option<String> {
        let control_plane = self.control_plane;
        let (of, what) = match on.iter().filter(|node| self.is_control_plane(node)).count() {
            _ if on.is_empty() || on.iter().any(|node| !self.nodes.contains_key(*node)) => {
                return None;
            }
            some if some == on.len() => (control_plane, "control-plane nodes"),
            0 if control_plane > 0 => (self.nodes.len() - control_plane, "workers"),
            _ => (self.nodes.len(), "nodes"),
        };
        (of > 1).then(|| format!("on {} of {of} {what}", on.len()))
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
