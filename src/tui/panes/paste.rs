//! The paste box, which shows a piped command's latest output while its findings are listed.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::symbols::border;
use ratatui::text::{Line, Span};
use ratatui::widgets::Borders;

use super::spans::{fitted, styled};
use super::widgets::{draw_lines, draw_text_box, pane};
use crate::text::{counted, grouped};
use crate::tui::action::Action;
use crate::tui::keys::label;
use crate::tui::state::{Focus, State, View};

const MAX_LINE_BYTES: usize = 2_000;

pub fn draw(frame: &mut Frame, state: &State, area: Rect) {
    let (theme, paste) = (&state.theme, &state.paste);
    let run = state.run.as_ref().filter(|_| state.view == View::Run);
    let all = label(Action::ZoomLog);
    let filled_lines =
        paste.editor.lines().iter().rposition(|it| !it.is_empty()).map_or(0, |at| at + 1);
    let (title, status) = match (run, &paste.held) {
        (Some(run), _) if run.has_ended => {
            ("Output", styled(format!("ended · {all} all"), theme.faint))
        }
        (Some(_), _) => ("Output", styled(format!("● live · {all} all"), theme.string)),
        (None, Some(held)) => {
            let size = format!("{} KB, too large to edit", grouped(held.len() / 1000));
            ("Paste an error", styled(size, theme.faint))
        }
        _ if state.view == View::Paste => {
            ("Paste an error", styled(counted(filled_lines, "line"), theme.faint))
        }
        _ => ("Paste an error", Span::default()),
    };
    let is_focused = state.focus == Focus::Paste;
    let mut block = pane(state, area, is_focused, title, status);
    if area.height == 1 {
        let ends = border::Set { top_left: "╶", top_right: "╴", ..border::ROUNDED };
        block = block.borders(Borders::ALL - Borders::BOTTOM).border_set(ends);
    }
    let inner = block.inner(area);
    frame.render_widget(block, area);
    if let Some(run) = run {
        let lines = run.findings.lines.lock();
        let all = lines.positions();
        let last = all.end.saturating_sub(inner.height.into()).max(all.start)..all.end;
        let row = |(_, text): (u64, String)| {
            Line::styled(fitted(&text.replace('\t', "    "), inner.width.into()), theme.faint)
        };
        draw_lines(frame, inner, lines.masked(last, MAX_LINE_BYTES).into_iter().map(row));
    } else if paste.held.is_none() && (is_focused || paste.editor.is_empty()) {
        let hint = "one line or a whole log, from any pane";
        draw_text_box(frame, state, inner, &paste.editor, is_focused, hint);
    } else {
        let hint = match paste.held {
            Some(_) => "a new paste replaces this one",
            None => "a new paste replaces this one; typing edits it",
        };
        draw_lines(frame, inner, [Line::styled(hint, theme.faint)]);
    }
}
