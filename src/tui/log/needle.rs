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

    /// Finds the lines that have the words of any of `texts`, apart from times, ids and counts.
    pub fn like<'a>(texts: impl Iterator<Item = &'a str>) -> Option<Self> {
        let patterns: Vec<String> = texts.map(words_in_order).filter(|it| !it.is_empty()).collect();
        Regex::new(&patterns.join("|")).ok().filter(|_| !patterns.is_empty()).map(Self)
    }

    pub fn any_line() -> Option<Self> {
        Regex::new("").ok().map(Self)
    }

    pub fn is_in(&self, line: &str) -> bool {
        self.0.is_match(line)
    }
}

fn words_in_order(text: &str) -> String {
    let text = crate::text::sanitize(text);
    let words = text.split([' ', '\t', '\n', ',', '"']).filter(|word| {
        word.contains(char::is_alphabetic) && !word.contains(|c: char| c.is_ascii_digit())
    });
    words.take(MAX_WORDS).map(regex::escape).collect::<Vec<_>>().join(".*")
}
