//! Bytes in any common encoding, arriving in any pieces, as text and then as lines.

use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_8, UTF_16BE, UTF_16LE};

/// A longer line is cut into pieces, which bounds both memory and the work for one message.
pub const MAX_LINE_BYTES: usize = 16 * 1024;

/// Calls `each` with every piece of text as soon as it arrives. Invalid bytes become U+FFFD.
pub fn read_text(mut reader: impl Read, mut each: impl FnMut(&str)) -> io::Result<()> {
    let mut text = TextDecoder::default();
    let mut buffer = vec![0; 512 * 1024];
    loop {
        match reader.read(&mut buffer) {
            Ok(length) => {
                each(text.decode(&buffer[..length]));
                if length == 0 {
                    return Ok(());
                }
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

#[derive(Default)]
struct TextDecoder {
    decoder: Option<Decoder>,
    text: String,
}

impl TextDecoder {
    /// An empty slice ends the input; nothing may follow it.
    fn decode(&mut self, bytes: &[u8]) -> &str {
        // A byte order mark overrides this guess.
        let decoder = self.decoder.get_or_insert_with(|| match bytes {
            [1..=255, 0, 1..=255, 0, ..] => UTF_16LE.new_decoder(),
            [0, 1..=255, 0, 1..=255, ..] => UTF_16BE.new_decoder(),
            _ => UTF_8.new_decoder(),
        });
        self.text.clear();
        self.text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let _ = decoder.decode_to_string(bytes, &mut self.text, bytes.is_empty());
        &self.text
    }
}

/// Splits at LF, CR and CRLF.
#[derive(Clone, Default)]
pub struct LineSplitter {
    unfinished: String,
    after_carriage_return: bool,
    finished_lines: u64,
}

impl LineSplitter {
    /// For an input whose first lines are gone.
    pub fn after(finished_lines: u64) -> Self {
        Self { finished_lines, ..Self::default() }
    }

    /// Calls `each` with the number and text of every line that is now complete.
    pub fn push(&mut self, mut text: &str, mut each: impl FnMut(u64, &str)) {
        while !text.is_empty() {
            if std::mem::take(&mut self.after_carriage_return) && text.starts_with('\n') {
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
            self.finished_lines += 1;
            if self.unfinished.is_empty() {
                each(self.finished_lines, &text[..end]);
            } else {
                self.unfinished += &text[..end];
                each(self.finished_lines, &self.unfinished);
                self.unfinished.clear();
            }
            self.after_carriage_return = text.as_bytes()[end] == b'\r';
            text = &text[end + 1..];
        }
    }

    fn cut_long_line(&mut self, each: &mut impl FnMut(u64, &str)) {
        while self.unfinished.len() >= MAX_LINE_BYTES {
            let head = &self.unfinished[..self.unfinished.floor_char_boundary(MAX_LINE_BYTES)];
            let late = |at: &usize| *at > MAX_LINE_BYTES / 2;
            let cut = head
                .rfind("Error: ")
                .filter(late)
                .or(head.rfind(' ').filter(late))
                .unwrap_or(head.len());
            each(self.finished_lines + 1, &head[..cut]);
            self.unfinished.drain(..cut);
        }
    }

    /// The last line, if no line break has ended it.
    pub fn unfinished(&self) -> Option<(u64, &str)> {
        (!self.unfinished.is_empty()).then_some((self.finished_lines + 1, &self.unfinished))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_counts_once_across_pieces() {
        let (mut splitter, mut lines) = (LineSplitter::default(), Vec::new());
        for piece in ["a\r", "\nb\rc", "c\n\nd"] {
            splitter.push(piece, |number, line| lines.push(format!("{number}{line}")));
        }
        assert_eq!(lines, ["1a", "2b", "3cc", "4"]);
        assert_eq!(splitter.unfinished(), Some((5, "d")));
    }

    #[test]
    fn a_long_line_is_cut_but_keeps_its_number_and_text() {
        let (mut splitter, mut joined, long) =
            (LineSplitter::default(), String::new(), "é ".repeat(40_000));
        splitter.push(&format!("{long}\n"), |number, line| {
            assert!(number == 1 && line.len() <= 2 * MAX_LINE_BYTES);
            joined += line;
        });
        assert_eq!(joined, long);
    }

    #[test]
    fn reads_utf16_and_invalid_utf8() {
        let marked: Vec<u8> = "\u{feff}héllo".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (bytes, expected) in
            [(&marked[..], "héllo"), (&marked[2..], "héllo"), (b"a\xffb", "a\u{fffd}b")]
        {
            let mut text = String::new();
            read_text(bytes, |piece| text += piece).unwrap();
            assert_eq!(text, expected);
        }
    }
}
