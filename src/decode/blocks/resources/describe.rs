//! What `kubectl describe` prints.

use super::object::{Field, Object, Objects, Remark, add, append};
use crate::decode::lines::RawLine;

/// The fields of a container's state are indented this far, and its own fields less.
const STATE_COLUMN: usize = 6;

#[derive(Clone, Default)]
pub struct Describe {
    /// The last heading that was not indented.
    section: String,
    state: ContainerState,
    /// The lines of a container's message after the first are not indented.
    is_in_message: bool,
    is_secret: bool,
}

#[derive(Clone, Copy, Default)]
enum ContainerState {
    #[default]
    Other,
    Waiting,
    Ended,
    EndedBefore,
}

pub fn name_in(text: &str) -> Option<&str> {
    let name = text.strip_prefix("Name:")?.trim_ascii();
    (!name.is_empty() && !name.contains(' ')).then_some(name)
}

pub fn is_second_line(text: &str) -> bool {
    ["Namespace:", "Roles:", "Role:"].iter().any(|key| text.starts_with(key))
}

/// `Key:  value`, where the key is in title case.
fn field(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once(':')?;
    let is_key = key.starts_with(char::is_uppercase)
        && key.bytes().all(|byte| byte.is_ascii_alphabetic() || b" -()".contains(&byte))
        && key.split(' ').count() <= 4
        && !key.starts_with("Error");
    is_key.then(|| (key, value.trim_ascii()))
}

fn is_prompt(text: &str) -> bool {
    text.starts_with("$ ") || text.contains("$ kubectl ") || text.contains("$ kops ")
}

/// Columns are two spaces or a tab apart.
fn columns(text: &str) -> Vec<&str> {
    let cells = text.split('\t').flat_map(|cell| cell.split("  "));
    cells.map(str::trim_ascii).filter(|cell| !cell.is_empty()).collect()
}

impl Describe {
    pub fn of(name: &str, line: u64, objects: &mut Objects) -> Self {
        objects.set(".metadata.name", Field { text: name.into(), line });
        Self::default()
    }

    /// Whether the line still belongs to this description.
    pub fn take(&mut self, line: RawLine, objects: &mut Objects) -> bool {
        let (text, object) = (line.text.trim_ascii(), objects.current());
        let indent = line.text.len() - line.text.trim_ascii_start().len();
        if indent == 0 && (name_in(text).is_some() || is_prompt(text)) {
            return false;
        }
        let is_in_data = self.section == "Data" && !text.starts_with("Events:");
        match &*self.section {
            _ if text.is_empty() => {}
            // A ConfigMap may hold any text, and a Secret has only `key: size`.
            _ if is_in_data => {
                return !self.is_secret || text.split(' ').next().is_some_and(is_key);
            }
            "Containers" | "Init Containers" if indent > 0 || self.is_in_message => {
                self.container(text, indent, line.number, object);
            }
            "Conditions" if indent > 0 => condition(text, line.number, object),
            "Events" if indent > 0 => return event(text, line.number, object),
            "Events" => return wrapped_event(text, object),
            _ if indent > 0 => {}
            _ if text == "Data" => self.section = text.into(),
            _ => return self.heading(text, line.number, object),
        }
        true
    }

    fn heading(&mut self, text: &str, line: u64, object: &mut Object) -> bool {
        let Some((key, value)) = field(text) else { return false };
        let first_word = value.split([' ', '/']).next().filter(|it| *it != "<none>");
        let located = || Field { text: first_word.unwrap_or_default().into(), line };
        match key {
            "Namespace" => object.namespace = value.into(),
            "Roles" | "Role" => {
                object.likely_kind = "Node";
                object.is_control_plane = is_control_plane(value);
            }
            "Node" => (object.likely_kind, object.node) = ("Pod", located().text),
            "Status" => object.phase = located(),
            "Reason" => object.status.reason = located(),
            "Message" => append(&mut object.status.message, "", value),
            "Type" => self.is_secret = true,
            _ => {}
        }
        self.section = key.into();
        true
    }

    fn container(&mut self, text: &str, indent: usize, line: u64, object: &mut Object) {
        if indent == 2 && !self.is_in_message {
            add(&mut object.containers);
        }
        let Some(container) = object.containers.last_mut() else { return };
        let remark = match self.state {
            ContainerState::Waiting => Some(&mut container.waiting),
            ContainerState::Ended => Some(&mut container.ended),
            ContainerState::EndedBefore => Some(&mut container.ended_before),
            ContainerState::Other => None,
        };
        let field = field(text).filter(|_| indent > 0);
        self.is_in_message &= !matches!(field, Some(("Exit Code" | "Ready" | "Last State", _)));
        match (field, remark) {
            (_, Some(remark)) if self.is_in_message => append(&mut remark.message, "\n", text),
            _ if indent == 2 => container.name = text.trim_end_matches(':').into(),
            (field, _) if indent < STATE_COLUMN => {
                self.state = match field {
                    Some(("State", "Waiting")) => ContainerState::Waiting,
                    Some(("State", "Terminated")) => ContainerState::Ended,
                    Some(("Last State", "Terminated")) => ContainerState::EndedBefore,
                    _ => ContainerState::Other,
                };
            }
            (Some(("Reason", text)), Some(it)) => it.reason = Field { text: text.into(), line },
            (Some(("Exit Code", code)), Some(remark)) => remark.number = code.parse().ok(),
            (Some(("Message", text)), Some(remark)) => {
                self.is_in_message = true;
                append(&mut remark.message, "", text);
            }
            _ => {}
        }
    }
}

fn is_key(word: &str) -> bool {
    word == "====" || (word.ends_with(':') && !word.eq_ignore_ascii_case("error:"))
}

pub fn is_control_plane(roles: &str) -> bool {
    roles.split(',').any(|role| matches!(role, "control-plane" | "master"))
}

/// A pod's has a type and a status. A node's goes on with two times, a reason and a message.
fn condition(text: &str, line: u64, object: &mut Object) {
    let mut words = text.split_ascii_whitespace();
    let Some((kind, status)) = words.next().zip(words.next()) else { return };
    let is_zone = |word: &&str| word.len() == 5 && word.starts_with(['+', '-']);
    let mut rest =
        words.skip_while(|it| !is_zone(it)).skip(1).skip_while(|it| !is_zone(it)).skip(1);
    let located = |text: &str| Field { text: text.into(), line };
    let (status, reason) = (located(status), located(rest.next().unwrap_or_default()));
    let message = Vec::from_iter(rest).join(" ");
    add(&mut object.conditions);
    if let Some(last) = object.conditions.last_mut() {
        *last = Remark { kind: kind.into(), status, reason, message, ..Remark::default() };
    }
}

/// `Warning  BackOff  20s (x4 over 2m)  kubelet  Back-off ...`. Rows in any other layout are left
/// to the log's decoder.
fn event(text: &str, line: u64, object: &mut Object) -> bool {
    let cells = columns(text);
    let [kind @ ("Warning" | "Normal"), reason, age, ref rest @ ..] = cells[..] else {
        return text.starts_with("Type ") || text.starts_with("--");
    };
    // Who reported it may be blank.
    let message = rest[usize::from(rest.len() > 1)..].join(" ");
    let count = age.split_once("(x").and_then(|it| it.1.split(' ').next()?.parse().ok());
    let reason = Field { text: reason.into(), line };
    add(&mut object.events);
    if let Some(last) = object.events.last_mut() {
        *last = Remark { kind: kind.into(), reason, message, number: count, ..Remark::default() };
    }
    true
}

fn wrapped_event(text: &str, object: &mut Object) -> bool {
    let goes_on = !text.starts_with(char::is_uppercase) && !text.starts_with("error: ");
    let last = object.events.last_mut().filter(|_| goes_on && !text.starts_with(['=', '{', '`']));
    last.map(|event| append(&mut event.message, " ", text)).is_some()
}
