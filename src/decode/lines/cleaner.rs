//! Raw lines in, clean lines out. One raw line may hold several: line breaks get lost in pasting,
//! or are escaped in JSON.

use super::header::{find_klog, split_calico};
use super::line::{Header, Line, Shape, WRAP_WIDTHS};
use super::panes::{self, Panes};
use super::prefixes::{self, Kinds, Stripped};
use super::shapes::{self, after_failure_mark, without_backticks};
use super::splitter::RawLine;
use super::structured::{self, Record};
use super::time::Time;
use crate::knowledge::marks::Level;
use crate::knowledge::programs::{KUBECTL, Program};
use crate::message::strength::reports_trouble;
use crate::text::{restore_ascii, sanitize, without_entities};

/// Logs inside logs are unwrapped this many times.
const MAX_NESTING: usize = 3;
const MAX_LEARNED_PREFIX_BYTES: usize = 120;
/// Wrapping at words may leave a line this much shorter than the next.
const WRAP_SLACK: usize = 30;

type Sink<'a> = &'a mut dyn FnMut(Line<&str>);

#[derive(Clone, Default)]
pub struct Cleaner {
    above: Above,
    panes: Panes,
    /// What last stood before a klog header, such as a pod's name. Other lines have it too.
    learned_prefix: String,
    /// Inside indented JSON whose messages are a log's lines.
    is_in_export: bool,
}

/// What tells whether the next line is the rest of the last one, wrapped.
#[derive(Clone, Default)]
struct Above {
    kinds: Kinds,
    width: usize,
    ends_in_space: bool,
    /// It has a header or an `Error:`, or goes on from a line that has.
    is_marked: bool,
    /// Empty if it is no width to have been wrapped at.
    text: String,
}

impl Above {
    fn may_wrap_into(&self, line: &Line<&str>) -> bool {
        !self.text.is_empty()
            && line.width <= self.width + WRAP_SLACK
            && (self.is_marked || reports_trouble(&self.text))
    }
}

impl Cleaner {
    pub fn take(&mut self, raw: RawLine, each: Sink) {
        let after_prefix =
            raw.text.strip_prefix(&self.learned_prefix).and_then(|it| it.strip_prefix(' '));
        let text =
            sanitize(after_prefix.filter(|_| !self.learned_prefix.is_empty()).unwrap_or(raw.text));
        let text = restore_ascii(&text);
        let text = without_entities(&text);
        let left = self.panes.left_of(raw.number, &text);
        if left.is_none() {
            self.finish(each);
        }
        let text = left.unwrap_or(&text);
        let mut start = 0;
        for end in panes::repeats(text) {
            self.take_whole(RawLine { text: &text[start..end], ..raw }, each);
            start = end;
        }
        self.take_whole(RawLine { text: &text[start..], ..raw }, each);
    }

    /// Whether the next line may be skimmed and let go, with nothing here waiting for it.
    pub fn is_at_rest(&self) -> bool {
        !self.is_in_export && self.panes.is_empty()
    }

    /// For when it did not get to see the last line.
    pub fn forget_above(&mut self) {
        self.above.text.clear();
    }

    /// Gives out the lines that were held back.
    pub fn finish(&mut self, each: Sink) {
        for (position, (number, text)) in self.panes.release().iter().enumerate() {
            if position == 0 {
                self.take_whole(RawLine { number: *number, text: "", is_cut: false }, each);
            }
            self.take_whole(RawLine { number: *number, text, is_cut: false }, each);
        }
    }

    fn take_whole(&mut self, RawLine { number, text, is_cut }: RawLine, each: Sink) {
        if self.is_in_export && structured::is_scaffold(text) {
            return;
        }
        self.is_in_export = structured::is_message_member(text.trim_ascii_start());
        let width = if text.is_ascii() { text.len() } else { text.chars().count() };
        let ends_in_space = text.ends_with(' ');
        let blank = Line { number, width, ends_in_space, is_cut, ..Line::default() };
        self.split(without_backticks(text), blank, 0, each);
    }

    fn split(&mut self, text: &str, blank: Line<&str>, depth: usize, each: Sink) {
        // A header inside a JSON string is found once that string is unescaped.
        let is_quoted = |start: usize| {
            text.ends_with(['}', ']']) && text[..start].contains("{\"")
                || structured::is_message_member(text.trim_ascii_start())
        };
        let mut next = find_klog(text).filter(|found| !is_quoted(found.span.start));
        let Some(first) = &next else { return self.unprefix(text, blank, depth, each) };
        let before = &text[..first.span.start];
        let stripped = prefixes::strip(before, Kinds::ALL);
        let mut blank = Line { hint: None, ..prefixed(before, &stripped, blank) };
        if !stripped.rest.trim().is_empty() {
            let line = Line { shape: Shape::Prefix, ..blank.clone() };
            self.unwrap(stripped.rest.trim_ascii(), line, depth, each);
        }
        blank.indent = text.len() - text.trim_ascii_start().len();
        self.above.kinds = stripped.kinds;
        let mut rest = text;
        while let Some(found) = next {
            rest = &rest[found.span.end..];
            next = find_klog(rest);
            let body = &rest[..next.as_ref().map_or(rest.len(), |next| next.span.start)];
            let line = Line {
                header: Some(found.header),
                time: found.time.or(blank.time),
                ..blank.clone()
            };
            self.unwrap(without_backticks(body.trim_ascii()), line, depth, each);
        }
    }

    fn unprefix(&mut self, text: &str, line: Line<&str>, depth: usize, each: Sink) {
        let stripped = match line.header {
            Some(_) => Stripped { rest: text, ..Stripped::default() },
            None => self.strip(text, &line),
        };
        self.above.kinds = if depth == 0 { stripped.kinds } else { self.above.kinds };
        let indent = stripped.rest.len() - stripped.rest.trim_ascii_start().len();
        let line = Line { indent, ..prefixed(text, &stripped, line) };
        let body = without_backticks(stripped.rest.trim_ascii());
        match stripped.level.and_then(|level| split_calico(body, level)) {
            Some((header, text)) => self.give(Line { header: Some(header), text, ..line }, each),
            None => self.unwrap(body, line, depth, each),
        }
    }

    /// A wrap may put a number, a time or a sign first, which is then no prefix: so the rest of a
    /// wrapped line has only the kinds of prefix that its beginning had.
    fn strip<'a>(&self, text: &'a str, line: &Line<&str>) -> Stripped<'a> {
        let (all, above) = (prefixes::strip(text, Kinds::ALL), &self.above);
        let is_own_line = above.kinds.has(all.kinds)
            || all.kinds.has(Kinds::SURE)
            || all.rest.trim_ascii_start().starts_with("Error:")
            || !above.may_wrap_into(line);
        if is_own_line {
            return all;
        }
        let introduces_quote =
            above.text.strip_suffix(':').is_some_and(|it| it.ends_with(char::is_alphabetic));
        let likely = match above.is_marked {
            true => Kinds::default(),
            false if introduces_quote => Kinds::CLOCK.with(Kinds::MARKER),
            false => Kinds::CLOCK,
        };
        prefixes::strip(text, above.kinds.with(likely))
    }

    fn unwrap(&mut self, body: &str, line: Line<&str>, depth: usize, each: Sink) {
        let records = match line.header {
            _ if depth >= MAX_NESTING => Vec::new(),
            Some(_) => Vec::from_iter(structured::klog_body(body)),
            None => structured::records(body),
        };
        if records.is_empty() {
            return self.divide_at_failure(body, line, each);
        }
        for record in &records {
            let mut line = with_record(record, line.clone());
            for part in record.text.lines() {
                self.split(&restore_ascii(&sanitize(part)), line.clone(), depth + 1, each);
                line = Line { header: None, fields: "", ..line };
            }
        }
    }

    fn divide_at_failure(&mut self, text: &str, line: Line<&str>, each: Sink) {
        let is_bare = line.header.is_none() && !text.starts_with("Error:");
        if let Some(level) = is_bare.then(|| shapes::event_level(text)).flatten() {
            let (hint, unit) = (Some(level), Program::named(KUBECTL));
            return self.give(Line { text, shape: Shape::Event, hint, unit, ..line }, each);
        }
        let is_wording = |at: &usize| {
            let before = format!("{}{}", self.above.text, text[..*at].trim_ascii_end());
            shapes::goes_on_with_error(&before)
        };
        let mark = shapes::embedded_failure(text, line.header_level());
        let Some(at) = mark.filter(|at| !is_wording(at)) else {
            return self.classify(Line { text, ..line }, each);
        };
        let shape = if line.header.is_some() { line.shape } else { Shape::Prefix };
        self.classify(Line { text: text[..at].trim_ascii(), shape, ..line.clone() }, each);
        self.above.text.clear();
        self.classify(Line { text: &text[at..], header: None, shape: Shape::Plain, ..line }, each);
    }

    fn classify(&mut self, line: Line<&str>, each: Sink) {
        let (above, text) = (&self.above, line.text);
        // `rpc error:` and `Original Error:` may wrap between their words.
        let is_wording = || {
            let is_mid_sentence =
                text.starts_with('e') && (above.ends_in_space || line.indent == 1);
            above.may_wrap_into(&line)
                && (is_mid_sentence || shapes::goes_on_with_error(&above.text))
        };
        let (shape, text) = match (after_failure_mark(text), line.header_level()) {
            (Some(rest), Some(Level::Fatal)) => (Shape::Failure, rest),
            (Some(rest), None) if !is_wording() => (Shape::Failure, rest),
            (_, Some(_)) => (line.shape, text),
            _ if shapes::is_prompt(text) => (Shape::Prompt, text),
            _ if shapes::is_boundary(text) => (Shape::Boundary, text),
            _ if Program::succeeding_with(text).is_some() => (Shape::Success, text),
            _ => shapes::table_message(text).map_or((line.shape, text), |it| (Shape::TableRow, it)),
        };
        if shape == Shape::Prefix && text.len() < MAX_LEARNED_PREFIX_BYTES {
            text.clone_into(&mut self.learned_prefix);
        }
        self.give(Line { shape, text, ..line }, each);
    }

    fn give(&mut self, line: Line<&str>, each: Sink) {
        let above = &mut self.above;
        let goes_on = line.shape == Shape::Plain && above.is_marked && !above.text.is_empty();
        above.is_marked = line.header.is_some() || line.shape == Shape::Failure || goes_on;
        (above.width, above.ends_in_space) = (line.width, line.ends_in_space);
        above.text.clear();
        if WRAP_WIDTHS.contains(&line.width) || line.is_cut {
            above.text += line.text;
        }
        each(line);
    }
}

/// `line` with what the prefixes of `text` say.
fn prefixed<'a>(text: &str, stripped: &Stripped, line: Line<&'a str>) -> Line<&'a str> {
    let prefix = &text[..text.len() - stripped.rest.len()];
    let time = stripped.kinds.has(Kinds::CLOCK).then(|| Time::find(prefix)).flatten();
    Line {
        time: time.or(line.time),
        hint: stripped.level.or(line.hint),
        unit: stripped.unit.or(line.unit),
        is_boxed: stripped.is_boxed,
        ..line
    }
}

fn with_record<'a>(record: &'a Record, line: Line<&'a str>) -> Line<&'a str> {
    let (file, number) = record.caller.as_ref().map_or(("", 0), |(file, line)| (file, *line));
    // A collector calls every line of a program's output info.
    let is_wrapper = record.level == Some(Level::Info) && file.is_empty() && !record.has_error_key;
    let own =
        record.level.filter(|_| !is_wrapper).map(|level| Header { level, file, line: number });
    Line {
        header: line.header.or(own),
        hint: record.level.filter(|_| is_wrapper).or(line.hint),
        time: record.time.or(line.time),
        fields: &record.fields,
        has_error_key: record.has_error_key,
        width: 0,
        ..line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<(Option<Level>, Shape, String)> {
        let mut lines = Vec::new();
        Cleaner::default().take(RawLine { number: 1, text, is_cut: false }, &mut |line| {
            lines.push((line.header_level(), line.shape, line.text.to_owned()))
        });
        lines
    }

    #[test]
    fn finds_headers_behind_any_prefix_and_in_run_together_lines() {
        let raw = "pod-1 W0102 03:04:05.000006   7 a_b.go:12] one \
                   E0102 03:04:05.000006 7 c.go:3] no “two”";
        let expected = [
            (None, Shape::Prefix, "pod-1"),
            (Some(Level::Warning), Shape::Plain, "one"),
            (Some(Level::Error), Shape::Plain, "no \"two\""),
        ];
        assert_eq!(lines(raw), expected.map(|(level, shape, text)| (level, shape, text.into())));
    }

    #[test]
    fn knows_failures_rows_events_and_prompts() {
        assert_eq!(lines("[31m│[0m Error: Error: boom"), [(None, Shape::Failure, "boom".into())]);
        assert_eq!(
            lines("Pod kube-system/a pod \"a\" is late"),
            [(None, Shape::TableRow, "pod \"a\" is late".into())]
        );
        assert_eq!(lines("InstanceGroup \"a\" is late")[0].1, Shape::Plain);
        assert_eq!(lines("  Warning  Failed  4s  kubelet  Error: ErrImagePull")[0].1, Shape::Event);
        assert_eq!(lines("op@host:~$ ./kops get clusters")[0].1, Shape::Prompt);
        assert_eq!(lines("try kops get clusters")[0].1, Shape::Plain);
    }

    #[test]
    fn unwraps_a_log_inside_json() {
        let raw = r#"{"log":"W0102 03:04:05.000006 7 a.go:12] no \"x\"\n","stream":"stderr"}"#;
        assert_eq!(lines(raw), [(Some(Level::Warning), Shape::Plain, "no \"x\"".into())]);
    }
}
