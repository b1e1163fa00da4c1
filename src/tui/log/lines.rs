//! The lines of a log that are at hand, as they came: the latest of a pipe, or a part of a file.
//!
//! A position counts from the log's very beginning, so it stays the same as lines come and go.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::decode::{LineSplitter, masked};

/// What a line costs beyond its text.
const LINE_OVERHEAD: usize = 48;
/// A secret may begin this far above the lines that are shown: enough for the longest key.
const SECRET_REACH_BYTES: usize = 8 * 1024;
/// The splitter cuts a very long line into pieces of at least this length.
const SHORTEST_PIECE: usize = 8 * 1024;

#[derive(Default)]
pub struct Lines {
    splitter: LineSplitter,
    /// Each with its number. A carriage return, or great length, gives several lines one number.
    lines: VecDeque<(u64, Box<str>)>,
    /// The position of the first.
    start: usize,
    bytes: usize,
    /// The file goes on after the last.
    pub has_more: bool,
}

#[derive(Clone, Default)]
pub struct SharedLines(Arc<Mutex<Lines>>);

impl SharedLines {
    pub fn lock(&self) -> MutexGuard<'_, Lines> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl From<Lines> for SharedLines {
    fn from(lines: Lines) -> Self {
        Self(Arc::new(Mutex::new(lines)))
    }
}

impl Lines {
    pub fn of_file(numbered: Vec<(u64, String)>, has_more: bool) -> Self {
        let start = numbered.first().map_or(0, |(number, _)| number.saturating_sub(1) as usize);
        let bytes = numbered.iter().map(|(_, line)| line.len() + LINE_OVERHEAD).sum();
        // A terminal would show only what follows the last carriage return.
        let as_shown = |line: String| match line.rsplit_once('\r') {
            Some((_, last)) => last.into(),
            None => line.into(),
        };
        let lines = numbered.into_iter().map(|(number, line)| (number, as_shown(line))).collect();
        Self { lines, start, bytes, has_more, ..Self::default() }
    }

    pub fn push(&mut self, text: &str) {
        self.splitter.push(text, |line| {
            self.bytes += line.text.len() + LINE_OVERHEAD;
            self.lines.push_back((line.number, line.text.into()));
        });
    }

    pub fn keep_last(&mut self, bytes: usize) {
        while self.bytes > bytes
            && let Some((_, oldest)) = self.lines.pop_front()
        {
            self.bytes -= oldest.len() + LINE_OVERHEAD;
            self.start += 1;
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn positions(&self) -> Range<usize> {
        let unfinished = usize::from(self.splitter.unfinished().is_some());
        self.start..self.start + self.lines.len() + unfinished
    }

    /// The line's number and text.
    pub fn get(&self, position: usize) -> Option<(u64, &str)> {
        let offset = position.checked_sub(self.start)?;
        let unfinished = || self.splitter.unfinished().filter(|_| offset == self.lines.len());
        let finished = self.lines.get(offset).map(|(number, text)| (*number, &**text));
        finished.or_else(|| unfinished().map(|line| (line.number, line.text)))
    }

    /// A long line's first piece, or what a progress bar was last overwritten with.
    pub fn position_of(&self, number: u64) -> Option<usize> {
        let first = self.start + self.lines.partition_point(|(kept, _)| *kept < number);
        let own = |at| self.get(at).filter(|(own, _)| *own == number).map(|(_, text)| text);
        let is_long = own(first)?.len() >= SHORTEST_PIECE;
        if is_long { Some(first) } else { (first..).take_while(|at| own(*at).is_some()).last() }
    }

    /// The lines at `wanted`, with their secrets masked and at most `limit` bytes long.
    pub fn masked(&self, wanted: Range<usize>, limit: usize) -> Vec<(u64, String)> {
        let cut = |at| self.get(at).map(|(_, text)| &text[..text.floor_char_boundary(limit)]);
        let mut reach = 0;
        let above = (self.start..wanted.start).rev().take_while(|at| {
            let is_near = reach < SECRET_REACH_BYTES;
            reach += cut(*at).map_or(0, str::len) + 1;
            is_near
        });
        let first = above.last().unwrap_or(wanted.start);
        // Colour codes could stand between a secret and its name.
        let text: Vec<_> = (first..=wanted.end).map_while(cut).map(crate::text::sanitize).collect();
        let text = masked(&text.join("\n"));
        let lines = (first..wanted.end).zip(text.split('\n')).skip(wanted.start - first);
        lines.map_while(|(at, line)| Some((self.get(at)?.0, line.into()))).collect()
    }

    /// How many lines are gone, and the text of the rest.
    pub fn replay(&self) -> (u64, String) {
        let gone = self.get(self.start).map_or(0, |(number, _)| number - 1);
        (gone, self.text_of_last(usize::MAX))
    }

    pub fn text_of_last(&self, count: usize) -> String {
        let Range { start, end } = self.positions();
        let positions = end.saturating_sub(count).max(start)..end;
        let mut lines = positions.filter_map(|at| self.get(at)).peekable();
        let mut text = String::new();
        while let Some((number, line)) = lines.next() {
            let is_last_ended = self.splitter.unfinished().is_none();
            let is_ended = lines.peek().map_or(is_last_ended, |(next, _)| *next > number);
            text.extend([line, if is_ended { "\n" } else { "" }]);
        }
        text
    }
}
