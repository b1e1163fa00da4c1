//! A list whose items take any number of rows, with one of them selected.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::spans::Spans;
use super::widgets::{draw_lines, draw_scrollbar};
use crate::tui::drawn::Rows;
use crate::tui::state::State;

/// `area` lies just inside a border. `lines_of` gets an item and the style of its title.
pub fn draw(
    frame: &mut Frame,
    state: &State,
    area: Rect,
    (last_top, selected, count): (usize, usize, usize),
    lines_of: &dyn Fn(usize, Style) -> Vec<Spans>,
) -> Rows {
    let (theme, height) = (&state.theme, usize::from(area.height));
    let lines_of =
        |item| lines_of(item, if item == selected { theme.selected } else { Style::new() });
    if count == 0 || area.is_empty() {
        return Rows::default();
    }
    // The last frame's top is kept, or moved just enough to show the selection.
    let (mut top, mut items) = (selected, vec![lines_of(selected)]);
    let mut used = items[0].len();
    while top > last_top {
        let above = lines_of(top - 1);
        if used + above.len() > height {
            break;
        }
        (top, used) = (top - 1, used + above.len());
        items.insert(0, above);
    }
    while used < height && top + items.len() < count {
        items.push(lines_of(top + items.len()));
        used += items.last().map_or(0, Vec::len);
    }
    let whole = items.len() - usize::from(used > height && items.len() > 1);
    let rows =
        (top..).zip(items).flat_map(|(item, rows)| rows.into_iter().map(move |it| (item, it)));
    let (shown, lines): (Vec<usize>, Vec<Line>) = rows
        .map(|(item, spans)| {
            let marker = if item == selected && !spans.is_empty() { "▌" } else { " " };
            (item, Line::from([vec![Span::styled(marker, theme.accent)], spans].concat()))
        })
        .unzip();
    draw_lines(frame, area, lines);
    draw_scrollbar(frame, state, area.outer(Margin::new(1, 1)), top, count, whole);
    Rows { area, top, items: shown }
}
