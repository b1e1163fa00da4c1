//! Turns documents into a [`Segment`]. `build.rs` shares this.

use std::ops::Range;

use foldhash::HashMap;

use super::segment::{Field, Posting, Segment};
use super::words;

/// A longer compound is a name or a hash that nobody types.
const MAX_WORD_BYTES: usize = 60;

#[derive(Default)]
pub struct Builder {
    /// Stop words come first.
    numbers: HashMap<Box<str>, usize>,
    stop_words: usize,
    /// By word number: the position of its latest posting, and how many it has.
    tallies: Vec<(usize, usize)>,
    postings: Vec<(usize, Posting)>,
    spelling: String,
}

impl Builder {
    pub fn new<'a>(stop_words: impl Iterator<Item = &'a str>) -> Self {
        let mut builder = Self::default();
        for word in stop_words {
            builder.number("", word);
        }
        Self { stop_words: builder.numbers.len(), ..builder }
    }

    /// `line` tells apart the lines of one field of a document.
    pub fn add(&mut self, document: usize, field: Field, line: usize, text: &str) {
        let (first, blank) = (self.postings.len(), Posting::new(document, field, line));
        let mut position = 0;
        for compound in words::compounds(text) {
            let (start, mut parts) = (position, 0);
            for part in words::parts(text, compound.clone()) {
                let word = self.number("", &text[part]);
                if word >= self.stop_words {
                    self.post(word, first, blank, position..position + 1);
                    position += 1;
                }
                parts += 1;
            }
            // A compound is also a word, which stands where all its parts do.
            let wholes = [("", parts > 1), ("--", words::is_flag(text, &compound))];
            for (sign, is_wanted) in wholes {
                if is_wanted && compound.len() <= MAX_WORD_BYTES {
                    let word = self.number(sign, &text[compound.clone()]);
                    self.post(word, first, blank, start..position);
                }
            }
        }
        for (_, posting) in &mut self.postings[first..] {
            *posting = posting.with_length(position);
        }
    }

    /// How many postings there are so far.
    pub fn posted(&self) -> usize {
        self.postings.len()
    }

    /// Gives a document the postings that an earlier one got, which is quicker than reading them.
    pub fn repeat(&mut self, document: usize, earlier: Range<usize>) {
        for at in earlier {
            let (word, posting) = self.postings[at];
            self.tallies[word].1 += 1;
            self.postings.push((word, posting.in_document(document)));
        }
    }

    fn number(&mut self, sign: &str, word: &str) -> usize {
        // Most words are written as they are spelled.
        if let Some(number) = self.numbers.get(word).filter(|_| sign.is_empty()) {
            return *number;
        }
        self.spelling.clear();
        self.spelling.push_str(sign);
        words::spell_into(&mut self.spelling, word);
        if let Some(number) = self.numbers.get(&*self.spelling) {
            return *number;
        }
        self.numbers.insert(self.spelling.as_str().into(), self.tallies.len());
        self.tallies.push((0, 0));
        self.tallies.len() - 1
    }

    /// The line's postings begin at `first`.
    fn post(&mut self, word: usize, first: usize, blank: Posting, positions: Range<usize>) {
        let (latest, count) = &mut self.tallies[word];
        if *count == 0 || *latest < first {
            (*latest, *count) = (self.postings.len(), *count + 1);
            self.postings.push((word, blank));
        }
        let posting = &mut self.postings[*latest].1;
        *posting = positions.fold(*posting, Posting::at);
    }

    pub fn finish(self) -> Segment {
        let used = self.numbers.iter().filter(|(_, number)| self.tallies[**number].1 > 0);
        let mut sorted: Vec<(&str, usize)> = used.map(|(word, at)| (&**word, *at)).collect();
        sorted.sort_unstable();
        let (mut words, mut starts, mut total) = (String::new(), vec![0; 8], 0);
        let mut next = vec![0; self.tallies.len()];
        for (word, number) in sorted {
            next[number] = total;
            total += self.tallies[number].1;
            words += word;
            starts.extend((words.len() as u64 | (total as u64) << 32).to_le_bytes());
        }
        let mut postings = vec![[0; 8]; total];
        for (word, posting) in self.postings {
            postings[next[word]] = posting.0.to_le_bytes();
            next[word] += 1;
        }
        let postings = postings.into_flattened();
        Segment { words: words.into(), starts: starts.into(), postings: postings.into() }
    }
}
