//! Lines with their numbers, as the source and the log show them.

use ratatui::text::Line;

use super::spans::{Spans, fit, hanging, skip, styled, wrap};
use crate::tui::theme::Theme;

pub struct Gutter<'a> {
    pub theme: &'a Theme,
    pub digits: usize,
    /// Of a whole row.
    pub width: usize,
    /// Columns that are scrolled out to the left.
    pub column: usize,
    pub max_marked_rows: usize,
}

impl Gutter<'_> {
    /// Only the marked line wraps: it must be read whole, and the rest keeps its shape.
    pub fn rows(&self, number: u64, text: Spans, is_marked: bool) -> Vec<Line<'static>> {
        let Self { theme, digits, .. } = *self;
        let width = self.width.saturating_sub(digits + 2);
        let (sign, style) =
            if is_marked { ('▶', theme.error.bold()) } else { (' ', theme.faint) };
        let text = match is_marked {
            true => text.into_iter().map(|span| span.patch_style(theme.selected)).collect(),
            false => text,
        };
        let (indent, rows) = if is_marked && self.column == 0 {
            let characters = text.iter().flat_map(|span| span.content.chars());
            let indent = characters.take_while(|character| *character == ' ').count();
            let kept = indent.min(width / 3);
            (kept, wrap(&skip(text, indent), width - kept, self.max_marked_rows.max(1)))
        } else {
            (0, vec![fit(skip(text, self.column), width)])
        };
        let lead = styled(format!("{sign}{number:>digits$} {:indent$}", ""), style);
        hanging(lead, rows).map(Line::from).collect()
    }
}
