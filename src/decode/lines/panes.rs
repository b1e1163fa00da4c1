//! Raw lines that hold several: a terminal's panes side by side, and lines whose breaks were lost.

use super::prefixes::{self, Kinds};

const DIVIDER: char = '│';
/// No terminal is higher.
const MAX_HELD_LINES: usize = 400;
/// In a shorter line, a recurring opening is more likely one message's wording.
const MIN_RUN_TOGETHER_BYTES: usize = 2048;
const MIN_REPEATS: usize = 4;
const OPENING_BYTES: usize = 16;

/// Holds back the right of a split screen until the left has ended.
#[derive(Clone, Default)]
pub struct Panes {
    divider_column: Option<usize>,
    held: Vec<(u64, String)>,
}

impl Panes {
    /// The line's left pane; `None` if it has no divider.
    pub fn left_of<'a>(&mut self, number: u64, line: &'a str) -> Option<&'a str> {
        if line.is_ascii() || self.held.len() >= MAX_HELD_LINES {
            return None;
        }
        let known = self.divider_column.and_then(|column| line.char_indices().nth(column));
        // One among the prefixes is the edge of a box.
        let at = known.filter(|(_, found)| *found == DIVIDER).map(|(at, _)| at).or_else(|| {
            let rest = prefixes::strip(line, Kinds::ALL).rest;
            Some(line.len() - rest.len() + rest.find(DIVIDER)?)
        })?;
        let (left, right) = (&line[..at], &line[at + DIVIDER.len_utf8()..]);
        self.divider_column = Some(left.chars().count());
        self.held.push((number, without_padding(right).into()));
        Some(without_padding(left))
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    pub fn release(&mut self) -> Vec<(u64, String)> {
        self.divider_column = None;
        std::mem::take(&mut self.held)
    }
}

/// One space may be the text's own, at a wrap.
fn without_padding(pane: &str) -> &str {
    if pane.ends_with("  ") { pane.trim_ascii_end() } else { pane }
}

/// Where a long line's opening comes again, other than as a wrapped error or a list's member.
pub fn repeats(line: &str) -> Vec<usize> {
    if line.len() < MIN_RUN_TOGETHER_BYTES || line.starts_with(['{', '[', ' ']) {
        return Vec::new();
    }
    let opening = &line[..line.floor_char_boundary(OPENING_BYTES)];
    let starts = line.match_indices(opening).skip(1).map(|(at, _)| at);
    let is_inner = |at: &usize| line[..*at].trim_ascii_end().ends_with([':', ',', '[', '"']);
    let starts: Vec<usize> = starts.filter(|at| !is_inner(at)).collect();
    if starts.len() >= MIN_REPEATS && opening.contains(' ') { starts } else { Vec::new() }
}
