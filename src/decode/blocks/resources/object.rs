//! The few fields of a resource that tell its state, gathered by their paths in the API's types.

/// Of one value. A container's last words may be as long.
pub const MAX_VALUE_BYTES: usize = 4096;
/// Of containers, conditions and events in one resource.
const MAX_ENTRIES: usize = 256;

/// A value, and the line that it begins on.
#[derive(Clone, Default)]
pub struct Field {
    pub text: String,
    pub line: u64,
}

#[derive(Clone, Default)]
pub struct Object {
    pub kind: String,
    /// The items of a typed list have no kind, so it is told by their fields.
    pub likely_kind: &'static str,
    pub name: String,
    pub namespace: String,
    pub node: String,
    pub is_control_plane: bool,
    pub phase: Field,
    /// Why a pod was evicted or refused, or what an event says.
    pub status: Remark,
    pub containers: Vec<Container>,
    pub conditions: Vec<Remark>,
    /// Those at the end of its description.
    pub events: Vec<Remark>,
    pub involved: Involved,
}

#[derive(Clone, Default)]
pub struct Involved {
    pub kind: String,
    pub name: String,
    pub namespace: String,
}

/// A condition, an event, or a state of a container.
#[derive(Clone, Default)]
pub struct Remark {
    pub kind: String,
    pub status: Field,
    pub reason: Field,
    pub message: String,
    pub time: String,
    /// An event's count, or an exit code.
    pub number: Option<u64>,
}

#[derive(Clone, Default)]
pub struct Container {
    pub name: String,
    pub waiting: Remark,
    pub ended: Remark,
    pub ended_before: Remark,
}

#[derive(Clone, Default)]
pub struct Objects {
    current: Object,
    pub ended: Vec<Object>,
}

impl Objects {
    pub fn current(&mut self) -> &mut Object {
        &mut self.current
    }

    pub fn end(&mut self) {
        let object = std::mem::take(&mut self.current);
        let is_read =
            matches!(object.kind(), "Pod" | "Node" | "Event") || !object.events.is_empty();
        self.ended.extend(is_read.then_some(object));
    }

    /// An element of the list at `path` begins. Paths are as `.items.status.conditions`.
    pub fn begin_element(&mut self, path: &str) {
        match path.strip_prefix(".items").unwrap_or(path) {
            "" => self.end(),
            ".status.conditions" => add(&mut self.current.conditions),
            ".status.containerStatuses" | ".status.initContainerStatuses" => {
                add(&mut self.current.containers);
            }
            ".spec.containers" => self.current.likely_kind = "Pod",
            _ => {}
        }
    }

    /// Whether a value at `path` may be kept. No other is even copied.
    pub fn wants(path: &str) -> bool {
        let path = path.strip_prefix(".items").unwrap_or(path);
        path.starts_with(".status.")
            || path.starts_with(".involvedObject.")
            || path.starts_with(".metadata.labels.node-role.")
            || matches!(path, ".metadata.name" | ".metadata.namespace" | ".spec.nodeName")
            || matches!(path, ".kind" | ".type" | ".reason" | ".message" | ".count")
            || matches!(path, ".lastTimestamp" | ".eventTime" | ".series.lastObservedTime")
            || path == ".source.host"
    }

    pub fn set(&mut self, path: &str, value: Field) {
        let in_item = path.strip_prefix(".items");
        // A list's own kind may come after its last item.
        if in_item.is_some() || !value.text.ends_with("List") {
            self.current.set(in_item.unwrap_or(path), value);
        }
    }
}

pub fn add<T: Default>(list: &mut Vec<T>) {
    list.truncate(MAX_ENTRIES - 1);
    list.push(T::default());
}

/// Adds a line to a value, within its limit.
pub fn append(value: &mut String, separator: &str, more: &str) {
    let separator = if value.is_empty() { "" } else { separator };
    let room = MAX_VALUE_BYTES.saturating_sub(value.len());
    if room > 0 {
        value.extend([separator, &more[..more.floor_char_boundary(room)]]);
    }
}

impl Object {
    pub fn kind(&self) -> &str {
        if self.kind.is_empty() { self.likely_kind } else { &self.kind }
    }

    fn set(&mut self, path: &str, value: Field) -> Option<()> {
        let steps = Vec::from_iter(path.split('.').skip(1));
        match steps[..] {
            ["kind"] => self.kind = value.text,
            ["metadata", "name"] => self.name = value.text,
            ["metadata", "namespace"] => self.namespace = value.text,
            ["metadata", "labels", .., role] => {
                self.is_control_plane |= matches!(role, "io/control-plane" | "io/master");
            }
            ["spec", "nodeName"] | ["source", "host"] => self.node = value.text,
            ["status", "phase"] => self.phase = value,
            ["status", "nodeInfo", _] => self.likely_kind = "Node",
            ["status", key] => self.status.set(key, value),
            ["status", "conditions", key] => self.conditions.last_mut()?.set(key, value),
            ["status", "containerStatuses" | "initContainerStatuses", ref rest @ ..] => {
                self.likely_kind = "Pod";
                let container = self.containers.last_mut()?;
                match *rest {
                    ["name"] => container.name = value.text,
                    ["state", "waiting", key] => container.waiting.set(key, value),
                    ["state", "terminated", key] => container.ended.set(key, value),
                    ["lastState", "terminated", key] => container.ended_before.set(key, value),
                    _ => {}
                }
            }
            ["involvedObject", "kind"] => {
                (self.likely_kind, self.involved.kind) = ("Event", value.text);
            }
            ["involvedObject", "name"] => self.involved.name = value.text,
            ["involvedObject", "namespace"] => self.involved.namespace = value.text,
            [key] | ["series", key] => self.status.set(key, value),
            _ => {}
        }
        Some(())
    }
}

impl Remark {
    pub fn set(&mut self, key: &str, value: Field) {
        match key {
            "type" => self.kind = value.text,
            "status" => self.status = value,
            "reason" => self.reason = value,
            "message" => self.message = value.text,
            "count" | "exitCode" => self.number = value.text.parse().ok(),
            "lastTimestamp" | "eventTime" | "lastObservedTime" | "lastTransitionTime"
            | "lastHeartbeatTime" | "finishedAt" => {
                // In this form the later time is the greater text.
                let time =
                    Some(value.text).filter(|it| it.starts_with(|c: char| c.is_ascii_digit()));
                self.time = time.unwrap_or_default().max(std::mem::take(&mut self.time));
            }
            _ => {}
        }
    }
}
