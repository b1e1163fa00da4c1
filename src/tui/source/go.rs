//! Go's tokens, a line at a time. A snippet is a fragment that no parser accepts.

use crate::message::verbs::quoted_length;

const KEYWORDS: [&str; 28] = [
    "break",
    "case",
    "chan",
    "const",
    "continue",
    "default",
    "defer",
    "else",
    "fallthrough",
    "for",
    "func",
    "go",
    "goto",
    "if",
    "import",
    "interface",
    "map",
    "package",
    "range",
    "return",
    "select",
    "struct",
    "switch",
    "type",
    "var",
    "nil",
    "true",
    "false",
];

/// The tokens that can run over the end of a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Open {
    Nothing,
    Comment,
    RawString,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    Comment,
    String,
    Number,
    Keyword,
    Call,
}

pub fn open_after(line: &str, mut open: Open) -> Open {
    if line.contains(['`', '*']) {
        tokens(line, &mut open).for_each(drop);
    }
    open
}

pub fn tokens<'a>(mut line: &'a str, open: &mut Open) -> impl Iterator<Item = (&'a str, Kind)> {
    std::iter::from_fn(move || {
        let (length, kind) = token(line, line.chars().next()?, open);
        let text;
        (text, line) = line.split_at(length);
        Some((text, kind))
    })
}

fn token(code: &str, first: char, open: &mut Open) -> (usize, Kind) {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (within, skipped) = match (*open, first) {
        (Open::Nothing, '/') if code.starts_with("/*") => (Open::Comment, 2),
        (Open::Nothing, '`') => (Open::RawString, 1),
        _ => (*open, 0),
    };
    let mut closed_by = |end: &str| {
        let found = code[skipped..].find(end);
        *open = if found.is_some() { Open::Nothing } else { within };
        found.map_or(code.len(), |at| skipped + at + end.len())
    };
    match (within, first) {
        (Open::Comment, _) => (closed_by("*/"), Kind::Comment),
        (Open::RawString, _) => (closed_by("`"), Kind::String),
        (_, '/') if code.starts_with("//") => (code.len(), Kind::Comment),
        (_, '"') => (quoted_length(code.as_bytes()).unwrap_or(code.len()), Kind::String),
        (_, '\'') => {
            let end = code[1..code.floor_char_boundary(5)].find('\'');
            (end.map_or(1, |at| at + 2), Kind::String)
        }
        _ if is_word(first) => {
            let length = code.find(|c| !is_word(c)).unwrap_or(code.len());
            let kind = match first {
                '0'..='9' => Kind::Number,
                _ if KEYWORDS.contains(&&code[..length]) => Kind::Keyword,
                _ if code[length..].starts_with('(') => Kind::Call,
                _ => Kind::Plain,
            };
            (length, kind)
        }
        _ => (first.len_utf8(), Kind::Plain),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_raw_string_or_comment_stays_open_until_it_is_closed() {
        assert!(open_after("a := `x // y", Open::Nothing) == Open::RawString);
        assert!(open_after("x` /* `", Open::RawString) == Open::Comment);
        assert!(open_after(r#"*/ "`" '`' // `"#, Open::Comment) == Open::Nothing);
    }
}
