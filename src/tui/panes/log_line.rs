//! A line of a log, short enough for a pane: its clock, its message and its fields.
//!
//! This decides only colours and what is left out. The decoder reads the line for itself.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use crate::text::one_line;

const CLOCK: &str = "([0-9]{2}:[0-9]{2}:[0-9]{2})";
const TIME_KEYS: [&str; 3] = ["ts", "time", "timestamp"];
const MESSAGE_KEYS: [&str; 2] = ["msg", "message"];
const UNTELLING_KEYS: [&str; 3] = ["level", "caller", "v"];

/// The journal's prefix, and then klog's or logrus's header; any may be missing.
static HEADER: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let journal = format!("[A-Z][a-z]{{2}} +[0-9]+ {CLOCK}[0-9.]* [!-~]+ [!-~]+: ");
    let klog = format!(r"([IWEF])[0-9]{{4}} {CLOCK}[0-9.]* +[0-9]+ [!-~]+\] ");
    let logrus = format!(r#"time="[0-9-]+T{CLOCK}[!#-~]*" level=([a-z]+) (?:msg=)?"#);
    Regex::new(&format!("^(?:{journal})?(?:{klog}|{logrus})?")).ok()
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    Other,
    Warning,
    Error,
}

#[derive(Debug, PartialEq)]
pub struct LogLine<'a> {
    /// As it was written, before `rest`.
    pub header: &'a str,
    pub rest: &'a str,
    pub level: Level,
    pub clock: String,
    /// Of a JSON line: its message, and its other fields as `key=value`.
    pub unpacked: Option<(String, String)>,
}

impl<'a> LogLine<'a> {
    pub fn of(line: &'a str) -> Self {
        let found = HEADER.as_ref().and_then(|header| header.captures(line));
        let part = |group| Some(found.as_ref()?.get(group)?.as_str());
        let (header, rest) = line.split_at(part(0).map_or(0, str::len));
        let json = rest.starts_with('{').then(|| serde_json::from_str(rest).ok()).flatten();
        let json: Map<String, Value> = json.unwrap_or_default();
        let text_of = |keys: &[&str]| keys.iter().find_map(|key| json.get(*key)?.as_str());
        let level = match part(2).or(part(5)).or(text_of(&["level"])) {
            Some("E" | "F" | "error" | "fatal" | "panic") => Level::Error,
            Some("W" | "warn" | "warning") => Level::Warning,
            None if rest.starts_with("Error") || rest.starts_with("panic") => Level::Error,
            _ => Level::Other,
        };
        let json_clock = || text_of(&TIME_KEYS)?.get(11..19);
        let clock =
            one_line(part(3).or(part(4)).or(part(1)).or_else(json_clock).unwrap_or_default());
        let unpacked = text_of(&MESSAGE_KEYS).map(|message| (one_line(message), fields(&json)));
        Self { header, rest, level, clock, unpacked }
    }
}

/// The error first.
fn fields(json: &Map<String, Value>) -> String {
    let shown = [&TIME_KEYS[..], &MESSAGE_KEYS, &UNTELLING_KEYS].concat();
    let mut others: Vec<_> =
        json.iter().filter(|(key, _)| !shown.contains(&key.as_str())).collect();
    others.sort_by_key(|(key, _)| !key.starts_with("err"));
    let pairs: Vec<String> = others.iter().map(|(key, value)| format!("{key}={value}")).collect();
    one_line(&pairs.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_give_a_clock_and_a_level() {
        for line in [
            "W0102 03:04:05.6    7 a.go:8] slow",
            "Jan  2 09:09:09 node-1 kubelet[7]: W0102 03:04:05.6    7 a.go:8] slow",
            r#"time="2026-01-02T03:04:05.6Z" level=warning msg=slow"#,
        ] {
            let line = LogLine::of(line);
            assert_eq!((line.level, &*line.clock, line.rest), (Level::Warning, "03:04:05", "slow"));
        }
    }

    #[test]
    fn json_is_unpacked_and_its_escapes_stay_off_the_terminal() {
        let json = r#"{"ts":"2026-01-02T03:04:05Z","msg":"a\u001b[2Jb","at":1,"error":"no"}"#;
        assert_eq!(LogLine::of(json).unpacked, Some(("ab".into(), r#"error="no" at=1"#.into())));
    }
}
