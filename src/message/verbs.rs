//! Go's `fmt` verb grammar: `%[flags][index][width][.precision][index]verb`.

use std::hint::select_unpredictable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    /// Printed as it stands; `%%` arrives as `%`.
    Text(&'a str),
    Verb(Verb<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verb<'a> {
    /// As written, such as `%+v`.
    pub source: &'a str,
    pub letter: u8,
    /// Which argument fills it, from zero.
    pub argument: usize,
}

/// Splits a format string into text and verbs.
pub fn parts(format: &str) -> impl Iterator<Item = Part<'_>> {
    let mut rest = format;
    let mut next_argument = 0;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let (part, length) = if rest.starts_with("%%") {
            (Part::Text("%"), 2)
        } else if let Some(verb) = leading_verb(rest, next_argument) {
            next_argument = verb.argument.saturating_add(1);
            (Part::Verb(verb), verb.source.len())
        } else {
            let end = memchr::memchr(b'%', &rest.as_bytes()[1..]).map_or(rest.len(), |at| at + 1);
            (Part::Text(&rest[..end]), end)
        };
        rest = &rest[length..];
        Some(part)
    })
}

pub fn verbs(format: &str) -> impl Iterator<Item = Verb<'_>> {
    parts(format).filter_map(|part| match part {
        Part::Verb(verb) => Some(verb),
        Part::Text(_) => None,
    })
}

/// The runs of fixed text between the verbs.
pub fn literals(format: &str) -> impl Iterator<Item = &str> {
    parts(format).filter_map(|part| match part {
        Part::Text(text) => Some(text),
        Part::Verb(_) => None,
    })
}

fn leading_verb(text: &str, mut argument: usize) -> Option<Verb<'_>> {
    let bytes = text.as_bytes();
    if bytes[0] != b'%' {
        return None;
    }
    let mut at = 1;
    loop {
        match *bytes.get(at)? {
            b'+' | b'-' | b'#' | b' ' | b'.' | b'0'..=b'9' => {}
            b'*' => argument = argument.saturating_add(1),
            b'[' => {
                let digits = bytes[at + 1..].iter().take_while(|b| b.is_ascii_digit()).count();
                argument = text[at + 1..at + 1 + digits].parse::<usize>().ok()?.checked_sub(1)?;
                at += digits + 1;
                if bytes.get(at) != Some(&b']') {
                    return None;
                }
            }
            letter if b"vTtbcdoOqxXUeEfFgGspw".contains(&letter) => {
                // "50% done" is prose, although Go would read `% d` as a verb.
                let is_prose =
                    bytes[at - 1] == b' ' && bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic);
                let source = &text[..=at];
                return (!is_prose).then_some(Verb { source, letter, argument });
            }
            _ => return None,
        }
        at += 1;
    }
}

/// Equal for two messages that differ only in their choice of verbs and in white space.
pub fn shape(format: &str) -> u64 {
    // FNV-1a over symbols. A hasher's call for each word would be a tenth of the start-up.
    let mix = |hash: u64, symbol: u64| (hash ^ symbol).wrapping_mul(0x100_0000_01b3);
    let (verb, begins_word) = (1 << 9, 1 << 8);
    parts(format).fold(0xcbf2_9ce4_8422_2325, |hash, part| {
        let Part::Text(text) = part else { return mix(hash, verb) };
        let add = |(hash, is_first): (u64, bool), byte: u8| {
            let mixed = mix(hash, u64::from(byte) | (u64::from(is_first) * begins_word));
            (select_unpredictable(byte <= b' ', hash, mixed), byte <= b' ')
        };
        text.bytes().fold((hash, true), add).0
    })
}

/// The text of a Go or JSON string literal's body. Unknown escapes stay as they are.
pub fn unescape(body: &str) -> String {
    let mut bytes = Vec::with_capacity(body.len());
    let mut rest = body;
    while let Some((before, after)) = rest.split_once('\\') {
        bytes.extend_from_slice(before.as_bytes());
        let used = push_escape(after, &mut bytes).unwrap_or_else(|| {
            bytes.push(b'\\');
            0
        });
        rest = &after[used..];
    }
    bytes.extend_from_slice(rest.as_bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Appends the escape that `text` begins with, and says how long it was.
fn push_escape(text: &str, out: &mut Vec<u8>) -> Option<usize> {
    let number =
        |from: usize, to: usize, radix| u32::from_str_radix(text.get(from..to)?, radix).ok();
    let (byte, length) = match *text.as_bytes().first()? {
        b'n' => (b'\n', 1),
        b't' => (b'\t', 1),
        b'r' => (b'\r', 1),
        b'a' => (7, 1),
        b'b' => (8, 1),
        b'v' => (11, 1),
        b'f' => (12, 1),
        same @ (b'\\' | b'"' | b'\'' | b'/') => (same, 1),
        b'x' => (number(1, 3, 16)? as u8, 3),
        b'0'..=b'3' => (number(0, 3, 8)? as u8, 3),
        letter @ (b'u' | b'U') => {
            let length = if letter == b'u' { 5 } else { 9 };
            let character = char::from_u32(number(1, length, 16)?)?;
            out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
            return Some(length);
        }
        _ => return None,
    };
    out.push(byte);
    Some(length)
}

/// The length of the double-quoted string that `text` begins with, quotes included.
pub fn quoted_length(text: &[u8]) -> Option<usize> {
    if text.first() != Some(&b'"') {
        return None;
    }
    let mut at = 1;
    loop {
        at += memchr::memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

/// What `%q` was given, if `text` is one quoted string.
pub fn unquote(text: &str) -> Option<String> {
    (quoted_length(text.as_bytes()) == Some(text.len())).then(|| unescape(&text[1..text.len() - 1]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_flags_widths_and_indexes() {
        let found: Vec<_> =
            verbs("%+v %-8.2f %[1]q %T %*d % x").map(|v| (v.source, v.argument)).collect();
        assert_eq!(
            found,
            [("%+v", 0), ("%-8.2f", 1), ("%[1]q", 0), ("%T", 1), ("%*d", 3), ("% x", 4)]
        );
    }

    #[test]
    fn a_percent_sign_that_is_no_verb_stays_text() {
        assert_eq!(
            literals("é 50% done, 100%% sure, %[x %").collect::<String>(),
            "é 50% done, 100% sure, %[x %"
        );
    }

    #[test]
    fn shape_ignores_verbs_and_spacing_only() {
        assert_eq!(shape("reading %q: %v\n"), shape("reading  %s: %w"));
        assert_ne!(shape("reading %q: %v"), shape("Reading %q: %v"));
        assert_ne!(shape("reading %q: %v"), shape("reading: %v"));
        assert_ne!(shape("no key pair"), shape("no keypair"));
        assert_ne!(shape("pool %q not found"), shape("pool not found %q"));
    }

    #[test]
    fn unquotes_go_strings() {
        assert_eq!(unquote(r#""a \"b\"\n\u00e9\xc3\xa9\101\q""#).unwrap(), "a \"b\"\nééA\\q");
        assert_eq!(unquote(r#""a" and "b""#), None);
        assert_eq!(unquote(r#""cut \"#), None);
    }
}
