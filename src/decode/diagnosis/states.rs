//! The states of pods and nodes as errors, and the roster of which of them are well.

use std::sync::Arc;

use foldhash::HashMap;

use super::attribution::{Attributed, attribute};
use super::identity::hash_of;
use crate::decode::blocks::resources::{Health, Kind, Observed, State, Subject};
use crate::decode::blocks::{Context, masked};
use crate::decode::lines::{Shape, Time};
use crate::decode::matching::{Matcher, Occurrence};
use crate::knowledge::marks::MARKS;
use crate::knowledge::programs::{KUBECTL, Program};

/// What a state is about, and what tells whether it still holds.
pub struct About {
    pub subject: Subject,
    pub reason: String,
    pub is_event: bool,
}

#[derive(Clone, Default)]
pub struct Roster {
    /// By name alone, since the path of a pod's log may not have its namespace.
    pods: HashMap<String, (Health, Option<String>)>,
    nodes: HashMap<String, Health>,
    /// The latest event or heartbeat.
    pub now: Option<Time>,
}

impl Roster {
    pub fn add(&mut self, observed: &Observed) {
        let Observed { subject: Subject { kind, name, node, .. }, health, time, .. } = observed;
        self.note_time(*time);
        match (kind, *health) {
            (Kind::Pod, Some(health)) => self.add_pod(name.clone(), (health, node.clone())),
            (Kind::Node, Some(health)) => drop(self.nodes.insert(name.clone(), health)),
            _ => {}
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.note_time(other.now);
        other.pods.into_iter().for_each(|(name, pod)| self.add_pod(name, pod));
        self.nodes.extend(other.nodes);
    }

    fn add_pod(&mut self, name: String, (health, node): (Health, Option<String>)) {
        let known = self.pods.entry(name).or_insert((health, None));
        *known = (health.max(known.0), node.or(known.1.take()));
    }

    fn note_time(&mut self, time: Option<Time>) {
        self.now = self.now.into_iter().chain(time).reduce(Time::later);
    }

    pub fn health_of_pod(&self, name: &str) -> Option<Health> {
        self.pods.get(name).map(|(health, _)| *health)
    }

    pub fn node_of_pod(&self, name: &str) -> Option<&str> {
        self.pods.get(name)?.1.as_deref()
    }

    /// Whether an event's subject has got over it, or is gone.
    pub fn is_past(&self, About { subject, reason, is_event, .. }: &About) -> bool {
        let name = &subject.name;
        match subject.kind {
            _ if !is_event => false,
            Kind::Node => self.nodes.get(name) == Some(&Health::Well),
            Kind::Pod => match self.health_of_pod(name) {
                None => !self.pods.is_empty(),
                Some(Health::Well) => true,
                Some(Health::Crashing) => MARKS.before_start.has(reason),
                Some(Health::Unwell) => {
                    reason == "FailedScheduling" && self.node_of_pod(name).is_some()
                }
            },
            Kind::Other(_) => false,
        }
    }
}

/// The error, and a key that is equal for the same state of other pods or nodes.
pub fn error_of(
    matcher: &Matcher,
    subject: &Subject,
    state: &State,
    context: &Context,
) -> Option<(u64, Attributed)> {
    let (reason, message) = (masked(&state.reason), masked(&state.message));
    let said = if message.is_empty() { reason.clone() } else { format!("{reason}: {message}") };
    // A name may hold any words, and some signatures hold only at the start of a message.
    let mut hits = matcher.hits_in(&said, &[]);
    for hit in matcher.hits_in(&message, &[]).causes {
        if hits.causes.iter().all(|known| known.position != hit.position) {
            hits.causes.push(hit);
        }
    }
    let pod = (subject.kind == Kind::Pod).then_some(&subject.name);
    let names = [("pod", pod), ("namespace", Some(&subject.namespace))];
    let names = names.into_iter().chain([("node", subject.node.as_ref())]);
    let values = names.filter_map(|(name, value)| Some((name.to_owned(), value?.clone())));
    hits.causes.iter_mut().for_each(|hit| hit.values.extend(values.clone()));
    let host = pod.and(subject.node.as_ref()).map(|node| format!(" on {node}"));
    let container =
        (!state.container.is_empty()).then(|| format!(", container {}", state.container));
    let place = String::from_iter(host.into_iter().chain(container));
    let found = Occurrence {
        line: state.line,
        time: state.time,
        level: Some(state.level),
        shape: Shape::Event,
        unit: Program::named(KUBECTL),
        text: format!("{subject}{place}: {said}"),
        hits,
        ..Occurrence::default()
    };
    let error = attribute(matcher, &Arc::new(found), context)?;
    let what = error.causes.first().map(|cause| cause.hit.position).ok_or((&subject.kind, &reason));
    // Each workload crashes for a reason of its own.
    let workload = is_crash(&state.reason, &message).then(|| subject.workload());
    Some((hash_of((KUBECTL, what, workload)), error))
}

pub fn is_crash(reason: &str, text: &str) -> bool {
    MARKS.crashes.has(reason) || text.contains("restarting failed container")
}
