//! Which log is shown, and where in it.

use std::ops::RangeInclusive;

use super::lines::SharedLines;
use super::needle::Needle;
use crate::tui::scroll::Scroll;
use crate::tui::text_box::LineBox;

const BLOCK_LINES: u64 = 500;

/// A block of a file's lines with the blocks on either side, so that scrolling does not wait.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub file: String,
    block: u64,
}

impl Window {
    pub fn around(file: &str, line: u64) -> Self {
        Self { file: file.into(), block: line.saturating_sub(1) / BLOCK_LINES }
    }

    pub fn lines(&self) -> RangeInclusive<u64> {
        self.block.saturating_sub(1) * BLOCK_LINES + 1..=(self.block + 2) * BLOCK_LINES
    }
}

/// A search for the nearest line after `from`, or before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Seek {
    pub needle: Needle,
    pub from: u64,
    pub is_forwards: bool,
    /// It is for another occurrence of the finding, not for the user's text.
    pub is_occurrence: bool,
}

impl Seek {
    /// From the log's beginning, or its end.
    pub fn start(is_forwards: bool) -> u64 {
        if is_forwards { 0 } else { u64::MAX }
    }

    pub fn covers(&self, number: u64) -> bool {
        if self.is_forwards { number > self.from } else { number < self.from }
    }
}

#[derive(Default)]
pub struct LogView {
    /// `None` for a paste or a pipe, whose lines are all at hand.
    pub file: Option<String>,
    pub lines: SharedLines,
    /// The number of the marked line. With none, the end is followed.
    pub line: Option<u64>,
    /// Which of the finding's places this is.
    pub place: usize,
    /// The raw line of that place, by which the finding's other occurrences are known.
    pub first_occurrence: Option<String>,
    pub scroll: Scroll,
    /// The part of the file that `lines` has, or soon will.
    pub window: Option<Window>,
    /// Why the file cannot be shown.
    pub fault: Option<String>,
    /// What the whole file is being searched for.
    pub seek: Option<Seek>,
    pub search: LineBox,
    pub needle: Option<Needle>,
    /// While the search is being typed: the line that was marked before.
    pub typing_from: Option<Option<u64>>,
}

impl LogView {
    /// `lines` are those of a paste or pipe.
    pub fn show(&mut self, file: Option<&str>, lines: &SharedLines, line: Option<u64>) {
        if file.is_none() || file != self.file.as_deref() {
            self.lines = if file.is_none() { lines.clone() } else { SharedLines::default() };
            (self.file, self.window, self.fault) = (file.map(String::from), None, None);
        }
        (self.first_occurrence, self.seek) = (None, None);
        self.mark(line);
        self.note_first_occurrence();
    }

    pub fn mark(&mut self, line: Option<u64>) {
        self.line = line;
        self.scroll.reset();
    }

    pub fn note_first_occurrence(&mut self) {
        let lines = self.lines.lock();
        let marked = || Some(lines.get(lines.position_of(self.line?)?)?.1.into());
        self.first_occurrence = self.first_occurrence.take().or_else(marked);
    }

    /// Only the latest lines of a long run are kept.
    pub fn is_marked_line_gone(&self) -> bool {
        let lines = self.lines.lock();
        let first = lines.get(lines.positions().start).map(|(number, _)| number);
        self.file.is_none() && self.line.is_some() && self.line < first
    }

    /// The part of the file that must now be read, if it is not the one at hand.
    pub fn missing_window(&self) -> Option<Window> {
        let top = self.scroll.wanted.map(|top| (top as u64).saturating_add(1));
        let wanted = Window::around(self.file.as_ref()?, top.or(self.line)?);
        (Some(&wanted) != self.window.as_ref() && self.fault.is_none()).then_some(wanted)
    }

    /// What the search finds; `None` if the lines at hand cannot tell.
    pub fn answer(&self, seek: &Seek) -> Option<Option<u64>> {
        let lines = self.lines.lock();
        let mut numbered = lines.positions().filter_map(|at| lines.get(at));
        let fits = |(number, text): &(u64, &str)| seek.covers(*number) && seek.needle.is_in(text);
        let found = if seek.is_forwards { numbered.find(fits) } else { numbered.rfind(fits) };
        let (start, end) = (lines.positions().start as u64, lines.positions().end as u64);
        let misses_earlier = start > 0 && (!seek.is_forwards || seek.covers(start));
        let misses_later = lines.has_more && (seek.is_forwards || seek.covers(end + 1));
        let (misses_near, misses_far) = match seek.is_forwards {
            true => (misses_earlier, misses_later),
            false => (misses_later, misses_earlier),
        };
        let is_sure = start < end && !misses_near && (found.is_some() || !misses_far);
        (self.file.is_none() || is_sure).then_some(found.map(|(number, _)| number))
    }
}
