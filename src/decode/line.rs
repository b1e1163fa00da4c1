//! One raw line in; its text, freed of prefixes, and what kind of line it is, out.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{prefixes, structured};
use crate::message::scope::file_name_of;
use crate::message::strength::reports_trouble;
use crate::text::{restore_ascii, sanitize};

/// Logs inside logs are unwrapped this many times.
const MAX_NESTING: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Info,
    Warning,
    Error,
    Fatal,
}

/// What klog writes before a message.
#[derive(Clone, Debug, PartialEq)]
pub struct Header<Text = String> {
    pub level: Level,
    /// Without its folder; may be empty.
    pub file: Text,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// Began with `Error:`, as the failure that ends a command does.
    Failure,
    /// The message column of a `validate cluster` row.
    TableRow,
    /// Stood before a klog header, so it continues nothing.
    Prefix,
    Prompt,
}

#[derive(Clone, Debug)]
pub struct Line<Text = String> {
    pub number: u64,
    pub header: Option<Header<Text>>,
    pub role: Role,
    /// Trimmed at both ends.
    pub text: Text,
    pub indent: usize,
    /// Of the raw line, prefixes included: hard wraps show in it.
    pub width: usize,
    pub ends_in_space: bool,
}

impl Line<&str> {
    pub fn to_owned(&self) -> Line {
        let Self { number, role, indent, width, ends_in_space, .. } = *self;
        let header = self.header.as_ref().map(|h| Header {
            level: h.level,
            file: h.file.into(),
            line: h.line,
        });
        Line { number, header, role, text: self.text.into(), indent, width, ends_in_space }
    }
}

impl<Text> Line<Text> {
    pub fn level(&self) -> Option<Level> {
        self.header.as_ref().map(|header| header.level)
    }
}

/// One raw line may hold several: line breaks get lost in pasting, or are escaped in JSON.
pub fn clean(number: u64, raw: &str, each: &mut dyn FnMut(Line<&str>)) {
    let text = sanitize(raw);
    let text = restore_ascii(&text);
    let width = if text.is_ascii() { text.len() } else { text.chars().count() };
    let blank = Line {
        number,
        header: None,
        role: Role::Plain,
        text: "",
        indent: 0,
        width,
        ends_in_space: text.ends_with(' '),
    };
    split(without_backticks(&text), blank, 0, each);
}

/// A line that was posted as inline code.
fn without_backticks(text: &str) -> &str {
    text.strip_prefix('`')
        .and_then(|inside| inside.strip_suffix('`'))
        .map_or(text, |inside| inside.trim_matches('`'))
}

fn split(text: &str, blank: Line<&str>, depth: usize, each: &mut dyn FnMut(Line<&str>)) {
    // A header inside a JSON string is found once that string is unescaped.
    let mut next = find_header(text)
        .filter(|(start, ..)| !(text.ends_with('}') && text[..*start].contains("{\"")));
    match &next {
        None => return emit(text, blank, depth, each),
        Some((start, ..)) if !prefixes::strip(&text[..*start]).trim().is_empty() => {
            emit(&text[..*start], Line { role: Role::Prefix, ..blank.clone() }, depth, each);
        }
        Some(_) => {}
    }
    let indent = text.len() - text.trim_ascii_start().len();
    let mut rest = text;
    while let Some((_, end, header)) = next {
        rest = &rest[end..];
        next = find_header(rest);
        let body = &rest[..next.as_ref().map_or(rest.len(), |(start, ..)| *start)];
        emit(body, Line { header: Some(header), indent, ..blank.clone() }, depth, each);
    }
}

fn emit(text: &str, line: Line<&str>, depth: usize, each: &mut dyn FnMut(Line<&str>)) {
    let stripped = if line.header.is_some() { text } else { prefixes::strip(text) };
    let body = without_backticks(stripped.trim_ascii());
    let unwrapped = match line.header {
        _ if depth >= MAX_NESTING => None,
        Some(_) => structured::klog_body(body).map(|text| (None, text)),
        None => structured::record(body),
    };
    if let Some((header, text)) = unwrapped {
        let own = header.as_ref().map(|header| Header {
            level: header.level,
            file: header.file.as_str(),
            line: header.line,
        });
        let mut header = own.or(line.header.clone());
        for part in text.lines() {
            split(
                &restore_ascii(&sanitize(part)),
                Line { header: header.take(), width: 0, ..line.clone() },
                depth + 1,
                each,
            );
        }
        return;
    }
    if let Some(at) = embedded_failure(body, line.level()).filter(|_| depth < MAX_NESTING) {
        let role = if line.header.is_some() { line.role } else { Role::Prefix };
        emit(&body[..at], Line { role, ..line.clone() }, MAX_NESTING, each);
        return emit(
            &body[at..],
            Line { header: None, role: Role::Plain, ..line },
            MAX_NESTING,
            each,
        );
    }
    let indent = if line.header.is_some() {
        line.indent
    } else {
        stripped.len() - stripped.trim_ascii_start().len()
    };
    let (role, text) = match (after_failure_mark(body), line.level()) {
        (Some(rest), None | Some(Level::Fatal)) => (Role::Failure, rest),
        (_, None) if is_prompt(body) => (Role::Prompt, body),
        (_, None) => {
            table_message(body).map_or((line.role, body), |message| (Role::TableRow, message))
        }
        _ => (line.role, body),
    };
    each(Line { role, text, indent, ..line });
}

/// Where `Error: ` begins behind an unknown prefix, or behind lines whose breaks were lost.
fn embedded_failure(text: &str, level: Option<Level>) -> Option<usize> {
    static MARK: LazyLock<Finder> = LazyLock::new(|| Finder::new(" Error: "));
    let at = MARK.find(text.as_bytes()).filter(|_| matches!(level, None | Some(Level::Info)))?;
    let before = &text[..at];
    // `Original Error:` and the like are the wording of an error that began earlier.
    let is_wording = ["Original", "Internal", "Server", "Last", "HTTP", "Error:"]
        .iter()
        .any(|word| before.ends_with(word))
        || (before.contains(": ") && level.is_none() && reports_trouble(before));
    (!is_wording).then_some(at + 1)
}

/// CI systems and wrappers repeat the mark, so all are taken off.
fn after_failure_mark(text: &str) -> Option<&str> {
    let text = text.trim_start_matches('`');
    let mut rest = text;
    while let Some(after) = rest.strip_prefix("Error:").or(rest.strip_prefix("error:")) {
        rest = after.trim_ascii_start();
    }
    (rest.len() < text.len()).then_some(rest)
}

fn is_prompt(text: &str) -> bool {
    const VERBS: &str = "create update edit delete get replace validate rolling-update export toolbox upgrade reconcile set promote distrust trust";
    let head = &text[..text.floor_char_boundary(80)];
    let Some((before, after)) = head.split_once("kops ") else { return false };
    let before =
        before.trim_end_matches(|c: char| !c.is_whitespace() && !"$#%>+❯".contains(c)).trim_end();
    let is_command = after.starts_with('-')
        || VERBS.split(' ').any(|verb| after.split(' ').next() == Some(verb));
    is_command && (before.is_empty() || before.ends_with(['$', '#', '%', '>', '+', '❯']))
}

/// `KIND NAME MESSAGE`, also with its tabs collapsed to spaces.
fn table_message(text: &str) -> Option<&str> {
    let (kind, rest) = text.split_once([' ', '\t'])?;
    if !matches!(kind, "Machine" | "Node" | "Pod" | "InstanceGroup" | "ComponentStatus" | "dns") {
        return None;
    }
    let (name, spaced) = rest.trim_ascii_start().split_once([' ', '\t'])?;
    let message = spaced.trim_ascii_start();
    let is_aligned = text.contains('\t') || message.len() < spaced.len();
    let repeats_name =
        name.rsplit('/').next().is_some_and(|name| message.contains(name)) || name == "apiserver";
    (!name.starts_with('"') && (is_aligned || repeats_name)).then_some(message)
}

/// The first `Lmmdd hh:mm:ss.uuuuuu pid file.go:line]` in `text`: its start, its end and its facts.
/// One whose beginning is cut off counts as a warning.
fn find_header(text: &str) -> Option<(usize, usize, Header<&str>)> {
    static MARK: LazyLock<Finder> = LazyLock::new(|| Finder::new(".go:"));
    let bytes = text.as_bytes();
    let start_of_run = |end: usize, is_part: fn(u8) -> bool| {
        bytes[..end].iter().rposition(|byte| !is_part(*byte)).map_or(0, |at| at + 1)
    };
    MARK.find_iter(bytes).find_map(|mark| {
        let (colon, digits) = (mark + 3, mark + 4);
        let bracket = digits + bytes[digits..].iter().position(|byte| !byte.is_ascii_digit())?;
        let line = text[digits..bracket].parse().ok().filter(|_| bytes[bracket] == b']')?;
        let path = start_of_run(colon, |byte| {
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/')
        });
        let file = file_name_of(&text[path..colon]);
        let clock =
            start_of_run(path, |byte| matches!(byte, b'0'..=b'9' | b':' | b' ' | b'.' | b'\t'));
        let level = match bytes[..clock].last() {
            Some(b'I') => Level::Info,
            Some(b'E') => Level::Error,
            Some(b'F') => Level::Fatal,
            Some(b'W') | None => Level::Warning,
            Some(_) => return None,
        };
        Some((clock.saturating_sub(1), bracket + 1, Header { level, file, line }))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(raw: &str) -> Vec<(Option<Level>, Role, String)> {
        let mut lines = Vec::new();
        clean(1, raw, &mut |line| lines.push((line.level(), line.role, line.text.to_owned())));
        lines
    }

    #[test]
    fn finds_headers_behind_any_prefix_and_in_run_together_lines() {
        let raw = "pod-1 W0102 03:04:05.000006   7 a_b.go:12] one E0102 03:04:05.000006 7 c.go:3] no “two”";
        let expected = [
            (None, Role::Prefix, "pod-1"),
            (Some(Level::Warning), Role::Plain, "one"),
            (Some(Level::Error), Role::Plain, "no \"two\""),
        ];
        assert_eq!(lines(raw), expected.map(|(level, role, text)| (level, role, text.to_owned())));
    }

    #[test]
    fn knows_failures_rows_and_prompts() {
        assert_eq!(lines("[31m│[0m Error: Error: boom"), [(None, Role::Failure, "boom".into())]);
        assert_eq!(
            lines("Pod kube-system/a pod \"a\" is late"),
            [(None, Role::TableRow, "pod \"a\" is late".into())]
        );
        assert_eq!(lines("InstanceGroup \"a\" is late")[0].1, Role::Plain);
        assert_eq!(lines("op@host:~$ ./kops get clusters")[0].1, Role::Prompt);
        assert_eq!(lines("try kops get clusters")[0].1, Role::Plain);
    }

    #[test]
    fn unwraps_a_log_inside_json() {
        let raw = r#"{"log":"W0102 03:04:05.000006 7 a.go:12] no \"x\"\n","stream":"stderr"}"#;
        assert_eq!(lines(raw), [(Some(Level::Warning), Role::Plain, "no \"x\"".into())]);
    }
}
