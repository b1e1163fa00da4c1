//! Making text from logs and record files safe to show: it must never act on a terminal.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;

/// Drops escape sequences, control characters other than newline and tab, and the invisible
/// characters that reorder or hide text.
pub fn sanitize(text: &str) -> Cow<'_, str> {
    // No early exit, so that the common case is checked many bytes at a time.
    let is_plain = text
        .bytes()
        .fold(true, |plain, b| plain & (matches!(b, b' '..=b'~') | (b == b'\n') | (b == b'\t')));
    if is_plain {
        return text.into();
    }
    let mut clean = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((at, found)) = rest.char_indices().find(|(_, c)| is_hidden(*c)) {
        clean += &rest[..at];
        rest = &rest[at + found.len_utf8()..];
        if found == '\u{1b}' {
            rest = after_escape(rest);
        }
    }
    (clean + rest).into()
}

/// Undoes what editors and chat programs do to quotes and spaces, and colour codes that lost their
/// escape character.
pub fn restore_ascii(text: &str) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    if !text.is_ascii() {
        text = text
            .replace(['“', '”', '„'], "\"")
            .replace(['‘', '’'], "'")
            .replace(['\u{a0}', '\u{202f}'], " ")
            .into();
    }
    static RESET: LazyLock<Finder> = LazyLock::new(|| Finder::new("[0m"));
    if RESET.find(text.as_bytes()).is_some() {
        let mut pieces = text.split('[');
        let first = pieces.next().unwrap_or_default().to_owned();
        text = pieces
            .fold(first, |plain, piece| {
                let after_numbers =
                    piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
                match after_numbers.strip_prefix('m').filter(|_| after_numbers.len() < piece.len())
                {
                    Some(rest) => {
                        plain.trim_end_matches("^[").trim_end_matches(['\u{fffd}', '␛']).to_owned()
                            + rest
                    }
                    None => plain + "[" + piece,
                }
            })
            .into();
    }
    text
}

/// Undoes the escapes of Slack and of web pages.
pub fn without_entities(text: &str) -> Cow<'_, str> {
    const ENTITIES: [(&str, &str); 5] =
        [("&gt;", ">"), ("&lt;", "<"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")];
    let has_ampersand = memchr::memchr(b'&', text.as_bytes()).is_some();
    let present = ENTITIES.iter().filter(|(entity, _)| has_ampersand && text.contains(entity));
    present.fold(text.into(), |text, (entity, plain)| text.replace(entity, plain).into())
}

/// As [`sanitize`], on one line and with single spaces.
pub fn one_line(text: &str) -> String {
    collapse_spaces(&sanitize(text))
}

pub fn collapse_spaces(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    line
}

pub fn is_hidden(character: char) -> bool {
    (character.is_control() && !matches!(character, '\n' | '\t'))
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// What follows the sequence that an escape character began.
fn after_escape(text: &str) -> &str {
    if let Some(sequence) = text.strip_prefix('[') {
        let last = sequence.trim_start_matches(|c| matches!(c, ' '..='?'));
        return last.strip_prefix(|c| matches!(c, '@'..='~')).unwrap_or(last);
    }
    // A title, a link or the like; its terminator is dropped in turn.
    if text.starts_with([']', 'P', '_', '^'])
        && let Some(end) = text.find(['\u{7}', '\u{1b}', '\n'])
    {
        return &text[end..];
    }
    let last = text.trim_start_matches(['(', ')']);
    last.strip_prefix(|c: char| c.is_ascii_graphic()).unwrap_or(last)
}

/// `5431` as `5,431`.
pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 record`, `2 records`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `a, b and c`
pub fn listed(items: &[String]) -> String {
    match items {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}

/// At most `limit` characters, with an ellipsis if any are cut.
pub fn shortened(text: &str, limit: usize) -> String {
    let end = text.char_indices().nth(limit);
    end.map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// A length of time in its largest unit.
pub fn age(seconds: u64) -> String {
    let units = [(86_400, "day"), (3_600, "hour"), (60, "minute")];
    let (length, unit) =
        units.into_iter().find(|(length, _)| seconds >= *length).unwrap_or((1, "second"));
    counted((seconds / length) as usize, unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_acts_on_a_terminal_survives() {
        let hostile = "\u{1b}[1;31mred\u{1b}[0m \
            \u{1b}]52;c;AAAA\u{7}a\u{1b}]8;;x\u{1b}\\b\u{9b}\u{202e}c\u{1b}(B\r\u{1b}";
        assert_eq!(sanitize(hostile), "red abc");
        assert_eq!(sanitize("世界\te\u{301}\n"), "世界\te\u{301}\n");
    }

    #[test]
    fn counts_read_well() {
        assert_eq!([counted(1, "site"), counted(1_005_031, "site")], ["1 site", "1,005,031 sites"]);
    }
}
