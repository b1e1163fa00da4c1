//! What makes two blocks the same error again, or the same kind of error, without decoding them.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use crate::decode::lines::Line;

/// A longer number is an id or a size, and no status or exit code.
const MAX_CODE_DIGITS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Plain,
    Gap,
    Other,
}

static CLASSES: [Class; 256] = {
    let (mut classes, mut byte) = ([Class::Other; 256], 0);
    while byte < 128 {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b':' => Class::Plain,
            b' ' | b'\t' | b',' | b';' | b'(' | b')' | b'=' => Class::Gap,
            _ => Class::Other,
        };
        byte += 1;
    }
    classes
};

#[derive(Clone, Copy)]
pub struct Likeness {
    /// Equal for blocks that differ only in times, durations, pointers and request ids.
    pub error: u64,
    /// Equal for blocks that also differ in anything that may be a name.
    pub kind: u64,
}

pub fn of(lines: &[Line]) -> Likeness {
    let mut error = FixedState::default().build_hasher();
    let mut kind = FixedState::default().build_hasher();
    for line in lines {
        let header = line.header.as_ref().map(|it| (it.level, &it.file, it.line));
        let unit = line.unit.map(std::ptr::from_ref);
        (header, line.hint, line.shape as u8, unit, line.number - lines[0].number).hash(&mut kind);
        hash_words(line.text.as_bytes(), &mut error, &mut kind);
        hash_words(line.fields.as_bytes(), &mut error, &mut kind);
    }
    error.write_u64(kind.finish());
    Likeness { error: error.finish(), kind: kind.finish() }
}

/// Runs of plain words go to `kind`, whole; other words go to `error`, unless they are volatile.
fn hash_words(text: &[u8], error: &mut impl Hasher, kind: &mut impl Hasher) {
    let class = |byte: &u8| CLASSES[usize::from(*byte)];
    let mut rest = text;
    while let Some(at) = rest.iter().position(|byte| class(byte) == Class::Other) {
        let start =
            rest[..at].iter().rposition(|it| class(it) == Class::Gap).map_or(0, |it| it + 1);
        let length = rest[at..].iter().position(|it| class(it) == Class::Gap);
        let end = length.map_or(rest.len(), |length| at + length);
        let (plain, word) = (&rest[..start], &rest[start..end]);
        kind.write(plain);
        if !is_volatile(word) && !plain.ends_with(b"ID: ") && !plain.ends_with(b" id: ") {
            error.write(word);
        }
        rest = &rest[end..];
    }
    kind.write(rest);
}

fn is_volatile(word: &[u8]) -> bool {
    let is_made_of = |extra: &[u8]| word.iter().all(|it| it.is_ascii_digit() || extra.contains(it));
    let is_address = || word.iter().filter(|byte| **byte == b'.').count() > 1;
    let is_measure = word[0].is_ascii_digit()
        && is_made_of(b".:-+hmsTZ")
        && (word.len() > MAX_CODE_DIGITS || word.ends_with(b"s"))
        && !is_address();
    is_measure || word.starts_with(b"0x") || (word.len() == 36 && is_made_of(b"abcdef-"))
}
