//! The wheel scrolls the pane under the pointer; a click focuses it and selects.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::step::Step;
use crate::tui::findings::Findings;
use crate::tui::overlay::Overlay;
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
        self.finish_typing();
        let (pointer, panes) = (Position::new(event.column, event.row), self.state.drawn.panes);
        let areas = [
            (Focus::List, panes.search),
            (Focus::List, panes.list),
            (Focus::Advice, panes.advice),
            (Focus::Source, panes.source),
            (Focus::Log, panes.log),
            (Focus::Paste, panes.paste),
        ];
        let under = areas.iter().find(|(_, area)| area.contains(pointer)).map(|(pane, _)| *pane);
        let picked = self.state.drawn.picker.item_at(pointer).filter(|_| wheel == 0);
        match (&mut self.state.overlay, under) {
            (Some(Overlay::Picker(picker)), _) if let Some(item) = picked => {
                picker.selected = 0;
                picker.move_by(item as isize);
                self.accept();
            }
            (Some(_), _) => self.scroll_overlay(wheel),
            (None, Some(pane)) if wheel == 0 => self.click(pane, pointer),
            (None, Some(Focus::List)) => self.scroll(Focus::List, wheel),
            (None, Some(pane)) => self.scroll(pane, wheel * WHEEL_LINES),
            (None, None) => {}
        }
    }

    fn click(&mut self, pane: Focus, pointer: Position) {
        let state = &mut *self.state;
        state.log.typing_from = None;
        match pane {
            Focus::Paste if state.view == View::Run => return self.zoom_log(),
            Focus::Source if !state.has_code() => return self.ask_version(),
            Focus::Advice if state.drawn.fold_row == Some(pointer.y) => self.fold(),
            _ => {}
        }
        self.state.focus = pane;
        if let Some(item) = self.state.drawn.list.item_at(pointer) {
            self.select(item);
            if self.state.findings().is_some_and(Findings::is_on_fold) {
                self.fold();
            } else if let (View::Browse, Some(query)) =
                (self.state.view, self.state.hits.completed())
            {
                self.search_for(&query);
            }
        }
    }
}
