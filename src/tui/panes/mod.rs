//! Drawing: one file a pane. All foreign text is sanitised on its way to the screen.

mod advice;
mod document;
mod go_colors;
pub mod list;
mod overlay;
mod paste;
mod source;
pub mod status;

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{
    Block, BorderType, Padding, Scrollbar, ScrollbarOrientation, ScrollbarState,
};
use unicode_width::UnicodeWidthChar;

use super::layout;
use super::state::{Scroll, State};
use crate::text::one_line;

pub fn draw(frame: &mut Frame, state: &State) {
    state.area.set(frame.area());
    let panes = layout::panes(state);
    list::draw(frame, state, panes.search, panes.list);
    advice::draw(frame, state, panes.advice);
    source::draw(frame, state, panes.source);
    paste::draw(frame, state, panes.paste);
    overlay::draw(frame, state, Rect { height: panes.footer.y - frame.area().y, ..frame.area() });
    status::draw(frame, state, panes.notice, panes.footer);
}

/// A bordered pane. The title gives way to the label on its right.
fn pane<'a>(
    state: &State,
    area: Rect,
    is_focused: bool,
    title: &str,
    label: Span<'a>,
) -> Block<'a> {
    let theme = &state.theme;
    let room = usize::from(area.width)
        .saturating_sub(label.width() + if label.width() == 0 { 5 } else { 8 });
    let title_style = if is_focused {
        theme.accent.bold()
    } else {
        theme.strong.fg(ratatui::style::Color::Reset).not_dim()
    };
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(if is_focused { theme.accent } else { theme.faint })
        .padding(Padding::horizontal(1))
        .title(Span::styled(format!(" {} ", fitted(&one_line(title), room)), title_style));
    if label.width() == 0 {
        block
    } else {
        block.title(Line::from(vec![" ".into(), label, " ".into()]).right_aligned())
    }
}

/// At most `width` columns, with an ellipsis if any are cut.
fn fitted(text: &str, width: usize) -> String {
    let mut used = 0;
    let ends: Vec<(usize, usize)> = text
        .char_indices()
        .map(|(at, c)| {
            (at, {
                used += c.width().unwrap_or(0);
                used
            })
        })
        .take(4 * width + 4)
        .collect();
    match ends.iter().find(|(_, used)| *used >= width) {
        Some((at, _)) if used > width => {
            format!("{}{}", &text[..*at], if width == 0 { "" } else { "…" })
        }
        _ => text[..ends.last().map_or(0, |(at, _)| text.ceil_char_boundary(at + 1))].into(),
    }
}

fn draw_lines<'a>(frame: &mut Frame, area: Rect, lines: impl IntoIterator<Item = Line<'a>>) {
    let area = area.intersection(frame.area());
    for (row, line) in area.rows().zip(lines) {
        frame.buffer_mut().set_line(row.x, row.y, &line, row.width);
    }
}

/// Draws the visible slice of a document in a pane.
fn draw_scrolled(
    frame: &mut Frame,
    state: &State,
    area: Rect,
    block: Block,
    lines: Vec<Line>,
    (scroll, default): (&Scroll, usize),
) {
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let (total, height) = (lines.len(), usize::from(inner.height));
    let top = scroll.settle(default, total, height);
    draw_lines(frame, inner, lines.into_iter().skip(top));
    draw_scrollbar(frame, state, area, top, total, height);
}

fn draw_scrollbar(
    frame: &mut Frame,
    state: &State,
    area: Rect,
    top: usize,
    total: usize,
    shown: usize,
) {
    if total > shown && area.height > 3 && area.width > 2 {
        let bar = Scrollbar::new(ScrollbarOrientation::VerticalRight)
            .begin_symbol(None)
            .end_symbol(None)
            .track_symbol(None);
        let mut position =
            ScrollbarState::new(total - shown + 1).position(top).viewport_content_length(shown);
        frame.render_stateful_widget(
            bar.thumb_symbol("┃").thumb_style(state.theme.accent),
            area.inner(Margin::new(0, 1)),
            &mut position,
        );
    }
}

/// The columns that a pane's text has.
pub fn text_width(area: Rect) -> usize {
    usize::from(area.width.saturating_sub(4))
}
