//! What is looked for in a log.

use regex::{Regex, RegexBuilder};

/// More words make a line no easier to tell from others.
const MAX_WORDS: usize = 48;

#[derive(Clone, Debug)]
pub struct Needle(pub Regex);

impl PartialEq for Needle {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

impl Needle {
    /// In any case, unless it has a capital.
    pub fn of_text(text: &str) -> Option<Self> {
        let mut builder = RegexBuilder::new(&regex::escape(text));
        builder.case_insensitive(!text.contains(char::is_uppercase));
        (!text.is_empty()).then(|| builder.build().ok().map(Self)).flatten()
    }

    /// Finds the lines that differ from `line` only in words with digits: times, ids and counts.
    pub fn like(line: &str) -> Option<Self> {
        let line = crate::text::sanitize(line);
        let words = line.split([' ', '\t', ',', '"']).filter(|word| {
            word.contains(char::is_alphabetic) && !word.contains(|c: char| c.is_ascii_digit())
        });
        let words: Vec<String> = words.take(MAX_WORDS).map(regex::escape).collect();
        Regex::new(&words.join(".*")).ok().filter(|_| !words.is_empty()).map(Self)
    }

    pub fn any_line() -> Option<Self> {
        Regex::new("").ok().map(Self)
    }

    pub fn is_in(&self, line: &str) -> bool {
        self.0.is_match(line)
    }
}
