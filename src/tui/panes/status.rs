//! The notice and the footer.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::spans::{blank, fit, styled, width_of, wrap};
use super::widgets::draw_lines;
use crate::history::Release;
use crate::text::one_line;
use crate::tui::action::Action;
use crate::tui::findings::Findings;
use crate::tui::keys::label;
use crate::tui::notice::notice;
use crate::tui::state::{Focus, State, View};

pub fn notice_lines(state: &State, screen: Rect) -> Vec<Line<'static>> {
    let Some((text, style)) = notice(state) else { return Vec::new() };
    let (width, most) = (usize::from(screen.width.saturating_sub(2)), (screen.height / 6).max(1));
    let text = one_line(&text).replace('`', "");
    let mut rows = wrap(&[styled(text, style)], width, usize::from(most) + 1);
    if rows.len() > most.into() {
        rows.truncate(most.into());
        let more = styled(format!(" {} shows all", label(Action::Warnings)), state.theme.faint);
        if let Some(last) = rows.last_mut().filter(|_| state.notice.is_none()) {
            last.push(styled("…", style));
            *last = fit(std::mem::take(last), width.saturating_sub(more.width()));
            last.push(more);
        }
    }
    rows.into_iter().map(|row| Line::from([vec![blank(1)], row].concat())).collect()
}

/// The keys that are worth a place now. Earlier ones get room first.
fn hints(state: &State) -> Vec<(Action, &'static str)> {
    use Action::{
        Back, CopyCommand, CopyReport, Edit, Enter, GetVersion, Menu, Narrow, Neighbour, NextMatch,
        OpenDocs, OpenSource, Quit, Recall, Relatives, SaveFix, SearchLog, SwitchVersion,
        ToggleFindings,
    };
    let (detail, view, focus) = (&state.detail, state.view, state.focus);
    let (is_browsing, is_in_list) = (view == View::Browse, focus == Focus::List);
    let has_findings =
        state.run.is_some() || state.files.is_some() || !state.memory.pastes.is_empty();
    let is_indexed = state.spot().is_some_and(|spot| spot.row.is_some());
    let in_log = focus == Focus::Log;
    let indexed = state.library.version().and_then(Release::named);
    let printed_by = state.findings().and_then(Findings::printed_by);
    let is_other_release = printed_by.zip(indexed).is_some_and(|(all, own)| !all.contains(own));
    if state.overlay.is_some() || state.log.typing_from.is_some() {
        return vec![(Quit, "quit"), (Back, "back")];
    }
    let hints = [
        (Menu, "help", true),
        (Quit, "quit", true),
        (Back, "back", state.is_zoomed),
        (SearchLog, "search", in_log),
        (NextMatch(1), "match", in_log && state.log.needle.is_some()),
        (Relatives, "callers", focus == Focus::Source && is_indexed),
        (Neighbour(1), "errors", focus == Focus::Source && is_indexed),
        (Edit, "editor", focus == Focus::Source),
        (ToggleFindings, "findings", is_browsing && has_findings),
        (Narrow, "topics", is_browsing && is_in_list),
        (CopyCommand, "command", !detail.commands.is_empty()),
        (GetVersion, "get source", is_other_release && state.spot().is_some()),
        (Action::Focus(1), "pane", true),
        (
            Neighbour(1),
            "occurrence",
            focus != Focus::Source && state.finding().is_some_and(|it| it.count > 1),
        ),
        (Narrow, "filter", view == View::Files),
        (Back, "back", !is_browsing && !state.is_zoomed),
        (Recall, "recall", is_browsing),
        (CopyReport, "copy", detail.badge.is_some()),
        (SaveFix, "our fix", state.finding().is_some()),
        (SearchLog, "search log", state.has_log() && !in_log),
        (Enter, "zoom", focus != Focus::Paste && !state.is_zoomed),
        (Relatives, "callers", focus != Focus::Source && is_indexed),
        (OpenDocs, "docs", detail.docs_url.is_some()),
        (OpenSource, "open", state.spot().is_some_and(|spot| !spot.url.is_empty())),
        (GetVersion, "get source", state.library.version().is_none()),
        (SwitchVersion, "version", state.library.version().is_some()),
    ];
    hints.into_iter().filter(|hint| hint.2).map(|(action, word, _)| (action, word)).collect()
}

pub fn draw_footer(frame: &mut Frame, state: &State, area: Rect) {
    let theme = &state.theme;
    let version = state.library.version();
    let version =
        version.map_or("no index".into(), |version| format!("index {}", one_line(version)));
    let mut room = usize::from(area.width).saturating_sub(version.len() + 2);
    let mut spans = Vec::new();
    for (action, word) in hints(state) {
        let hint = [
            styled(format!(" {}", label(action)), theme.accent.bold()),
            styled(format!(" {word} "), theme.faint),
        ];
        let Some(left) = room.checked_sub(width_of(&hint)) else { break };
        room = left;
        spans.extend(hint);
    }
    spans.extend([blank(room + 1), Span::styled(version, theme.faint)]);
    draw_lines(frame, area, [Line::from(spans)]);
}
