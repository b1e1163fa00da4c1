//! The notice line and the footer.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::widgets::{draw_lines, fitted};
use crate::text::one_line;
use crate::tui::keys::TABLE;
use crate::tui::notice::notice;
use crate::tui::state::State;

pub fn draw(frame: &mut Frame, state: &State, notice_area: Rect, footer: Rect) {
    let theme = &state.theme;
    if let Some((text, style)) = notice(state).filter(|_| state.overlay.is_none()) {
        let text = fitted(&one_line(&text), usize::from(notice_area.width.saturating_sub(1)));
        draw_lines(frame, notice_area, [Line::styled(format!(" {text}"), style)]);
    }
    let version = state
        .library
        .catalog
        .index()
        .map_or("no index".into(), |index| format!("kops {}", one_line(&index.about.version)));
    let mut room = usize::from(footer.width).saturating_sub(version.len() + 2);
    let mut spans = Vec::new();
    for (keys, word) in
        TABLE.iter().filter_map(|binding| Some((binding.labels.0, (binding.footer)(state)?)))
    {
        let hint = [
            Span::styled(format!(" {keys}"), theme.accent.bold()),
            Span::styled(format!(" {word} "), theme.faint),
        ];
        let Some(left) = room.checked_sub(hint.iter().map(Span::width).sum()) else { break };
        room = left;
        spans.extend(hint);
    }
    spans.extend([Span::raw(" ".repeat(room + 1)), Span::styled(version, theme.strong)]);
    draw_lines(frame, footer, [Line::from(spans)]);
}
