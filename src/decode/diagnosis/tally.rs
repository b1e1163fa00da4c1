//! Folds repeats of one error together, and keeps memory bounded however many errors there are.

use std::sync::Arc;

use foldhash::HashMap;

use super::identity::{self, kind};
use crate::decode::lines::Time;
use crate::decode::matching::Occurrence;

pub const MAX_FINDINGS: usize = 1_000;
const MAX_BYTES: usize = 16 << 20;
const MAX_TIMES: usize = 128;

/// When something occurred: the first time, the last, and a sample of those between.
#[derive(Clone, Debug, Default)]
pub struct Times(pub Vec<Time>);

impl Times {
    pub fn add(&mut self, time: Time) {
        let times = &mut self.0;
        if times.last() == Some(&time) {
            return;
        }
        if times.len() >= MAX_TIMES {
            // Those that are close to their neighbour go, so that a gap stays a gap.
            let (first, last) = (times[0], times[times.len() - 1]);
            let step = (last.since(first) / (MAX_TIMES as i32 / 2)).abs() + 1;
            times.dedup_by(|time, kept| *time != last && time.since(*kept).abs() < step);
            times.truncate(MAX_TIMES - 1);
        }
        let position = times.partition_point(|known| time.since(*known) > 0);
        if times.get(position) != Some(&time) {
            times.insert(position, time);
        }
    }
}

#[derive(Clone)]
pub struct Folded {
    key: u64,
    pub first: Arc<Occurrence>,
    pub count: u64,
    pub last_line: u64,
    pub times: Times,
    /// Counts up with each distinct error; members of one aggregate share a line but not this.
    pub arrival: u64,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub findings: HashMap<u64, Folded>,
    bytes: usize,
    arrivals: u64,
    /// Distinct errors that were let go to stay within the limits.
    pub dropped: u64,
}

impl Tally {
    pub fn has(&self, key: u64) -> bool {
        self.findings.contains_key(&key)
    }

    pub fn repeat(&mut self, key: u64, line: u64, time: Option<Time>) {
        let Some(known) = self.findings.get_mut(&key) else { return };
        (known.count, known.last_line) = (known.count + 1, line);
        time.into_iter().for_each(|time| known.times.add(time));
    }

    /// Returns its key.
    pub fn add(&mut self, occurrence: Occurrence) -> u64 {
        let key = identity::of(&occurrence);
        if self.has(key) {
            self.repeat(key, occurrence.line, occurrence.time);
            return key;
        }
        self.bytes += size(&occurrence);
        self.arrivals += 1;
        let folded = Folded {
            key,
            count: 1,
            last_line: occurrence.line,
            times: Times(Vec::from_iter(occurrence.time)),
            arrival: self.arrivals,
            first: Arc::new(occurrence),
        };
        self.findings.insert(key, folded);
        if self.findings.len() > MAX_FINDINGS || self.bytes > MAX_BYTES {
            self.drop_least_telling();
        }
        key
    }

    /// Keeps the first of each kind of error, then failures, then the most recent.
    fn drop_least_telling(&mut self) {
        let mut all: Vec<&Folded> = self.findings.values().collect();
        all.sort_unstable_by_key(|folded| folded.arrival);
        let mut kinds = foldhash::HashSet::default();
        let mut worth: Vec<_> = all
            .into_iter()
            .map(|folded| {
                let is_first_of_kind = kinds.insert(kind(&folded.first));
                let is_failure = folded.first.is_fatal();
                (u8::from(is_first_of_kind) + u8::from(is_failure), folded.last_line, folded.key)
            })
            .collect();
        worth.sort_unstable();
        for (.., key) in &worth[..worth.len() / 4 + 1] {
            self.bytes -= self.findings.remove(key).map_or(0, |folded| size(&folded.first));
            self.dropped += 1;
        }
    }
}

fn size(occurrence: &Occurrence) -> usize {
    let values = occurrence.links.iter().flat_map(|link| &link.values).map(String::len);
    2 * occurrence.text.len() + values.sum::<usize>()
}
