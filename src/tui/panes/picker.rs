//! A picker's window.

use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Padding};
use unicode_width::UnicodeWidthStr;

use super::rows;
use super::spans::{Spans, apart, hanging, overlaid, styled, wrap};
use super::widgets::{draw_line_box, draw_lines, footnote, pane};
use crate::tui::drawn::Rows;
use crate::tui::log::needle::Needle;
use crate::tui::picker::{Choice, Picker};
use crate::tui::state::State;

const WIDTH: u16 = 96;
const MAX_COMMAND_ROWS: usize = 12;
/// The borders, the box for typing and the rule below it.
const FRAME_ROWS: usize = 4;

pub fn draw(frame: &mut Frame, state: &State, screen: Rect, picker: &Picker) -> Rows {
    let theme = &state.theme;
    let width = usize::from(screen.width.min(WIDTH).saturating_sub(5));
    let lead_width = picker.entries.iter().map(|entry| entry.lead.width()).max().unwrap_or(0);
    let lead_width = if lead_width == 0 { 0 } else { lead_width + 2 };
    let room = width.saturating_sub(lead_width);
    let needle = Needle::of_text(picker.typed.text().trim());
    let lines_of = |entry: usize, style: Style| -> Vec<Spans> {
        let entry = &picker.entries[entry];
        let found = needle.iter().flat_map(|needle| needle.0.find_iter(&entry.text));
        let text = vec![styled(&entry.text, style)];
        let text = overlaid(text, found.map(|found| found.range()), theme.matched);
        // A command must be read whole before it is taken.
        let rows = match entry.choice {
            Choice::Command(_) => wrap(&text, room, MAX_COMMAND_ROWS),
            _ => vec![apart(text, vec![styled(&entry.remark, theme.faint)], room)],
        };
        let lead = styled(format!("{:lead_width$}", entry.lead), theme.accent.patch(style));
        hanging(lead, rows).collect()
    };
    // The window keeps its size as the list narrows.
    let all = (0..picker.entries.len()).take(screen.height.into());
    let height = all.map(|entry| lines_of(entry, Style::new()).len()).sum::<usize>() + FRAME_ROWS;
    let height = height.min(screen.height.into()) as u16;
    let area = screen.centered(Constraint::Length(WIDTH), Constraint::Length(height));
    let count = styled(format!("{} of {}", picker.shown.len(), picker.entries.len()), theme.faint);
    let block = pane(state, area, true, &picker.title, count)
        .padding(Padding::ZERO)
        .title_bottom(footnote(state, area, &format!("Enter {} · Esc closes", picker.verb)));
    let inner = block.inner(area);
    frame.render_widget(Clear, area);
    frame.render_widget(block, area);
    let taken = inner.height.min(2);
    let first_row = Rect { height: taken.min(1), ..inner };
    draw_line_box(frame, state, first_row, "› ", &picker.typed, "type to narrow");
    let rule = Line::styled("─".repeat(inner.width.into()), theme.faint);
    draw_lines(frame, inner, [Line::default(), rule]);
    let list = Rect { y: inner.y + taken, height: inner.height - taken, ..inner };
    let position = (state.drawn.picker.top, picker.selected, picker.shown.len());
    rows::draw(frame, state, list, position, &|item, style| lines_of(picker.shown[item], style))
}
