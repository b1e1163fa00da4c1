//! An inverted index as bytes, read in place. `build.rs` shares this.

use std::borrow::Cow;

/// Where in an entry a word stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Title,
    Message,
    /// How people describe a common failure.
    Symptom,
    /// An error code, or a wording that a pattern matches.
    Code,
    /// The title of a special case, or a wording that it is for.
    Case,
    Tags,
    Slug,
    Path,
    Example,
    Explanation,
    Step,
}

impl Field {
    pub const ALL: [Self; 11] = {
        use Field::*;
        [Title, Message, Symptom, Code, Case, Tags, Slug, Path, Example, Explanation, Step]
    };

    pub fn is_prose(self) -> bool {
        self >= Self::Example
    }
}

/// A word's places in one line of a document. From the high bits down: the document, the field,
/// the line, the line's length in words, and one bit a position. Lines and positions wrap round.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Posting(pub u64);

const POSITIONS: u32 = 28;
const LONGEST: usize = 63;
pub const MAX_DOCUMENTS: usize = 1 << 22;

impl Posting {
    pub fn new(document: usize, field: Field, line: usize) -> Self {
        Self(((document << 8 | (field as usize) << 4 | (line % 16)) as u64) << (POSITIONS + 6))
    }

    pub fn in_document(self, document: usize) -> Self {
        Self((self.0 % (1 << (POSITIONS + 14))) | (document as u64) << (POSITIONS + 14))
    }

    pub fn with_length(self, words: usize) -> Self {
        Self(self.0 | (words.min(LONGEST) as u64) << POSITIONS)
    }

    pub fn at(self, position: usize) -> Self {
        Self(self.0 | 1 << (position % POSITIONS as usize))
    }

    pub fn with_positions(self, positions: u32) -> Self {
        Self(self.0 >> POSITIONS << POSITIONS | u64::from(positions % (1 << POSITIONS)))
    }

    /// Equal for the postings of one line of one document.
    pub fn line(self) -> u64 {
        self.0 >> POSITIONS
    }

    pub fn document(self) -> usize {
        (self.0 >> (POSITIONS + 14)) as usize
    }

    pub fn field(self) -> Field {
        Field::ALL[(self.0 >> (POSITIONS + 10)) as usize % 16]
    }

    pub fn length(self) -> usize {
        self.line() as usize & LONGEST
    }

    pub fn positions(self) -> u32 {
        self.0 as u32 % (1 << POSITIONS)
    }
}

pub struct Segment {
    /// Sorted, with nothing between them.
    pub words: Cow<'static, str>,
    /// Where each word and its postings begin, and where the last end: two little-endian `u32`.
    pub starts: Cow<'static, [u8]>,
    /// Little-endian `u64`.
    pub postings: Cow<'static, [u8]>,
}

impl Segment {
    fn starts(&self) -> &[[u8; 8]] {
        self.starts.as_chunks().0
    }

    fn start(&self, number: usize) -> (usize, usize) {
        let both = u64::from_le_bytes(self.starts()[number]);
        (both as u32 as usize, (both >> 32) as usize)
    }

    pub fn word_count(&self) -> usize {
        self.starts().len() - 1
    }

    pub fn word(&self, number: usize) -> Word<'_> {
        let (from, to) = (self.start(number), self.start(number + 1));
        let postings = &self.postings.as_chunks().0[from.1..to.1];
        Word { text: &self.words[from.0..to.0], postings }
    }

    pub fn beginning_with<'a>(&'a self, prefix: &str) -> impl Iterator<Item = Word<'a>> {
        let count = self.word_count();
        let first = self.starts()[..count].partition_point(|start| {
            self.starts()
                .element_offset(start)
                .is_some_and(|number| self.word(number).text < prefix)
        });
        (first..count).map(|at| self.word(at)).take_while(move |word| word.text.starts_with(prefix))
    }
}

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    postings: &'a [[u8; 8]],
}

impl Word<'_> {
    pub fn postings(self) -> impl ExactSizeIterator<Item = Posting> {
        self.postings.iter().map(|bytes| Posting(u64::from_le_bytes(*bytes)))
    }
}
