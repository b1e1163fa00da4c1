//! Boxes that take text.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::style::Style;
use ratatui_textarea::TextArea;

use crate::text::{is_hidden, one_line};

const MAX_LINE_BYTES: usize = 500;

pub fn text_box(text: &str) -> TextArea<'static> {
    let mut area = TextArea::default();
    area.set_cursor_line_style(Style::new());
    area.set_max_histories(0);
    area.insert_str(text);
    area
}

/// A box of one line.
pub struct LineBox(pub Box<TextArea<'static>>);

impl Default for LineBox {
    fn default() -> Self {
        Self::new("")
    }
}

impl LineBox {
    pub fn new(text: &str) -> Self {
        let space = if text.ends_with(' ') { " " } else { "" };
        Self(text_box(&(one_line(text) + space)).into())
    }

    pub fn text(&self) -> &str {
        self.0.lines().first().map_or("", String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.text().is_empty()
    }

    /// True if its text changed.
    pub fn insert(&mut self, text: &str) -> bool {
        self.text().len() + text.len() <= MAX_LINE_BYTES && self.0.insert_str(one_line(text))
    }

    /// True if its text changed.
    pub fn type_key(&mut self, key: KeyEvent) -> bool {
        let is_full = self.text().len() >= MAX_LINE_BYTES;
        match (key.code, key.modifiers) {
            (KeyCode::Enter | KeyCode::Tab, _) => false,
            (KeyCode::Char('m' | 'j'), KeyModifiers::CONTROL) => false,
            (KeyCode::Char('u'), KeyModifiers::CONTROL) => self.0.delete_line_by_head(),
            (KeyCode::Char(typed), KeyModifiers::NONE | KeyModifiers::SHIFT)
                if is_full || is_hidden(typed) =>
            {
                false
            }
            _ => self.0.input(key),
        }
    }
}
