//! JSON and key-value log lines, rewritten as the plain `message: error` that they stand for.

use serde_json::{Map, Value};

use super::line::{Header, Level};
use crate::message::scope::file_name_of;
use crate::message::verbs::{quoted_length, unquote};

const MESSAGE_KEYS: [&str; 6] = ["stderr", "msg", "message", "MESSAGE", "log", "textPayload"];
const ERROR_KEYS: [&str; 2] = ["err", "error"];

/// The text of a JSON or logfmt line, and a header if the line names its level.
pub fn record(line: &str) -> Option<(Option<Header>, String)> {
    // Ansible puts a task's result after an arrow, and when verbose, one field on a line.
    let object = if line.ends_with('}') {
        line.split_once("! => ").map_or(line, |(_, result)| result)
    } else {
        line
    };
    let fields: Map<String, Value> = if object.starts_with('{') && object.ends_with('}') {
        serde_json::from_str(object).ok()?
    } else if line.starts_with("\"stderr\": ") {
        serde_json::from_str(&format!("{{{}}}", line.trim_end_matches(','))).ok()?
    } else if ["time=", "ts=", "level="].iter().any(|key| line.starts_with(key)) {
        let pair = |key: &&str| Some(((*key).into(), value_of(line, key)?.into()));
        ["msg", "err", "error", "level", "caller"].iter().filter_map(pair).collect()
    } else {
        return None;
    };
    let first = |keys: &[&str]| {
        keys.iter().find_map(|key| fields.get(*key)?.as_str().filter(|text| !text.is_empty()))
    };
    let (message, error) = (first(&MESSAGE_KEYS), first(&ERROR_KEYS));
    let level = match first(&["level", "severity"]).map(str::to_ascii_lowercase).as_deref() {
        Some("fatal" | "panic") => Some(Level::Fatal),
        Some("error") => Some(Level::Error),
        Some("warn" | "warning") => Some(Level::Warning),
        _ => error.map(|_| Level::Error),
    };
    let place = first(&["caller"]).and_then(|caller| caller.rsplit_once(':'));
    let (file, line) =
        place.map_or(("", 0), |(file, line)| (file_name_of(file), line.parse().unwrap_or(0)));
    let header = level.map(|level| Header { level, file: file.into(), line });
    Some((header, joined(message, error)?))
}

/// What follows a klog header, if it is `"message" key="value" ...`.
pub fn klog_body(body: &str) -> Option<String> {
    // Older controllers write the logger's name first, and the message as one more pair.
    let after_name = body.split_once(' ').map_or("", |(_, rest)| rest);
    let body =
        [body, after_name].iter().find_map(|text| text.strip_prefix("\"msg\"=")).unwrap_or(body);
    let (quoted, pairs) = body.split_at(quoted_length(body.as_bytes())?);
    let has_pairs = pairs.trim_start().split(' ').next().is_some_and(|first| first.contains('='));
    let error = ERROR_KEYS.iter().find_map(|key| value_of(pairs, key));
    joined(Some(&unquote(quoted)?), error.as_deref()).filter(|_| has_pairs || pairs.is_empty())
}

fn joined(message: Option<&str>, error: Option<&str>) -> Option<String> {
    match (message, error) {
        (Some(message), Some(error)) => {
            Some(format!("{}: {error}", message.trim_end_matches([':', ' '])))
        }
        _ => message.or(error).map(String::from),
    }
}

/// The value of `key=value` or `"key"="value"`. A value that is cut off runs to the end.
fn value_of(pairs: &str, key: &str) -> Option<String> {
    let forms = [format!(" {key}="), format!(" \"{key}\"=")];
    let value = forms.iter().find_map(|form| {
        pairs.strip_prefix(&form[1..]).or(pairs.split_once(form.as_str()).map(|(_, rest)| rest))
    })?;
    Some(match (quoted_length(value.as_bytes()), value.strip_prefix('"')) {
        (Some(length), _) => unquote(&value[..length])?,
        (None, Some(cut)) => crate::message::verbs::unescape(cut),
        // klog puts a value with line breaks on the lines after `key=<`.
        (None, None) => value.split(' ').next()?.trim_start_matches('<').into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewrites_json_and_logfmt() {
        let (header, text) =
            record(r#"{"caller":"a/b.go:7","msg":"Sync failed","err":"no \"x\""}"#).unwrap();
        assert_eq!((header.unwrap().line, text.as_str()), (7, "Sync failed: no \"x\""));
        assert_eq!(record(r#"level=warn msg="a b""#).unwrap().1, "a b");
        assert!(record(r#"{"kind":"Cluster"}"#).is_none());
    }

    #[test]
    fn rewrites_structured_klog() {
        assert_eq!(
            klog_body(r#""Sync failed" node="n" err="no \"x\"" id=3"#).unwrap(),
            "Sync failed: no \"x\""
        );
        assert_eq!(
            klog_body(r#"main/node "msg"="Sync failed" "error"="no"  "name"="a""#).unwrap(),
            "Sync failed: no"
        );
        assert_eq!(klog_body(r#""x" is not allowed"#), None);
    }
}
