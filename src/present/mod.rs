//! Records and findings as documents, which the command line, the browser and Markdown each lay
//! out in their own way.

pub mod digest;
pub mod finding;
pub mod github;
pub mod markdown;
pub mod record;
pub mod trace;

use crate::message::Severity;

/// Text in a block is as it was read: whoever shows it sanitises it. Prose may hold `code spans`.
#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Title(String, Severity),
    Heading(String),
    Prose(String),
    Step(usize, String),
    Bullet(String),
    /// A label and a value that is not prose.
    Fact(String, String),
    /// A remark that matters less.
    Aside(String),
    /// An address from the catalog, never from a log.
    Link(String),
    /// Something that the reader must not miss.
    Caution(String),
    /// Text from the log.
    Quote(String),
    /// One hop or the cause, with the lines that go under it.
    Frame {
        depth: usize,
        title: String,
        details: Vec<String>,
    },
    Code(String),
    Source {
        code: String,
        first_line: u32,
        marked_line: Option<u32>,
    },
}

pub fn steps(solutions: &[String]) -> impl Iterator<Item = Block> {
    solutions.iter().enumerate().map(|(number, step)| Block::Step(number + 1, step.clone()))
}

/// The line under some steps: what to expect of waiting, and who wrote them.
pub fn remarks(outlook: Option<&str>, source: Option<&str>) -> Option<Block> {
    let credit = source.map(|source| format!("Advice by {source}."));
    let sentences: Vec<&str> = outlook.into_iter().chain(credit.as_deref()).collect();
    (!sentences.is_empty()).then(|| Block::Aside(sentences.join(" ")))
}

/// What to do when nothing matched.
pub fn no_match_hints(has_index: bool) -> [&'static str; 3] {
    [
        "Paste the whole failure, from `Error:` or the last `W`, `E` or `F` line on.",
        if has_index {
            "If your kops is another version, index that one: `kopsdex index VERSION`."
        } else {
            "Only the built-in records were tried. `kopsdex index` adds every message in kops's \
             source."
        },
        "Search for a few words of it: `kopsdex search WORDS`.",
    ]
}
