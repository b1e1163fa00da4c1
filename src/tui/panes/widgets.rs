//! What the panes are made of: borders, lines and scrollbars.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{
    Block, BorderType, Padding, Scrollbar, ScrollbarOrientation, ScrollbarState,
};
use unicode_width::UnicodeWidthChar;

use crate::text::one_line;
use crate::tui::state::{Scroll, State, Viewport};

/// A bordered pane. The title gives way to the label on its right.
pub fn pane<'a>(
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
pub fn fitted(text: &str, width: usize) -> String {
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

pub fn draw_lines<'a>(frame: &mut Frame, area: Rect, lines: impl IntoIterator<Item = Line<'a>>) {
    let area = area.intersection(frame.area());
    for (row, line) in area.rows().zip(lines) {
        frame.buffer_mut().set_line(row.x, row.y, &line, row.width);
    }
}

/// Draws the visible slice of a document in a pane.
pub fn draw_scrolled(
    frame: &mut Frame,
    state: &State,
    area: Rect,
    block: Block,
    lines: Vec<Line>,
    (scroll, default): (&Scroll, usize),
) -> Viewport {
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let (total, height) = (lines.len(), usize::from(inner.height));
    let viewport = scroll.viewport(default, total, height);
    draw_lines(frame, inner, lines.into_iter().skip(viewport.top));
    draw_scrollbar(frame, state, area, viewport.top, total, height);
    viewport
}

pub fn draw_scrollbar(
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
