//! JSON and key-value log lines, rewritten as the plain `message: error` that they stand for.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde_json::{Map, Value};

use super::time::Time;
use crate::knowledge::marks::{Level, MARKS};
use crate::message::scope::file_name_of;
use crate::message::verbs::{quoted_length, unescape};

/// A value that is longer is a dumped object, not a reason.
const MAX_FIELD_BYTES: usize = 2048;
/// How far in `"msg"=` may stand, after the logger's name.
const MAX_LOGGER_BYTES: usize = 80;

#[derive(Debug, Default)]
pub struct Record {
    pub level: Option<Level>,
    /// The file and line that wrote it.
    pub caller: Option<(String, u32)>,
    pub time: Option<Time>,
    pub text: String,
    pub has_error_key: bool,
    /// The other keys that say something.
    pub fields: String,
}

/// What a JSON or logfmt line holds; nothing for any other line.
pub fn records(line: &str) -> Vec<Record> {
    // Ansible puts a task's result after an arrow.
    let json =
        line.ends_with('}').then(|| line.split_once("! => ")).flatten().map_or(line, |it| it.1);
    let mut records = Vec::new();
    if (json.starts_with('{') && json.ends_with('}'))
        || (json.starts_with("[{") && json.ends_with(']'))
    {
        collect(&serde_json::from_str(json).unwrap_or_default(), &mut records);
    } else if is_message_member(line) {
        let object = format!("{{{}}}", line.trim_end_matches(','));
        collect(&serde_json::from_str(&object).unwrap_or_default(), &mut records);
    } else if ["time=", "ts=", "level="].iter().any(|key| line.starts_with(key)) {
        records.extend(of_pairs(None, pairs(line).collect()));
    } else {
        records.extend(klog_body(line).filter(|record| record.has_error_key));
    }
    records
}

/// A line of indented JSON that holds a log's line, as in CloudWatch's exports.
pub fn is_message_member(line: &str) -> bool {
    let key = line.strip_prefix('"').and_then(|rest| rest.split_once("\": \""));
    key.is_some_and(|(key, _)| MARKS.message_keys.has(key))
}

/// Any other line of indented JSON.
pub fn is_scaffold(line: &str) -> bool {
    let line = line.trim_ascii();
    let is_member = line.starts_with('"') && line.contains("\": ") && !is_message_member(line);
    is_member || matches!(line.trim_end_matches(','), "{" | "}" | "[" | "]")
}

fn collect(value: &Value, records: &mut Vec<Record>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect(item, records)),
        Value::Object(object) => match of_object(object) {
            Some(record) => records.push(record),
            None => object.values().filter(|it| it.is_array()).for_each(|it| collect(it, records)),
        },
        _ => {}
    }
}

fn of_object(object: &Map<String, Value>) -> Option<Record> {
    let plain = |value: &Value| match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    of_pairs(None, object.iter().filter_map(|(key, value)| Some((&**key, plain(value)?))).collect())
}

/// What follows a klog header, if it is `"message" key="value" ...`.
pub fn klog_body(body: &str) -> Option<Record> {
    // Older controllers write the logger's name first, and the message as one more pair.
    static MESSAGE_PAIR: LazyLock<Finder> = LazyLock::new(|| Finder::new("\"msg\"=\""));
    if let Some(at) = MESSAGE_PAIR.find(&body.as_bytes()[..body.len().min(MAX_LOGGER_BYTES)]) {
        return of_pairs(None, pairs(&body[at..]).collect());
    }
    let (quoted, rest) = body.split_at(quoted_length(body.as_bytes())?);
    let has_pairs = rest.trim_start().split(' ').next().is_some_and(|first| first.contains('='));
    (has_pairs || rest.is_empty()).then_some(())?;
    of_pairs(Some(unescape(&quoted[1..quoted.len() - 1])), pairs(rest).collect())
}

fn of_pairs(message: Option<String>, mut pairs: Vec<(&str, String)>) -> Option<Record> {
    let mut take = |keys: &mut dyn Iterator<Item = &str>| {
        let has = |key| pairs.iter().position(|(own, value)| *own == key && !value.is_empty());
        let position = keys.filter_map(has).next();
        position.map(|position| pairs.remove(position).1)
    };
    let message = message.or_else(|| take(&mut MARKS.message_keys.iter()));
    let error =
        take(&mut MARKS.error_keys.iter()).filter(|error| error != "<nil>" && error != "null");
    let level = take(&mut ["level", "severity"].into_iter()).and_then(|word| Level::named(&word));
    let caller = take(&mut ["caller"].into_iter()).and_then(|caller| {
        let (path, line) = caller.rsplit_once(':')?;
        Some((file_name_of(path).into(), line.parse().ok()?))
    });
    let time = take(&mut ["time", "ts", "timestamp"].into_iter())
        .and_then(|time| time.parse().map_or_else(|_| Time::find(&time), Time::of_epoch));
    let has_error_key = error.is_some();
    let text = match (message, error) {
        // klog puts a value with line breaks on the lines after `key=<`.
        (Some(message), Some(error)) => {
            let error = if error == "<" { "" } else { &error };
            format!("{}: {error}", message.trim_end_matches([':', ' ']))
        }
        (message, error) => message.or(error)?,
    };
    let mut fields = String::new();
    for (key, value) in &pairs {
        if !value.is_empty() && value.len() <= MAX_FIELD_BYTES && !MARKS.routine_keys.has(key) {
            fields.extend([if fields.is_empty() { "" } else { " " }, key, "=", value]);
        }
    }
    let level = level.or(has_error_key.then_some(Level::Error));
    Some(Record { level, caller, time, text, has_error_key, fields })
}

/// Each `key=value` or `"key"="value"`. A value that is cut off runs to the end.
fn pairs(mut text: &str) -> impl Iterator<Item = (&str, String)> {
    std::iter::from_fn(move || {
        let (before, value) = text.split_once('=')?;
        let key = before.rsplit(' ').next()?.trim_matches('"');
        let (value, rest) = match (quoted_length(value.as_bytes()), value.strip_prefix('"')) {
            (Some(length), _) => (unescape(&value[1..length - 1]), &value[length..]),
            (None, Some(cut)) => (unescape(cut), ""),
            (None, None) => {
                value.split_once(' ').map_or((value.into(), ""), |it| (it.0.into(), it.1))
            }
        };
        text = rest;
        Some((key, value))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewrites_json_and_logfmt() {
        let record = &records(r#"{"caller":"a/b.go:7","msg":"Sync failed","err":"no \"x\""}"#)[0];
        assert_eq!(record.caller, Some(("b.go".into(), 7)));
        assert_eq!(record.text, "Sync failed: no \"x\"");
        assert_eq!(records(r#"level=warn msg="a b""#)[0].text, "a b");
        assert!(records(r#"{"kind":"Cluster"}"#).is_empty());
    }

    #[test]
    fn rewrites_structured_klog_and_keeps_its_other_keys() {
        let record = klog_body(r#""Sync failed" node="n" err="no \"x\"" id=3"#).unwrap();
        assert_eq!([record.text, record.fields], ["Sync failed: no \"x\"", "node=n id=3"]);
        let old = klog_body(r#"main/node "msg"="Sync failed" "error"="no"  "name"="a""#).unwrap();
        assert_eq!(old.text, "Sync failed: no");
        assert!(klog_body(r#""x" is not allowed"#).is_none());
    }
}
