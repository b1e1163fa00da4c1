//! What is known of one pod, node or other resource.

use std::fmt;

use crate::decode::lines::Time;
use crate::knowledge::marks::Level;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Pod,
    Node,
    /// What else an event may be about, in lower case.
    Other(String),
}

#[derive(Clone, Debug)]
pub struct Subject {
    pub kind: Kind,
    /// May be empty, as may the name.
    pub namespace: String,
    pub name: String,
    /// The machine that it is, or is on.
    pub node: Option<String>,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Health {
    Well,
    Unwell,
    Crashing,
}

/// One thing that is, or was, amiss.
#[derive(Clone, Debug)]
pub struct State {
    pub line: u64,
    pub level: Level,
    /// In Kubernetes's words, such as `CrashLoopBackOff`.
    pub reason: String,
    pub message: String,
    pub container: String,
    pub count: u64,
    /// When it last happened, unless it still holds.
    pub time: Option<Time>,
    /// It tells of the past, so the subject's health says whether it matters.
    pub is_event: bool,
}

pub struct Observed {
    pub subject: Subject,
    /// `None` where there is only an event.
    pub health: Option<Health>,
    pub is_control_plane: bool,
    /// Of an event, or of a node's last heartbeat.
    pub time: Option<Time>,
    pub states: Vec<State>,
}

impl Subject {
    /// What the replicas of a pod have in common: its name without generated parts or its node.
    pub fn workload(&self) -> &str {
        let host = self.node.as_deref().and_then(|node| self.name.strip_suffix(node));
        let mut name = host.map_or(&*self.name, |name| name.trim_end_matches('-'));
        // Kubernetes generates suffixes without vowels.
        let is_generated = |part: &str| {
            part.bytes().all(|byte| byte.is_ascii_digit())
                || (part.len() >= 5 && !part.contains(['a', 'e', 'i', 'o', 'u']))
        };
        name = name.split_once("-i-0").or(name.split_once("-ip-")).map_or(name, |it| it.0);
        while let Some((stem, _)) = name.rsplit_once('-').filter(|it| is_generated(it.1)) {
            name = stem;
        }
        name
    }
}

/// `pod shop/web-1`
impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match &self.kind {
            Kind::Pod => "pod",
            Kind::Node => "node",
            Kind::Other(kind) => kind,
        };
        match (&*self.namespace, &*self.name) {
            (_, "") => write!(out, "a {kind}"),
            ("", name) => write!(out, "{kind} {name}"),
            (namespace, name) => write!(out, "{kind} {namespace}/{name}"),
        }
    }
}
