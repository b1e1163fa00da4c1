//! What the history keeps of a file's code. These types are the stored format.

use serde::{Deserialize, Serialize};

use super::releases::Releases;
use crate::message::verbs::{self, Part};
use crate::text::collapse_spaces;

/// Letters and digits of a log call's opening that are compared.
pub const OPENING_LENGTH: usize = 20;

/// One state of a file. Each item follows its distance in lines from the one before, so that a
/// line added above changes one number.
#[derive(Serialize, Deserialize)]
pub struct FileVersion<T> {
    pub releases: Releases,
    steps: Vec<(u32, T)>,
}

impl<T> FileVersion<T> {
    /// `items` are in order of line.
    pub fn new(releases: Releases, items: Vec<(u32, T)>) -> Self {
        let mut previous = 0;
        let step = |(line, item)| (line - std::mem::replace(&mut previous, line), item);
        Self { releases, steps: items.into_iter().map(step).collect() }
    }

    /// Each item after its line.
    pub fn items(&self) -> impl Iterator<Item = (u32, &T)> {
        self.steps.iter().scan(0, |line, (distance, item)| {
            *line += distance;
            Some((*line, item))
        })
    }
}

/// A message with its verbs made uniform and its white space made single.
pub fn shape(template: &str) -> String {
    let text = verbs::parts(template).map(|part| match part {
        Part::Text(text) => text,
        Part::Verb(_) => "\0",
    });
    collapse_spaces(&text.collect::<String>())
}

/// Enough of a hash to tell apart the few hundred messages or functions of one file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mark([u8; 3]);

impl Mark {
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        let [mark @ .., _] = crc32fast::hash(text.as_ref()).to_le_bytes();
        Self(mark)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LogCall {
    /// klog may name any line of the call.
    pub further_lines: u32,
    /// How many letters and digits stand before the first verb, up to [`OPENING_LENGTH`].
    pub opening_length: u8,
    pub opening: Mark,
}

impl LogCall {
    pub fn new(template: &str, further_lines: u32) -> Self {
        let text = match verbs::parts(template).next() {
            Some(Part::Text(text)) => text.lines().next().unwrap_or_default(),
            _ => "",
        };
        let opening = opening(text);
        Self { further_lines, opening_length: opening.len() as u8, opening: Mark::of(opening) }
    }
}

/// Letters and digits only, so that quotes, escapes and wrapping do not matter.
pub fn opening(text: &str) -> Vec<u8> {
    let head = text.bytes().take(OPENING_LENGTH * 8);
    head.filter(u8::is_ascii_alphanumeric).take(OPENING_LENGTH).collect()
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Function {
    /// Of `Name` or `Type.Method`.
    pub name: Mark,
    /// One bit a line: whether a stack trace can name it.
    live_lines: Vec<u8>,
}

impl Function {
    pub fn new(name: &str, is_live: &[bool]) -> Self {
        let byte = |bits: &[bool]| bits.iter().rfold(0, |sum, bit| sum << 1 | u8::from(*bit));
        Self { name: Mark::of(name), live_lines: is_live.chunks(8).map(byte).collect() }
    }

    /// `offset` counts lines from the function's first.
    pub fn is_live(&self, offset: u32) -> bool {
        self.live_lines.get(offset as usize / 8).is_some_and(|byte| byte >> (offset % 8) & 1 == 1)
    }

    /// Rounded up to whole bytes.
    pub fn line_count(&self) -> u32 {
        self.live_lines.len() as u32 * 8
    }
}
