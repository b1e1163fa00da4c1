//! What a resource's fields say is amiss.

use super::object::{Container, Field, Object, Remark};
use super::state::{Health, Kind, Observed, State, Subject};
use crate::decode::lines::Time;
use crate::knowledge::marks::{Level, MARKS};
use crate::message::strength::reports_trouble;

const CRASH_LOOP: &str = "CrashLoopBackOff";
const OUT_OF_MEMORY: &str = "OOMKilled";

pub fn of(mut object: Object) -> Option<Observed> {
    let is_event = object.kind() == "Event";
    let (health, mut states) = match object.kind() {
        "Pod" => pod(&object),
        "Node" => node(&object),
        _ => (None, Vec::new()),
    };
    states.extend(object.events.iter().chain(is_event.then_some(&object.status)).map(event));
    let heartbeat = object.conditions.iter().filter(|_| object.kind() == "Node").map(|it| &it.time);
    let time = heartbeat.chain([&object.status.time]).max().and_then(|it| Time::find(it));
    if is_event {
        let involved = std::mem::take(&mut object.involved);
        // The same events are also served in a newer form, which has no such field.
        (!involved.kind.is_empty()).then_some(())?;
        (object.kind, object.name) = (involved.kind, involved.name);
        object.namespace = involved.namespace;
    }
    let (kind, node) = match object.kind() {
        "Pod" => (Kind::Pod, object.node),
        "Node" => (Kind::Node, object.name.clone()),
        "" => (Kind::Other("resource".into()), String::new()),
        other => (Kind::Other(other.to_lowercase()), String::new()),
    };
    let node = Some(node).filter(|node| !node.is_empty());
    let subject = Subject { kind, namespace: object.namespace, name: object.name, node };
    Some(Observed { subject, health, is_control_plane: object.is_control_plane, time, states })
}

fn state(level: Level, reason: &Field, message: &str) -> State {
    State {
        line: reason.line,
        level,
        reason: reason.text.clone(),
        message: message.trim().into(),
        container: String::new(),
        count: 1,
        time: None,
        is_event: false,
    }
}

fn event(event: &Remark) -> State {
    let level = if event.kind == "Warning" { Level::Warning } else { Level::Info };
    State {
        count: event.number.unwrap_or(1).clamp(1, u32::MAX.into()),
        time: Time::find(&event.time),
        is_event: true,
        ..state(level, &event.reason, &event.message)
    }
}

fn pod(pod: &Object) -> (Option<Health>, Vec<State>) {
    let unmet =
        |kind: &str| pod.conditions.iter().find(|it| it.kind == kind && it.status.text == "False");
    let (phase, mut states) = (&*pod.phase.text, Vec::new());
    if !pod.status.reason.text.is_empty() && phase != "Succeeded" {
        // An evicted pod stays listed for days.
        let time = pod.conditions.iter().map(|it| &it.time).max().and_then(|it| Time::find(it));
        states
            .push(State { time, ..state(Level::Warning, &pod.status.reason, &pod.status.message) });
    } else if let Some(waits) = unmet("PodScheduled").filter(|it| !it.reason.text.is_empty()) {
        let is_stuck = waits.reason.text == "Unschedulable";
        states.extend(is_stuck.then(|| state(Level::Error, &waits.reason, &waits.message)));
    } else if phase == "Pending" && pod.containers.is_empty() && pod.events.is_empty() {
        states.push(state(Level::Warning, &pod.phase, ""));
    } else if phase != "Succeeded" {
        states.extend(pod.containers.iter().filter_map(|it| container(it, phase == "Failed")));
    }
    let is_crashing = pod.containers.iter().any(|container| {
        container.waiting.reason.text == CRASH_LOOP || has_failed(&container.ended)
    });
    let health = match phase {
        "Succeeded" => Some(Health::Well),
        _ if is_crashing => Some(Health::Crashing),
        "Running" if unmet("Ready").is_none() => Some(Health::Well),
        // A manifest.
        "" if states.is_empty() => None,
        _ => Some(Health::Unwell),
    };
    (health, states)
}

fn has_failed(end: &Remark) -> bool {
    !end.reason.text.is_empty() && end.reason.text != "Completed" && end.number != Some(0)
}

fn container(container: &Container, is_final: bool) -> Option<State> {
    let Container { name, waiting, ended, ended_before } = container;
    let is_stuck = !waiting.reason.text.is_empty() && !MARKS.starting.has(&waiting.reason.text);
    let time = |end: &Remark| Time::find(&end.time);
    let found = match () {
        () if waiting.reason.text == CRASH_LOOP && !ended_before.reason.text.is_empty() => {
            let message =
                format!("it last ended as {}{}", ended_before.reason.text, how(ended_before));
            state(Level::Error, &waiting.reason, &message)
        }
        () if is_stuck => state(Level::Error, &waiting.reason, &waiting.message),
        // A job's pod stays listed after it has failed.
        () if has_failed(ended) => State {
            time: time(ended).filter(|_| is_final),
            ..state(Level::Error, &ended.reason, &format!("it ended{}", how(ended)))
        },
        () if ended_before.reason.text == OUT_OF_MEMORY => State {
            time: time(ended_before),
            ..state(Level::Warning, &ended_before.reason, "it has been started again")
        },
        () => return None,
    };
    Some(State { container: name.clone(), ..found })
}

/// A container's message may be the whole end of its log.
fn how(end: &Remark) -> String {
    let mut lines = end.message.lines().map(str::trim).filter(|line| !line.is_empty());
    let panic = lines.clone().find(|line| line.starts_with("panic: "));
    let words = panic.or(lines.clone().rfind(|line| reports_trouble(line))).or(lines.next_back());
    let code = end.number.map(|code| format!(" with exit code {code}"));
    code.into_iter().chain(words.map(|words| format!(": {words}"))).collect()
}

fn node(node: &Object) -> (Option<Health>, Vec<State>) {
    let amiss = |condition: &Remark| {
        let name = match (&*condition.kind, &*condition.status.text) {
            ("Ready", "False" | "Unknown") => "NotReady",
            (kind, "True") if MARKS.bad_conditions.has(kind) => kind,
            _ => return None,
        };
        let Remark { reason, message, status, .. } = condition;
        let parts = [&*reason.text, message].into_iter().filter(|part| !part.is_empty());
        let line = if reason.text.is_empty() { status.line } else { reason.line };
        let name = Field { text: name.into(), line };
        Some(state(Level::Error, &name, &Vec::from_iter(parts).join(": ")))
    };
    let states = Vec::from_iter(node.conditions.iter().filter_map(amiss));
    let health = if states.is_empty() { Health::Well } else { Health::Unwell };
    ((!node.conditions.is_empty()).then_some(health), states)
}
