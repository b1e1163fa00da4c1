//! Colours for Go. A snippet is a fragment that no parser accepts, so this goes by tokens.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::message::verbs::quoted_length;
use crate::text::sanitize;
use crate::tui::theme::Theme;

const KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func \
    go goto if import \
    interface map package range return select struct switch type var nil true false";
const TAB: &str = "  ";

pub fn lines(code: &str, theme: &Theme) -> Vec<Line<'static>> {
    let code = sanitize(code).replace('\t', TAB);
    let mut lines = vec![Line::default()];
    let mut rest = code.trim_end();
    while !rest.is_empty() {
        let (length, style) = token(rest, theme);
        for (turn, part) in rest[..length].split('\n').enumerate() {
            if turn > 0 {
                lines.push(Line::default());
            }
            if let Some(line) = lines.last_mut().filter(|_| !part.is_empty()) {
                line.push_span(Span::styled(part.to_owned(), style));
            }
        }
        rest = &rest[length..];
    }
    lines
}

/// The length and style of the token that `code` begins with.
fn token(code: &str, theme: &Theme) -> (usize, Style) {
    let line_end = || code.find('\n').unwrap_or(code.len());
    let closed_by =
        |end: &str, within: &str| within[end.len()..].find(end).map(|at| at + 2 * end.len());
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let first = code.chars().next().unwrap_or(' ');
    match first {
        '/' if code.starts_with("//") => (line_end(), theme.faint),
        '/' if code.starts_with("/*") => (closed_by("*/", code).unwrap_or(code.len()), theme.faint),
        '"' => {
            (quoted_length(&code.as_bytes()[..line_end()]).unwrap_or_else(line_end), theme.string)
        }
        '`' => (closed_by("`", code).unwrap_or(1), theme.string),
        '\'' => (closed_by("'", &code[..code.floor_char_boundary(5)]).unwrap_or(1), theme.string),
        _ if is_word(first) => {
            let length = code.find(|c| !is_word(c)).unwrap_or(code.len());
            let style = match first {
                '0'..='9' => theme.warning,
                _ if KEYWORDS.split(' ').any(|keyword| keyword == &code[..length]) => theme.keyword,
                _ if code[length..].starts_with('(') => theme.accent,
                _ => Style::new(),
            };
            (length, style)
        }
        _ => (first.len_utf8(), Style::new()),
    }
}
