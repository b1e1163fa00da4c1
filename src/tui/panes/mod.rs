//! Drawing, which only reads the state. All foreign text is sanitised on its way to the screen.

mod advice;
mod document;
mod finding_rows;
mod go_colors;
mod hit_rows;
mod list;
mod log;
mod log_line;
mod numbered;
mod overlay;
mod paste;
mod picker;
mod rows;
mod source;
mod spans;
mod status;
mod timeline;
mod widgets;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::drawn::Drawn;
use super::layout::{self, Needs};
use super::overlay::Overlay;
use super::state::State;

pub fn draw(frame: &mut Frame, state: &State) -> Drawn {
    let area = frame.area();
    let notice = status::notice_lines(state, area);
    let page = advice::page(state, layout::advice_width(state, area));
    let needs = Needs {
        notice: notice.len() as u16,
        list: list::height(state, layout::list_width(state, area), area.height),
        advice: page.lines.len().min(area.height.into()) as u16 + 2,
    };
    let panes = layout::panes(state, area, &needs);
    let mut drawn = Drawn { area, panes, ..Drawn::default() };
    drawn.list = list::draw(frame, state, panes.search, panes.list);
    drawn.log = log::draw(frame, state, panes.log);
    (drawn.advice, drawn.fold_row) = advice::draw(frame, state, panes.advice, page);
    drawn.source = source::draw(frame, state, panes.source);
    paste::draw(frame, state, panes.paste);
    widgets::draw_lines(frame, panes.notice, notice);
    let screen = Rect { height: panes.footer.y - area.y, ..area };
    if state.overlay.is_some() {
        widgets::fade(frame, state, screen);
    }
    match &state.overlay {
        Some(Overlay::Picker(picker)) => drawn.picker = picker::draw(frame, state, screen, picker),
        Some(other) => drawn.overlay = overlay::draw(frame, state, screen, other),
        None => {}
    }
    status::draw_footer(frame, state, panes.footer);
    drawn
}
