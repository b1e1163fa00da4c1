//! What is kept of one stream: its start, which tells the release, and its end.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memchr::{memchr, memmem, memrchr};

use crate::text::counted;

const HEAD_BYTES: usize = 256 << 10;
const TAIL_BYTES: usize = 2 << 20;
/// A tap that falls further behind than this skips ahead.
const MAX_NEWS_BYTES: usize = 256 << 10;
/// No private key is longer.
const MAX_KEY_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Transcript {
    /// The head, then the tail; `dropped` bytes are missing between them.
    bytes: Vec<u8>,
    dropped: usize,
}

impl Transcript {
    pub fn push(&mut self, bytes: &[u8]) {
        // The tail may grow to twice its size, so that no byte is moved more than once.
        if self.bytes.len() > HEAD_BYTES + 2 * TAIL_BYTES {
            self.trim();
        }
        self.bytes.extend_from_slice(bytes);
    }

    fn trim(&mut self) {
        if let excess @ 1.. = self.bytes.len().saturating_sub(HEAD_BYTES + TAIL_BYTES) {
            self.bytes.drain(HEAD_BYTES..HEAD_BYTES + excess);
            self.dropped += excess;
        }
    }

    pub fn text(&mut self) -> String {
        self.trim();
        if self.dropped == 0 {
            return String::from_utf8_lossy(&self.bytes).into();
        }
        let (head, tail) = self.bytes.split_at(HEAD_BYTES);
        let head = &head[..memrchr(b'\n', head).map_or(0, |end| end + 1)];
        let tail = after_cut(tail);
        let missing = counted(self.dropped + self.bytes.len() - head.len() - tail.len(), "byte");
        let [head, tail] = [head, tail].map(String::from_utf8_lossy);
        format!("{head}[kopsdex left out {missing} here]\n{tail}")
    }
}

/// Without the rest of a line or of a key whose start is gone, as no mask would know it.
fn after_cut(tail: &[u8]) -> &[u8] {
    let start = &tail[..tail.len().min(MAX_KEY_BYTES)];
    let tail = &tail[memmem::find(start, b"-----END").unwrap_or(0)..];
    &tail[memchr(b'\n', tail).map_or(tail.len(), |end| end + 1)..]
}

/// A relay holds the lock while it writes, so whoever has it may write in between.
#[derive(Clone, Default)]
pub struct Shared(Arc<Mutex<Transcript>>);

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, Transcript> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Reads along, and cannot hold the stream up however slow it is.
pub struct Tap {
    transcript: Shared,
    seen: usize,
}

impl Tap {
    pub(super) fn new(transcript: Shared) -> Self {
        Self { transcript, seen: 0 }
    }

    /// The whole lines that have come since the last call.
    pub fn news(&mut self) -> String {
        let Transcript { bytes, dropped } = &*self.transcript.lock();
        let unseen = (bytes.len() + dropped).saturating_sub(self.seen);
        let news = &bytes[bytes.len() - unseen.min(MAX_NEWS_BYTES).min(bytes.len())..];
        let news = if unseen > news.len() { after_cut(news) } else { news };
        let whole = memrchr(b'\n', news).map_or(0, |end| end + 1);
        self.seen = bytes.len() + dropped - (news.len() - whole);
        String::from_utf8_lossy(&news[..whole]).into()
    }

    /// Writes to standard error, unless a line is unfinished or the command has ended.
    pub fn interject(&self, remark: &str) -> bool {
        let transcript = self.transcript.lock();
        transcript.bytes.ends_with(b"\n") && io::stderr().write_all(remark.as_bytes()).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_whole_lines_of_both_ends_in_bounded_memory() {
        let mut transcript = Transcript::default();
        transcript.push(b"first\n");
        let piece = "a line\n".repeat(10_000);
        (0..400).for_each(|_| transcript.push(piece.as_bytes()));
        transcript.push(b"last");
        assert!(transcript.bytes.len() < 5 << 20);
        let text = transcript.text();
        let others: Vec<&str> = text.lines().filter(|line| *line != "a line").collect();
        let missing = 10 + 400 * piece.len() - (text.len() - others[1].len() - 1);
        let gap = format!("[kopsdex left out {} here]", counted(missing, "byte"));
        assert_eq!(others, ["first", &gap, "last"]);
    }

    #[test]
    fn a_cut_leaves_no_part_of_a_key() {
        assert_eq!(after_cut(b"AB\nCDEF\n-----END PRIVATE KEY-----\nnext\n"), b"next\n");
    }

    #[test]
    fn a_tap_gets_each_line_once_and_skips_what_it_is_too_slow_for() {
        let shared = Shared::default();
        let mut tap = Tap::new(shared.clone());
        shared.lock().push(b"one\ntw");
        assert_eq!([tap.news(), tap.news()], ["one\n", ""]);
        shared.lock().push(b"o\n");
        assert_eq!(tap.news(), "two\n");
        shared.lock().push("flood\n".repeat(100_000).as_bytes());
        let news = tap.news();
        assert!(news.starts_with("flood\n") && news.len() <= MAX_NEWS_BYTES);
    }
}
