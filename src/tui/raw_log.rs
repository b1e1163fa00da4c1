//! The latest lines of a piped run, as they came.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::decode::{LineSplitter, RawLine};

const MAX_BYTES: usize = 16 << 20;
/// What a line costs beyond its text.
const LINE_OVERHEAD: usize = 48;

#[derive(Default)]
pub struct RawLog {
    splitter: LineSplitter,
    lines: VecDeque<(u64, Box<str>)>,
    bytes: usize,
}

#[derive(Clone, Default)]
pub struct SharedLog(Arc<Mutex<RawLog>>);

impl SharedLog {
    pub fn lock(&self) -> MutexGuard<'_, RawLog> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl RawLog {
    pub fn push(&mut self, text: &str) {
        self.splitter.push(text, |RawLine { number, text: line, .. }| {
            self.bytes += line.len() + LINE_OVERHEAD;
            self.lines.push_back((number, line.into()));
        });
        while self.bytes > MAX_BYTES
            && let Some((_, oldest)) = self.lines.pop_front()
        {
            self.bytes -= oldest.len() + LINE_OVERHEAD;
        }
    }

    /// The lines that are kept.
    pub fn len(&self) -> usize {
        self.lines.len() + usize::from(self.splitter.unfinished().is_some())
    }

    /// Numbers and texts, from the kept line at `position` on.
    pub fn lines_from(&self, position: usize) -> impl Iterator<Item = (u64, &str)> {
        let finished = self
            .lines
            .range(position.min(self.lines.len())..)
            .map(|(number, line)| (*number, &**line));
        finished.chain(self.splitter.unfinished().map(|raw| (raw.number, raw.text)))
    }

    pub fn last_lines(&self, count: usize) -> impl Iterator<Item = (u64, &str)> {
        self.lines_from(self.len().saturating_sub(count))
    }

    pub fn position_of(&self, number: u64) -> usize {
        self.lines.partition_point(|(kept, _)| *kept < number)
    }

    /// How many lines are gone, and the text of the rest.
    pub fn replay(&self) -> (u64, String) {
        let gone = self.lines_from(0).next().map_or(0, |(number, _)| number - 1);
        (gone, self.text_of_last(usize::MAX))
    }

    pub fn text_of_last(&self, count: usize) -> String {
        let mut lines = self.last_lines(count).peekable();
        let mut text = String::new();
        while let Some((number, line)) = lines.next() {
            let is_ended = lines
                .peek()
                .map_or(self.splitter.unfinished().is_none(), |(next, _)| *next > number);
            text.extend([line, if is_ended { "\n" } else { "" }]);
        }
        text
    }
}
