//! The log pane: the lines around the finding, with their secrets masked.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Padding;

use super::log_line::{Level, LogLine};
use super::numbered::Gutter;
use super::spans::{Spans, overlaid, styled, tail_of, wrap};
use super::widgets::{draw_line_box, draw_lines, draw_scrollbar, footnote, pane};
use crate::decode::masked;
use crate::text::{grouped, one_line, sanitize};
use crate::tui::scroll::Viewport;
use crate::tui::state::{Focus, State, View};

/// In fewer columns the clock would leave too little room for the message.
const CLOCK_WIDTH: usize = 48;
/// Beyond what is scrolled out of view.
const MAX_LINE_BYTES: usize = 3_000;

pub fn draw(frame: &mut Frame, state: &State, area: Rect) -> Viewport {
    if area.is_empty() {
        return Viewport::default();
    }
    let (log, theme) = (&state.log, &state.theme);
    let status = styled(status(state), theme.faint);
    let name = one_line(&title(state));
    let name = tail_of(&name, usize::from(area.width).saturating_sub(status.width() + 8));
    let mut block =
        pane(state, area, state.focus == Focus::Log, name, status).padding(Padding::ZERO);
    if log.typing_from.is_none() && !log.search.is_empty() {
        block = block.title_bottom(footnote(state, area, &format!("/{}", log.search.text())));
    }
    let mut inner = block.inner(area);
    frame.render_widget(block, area);
    if log.typing_from.is_some() && inner.height > 0 {
        inner.height -= 1;
        let row = Rect { y: inner.bottom(), height: 1, ..inner };
        draw_line_box(frame, state, row, "/", &log.search, "text to find");
    }
    if let Some(fault) = &log.fault {
        let rows = wrap(&[styled(one_line(fault), theme.warning)], inner.width.into(), 20);
        draw_lines(frame, inner, rows.into_iter().map(Line::from));
        return Viewport::default();
    }
    let (viewport, total) = draw_log(frame, state, inner);
    draw_scrollbar(frame, state, area, viewport.top, total, inner.height.into());
    viewport
}

fn title(state: &State) -> String {
    match (&state.log.file, state.log.line) {
        (Some(file), line) => format!("{file}:{}", line.unwrap_or(1)),
        (None, Some(line)) => format!("Log · line {}", grouped(line as usize)),
        (None, None) => "Log".into(),
    }
}

fn status(state: &State) -> String {
    let places = state.finding().map_or(0, |finding| finding.places.len());
    match state.run.as_ref().filter(|_| state.view == View::Run && state.is_zoomed) {
        _ if state.log.seek.is_some() => "searching…".into(),
        _ if state.log.is_marked_line_gone() => "no longer kept".into(),
        Some(run) if !run.has_ended => "● live".into(),
        _ if places > 1 => format!("{}/{places}", state.log.place + 1),
        _ => String::new(),
    }
}

/// Also returns how many lines there are to scroll through.
fn draw_log(frame: &mut Frame, state: &State, area: Rect) -> (Viewport, usize) {
    let (log, height) = (&state.log, usize::from(area.height));
    let lines = log.lines.lock();
    let (positions, limit) = (lines.positions(), log.scroll.column + MAX_LINE_BYTES);
    let last_number = lines.get(positions.end.saturating_sub(1)).map_or(0, |(number, _)| number);
    let gutter = Gutter {
        theme: &state.theme,
        digits: last_number.to_string().len(),
        width: area.width.into(),
        column: log.scroll.column,
        max_marked_rows: (height * 2 / 3).max(height.min(3)),
    };
    let marked = log.line.and_then(|line| lines.position_of(line));
    let rows_of = |position: usize, (number, text): (u64, String)| {
        gutter.rows(number, colored(state, &text, gutter.width), marked == Some(position))
    };
    // Only counted, so it need not wait for the secrets that begin on the lines above.
    let rows_of_marked = |at| {
        let (number, text) = lines.get(at)?;
        let text = masked(&sanitize(&text[..text.floor_char_boundary(limit)]));
        Some(rows_of(at, (number, text)).len())
    };
    let extra_rows = marked.and_then(rows_of_marked).unwrap_or(1).saturating_sub(1);
    // What led to an error matters more than what followed it.
    let above = height.saturating_sub(extra_rows + 1) * 2 / 3;
    let top = marked.map_or(usize::MAX, |at| at.saturating_sub(above));
    let is_marked_near_end = marked.is_some_and(|at| at + height >= positions.end);
    let total = positions.end + if is_marked_near_end { extra_rows } else { 0 };
    let viewport = log.scroll.viewport(top, total, height);
    let top = viewport.top.max(positions.start);
    let shown = (top..).zip(lines.masked(top..top + height, limit));
    draw_lines(frame, area, shown.flat_map(|(position, line)| rows_of(position, line)));
    (Viewport { top: if log.file.is_some() { viewport.top } else { top }, ..viewport }, total)
}

/// On the whole screen a line is shown as it was written.
fn colored(state: &State, line: &str, width: usize) -> Spans {
    let (theme, line) = (&state.theme, line.replace('\t', "    "));
    let LogLine { header, rest, level, clock, unpacked } = LogLine::of(&line);
    let style = match level {
        Level::Error => theme.error,
        Level::Warning => theme.warning,
        Level::Other => Style::new(),
    };
    let clock = if width < CLOCK_WIDTH || clock.is_empty() { String::new() } else { clock + " " };
    let spans = match unpacked {
        _ if state.is_zoomed => vec![styled(header, theme.faint), styled(rest, style)],
        Some((message, fields)) => {
            let of_fields = if level == Level::Other { theme.faint } else { style };
            vec![
                styled(clock, theme.faint),
                styled(message + " ", style),
                styled(fields, of_fields),
            ]
        }
        None => vec![styled(clock, theme.faint), styled(rest, style)],
    };
    let Some(needle) = &state.log.needle else { return spans };
    let text: String = spans.iter().map(|span| &*span.content).collect();
    overlaid(spans, needle.0.find_iter(&text).map(|found| found.range()), theme.found)
}
