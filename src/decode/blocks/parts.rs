//! One text may hold more than a log: resources, and the logs of many pods, as
//! `kubectl cluster-info dump` prints them.

use super::gatherer::Gatherer;
use super::origin::Origin;
use super::resources::Resources;
use crate::decode::lines::RawLine;
use crate::knowledge::marks::MARKS;
use crate::knowledge::programs::KUBECTL;

#[derive(Clone)]
pub struct Parts {
    pub whole: Origin,
    pub resources: Resources,
    /// What a daemon prints is its log, even where it looks like a resource.
    is_daemons: bool,
    /// The logs that have ended, oldest first.
    pub ended: Vec<Gatherer>,
}

pub enum Part {
    Log,
    /// A resource, or something that is no part of the cluster's logs.
    Other,
    /// Another log begins after this line.
    Border(Origin),
}

fn is_daemons(origin: &Origin) -> bool {
    origin.program.is_some_and(|program| program.is_daemon() && !program.is(KUBECTL))
}

impl Parts {
    pub fn new(whole: Origin) -> Self {
        let is_daemons = is_daemons(&whole) && !whole.is_data;
        Self { whole, resources: Resources::default(), is_daemons, ended: Vec::new() }
    }

    pub fn take(&mut self, line: RawLine) -> Part {
        if let Some(origin) = self.after_border(line.text) {
            self.resources.finish();
            self.is_daemons = is_daemons(&origin);
            return Part::Border(origin);
        }
        let is_other = (!self.is_daemons && self.resources.take(line))
            || self.whole.is_data
            || (self.whole.is_fetched && MARKS.fetching_failed.is_in(line.text));
        if is_other { Part::Other } else { Part::Log }
    }

    fn after_border(&self, text: &str) -> Option<Origin> {
        // The last line of a log need not have ended.
        let (_, border) = text.strip_suffix(" ====")?.rsplit_once("==== ")?;
        if border.starts_with("END logs for container ") {
            return Some(self.whole.clone());
        }
        let names = border.strip_prefix("START logs for container ")?;
        let (container, pod) = names.split_once(" of pod ")?;
        let file = self.whole.file.clone();
        Some(Origin { file, ..Origin::of_pod(pod.rsplit('/').next()?, container) })
    }
}
