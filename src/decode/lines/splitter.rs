//! Text arriving in any pieces, as numbered lines.

/// A longer line is cut into pieces, which bounds both memory and the work for one message.
const MAX_LINE_BYTES: usize = 16 * 1024;

#[derive(Clone, Copy)]
pub struct RawLine<'a> {
    pub number: u64,
    pub text: &'a str,
    /// It goes on in the next.
    pub is_cut: bool,
}

/// Splits at LF, CR and CRLF, and counts as `grep -n` does. Only a text that has shown no LF is
/// counted by its CRs.
#[derive(Clone, Default)]
pub struct LineSplitter {
    unfinished: String,
    after_carriage_return: bool,
    line_feeds: u64,
    carriage_returns: u64,
    has_shown_line_feed: bool,
}

impl LineSplitter {
    /// For an input whose first lines are gone.
    pub fn after(line_feeds: u64) -> Self {
        Self { line_feeds, ..Self::default() }
    }

    fn number(&self) -> u64 {
        self.line_feeds + if self.has_shown_line_feed { 0 } else { self.carriage_returns } + 1
    }

    /// Calls `each` with every line that is now complete.
    pub fn push(&mut self, mut text: &str, mut each: impl FnMut(RawLine)) {
        self.has_shown_line_feed = self.has_shown_line_feed || text.contains('\n');
        while !text.is_empty() {
            if std::mem::take(&mut self.after_carriage_return) && text.starts_with('\n') {
                self.line_feeds += 1;
                text = &text[1..];
                continue;
            }
            let window = &text[..text.ceil_char_boundary(MAX_LINE_BYTES)];
            let Some(end) = memchr::memchr2(b'\n', b'\r', window.as_bytes()) else {
                self.unfinished += window;
                text = &text[window.len()..];
                self.cut_long_line(&mut each);
                continue;
            };
            if self.unfinished.is_empty() {
                each(RawLine { number: self.number(), text: &text[..end], is_cut: false });
            } else {
                self.unfinished += &text[..end];
                each(RawLine { number: self.number(), text: &self.unfinished, is_cut: false });
                self.unfinished.clear();
            }
            self.after_carriage_return = text.as_bytes()[end] == b'\r';
            self.line_feeds += u64::from(!self.after_carriage_return);
            self.carriage_returns += u64::from(self.after_carriage_return);
            text = &text[end + 1..];
        }
    }

    fn cut_long_line(&mut self, each: &mut impl FnMut(RawLine)) {
        while self.unfinished.len() >= MAX_LINE_BYTES {
            let head = &self.unfinished[..self.unfinished.floor_char_boundary(MAX_LINE_BYTES)];
            let late = |at: &usize| *at > MAX_LINE_BYTES / 2;
            let cut = (head.rfind("Error: ").filter(late))
                .or(super::panes::repeats(head).last().copied().filter(late))
                .or(head.rfind(' ').filter(late))
                .unwrap_or(head.len());
            each(RawLine { number: self.number(), text: &head[..cut], is_cut: true });
            self.unfinished.drain(..cut);
        }
    }

    /// The last line, if no line break has ended it.
    pub fn unfinished(&self) -> Option<RawLine<'_>> {
        let line = RawLine { number: self.number(), text: &self.unfinished, is_cut: false };
        (!self.unfinished.is_empty()).then_some(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered(pieces: &[&str]) -> Vec<String> {
        let (mut splitter, mut lines) = (LineSplitter::default(), Vec::new());
        let shown = |line: RawLine| format!("{}{}", line.number, line.text);
        pieces.iter().for_each(|piece| splitter.push(piece, |line| lines.push(shown(line))));
        lines.into_iter().chain(splitter.unfinished().map(shown)).collect()
    }

    #[test]
    fn lines_are_numbered_as_grep_does() {
        assert_eq!(numbered(&["a\r", "\nb\rc", "c\n\nd"]), ["1a", "2b", "2cc", "3", "4d"]);
        assert_eq!(numbered(&["1%\r9%\r\nfailed"]), ["11%", "19%", "2failed"]);
    }

    #[test]
    fn a_file_of_the_old_mac_is_numbered_by_its_carriage_returns() {
        assert_eq!(numbered(&["a\rb\r", "c"]), ["1a", "2b", "3c"]);
    }

    #[test]
    fn a_long_line_is_cut_but_keeps_its_number_and_text() {
        let (mut splitter, mut joined) = (LineSplitter::default(), String::new());
        let long = "é ".repeat(40_000);
        splitter.push(&format!("{long}\n"), |line| {
            assert!(line.number == 1 && line.text.len() <= 2 * MAX_LINE_BYTES);
            joined += line.text;
        });
        assert_eq!(joined, long);
    }
}
