//! JSON, indented as `kubectl` writes it or on one line as `kops toolbox dump` does.
//!
//! serde_json pulls its input, and here it is pushed in pieces that may end anywhere.

use super::object::{Field, Objects, append};
use crate::decode::lines::RawLine;

const MAX_DEPTH: usize = 128;

#[derive(Clone, Default)]
pub struct Json {
    path: String,
    /// For each open bracket, whether it is a list's, and the length of `path` at it.
    open: Vec<(bool, usize)>,
    token: Option<Token>,
    expects_key: bool,
    is_cut: bool,
    has_ended: bool,
}

#[derive(Clone)]
struct Token {
    /// `None` if it is not wanted.
    value: Option<Field>,
    is_quoted: bool,
    is_escaped: bool,
}

/// An API server's refusal is a resource too, but one for the log's decoder.
pub fn begins(text: &str) -> bool {
    text.strip_prefix('{').is_some_and(is_first_member) && !text.contains(r#""kind":"Status""#)
}

pub fn is_first_member(text: &str) -> bool {
    let text = text.trim_ascii_start();
    let value = |key: &str| text.strip_prefix(key)?.split('"').nth(1);
    value(r#""apiVersion":"#).is_some_and(|version| !version.starts_with("kops"))
        || value(r#""kind":"#).is_some_and(|kind| {
            kind.ends_with("List") || matches!(kind, "Pod" | "Node" | "Secret" | "ConfigMap")
        })
}

/// The inside of a quoted string.
pub fn unescaped(text: &str) -> String {
    let parsed = text.contains('\\').then(|| serde_json::from_str(&format!("\"{text}\"")).ok());
    // It may have been cut in the middle of an escape.
    parsed.flatten().unwrap_or_else(|| text.replace("\\n", "\n").replace("\\\"", "\""))
}

impl Json {
    pub fn after_brace() -> Self {
        Self { open: vec![(false, 0)], expects_key: true, ..Self::default() }
    }

    /// Whether the line is still JSON. A paste may break off anywhere.
    pub fn take(&mut self, line: RawLine, objects: &mut Objects) -> bool {
        let was_cut = std::mem::replace(&mut self.is_cut, line.is_cut);
        let is_inside = line.text.is_empty() || line.text.starts_with([' ', '\t', '"', '}', ']']);
        if self.has_ended || !(was_cut || is_inside || self.open.is_empty()) {
            return false;
        }
        let mut rest = line.text;
        while !rest.is_empty() && !self.has_ended {
            rest = match self.token.take() {
                Some(token) => self.read_token(token, rest, objects),
                None => self.read_mark(rest, line.number, objects),
            };
        }
        if let Some(token) = self.token.take_if(|_| !line.is_cut) {
            self.end_token(token, objects);
        }
        true
    }

    fn read_mark<'a>(&mut self, text: &'a str, line: u64, objects: &mut Objects) -> &'a str {
        let text = text.trim_ascii_start();
        let Some(mark) = text.bytes().next() else { return text };
        let (is_in_list, start) = self.open.last().copied().unwrap_or_default();
        match mark {
            b'{' | b'[' => {
                if is_in_list {
                    objects.begin_element(&self.path);
                }
                self.open.push((mark == b'[', self.path.len()));
                (self.expects_key, self.has_ended) = (mark == b'{', self.open.len() > MAX_DEPTH);
            }
            b'}' | b']' => {
                self.open.pop();
                self.path.truncate(start);
                self.has_ended = self.open.is_empty();
            }
            b',' => self.expects_key = !is_in_list,
            b':' => self.expects_key = false,
            _ => {
                let is_wanted = self.expects_key || (!is_in_list && Objects::wants(&self.path));
                let value = is_wanted.then(|| Field { text: String::new(), line });
                self.token = Some(Token { value, is_quoted: mark == b'"', is_escaped: false });
                return &text[usize::from(mark == b'"')..];
            }
        }
        &text[1..]
    }

    fn read_token<'a>(
        &mut self,
        mut token: Token,
        text: &'a str,
        objects: &mut Objects,
    ) -> &'a str {
        let end = text.bytes().position(|byte| {
            let was_escaped = token.is_escaped;
            token.is_escaped = !was_escaped && byte == b'\\';
            if token.is_quoted { !was_escaped && byte == b'"' } else { b",}] ".contains(&byte) }
        });
        let piece = &text[..end.unwrap_or(text.len())];
        token.value.iter_mut().for_each(|value| append(&mut value.text, "", piece));
        let Some(end) = end.map(|end| end + usize::from(token.is_quoted)) else {
            self.token = Some(token);
            return "";
        };
        self.end_token(token, objects);
        &text[end..]
    }

    fn end_token(&mut self, token: Token, objects: &mut Objects) {
        let Some(Field { text, line }) = token.value else { return };
        if self.expects_key {
            self.path.truncate(self.open.last().map_or(0, |(_, start)| *start));
            self.path.extend([".", &text]);
        } else {
            objects.set(&self.path, Field { text: unescaped(&text), line });
        }
    }
}
