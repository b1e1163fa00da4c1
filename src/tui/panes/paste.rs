//! The paste box, which shows a piped command's latest output while its findings are listed.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui_textarea::TextArea;

use super::widgets::{draw_lines, pane};
use crate::present::shortened;
use crate::text::{counted, grouped, sanitize};
use crate::tui::keys::{Action, label};
use crate::tui::state::{Focus, State, View};

pub fn draw(frame: &mut Frame, state: &State, area: Rect) {
    let theme = &state.theme;
    let run = state.run.as_ref().filter(|_| state.view == View::Run);
    let (title, status) = match run {
        Some(run) if run.has_ended => (
            "Output",
            Span::styled(format!("ended · {} all", label(Action::RawOutput)), theme.faint),
        ),
        Some(_) => (
            "Output",
            Span::styled(format!("● live · {} all", label(Action::RawOutput)), theme.string),
        ),
        None if state.view == View::Paste && state.held_paste.is_none() => (
            "Paste an error",
            Span::styled(counted(state.paste.lines().len(), "line"), theme.faint),
        ),
        None => ("Paste an error", Span::default()),
    };
    let is_focused = state.focus == Focus::Paste;
    let block = pane(state, area, is_focused, title, status);
    let inner = block.inner(area);
    frame.render_widget(block, area);
    if let Some(run) = run {
        let log = run.log.lock();
        draw_lines(
            frame,
            inner,
            log.last_lines(inner.height.into())
                .map(|(_, line)| Line::styled(log_text(line, 0), theme.faint)),
        );
    } else if let Some(held) = &state.held_paste {
        let text = format!(
            "{} KB pasted: too large to edit here. Esc clears it.",
            grouped(held.len() / 1000)
        );
        draw_lines(frame, inner, [Line::styled(text, theme.faint)]);
    } else if is_focused || state.paste.is_empty() {
        draw_text_box(
            frame,
            state,
            inner,
            &state.paste,
            is_focused,
            "one line or a whole log, from any pane",
        );
    } else {
        // At rest the last lines say more than wherever the cursor was left.
        let (width, height) = (usize::from(inner.width).max(1), usize::from(inner.height));
        let filled = state.paste.lines().iter().rev().filter(|line| !line.trim().is_empty());
        let mut rows: Vec<Line> = Vec::new();
        for line in filled.take(height).map(|line| log_text(line, 0)) {
            let wrapped = textwrap::wrap(&line, width).into_iter().take(height - rows.len());
            rows.splice(0..0, wrapped.map(|row| Line::raw(row.into_owned())));
        }
        draw_lines(frame, inner, rows);
    }
}

/// A line of a log from column `skipped` on, as far as any screen is wide.
pub fn log_text(line: &str, skipped: usize) -> String {
    sanitize(&shortened(line, skipped + 1_000))
        .replace('\t', "    ")
        .chars()
        .skip(skipped)
        .collect()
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
        draw_lines(frame, area, [Line::from(vec![cursor, Span::styled(hint, state.theme.faint)])]);
    } else if is_focused {
        frame.render_widget(text, area);
    } else {
        draw_lines(frame, area, text.lines().iter().map(|line| Line::raw(line.as_str())));
    }
}
