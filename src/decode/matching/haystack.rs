//! Text prepared for matching: lower case and without white space, so that wrapping, indentation
//! and collapsed spaces cannot matter. Positions count the bytes that remain.

use std::ops::Range;

pub type Span = Range<usize>;

pub struct Haystack<'a> {
    pub source: &'a str,
    pub squeezed: Vec<u8>,
    /// Where each position is in `source`, and then the source's length.
    offsets: Vec<u32>,
}

/// Appends `text` as a haystack holds it.
pub fn squeeze(text: &str, out: &mut Vec<u8>) {
    let start = out.len();
    out.resize(start + text.len(), 0);
    let length = squeeze_into(text.as_bytes(), &mut out[start..]);
    out.truncate(start + length);
}

/// `out` is as long as `text`. Returns how much of it is used.
pub fn squeeze_into(text: &[u8], out: &mut [u8]) -> usize {
    let mut end = 0;
    // Without a branch: spaces come too irregularly to be predicted.
    for byte in text {
        out[end] = byte.to_ascii_lowercase();
        end += usize::from(*byte > b' ');
    }
    end
}

/// For short texts this beats building a searcher.
pub fn find(text: &[u8], wording: &[u8]) -> Option<usize> {
    let Some(&last) = wording.last() else { return Some(0) };
    if text.len() > 1024 {
        return memchr::memmem::find(text, wording);
    }
    memchr::memchr_iter(last, text.get(wording.len() - 1..)?)
        .find(|at| text[*at] == wording[0] && text[*at..].starts_with(wording))
}

impl<'a> Haystack<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut squeezed = Vec::new();
        squeeze(source, &mut squeezed);
        let mut offsets = Vec::with_capacity(squeezed.len() + 1);
        offsets.extend(
            (0u32..).zip(source.bytes()).filter(|(_, byte)| *byte > b' ').map(|(offset, _)| offset),
        );
        offsets.push(source.len() as u32);
        Self { source, squeezed, offsets }
    }

    pub fn len(&self) -> usize {
        self.squeezed.len()
    }

    /// Zero past the end.
    pub fn byte(&self, at: usize) -> u8 {
        self.squeezed.get(at).copied().unwrap_or(0)
    }

    pub fn offset(&self, at: usize) -> usize {
        self.offsets[at.min(self.len())] as usize
    }

    /// The first position at or after `offset` of the source.
    pub fn position(&self, offset: usize) -> usize {
        self.offsets.partition_point(|known| (*known as usize) < offset).min(self.len())
    }

    pub fn source_span(&self, span: &Span) -> Span {
        let start = self.offset(span.start);
        start..if span.end > span.start { self.offset(span.end - 1) + 1 } else { start }
    }

    pub fn text(&self, span: &Span) -> &'a str {
        self.source.get(self.source_span(span)).unwrap_or_default()
    }

    /// The white space before a position. The text's two ends count as line breaks.
    pub fn gap(&self, at: usize) -> &'a str {
        match at {
            _ if at == 0 || at >= self.len() => "\n",
            _ => self.source.get(self.offset(at - 1) + 1..self.offset(at)).unwrap_or_default(),
        }
    }

    pub fn has_gap(&self, at: usize) -> bool {
        at == 0 || at >= self.len() || self.offsets[at] > self.offsets[at - 1] + 1
    }

    pub fn is_line_break(&self, at: usize) -> bool {
        self.gap(at).contains('\n')
    }

    /// Whether no word runs across this position.
    pub fn is_word_edge(&self, at: usize) -> bool {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        self.has_gap(at) || !is_word(self.byte(at - 1)) || !is_word(self.byte(at))
    }

    /// Whether a clause begins here, as a wrapped error does.
    pub fn is_clause_start(&self, at: usize) -> bool {
        self.gap(at).contains(['\n', '\t'])
            || matches!(self.byte(at - 1), b'[' | b'(' | b'"' | b'\'' | b'`' | b'=')
            || (self.has_gap(at)
                && matches!(
                    self.byte(at - 1),
                    b':' | b']' | b',' | b';' | b'-' | b'.' | b'*' | b')'
                ))
    }

    pub fn starts_with(&self, at: usize, squeezed: &[u8]) -> bool {
        self.squeezed.get(at..).is_some_and(|rest| rest.starts_with(squeezed))
    }

    /// Whether the source has these very letters, in the same case, at a position.
    pub fn has_case_of(&self, at: usize, cased: &[u8]) -> bool {
        self.offsets[at..]
            .iter()
            .zip(cased)
            .all(|(offset, byte)| self.source.as_bytes().get(*offset as usize) == Some(byte))
    }

    /// The end of the quoted string that begins at `at`, if it closes by `limit`.
    pub fn quote_end(&self, at: usize, limit: usize) -> Option<usize> {
        Some(at + crate::message::verbs::quoted_length(self.squeezed.get(at..limit)?)?)
    }

    /// The positions of a span that are outside quotes and brackets.
    pub fn top_level(&self, span: Span) -> impl Iterator<Item = usize> {
        let (mut at, mut depth) = (span.start, 0usize);
        std::iter::from_fn(move || {
            while at < span.end {
                let here = at;
                at += 1;
                match self.byte(here) {
                    b'"' => at = self.quote_end(here, span.end).unwrap_or(at),
                    b'[' | b'{' | b'(' => depth += 1,
                    b']' | b'}' | b')' if depth > 0 => depth -= 1,
                    _ if depth == 0 => return Some(here),
                    _ => {}
                }
            }
            None
        })
    }
}
