//! The handling of one event.

use crate::tui::event::Effect;
use crate::tui::overlay::Overlay;
use crate::tui::scroll::Scroll;
use crate::tui::state::State;

pub struct Step<'a> {
    pub state: &'a mut State,
    pub effects: Vec<Effect>,
    /// The search or the filter has changed. Keys that arrive together cause one search.
    pub is_list_changed: bool,
}

impl Step<'_> {
    pub fn say(&mut self, notice: impl Into<String>) {
        self.state.notice = Some(notice.into());
    }

    pub fn open(&mut self, overlay: Overlay) {
        (self.state.overlay, self.state.overlay_scroll) = (Some(overlay), Scroll::default());
        self.state.drawn.picker.top = 0;
    }
}
