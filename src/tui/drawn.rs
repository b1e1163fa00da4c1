//! What drawing found out, and the next key or click needs.

use ratatui::layout::{Position, Rect};

use super::scroll::Viewport;

/// A pane that has no room is empty.
#[derive(Clone, Copy, Default)]
pub struct Panes {
    /// The search, or the findings' filter.
    pub search: Rect,
    pub list: Rect,
    pub log: Rect,
    pub advice: Rect,
    pub source: Rect,
    pub paste: Rect,
    pub notice: Rect,
    pub footer: Rect,
}

#[derive(Default)]
pub struct Rows {
    pub area: Rect,
    /// The first item.
    pub top: usize,
    /// The item of each row.
    pub items: Vec<usize>,
}

impl Rows {
    pub fn item_at(&self, pointer: Position) -> Option<usize> {
        let row = self.area.contains(pointer).then(|| usize::from(pointer.y - self.area.y))?;
        self.items.get(row).copied()
    }
}

#[derive(Default)]
pub struct Drawn {
    pub area: Rect,
    pub panes: Panes,
    pub list: Rows,
    pub picker: Rows,
    pub advice: Viewport,
    /// The screen's row that has the advice's fold.
    pub fold_row: Option<u16>,
    pub source: Viewport,
    pub log: Viewport,
    pub overlay: Viewport,
}
