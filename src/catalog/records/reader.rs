//! Record files in any container: an envelope, an array, JSON Lines, or objects one after another.
//! A bad record costs only itself.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Deserializer;

use super::object::Object;
use super::record::Record;

const MAX_ENVELOPE_DEPTH: usize = 4;
/// With this many faults a file is not a record file, and reading it stops.
const MAX_FAULTS: usize = 100;

/// Where a record was read, for warnings.
#[derive(Clone, Debug)]
pub struct Origin {
    pub file: Arc<str>,
    pub line: usize,
    pub column: usize,
    /// Its place in the text that was read; empty where that is not known.
    pub bytes: Range<usize>,
}

impl std::fmt::Display for Origin {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone, Default)]
pub struct RecordSet {
    /// Boxed, as a record is large and gets moved several times at every start.
    pub records: Vec<(Box<Record>, Origin)>,
    pub faults: Vec<String>,
}

impl RecordSet {
    pub fn of_text(name: &str, text: &str) -> Self {
        let mut set = Self::default();
        set.read(name, text);
        set
    }

    /// Adds the records of one file; `name` is only for warnings.
    pub fn read(&mut self, name: &str, text: &str) {
        let faults_before = self.faults.len();
        Scan { set: self, file: name.into(), whole: text, counted: (0, 1, 0), faults_before }
            .values(text, 0);
    }
}

struct Scan<'a> {
    set: &'a mut RecordSet,
    file: Arc<str>,
    whole: &'a str,
    /// The last offset located, with its line and that line's start.
    counted: (usize, usize, usize),
    faults_before: usize,
}

impl<'a> Scan<'a> {
    /// Brackets and commas between records are passed over, which makes every container the same.
    fn values(&mut self, mut rest: &'a str, depth: usize) {
        let mut open_arrays = 0i64;
        loop {
            rest = rest.trim_start_matches(|c: char| {
                open_arrays += i64::from(c == '[') - i64::from(c == ']');
                c.is_whitespace() || "[],\u{feff}\u{1e}\u{1a}".contains(c)
            });
            if rest.is_empty() || (depth > 0 && rest == "null") {
                break;
            }
            if self.set.faults.len() - self.faults_before >= MAX_FAULTS {
                let origin = self.locate(rest);
                self.set.faults.push(format!("{origin}: too many faults; the rest is skipped"));
                return;
            }
            rest = self.value(rest, depth);
        }
        if open_arrays > 0 {
            let origin = self.locate(rest);
            self.set.faults.push(format!("{origin}: a list is not closed; is the file cut short?"));
        }
    }

    /// Reads the value that `text` begins with, and returns what follows it.
    fn value(&mut self, text: &'a str, depth: usize) -> &'a str {
        let mut origin = self.locate(text);
        let mut stream = Deserializer::from_str(text).into_iter::<Object>();
        match stream.next() {
            Some(Ok(object)) => {
                origin.bytes.end += stream.byte_offset();
                self.accept(object, origin, depth);
                &text[stream.byte_offset()..]
            }
            Some(Err(error)) => {
                let message = error.to_string();
                let problem =
                    message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
                let line = origin.line + error.line().saturating_sub(1);
                let problem =
                    if text.starts_with('{') { problem } else { "expected a JSON object" };
                self.set.faults.push(format!(
                    "{origin}: record skipped: not valid JSON at line {line}: {problem}"
                ));
                next_record(text, origin.column)
            }
            None => "",
        }
    }

    fn accept(&mut self, object: Object<'a>, origin: Origin, depth: usize) {
        let Object { record, fault, enclosed } = object;
        let is_named = !(record.error_message.trim().is_empty()
            && record.id.is_empty()
            && record.slug.is_empty());
        let fault = match fault {
            Some(fault) => fault,
            None if is_named || record.is_cause() => {
                return self.set.records.push((record, origin));
            }
            None if enclosed.is_empty() => {
                "it needs an `errorMessage`, or a `pattern` if it is a cause".into()
            }
            None if depth >= MAX_ENVELOPE_DEPTH => "envelopes are nested too deeply".into(),
            None => return enclosed.iter().for_each(|inner| self.values(inner.get(), depth + 1)),
        };
        self.set.faults.push(format!("{origin}: record skipped: {fault}"));
    }

    /// `part` is a slice of the whole file, at or after the one last located.
    fn locate(&mut self, part: &str) -> Origin {
        let (from, mut line, mut line_start) = self.counted;
        let offset = (part.as_ptr() as usize)
            .saturating_sub(self.whole.as_ptr() as usize)
            .clamp(from, self.whole.len());
        for newline in memchr::memchr_iter(b'\n', &self.whole.as_bytes()[from..offset]) {
            (line, line_start) = (line + 1, from + newline + 1);
        }
        self.counted = (offset, line, line_start);
        Origin {
            file: self.file.clone(),
            line,
            column: offset - line_start + 1,
            bytes: offset..offset,
        }
    }
}

/// Where reading goes on after a syntax error in the record that `text` begins with: after its
/// closing brace, or at the next `{` that opens a line no deeper than it did, whichever is first.
fn next_record(text: &str, column: usize) -> &str {
    let (mut depth, mut in_string, mut escaped) = (0usize, false, false);
    let mut indent: Option<usize> = None;
    for (at, byte) in text.bytes().enumerate() {
        if byte == b'{' && indent.is_some_and(|indent| indent < column || depth == 0) {
            return &text[at..];
        }
        indent = match byte {
            b'\n' | b'\r' => Some(0),
            b' ' | b'\t' | b'[' => indent.map(|indent| indent + 1),
            _ => None,
        };
        match byte {
            b'\n' => in_string = false,
            b'"' if !escaped => in_string = !in_string,
            b'{' if !in_string && at > 0 && depth == 0 => return &text[at..],
            b'{' if !in_string => depth += 1,
            b'}' if !in_string && depth == 1 => return &text[at + 1..],
            b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        escaped = byte == b'\\' && !escaped;
    }
    ""
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: impl AsRef<[u8]>) -> (Vec<String>, Vec<String>) {
        let mut set = RecordSet::default();
        set.read("team.txt", &crate::sources::text_of_file(bytes.as_ref()));
        (set.records.into_iter().map(|(record, _)| record.error_message).collect(), set.faults)
    }

    const A: &str = r#"{"errorMessage": "á"}"#;
    const B: &str = r#"{"message": "b", "solution": "do it", "tags": null}"#;

    #[test]
    fn reads_every_container() {
        for text in [
            format!("[{A},{B}]"),
            format!("{A}\r\n\r\n{B}\r\n"),
            format!("{A}{B}"),
            format!("\u{feff}{{\"record\": {A}, \"datasetVersion\": \"1\"}}\n{{\"record\": {B}}}"),
            format!("{{\"schemaVersion\": 2, \"records\": [{A},\n{B}], \"causes\": null}}"),
        ] {
            assert_eq!(read(&text), (vec!["á".into(), "b".into()], vec![]), "{text}");
        }
    }

    #[test]
    fn a_tag_loses_the_spaces_around_it() {
        let set = RecordSet::of_text("team.txt", r#"{"message": "b", "tags": [" kiln ", " "]}"#);
        assert_eq!(set.records[0].0.tags, ["kiln"]);
    }

    #[test]
    fn reads_other_encodings() {
        let little: Vec<u8> = A.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> =
            format!("\u{feff}{A}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [little, big, b"{\"errorMessage\": \"\xe1\"}".to_vec()] {
            assert_eq!(read(bytes), (vec!["á".into()], vec![]));
        }
    }

    #[test]
    fn a_bad_record_costs_only_itself() {
        for bad in [r#"{"errorMessage": "cut"#, r#"{"errorMessage": oops}"#, "nonsense", "7", "{}"]
        {
            for text in [format!("{A}\n{bad}\n{B}"), format!("[\n  {A},\n  {bad},\n  {B}\n]")] {
                let (messages, faults) = read(&text);
                assert_eq!((messages, faults.len()), (vec!["á".into(), "b".into()], 1), "{text}");
            }
        }
        assert_eq!(read(format!("[{A},{{\"x\": oops}},null,{B}]")).0, ["á", "b"]);
    }

    #[test]
    fn a_fault_names_file_place_and_field() {
        let (_, faults) =
            read(format!("{A}\n  {{\"errorMessage\": \"x\", \"lineNumber\": \"ten\"}}"));
        assert_eq!(faults, ["team.txt:2:3: record skipped: `lineNumber` must be a whole number"]);
        assert!(
            read(r#"{"schemaVersion": 3, "records": []}"#).1[0]
                .contains("`schemaVersion` must be 2")
        );
        assert!(read(format!("[{A},")).1[0].contains("cut short"));
    }

    #[test]
    fn deep_nesting_is_a_fault_not_a_crash() {
        let (messages, faults) =
            read(format!("{{\"errorMessage\": \"x\", \"y\": {}}}\n{A}", "[".repeat(100_000)));
        assert_eq!((messages, faults.len()), (vec!["á".into()], 1));
    }
}
