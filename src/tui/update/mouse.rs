//! The wheel scrolls the pane under the pointer; a click focuses it and selects.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::Step;
use crate::tui::layout;
use crate::tui::panes::list;
use crate::tui::state::{Focus, View};

const WHEEL_LINES: isize = 3;

impl Step<'_> {
    pub(super) fn mouse(&mut self, event: MouseEvent) {
        let wheel = match event.kind {
            MouseEventKind::ScrollUp => -1,
            MouseEventKind::ScrollDown => 1,
            MouseEventKind::Down(MouseButton::Left) => 0,
            _ => return,
        };
        self.finish_search();
        if self.state.overlay.is_some() {
            return self.scroll_overlay(wheel * WHEEL_LINES);
        }
        let (panes, pointer) =
            (layout::panes(self.state, self.state.area), Position::new(event.column, event.row));
        let under = [Focus::List, Focus::Advice, Focus::Source, Focus::Paste]
            .into_iter()
            .find(|pane| panes.of(*pane).contains(pointer));
        match (under.or(panes.search.contains(pointer).then_some(Focus::List)), wheel) {
            (Some(Focus::Paste), _) if self.state.view == View::Run => {
                self.act(crate::tui::keys::Action::RawOutput)
            }
            (Some(pane), 0) => {
                self.state.focus = pane;
                if let Some(item) = list::item_at(self.state, panes.list, pointer) {
                    self.state.select(item);
                    if self.state.view == View::Browse {
                        self.take_tag();
                    }
                }
            }
            (Some(pane), _) => {
                self.scroll(pane, if pane == Focus::List { wheel } else { wheel * WHEEL_LINES })
            }
            (None, _) => {}
        }
    }
}
