//! A run of lines that may hold errors.

use super::context::shown_by;
use super::likeness::{self, Likeness};
use super::masking::masked_lines;
use crate::decode::lines::{Line, Time};
use crate::knowledge::programs::Program;

/// Enough for the longest key.
const MAX_CONTEXT_BYTES: usize = 8 * 1024;

/// Lines of which only the first may have a header. They can be had only masked.
#[derive(Clone, Default)]
pub struct Block {
    /// Lines that a limit cut off from these, in which a secret of theirs may begin or end.
    before: Vec<Line>,
    after: Option<Line>,
    lines: Vec<Line>,
    /// By position, the raw text of the lines whose program is open. Few blocks are ever asked.
    raw_lines: Vec<(usize, String)>,
    /// The daemon that is known to have written them.
    pub daemon: Option<&'static Program>,
}

impl Block {
    pub(super) fn push(&mut self, line: Line, raw: Option<&str>) {
        self.raw_lines.extend(raw.map(|raw| (self.lines.len(), raw.into())));
        self.lines.push(line);
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Ends this block where `next` may still belong to it, and begins the one after.
    pub(super) fn cut_before(&mut self, next: Line) -> Self {
        self.after = Some(next);
        let mut bytes = 0;
        let near = self.before.iter().chain(&self.lines).rev().take_while(|line| {
            let earlier = bytes;
            bytes += line.text.len() + 1;
            earlier < MAX_CONTEXT_BYTES
        });
        let mut before: Vec<Line> = near.cloned().collect();
        before.reverse();
        Self { before, ..Self::default() }
    }

    pub fn first_line(&self) -> u64 {
        self.lines.first().map_or(0, |line| line.number)
    }

    pub fn time_at(&self, number: u64) -> Option<Time> {
        self.lines.iter().find(|line| line.number == number)?.time
    }

    pub fn likeness(&self) -> Likeness {
        likeness::of(&self.lines)
    }

    pub fn into_masked_lines(mut self) -> Vec<Line> {
        for (position, raw) in self.raw_lines {
            self.lines[position].shown = shown_by(&self.lines[position], &raw);
        }
        masked_lines(&self.before, self.lines, self.after.as_ref())
    }
}
