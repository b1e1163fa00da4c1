//! What the panes are made of: borders, lines, boxes for text, and scrollbars.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{
    Block, BorderType, Padding, Scrollbar, ScrollbarOrientation, ScrollbarState,
};
use ratatui_textarea::TextArea;

use super::spans::{fitted, styled};
use crate::text::one_line;
use crate::tui::scroll::{Scroll, Viewport};
use crate::tui::state::State;
use crate::tui::text_box::LineBox;

/// The columns that a pane's text has.
pub fn text_width(area: Rect) -> usize {
    usize::from(area.width.saturating_sub(4))
}

/// The columns that a pane's title has beside a label.
pub fn title_width(area: Rect, label: &Span) -> usize {
    usize::from(area.width).saturating_sub(if label.width() == 0 { 5 } else { label.width() + 7 })
}

/// A bordered pane. The title gives way to the label on its right.
pub fn pane<'a>(
    state: &State,
    area: Rect,
    is_focused: bool,
    title: &str,
    label: Span<'a>,
) -> Block<'a> {
    let theme = &state.theme;
    let title = fitted(&one_line(title), title_width(area, &label));
    let title_style =
        if is_focused { theme.accent.bold() } else { theme.strong.fg(Color::Reset).not_dim() };
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(if is_focused { theme.accent } else { theme.faint })
        .padding(Padding::horizontal(1))
        .title(styled(format!(" {title} "), title_style));
    match label.width() {
        0 => block,
        _ => block.title(Line::from(vec![" ".into(), label, " ".into()]).right_aligned()),
    }
}

/// A remark for a pane's lower border.
pub fn footnote(state: &State, area: Rect, text: &str) -> Line<'static> {
    let text = fitted(&one_line(text), text_width(area));
    Line::from(styled(format!(" {text} "), state.theme.faint)).right_aligned()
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
    (scroll, default_top): (&Scroll, usize),
) -> Viewport {
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let (total, height) = (lines.len(), usize::from(inner.height));
    let viewport = scroll.viewport(default_top, total, height);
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

pub fn draw_text_box(
    frame: &mut Frame,
    state: &State,
    area: Rect,
    text: &TextArea,
    is_focused: bool,
    hint: &str,
) {
    if area.is_empty() {
        return;
    }
    if text.is_empty() {
        let cursor = Span::styled(if is_focused { " " } else { "" }, Style::new().reversed());
        let hint = fitted(&one_line(hint), usize::from(area.width) - cursor.width());
        draw_lines(frame, area, [Line::from(vec![cursor, styled(hint, state.theme.faint)])]);
    } else if is_focused {
        frame.render_widget(text, area);
    } else {
        draw_lines(frame, area, text.lines().iter().map(|line| Line::raw(line.as_str())));
    }
}

/// A focused box after its prompt.
pub fn draw_line_box(
    frame: &mut Frame,
    state: &State,
    area: Rect,
    prompt: &str,
    typed: &LineBox,
    hint: &str,
) {
    let prompt = styled(prompt, state.theme.accent.bold());
    let taken = (prompt.width() as u16).min(area.width);
    draw_lines(frame, area, [Line::from(prompt)]);
    let rest = Rect { x: area.x + taken, width: area.width - taken, ..area };
    draw_text_box(frame, state, rest, &typed.0, true, hint);
}

/// Makes what lies under a window recede.
pub fn fade(frame: &mut Frame, state: &State, area: Rect) {
    frame.buffer_mut().set_style(area, state.theme.faint.not_bold().not_reversed());
}
