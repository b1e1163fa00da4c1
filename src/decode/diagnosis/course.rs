//! Whether an error went on to the end, by the last times that logs, programs and machines wrote.

use foldhash::HashMap;

use super::identity::hash_of;
use super::sighting::Sighting;
use super::states::Roster;
use crate::decode::blocks::Origin;
use crate::decode::blocks::resources::Health;
use crate::decode::lines::Time;
use crate::knowledge::programs::Program;

// An error has passed if its program went on without it for this long, and for a few of its own
// intervals.
const QUIET_SECONDS: i32 = 20;
const QUIET_SECONDS_AFTER_RESTART: i32 = 120;
const QUIET_INTERVALS: i32 = 3;
const QUIET_LINES: u64 = 10;
const QUIET_LINES_WITHOUT_TIMES: u64 = 40;
/// After this long, it has passed however few lines followed.
const LONG_AGO_SECONDS: i32 = 30 * 60;
/// Kubernetes backs off, and repeats an event, as seldom as every five minutes.
const LONGEST_RETRY_SECONDS: i32 = 6 * 60;
/// An error ends its log if no more lines than this follow.
pub const LAST_LINES: u64 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Course {
    GoesOn,
    Stopped,
    StoppedLongAgo,
}

#[derive(Clone, Default)]
pub struct Courses {
    /// The last time of each writer, series and machine.
    ends: HashMap<u64, Time>,
    pub roster: Roster,
}

/// One program on one machine, in whichever file.
fn writer(origin: &Origin, unit: Option<&'static Program>) -> u64 {
    let program = origin.program.or(unit).map(|program| &program.name);
    hash_of((origin.owner(), program, origin.pod.as_ref().filter(|_| !origin.is_copy)))
}

/// A log with its rotations, or with the log of its container's last run.
fn series(origin: &Origin, unit: Option<&'static Program>) -> u64 {
    hash_of((writer(origin, unit), origin.folder(), origin.stem()))
}

fn machine(origin: &Origin) -> Option<u64> {
    origin.is_on_machine.then(|| hash_of(origin.node.as_deref().unwrap_or(origin.folder())))
}

impl Courses {
    pub fn note_end(&mut self, origin: &Origin, unit: Option<&'static Program>, time: Time) {
        let keys = [writer(origin, unit), series(origin, unit)].into_iter().chain(machine(origin));
        keys.for_each(|key| self.raise(key, time));
    }

    pub fn merge(&mut self, other: Self) {
        self.roster.merge(other.roster);
        other.ends.into_iter().for_each(|(key, time)| self.raise(key, time));
    }

    fn raise(&mut self, key: u64, time: Time) {
        let end = self.ends.entry(key).or_insert(time);
        *end = end.later(time);
    }

    fn health_of_writer(&self, sighting: &Sighting) -> Option<Health> {
        self.roster.health_of_pod(sighting.origin.pod.as_ref()?)
    }

    /// Whether it ends the log of a pod that keeps crashing.
    pub fn is_last_word(&self, sighting: &Sighting) -> bool {
        (sighting.is_fatal || sighting.later_lines <= LAST_LINES)
            && self.health_of_writer(sighting) == Some(Health::Crashing)
    }

    /// Whether a retry would have been logged again by the time that its machine was dumped. A
    /// program that is well says little, so its own log cannot show this.
    pub fn is_outlived(&self, sighting: &Sighting) -> bool {
        let now = match machine(&sighting.origin) {
            Some(machine) => self.ends.get(&machine).copied(),
            None => self.roster.now,
        };
        let least = match sighting.later_lines {
            0 => LONGEST_RETRY_SECONDS,
            _ => QUIET_SECONDS_AFTER_RESTART,
        };
        let quiet = sighting.span.zip(now).map_or(0, |((_, last), now)| now.since(last));
        !sighting.is_fatal
            && sighting.about.is_none()
            && !self.is_last_word(sighting)
            && quiet > least.max(QUIET_INTERVALS * sighting.interval())
    }

    pub fn of(&self, sighting: &Sighting, is_dump: bool) -> Course {
        let Some(about) = &sighting.about else { return self.in_log(sighting, is_dump) };
        let quiet = sighting.span.zip(self.roster.now).map_or(0, |(it, now)| now.since(it.1));
        let has_passed = self.roster.is_past(about) || quiet > 2 * LONGEST_RETRY_SECONDS;
        if has_passed { Course::StoppedLongAgo } else { Course::GoesOn }
    }

    fn in_log(&self, sighting: &Sighting, is_dump: bool) -> Course {
        let Sighting { later_lines, count, is_fatal, unit, ref origin, .. } = *sighting;
        if self.is_last_word(sighting) {
            return Course::GoesOn;
        }
        let has_recovered = is_fatal && self.health_of_writer(sighting) == Some(Health::Well);
        if has_recovered || (is_dump && sighting.is_overcome) {
            return Course::StoppedLongAgo;
        }
        let Some(((_, last), end)) = sighting.span.zip(self.ends.get(&writer(origin, unit))) else {
            let usual_gap = sighting.lines / count.max(2).saturating_sub(1);
            let has_passed =
                later_lines >= QUIET_LINES_WITHOUT_TIMES.max(QUIET_INTERVALS as u64 * usual_gap);
            return if has_passed && !is_fatal { Course::Stopped } else { Course::GoesOn };
        };
        let least = if is_fatal { QUIET_SECONDS_AFTER_RESTART } else { QUIET_SECONDS };
        let (quiet, least) = (end.since(last), least.max(QUIET_INTERVALS * sighting.interval()));
        let in_next_file = |end: &Time| Some(*end) != sighting.log_end && end.since(last) > least;
        let went_on = later_lines >= QUIET_LINES
            || self.ends.get(&series(origin, unit)).is_some_and(in_next_file);
        match () {
            () if quiet <= least => Course::GoesOn,
            () if quiet > LONG_AGO_SECONDS && (went_on || is_dump) => Course::StoppedLongAgo,
            () if went_on => Course::Stopped,
            () => Course::GoesOn,
        }
    }
}
