//! YAML as Kubernetes writes it: in block style, with scalars that may be folded over lines.

use super::json::unescaped;
use super::object::{Field, Objects, append};
use crate::decode::lines::RawLine;

/// No field that tells a state is deeper.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Default)]
pub struct Yaml {
    path: String,
    /// For each key of `path`, its column and where it begins in `path`.
    keys: Vec<(usize, usize)>,
    scalar: Option<Scalar>,
    is_cut: bool,
}

/// The value of the last key, which goes on in any line that is indented further.
#[derive(Clone)]
struct Scalar {
    column: usize,
    /// `None` if it is not wanted.
    value: Option<Field>,
    is_literal: bool,
}

/// kops's own specs are left to the log's decoder, which takes the cloud and names from them.
pub fn begins(text: &str) -> bool {
    let version = text.strip_prefix("apiVersion: ").map(str::trim_end);
    version.is_some_and(|it| !it.starts_with("kops") && !it.contains(' '))
        || matches!(text, "kind: Secret" | "kind: ConfigMap")
}

fn key_and_value(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once(": ").or_else(|| Some((text.strip_suffix(':')?, "")))?;
    (!key.contains(' ')).then_some((key, value.trim_ascii_start()))
}

/// As against a log's line that follows the resource.
fn is_top_level(text: &str) -> bool {
    key_and_value(text).is_some_and(|(key, value)| {
        key.starts_with(char::is_lowercase)
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !matches!(key, "error" | "panic")
            && (!value.contains(' ') || matches!(key, "message" | "note" | "description"))
    })
}

impl Yaml {
    /// Whether the line is still YAML.
    pub fn take(&mut self, line: RawLine, objects: &mut Objects) -> bool {
        let was_cut = std::mem::replace(&mut self.is_cut, line.is_cut);
        let mut text = line.text.trim_ascii();
        let mut column = line.text.len() - line.text.trim_ascii_start().len();
        if was_cut || text.is_empty() {
            return true;
        }
        if let Some(scalar) = self.scalar.as_mut().filter(|scalar| column > scalar.column) {
            let separator = if scalar.is_literal { "\n" } else { " " };
            scalar.value.iter_mut().for_each(|value| append(&mut value.text, separator, text));
            return true;
        }
        self.end_scalar(objects);
        if let Some(element) = text.strip_prefix("- ") {
            self.leave(column + 1);
            objects.begin_element(&self.path);
            (text, column) = (element, column + 2);
        } else if column == 0 && (text == "---" || text.starts_with("apiVersion:")) {
            objects.end();
        } else if column == 0 && !is_top_level(text) && !begins(text) {
            return false;
        }
        self.leave(column);
        let Some((key, value)) = key_and_value(text).filter(|_| self.keys.len() < MAX_DEPTH) else {
            return true;
        };
        self.keys.push((column, self.path.len()));
        self.path.extend([".", key]);
        if !value.is_empty() {
            let is_block = value.starts_with(['|', '>']);
            let mut field = Objects::wants(&self.path)
                .then(|| Field { text: String::new(), line: line.number });
            field.iter_mut().filter(|_| !is_block).for_each(|it| append(&mut it.text, "", value));
            self.scalar = Some(Scalar { column, value: field, is_literal: value.starts_with('|') });
        }
        true
    }

    /// Drops the keys at `column` and beyond.
    fn leave(&mut self, column: usize) {
        while let Some((_, start)) = self.keys.pop_if(|(own, _)| *own >= column) {
            self.path.truncate(start);
        }
    }

    fn end_scalar(&mut self, objects: &mut Objects) {
        let Some(Scalar { value: Some(mut value), is_literal, .. }) = self.scalar.take() else {
            return;
        };
        let inside = |quote| value.text.strip_prefix(quote)?.strip_suffix(quote);
        let plain = (inside('\'').map(|text| text.replace("''", "'")))
            .or_else(|| inside('"').map(|text| unescaped(&text.replace("\\ \\ ", " "))));
        value.text = plain.filter(|_| !is_literal).unwrap_or(value.text);
        objects.set(&self.path, value);
    }

    pub fn finish(&mut self, objects: &mut Objects) {
        self.end_scalar(objects);
        objects.end();
    }
}
