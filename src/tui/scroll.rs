//! Positions in things whose length is known only once they are drawn.

/// The part of a document that a pane showed.
#[derive(Clone, Copy, Default)]
pub struct Viewport {
    pub top: usize,
    /// The `top` at which the document's end is in view.
    pub last_top: usize,
}

#[derive(Default)]
pub struct Scroll {
    /// `None` until the user scrolls: the pane then chooses.
    pub wanted: Option<usize>,
    pub shown: Viewport,
    /// Columns that are scrolled out to the left.
    pub column: usize,
}

impl Scroll {
    const SIDEWAYS_STEP: isize = 16;
    const MAX_COLUMN: usize = 16_000;

    pub fn viewport(&self, default_top: usize, lines: usize, height: usize) -> Viewport {
        let last_top = lines.saturating_sub(height);
        Viewport { top: self.wanted.unwrap_or(default_top).min(last_top), last_top }
    }

    pub fn move_by(&mut self, lines: isize) {
        self.shown.top = self.shown.top.saturating_add_signed(lines).min(self.shown.last_top);
        self.wanted = Some(self.shown.top);
    }

    pub fn move_sideways(&mut self, direction: isize) {
        let column = self.column.saturating_add_signed(direction * Self::SIDEWAYS_STEP);
        self.column = column.min(Self::MAX_COLUMN);
    }

    pub fn reset(&mut self) {
        (self.wanted, self.column) = (None, 0);
    }

    pub fn is_at_end(&self) -> bool {
        self.shown.top >= self.shown.last_top
    }
}
