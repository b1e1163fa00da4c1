//! A command of the advice on its way to the clipboard.

use crate::catalog::steps::{self, Values};

/// A command whose `<blanks>` the user is being asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    text: String,
    /// The blanks that are still to be asked for, the next one first.
    pub open: Vec<String>,
    answers: Values,
}

impl Command {
    pub fn new(text: &str) -> Self {
        let blanks = steps::open_names(text).filter(|name| is_blank(text, name));
        let open = distinct(blanks.map(String::from));
        Self { text: text.into(), open, answers: Values::new() }
    }

    /// An empty answer leaves the blank as it is.
    pub fn answer(&mut self, value: &str) {
        if !self.open.is_empty() {
            self.answers.push((self.open.remove(0), value.into()));
        }
    }

    /// Each answer is quoted as one word.
    pub fn text(&self) -> String {
        if self.answers.is_empty() {
            return self.text.clone();
        }
        steps::fill(&format!("`{}`", self.text), &self.answers).text.trim_matches('`').into()
    }
}

/// In the order in which each first comes.
pub fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut kept = Vec::new();
    for text in texts {
        kept.extend((!kept.contains(&text)).then_some(text));
    }
    kept
}

/// Go prints `<nil>` for a missing value, and filling has already turned `{{name}}` into a blank.
fn is_blank(text: &str, name: &str) -> bool {
    name != "nil" && text.contains(&format!("<{name}>"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_blank_is_asked_for_once_and_its_answer_is_one_word() {
        let mut command = Command::new("aws s3 cp s3://<bucket>/a <file> --tag <bucket> <rest>");
        assert_eq!(command.open, ["bucket", "file", "rest"]);
        ["state", "my file; id", ""].iter().for_each(|answer| command.answer(answer));
        assert_eq!(command.text(), "aws s3 cp s3://state/a 'my file; id' --tag state <rest>");
    }
}
