//! Drawing: one file a pane. All foreign text is sanitised on its way to the screen.

mod advice;
mod document;
mod go_colors;
pub mod list;
mod overlay;
mod paste;
mod source;
mod status;
mod widgets;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::layout;
use super::state::{Drawn, State};

pub fn draw(frame: &mut Frame, state: &State) -> Drawn {
    let area = frame.area();
    let panes = layout::panes(state, area);
    let list_top = list::draw(frame, state, panes.search, panes.list);
    let advice = advice::draw(frame, state, panes.advice);
    let source = source::draw(frame, state, panes.source);
    paste::draw(frame, state, panes.paste);
    let overlay = overlay::draw(frame, state, Rect { height: panes.footer.y - area.y, ..area });
    status::draw(frame, state, panes.notice, panes.footer);
    Drawn { area, list_top, advice, source, overlay }
}
