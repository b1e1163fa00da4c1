//! A list to choose from, which typing narrows.

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use super::action::Action;
use super::text_box::LineBox;
use crate::text::one_line;

#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Act(Action),
    Command(String),
    /// Replaces the search.
    Query(String),
    /// Is added to the search, for the user to complete.
    Word(String),
    /// Is added to the findings' filter.
    Filter(String),
    /// A position among the earlier pastes.
    Paste(usize),
    /// A catalog row.
    Site(usize),
    Version(String),
}

pub struct Entry {
    /// Stands in a column of its own: a key, or a kind.
    pub lead: String,
    pub text: String,
    pub remark: String,
    pub choice: Choice,
}

impl Entry {
    pub fn new(lead: &str, text: &str, remark: &str, choice: Choice) -> Self {
        Self { lead: lead.into(), text: one_line(text), remark: one_line(remark), choice }
    }
}

pub struct Picker {
    pub title: String,
    /// What Enter does.
    pub verb: &'static str,
    pub typed: LineBox,
    pub entries: Vec<Entry>,
    /// Positions in `entries`.
    pub shown: Vec<usize>,
    /// A position in `shown`.
    pub selected: usize,
}

impl Picker {
    pub fn new(title: &str, verb: &'static str, entries: Vec<Entry>) -> Self {
        let shown = (0..entries.len()).collect();
        Self { title: title.into(), verb, typed: LineBox::default(), entries, shown, selected: 0 }
    }

    /// Scattered letters count only if no entry has the very words.
    pub fn narrow(&mut self) {
        let typed = self.typed.text().to_lowercase();
        let having = |has: &dyn Fn(&str, &str) -> bool| -> Vec<usize> {
            let fits = |Entry { lead, text, remark, .. }: &Entry| {
                let whole = format!("{lead} {text} {remark}").to_lowercase();
                typed.split_whitespace().all(|word| has(&whole, word))
            };
            (0..self.entries.len()).filter(|at| fits(&self.entries[*at])).collect()
        };
        let mut shown = having(&|whole, word| whole.contains(word));
        if shown.is_empty() {
            let matcher = SkimMatcherV2::default();
            shown = having(&|whole, word| matcher.fuzzy_match(whole, word).is_some());
        }
        (self.shown, self.selected) = (shown, 0);
    }

    pub fn move_by(&mut self, steps: isize) {
        let last = self.shown.len().saturating_sub(1);
        self.selected = self.selected.saturating_add_signed(steps).min(last);
    }

    pub fn choice(&self) -> Option<&Choice> {
        Some(&self.entries[*self.shown.get(self.selected)?].choice)
    }
}
