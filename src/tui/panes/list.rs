//! The left pane: the search and its records, or the filter and its findings.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::symbols::border;
use ratatui::text::Span;
use ratatui::widgets::{Borders, Padding};

use super::spans::{Spans, styled};
use super::widgets::{draw_text_box, footnote, pane};
use super::{finding_rows, hit_rows, rows, timeline};
use crate::text::{counted, grouped};
use crate::tui::action::Action;
use crate::tui::drawn::Rows;
use crate::tui::findings::Findings;
use crate::tui::keys::label;
use crate::tui::state::{Focus, State, View};

/// The borders, the selection's mark, and a space before the scrollbar.
const MARGINS: u16 = 4;

fn lines(state: &State, item: usize, pane_width: u16, style: Style) -> Vec<Spans> {
    let width = usize::from(pane_width.saturating_sub(MARGINS));
    match state.findings() {
        Some(findings) => finding_rows::lines(state, findings, item, width, style),
        None => hit_rows::lines(state, item, width, style),
    }
}

/// The rows that it could fill, counted up to `most`.
pub fn height(state: &State, width: u16, most: u16) -> u16 {
    let Some(findings) = state.findings() else { return most };
    let mut used = 2;
    for item in 0..findings.items.len() {
        used += lines(state, item, width, Style::new()).len();
        if used >= most.into() {
            return most;
        }
    }
    used.max(3) as u16
}

pub fn draw(frame: &mut Frame, state: &State, search: Rect, area: Rect) -> Rows {
    let (is_focused, findings) = (state.focus == Focus::List, state.findings());
    let release = findings.and_then(Findings::printed_by).map(|it| format!("kops {}", it.label()));
    let release = styled(release.unwrap_or_default(), state.theme.value.not_underlined());
    let (title, corner) = match state.files.as_ref().filter(|_| state.view == View::Files) {
        _ if search.is_empty() => (count(state), release),
        Some(files) => {
            draw_box(frame, state, search, &files.name, release);
            (count(state), styled(extent(&files.findings), state.theme.faint))
        }
        None => {
            let name = if findings.is_some() { "Filter" } else { "Search" };
            draw_box(frame, state, search, name, release);
            (count(state), Span::default())
        }
    };
    let mut block = pane(state, area, is_focused, &title, corner).padding(Padding::ZERO);
    if !search.is_empty() {
        block =
            block.border_set(border::Set { top_left: "├", top_right: "┤", ..border::ROUNDED });
    }
    if let Some(axis) = findings.and_then(timeline::axis) {
        block = block.title_bottom(footnote(state, area, &axis));
    }
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let (selected, count) = state.list_position();
    // A chain is read from its heading down, so findings start as early as they can.
    let top = if findings.is_some_and(|it| !it.is_chosen) { 0 } else { state.drawn.list.top };
    rows::draw(frame, state, inner, (top, selected, count), &|item, style| {
        lines(state, item, area.width, style)
    })
}

fn draw_box(frame: &mut Frame, state: &State, area: Rect, title: &str, corner: Span) {
    let is_focused = state.focus == Focus::List;
    let block =
        pane(state, area, is_focused, title, corner).borders(Borders::ALL - Borders::BOTTOM);
    let narrow = label(Action::Narrow);
    let (typed, hint) = match state.findings() {
        Some(findings) => {
            (&findings.filter, format!("filter by words · {narrow} by node, program, severity"))
        }
        None => (&state.hits.query, format!("what went wrong? · {narrow} topics")),
    };
    let has_cursor = is_focused && state.overlay.is_none();
    draw_text_box(frame, state, block.inner(area), &typed.0, has_cursor, &hint);
    frame.render_widget(block, area);
}

fn count(state: &State) -> String {
    let progress = state.files.as_ref().and_then(|files| files.progress);
    let (hits, records) = (&state.hits, state.library.catalog.entries().len());
    match (state.findings(), progress.filter(|_| state.view == View::Files)) {
        (_, Some(read)) => {
            format!("Reading… {}, {} MB", counted(read.sources, "file"), read.bytes / 1_000_000)
        }
        (Some(findings), _) if findings.is_awaited => "Decoding…".into(),
        (Some(findings), _) => {
            let all = counted(findings.report.findings.len(), "finding");
            if findings.filter.is_empty() { all } else { format!("{} of {all}", findings.kept) }
        }
        (None, _) if state.view == View::Paste => "Decoding…".into(),
        (None, _) if !hits.completions.is_empty() => "Enter takes one".into(),
        (None, _) => format!("{} of {}", grouped(hits.results.rows.len()), grouped(records)),
    }
}

/// `4 nodes · 31 logs`
fn extent(findings: &Findings) -> String {
    let counts = [(findings.report.nodes, "node"), (findings.report.sources, "log")];
    let several = counts.into_iter().filter(|(count, _)| *count > 1);
    several.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(" · ")
}
