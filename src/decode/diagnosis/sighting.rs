//! A failure in one source, and the places that a finding has from these.

use std::sync::Arc;

use foldhash::HashMap;

use super::finding::Place;
use super::states::About;
use crate::decode::blocks::Origin;
use crate::decode::blocks::resources::Kind;
use crate::decode::lines::Time;
use crate::knowledge::programs::Program;

#[derive(Clone)]
pub struct Sighting {
    pub origin: Arc<Origin>,
    /// Set for the state of a pod or a node.
    pub about: Option<Arc<About>>,
    pub line: u64,
    pub count: u64,
    pub later_lines: u64,
    /// From its first line to its last.
    pub lines: u64,
    pub span: Option<(Time, Time)>,
    /// The last time in its source.
    pub log_end: Option<Time>,
    pub unit: Option<&'static Program>,
    pub is_fatal: bool,
    /// Its program went on to say that it had succeeded.
    pub is_overcome: bool,
}

impl Sighting {
    /// The pod that logged it, or that it is a state of.
    pub fn pod(&self) -> Option<&str> {
        let subject = self.about.as_ref().map(|about| &about.subject);
        let pod = subject.filter(|it| it.kind == Kind::Pod).map(|it| it.name.as_str());
        pod.or(self.origin.pod.as_deref())
    }

    pub fn node(&self) -> Option<&str> {
        self.about.as_ref().map_or(&self.origin.node, |about| &about.subject.node).as_deref()
    }

    /// The seconds between two of its repeats.
    pub fn interval(&self) -> i32 {
        let gaps = i32::try_from(self.count.saturating_sub(1)).unwrap_or(i32::MAX).max(1);
        self.span.map_or(0, |(first, last)| last.since(first) / gaps)
    }

    /// `other` is another wording of the same failure in the same source.
    pub fn absorb(&mut self, other: &Self) {
        let last_line = (self.line + self.lines).max(other.line + other.lines);
        self.line = self.line.min(other.line);
        (self.lines, self.count) = (last_line - self.line, self.count + other.count);
        self.later_lines = self.later_lines.min(other.later_lines);
        let spans = self.span.into_iter().chain(other.span);
        self.span = spans.reduce(|a, b| (a.0.earlier(b.0), a.1.later(b.1)));
        self.is_fatal |= other.is_fatal;
        self.is_overcome &= other.is_overcome;
    }
}

/// The files, and the count over all. A line that a journal repeats counts once.
pub fn places_of(sightings: &[&Sighting]) -> (Vec<Place>, u64) {
    let mut counted: HashMap<&str, u64> = HashMap::default();
    let mut positions: HashMap<(&str, Option<&str>), usize> = HashMap::default();
    let (mut places, mut total) = (Vec::<Place>::new(), 0);
    let (copies, own): (Vec<&Sighting>, Vec<_>) =
        sightings.iter().partition(|it| it.origin.is_copy);
    for sighting in own.into_iter().chain(copies) {
        let origin = &*sighting.origin;
        let so_far = counted.entry(origin.node.as_deref().unwrap_or(origin.folder())).or_default();
        let count = sighting.count.saturating_sub(if origin.is_copy { *so_far } else { 0 });
        (*so_far, total) = (*so_far + count, total + count);
        let Some(file) = origin.file.as_deref().filter(|_| count > 0) else { continue };
        let position = *positions.entry((file, sighting.node())).or_insert(places.len());
        match places.get_mut(position) {
            Some(place) => place.count += count,
            None => {
                let node = sighting.node().map(String::from);
                places.push(Place { file: file.into(), line: sighting.line, node, count });
            }
        }
    }
    (places, total)
}
