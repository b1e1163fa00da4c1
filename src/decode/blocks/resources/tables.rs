//! The rows of `kubectl get pods` and `get nodes`. Their heading may have been lost to `grep`.

use super::describe::is_control_plane;
use super::object::{Container, Field, Object, Objects, Remark};
use crate::decode::lines::RawLine;

const MAX_ROW_BYTES: usize = 512;

/// Whether the line is such a row.
pub fn take(line: RawLine, objects: &mut Objects) -> bool {
    let mut words = line.text.split_ascii_whitespace();
    if line.text.len() > MAX_ROW_BYTES || !words.next().is_some_and(is_name) {
        return false;
    }
    let is_telling = |word: &str| readiness(word).is_some() || node_status(word).is_some();
    if !words.take(2).any(is_telling) {
        return false;
    }
    let words = Vec::from_iter(line.text.split_ascii_whitespace());
    let Some(object) = pod(&words, line.number).or_else(|| node(&words, line.number)) else {
        return false;
    };
    *objects.current() = object;
    objects.end();
    true
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphanumeric())
        && word
            .bytes()
            .all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || b"-./".contains(&it))
}

fn is_age(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && word.ends_with(['s', 'm', 'h', 'd', 'y'])
}

/// Whether `1/2` says that all containers are ready.
fn readiness(word: &str) -> Option<bool> {
    let (ready, all) = word.split_once('/')?;
    Some(ready.parse::<u8>().ok()? == all.parse::<u8>().ok()?)
}

fn node_status(word: &str) -> Option<&'static str> {
    match word.strip_suffix(",SchedulingDisabled").unwrap_or(word) {
        "Ready" => Some("True"),
        "NotReady" | "Unknown" => Some("False"),
        _ => None,
    }
}

fn ready(status: &str, line: u64) -> Remark {
    Remark {
        kind: "Ready".into(),
        status: Field { text: status.into(), line },
        ..Remark::default()
    }
}

/// `[NAMESPACE] NAME READY STATUS RESTARTS AGE [IP NODE ...]`
fn pod(words: &[&str], line: u64) -> Option<Object> {
    let at = words.iter().take(3).position(|word| readiness(word).is_some())?;
    let (names, [containers, status, restarts, rest @ ..]) = words.split_at(at) else {
        return None;
    };
    (status.starts_with(char::is_uppercase) && restarts.parse::<u32>().is_ok()).then_some(())?;
    let mut wide = rest.iter().skip_while(|word| !is_age(word)).skip(2);
    let node = wide.next().filter(|word| is_name(word));
    let located = |text: &str| Field { text: text.into(), line };
    let mut pod = Object {
        likely_kind: "Pod",
        name: names.last()?.trim_start_matches("pod/").into(),
        namespace: if let [namespace, _] = names { (*namespace).into() } else { String::new() },
        node: node.copied().unwrap_or_default().into(),
        phase: located("Running"),
        conditions: vec![ready(if readiness(containers)? { "True" } else { "False" }, line)],
        ..Object::default()
    };
    let status = status.trim_start_matches("Init:");
    let remark = Remark { reason: located(status), ..Remark::default() };
    match status {
        "Running" | "Terminating" => {}
        _ if readiness(status).is_some() => {}
        "Completed" => pod.phase = located("Succeeded"),
        "Pending" => pod.phase = located(status),
        "Evicted" => pod.status = remark,
        "Error" | "OOMKilled" => {
            pod.containers.push(Container { ended: remark, ..Container::default() })
        }
        _ => pod.containers.push(Container { waiting: remark, ..Container::default() }),
    }
    Some(pod)
}

/// `NAME STATUS ROLES AGE VERSION`
fn node(words: &[&str], line: u64) -> Option<Object> {
    let [name, status, roles, ..] = words else { return None };
    let has_version = words.array_windows().any(|[age, it]| is_age(age) && it.starts_with("v1."));
    let status = node_status(status).filter(|_| has_version)?;
    Some(Object {
        likely_kind: "Node",
        name: name.trim_start_matches("node/").into(),
        is_control_plane: is_control_plane(roles),
        conditions: vec![ready(status, line)],
        ..Object::default()
    })
}
