//! Splits text into words, alike for what is indexed and what is typed. `build.rs` shares this.

use std::ops::Range;

/// Runs of letters and digits, with the `-`, `_` and `'` inside them. Format verbs and
/// placeholders are left out.
pub fn compounds(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let is_letter = move |at: usize| match bytes.get(at) {
        Some(byte) if byte.is_ascii() => byte.is_ascii_alphanumeric(),
        Some(_) => text[text.floor_char_boundary(at)..].starts_with(char::is_alphanumeric),
        None => false,
    };
    std::iter::from_fn(move || {
        while !is_letter(at) {
            at += match bytes.get(at)? {
                b'%' | b'{' => blank_length(&bytes[at..]),
                _ => 1,
            };
        }
        let start = at;
        while is_letter(at)
            || (matches!(bytes.get(at), Some(b'-' | b'_' | b'\'')) && is_letter(at + 1))
        {
            at += 1;
        }
        Some(start..at)
    })
}

/// The length of the `%v` or `{{name` that `text` begins with, or else 1.
fn blank_length(text: &[u8]) -> usize {
    let run = |from: usize, is_in: fn(&u8) -> bool| {
        from + text[from..].iter().take_while(|byte| is_in(byte)).count()
    };
    if text.starts_with(b"{{") {
        return run(2, |byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    }
    let letter = run(1, |byte| byte.is_ascii_digit() || b"+#.[]".contains(byte));
    let is_verb = text[0] == b'%' && text.get(letter).is_some_and(u8::is_ascii_alphabetic);
    if is_verb { letter + 1 } else { 1 }
}

/// The words of a compound: `max`, `Surge`. `IPv6`, `vCPU` and `CIDRs` stay whole.
pub fn parts(text: &str, compound: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (&text.as_bytes()[..compound.end], compound.start);
    let is_lower = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_lowercase);
    let begins_word = move |at: usize| {
        bytes[at].is_ascii_uppercase() && (is_lower(at - 1) || is_lower(at + 1) && is_lower(at + 2))
    };
    std::iter::from_fn(move || {
        at += usize::from(matches!(bytes.get(at)?, b'-' | b'_'));
        let start = at;
        while at < bytes.len()
            && !matches!(bytes[at], b'-' | b'_')
            && !(at > start + 1 && begins_word(at))
        {
            at += 1;
        }
        Some(start..at)
    })
}

pub fn is_flag(text: &str, compound: &Range<usize>) -> bool {
    text[..compound.start].ends_with("--")
}

/// Appends a word or a compound as the index spells it: in lower case, with no joining signs.
pub fn spell_into(spelling: &mut String, word: &str) {
    for letter in word.chars() {
        match letter {
            '-' | '_' | '\'' => {}
            _ if letter.is_ascii() => spelling.push(letter.to_ascii_lowercase()),
            _ => spelling.extend(letter.to_lowercase()),
        }
    }
}

pub fn spelled(word: &str) -> String {
    let mut spelling = String::new();
    spell_into(&mut spelling, word);
    spelling
}
