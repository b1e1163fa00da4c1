//! A search and what it found.

use super::text_box::LineBox;
use crate::search::{Completion, Results, Searcher};

#[derive(Default)]
pub struct Hits {
    pub query: LineBox,
    pub results: Results,
    pub selected: usize,
    /// Listed in place of the results, while a `#tag` or `key:value` is unfinished.
    pub completions: Vec<Completion>,
    pub selected_completion: usize,
}

impl Hits {
    pub fn search(&mut self, searcher: &Searcher) {
        self.completions = searcher.completions(self.query.text());
        self.results = searcher.search(self.query.text());
        (self.selected, self.selected_completion) = (0, 0);
    }

    /// The catalog's row.
    pub fn row(&self) -> Option<usize> {
        self.results.rows.get(self.selected).copied()
    }

    /// The selected item, and how many there are.
    pub fn position(&self) -> (usize, usize) {
        match self.completions.len() {
            0 => (self.selected, self.results.rows.len()),
            count => (self.selected_completion, count),
        }
    }

    pub fn select(&mut self, item: usize) {
        match self.completions.len() {
            0 => self.selected = item,
            _ => self.selected_completion = item,
        }
    }

    /// The query with its last word completed, if a completion is offered.
    pub fn completed(&self) -> Option<String> {
        let word = &self.completions.get(self.selected_completion)?.word;
        let earlier = self.query.text().trim_end_matches(|c: char| !c.is_whitespace());
        Some(format!("{earlier}{word} "))
    }
}
