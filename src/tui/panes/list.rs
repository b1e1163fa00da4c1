//! The left pane: the search box, and the records, offered tags or findings.

use ratatui::Frame;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Style;
use ratatui::symbols::border;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Borders, Padding};

use super::paste::draw_text_box;
use super::widgets::{draw_lines, draw_scrollbar, fitted, pane};
use crate::catalog::place_label;
use crate::decode::{Finding, MatchKind};
use crate::message::scope::file_name_of;
use crate::present::finding::headline;
use crate::present::shortened;
use crate::present::trace::own_values;
use crate::text::{counted, grouped, one_line};
use crate::tui::findings::Part;
use crate::tui::state::{Focus, State, View};

const MAX_SHOWN_CHARS: usize = 300;

/// Returns the first item drawn.
pub fn draw(frame: &mut Frame, state: &State, search: Rect, area: Rect) -> usize {
    let is_focused = state.focus == Focus::List;
    let search_box = pane(state, search, is_focused, "Search", Span::default())
        .borders(Borders::ALL - Borders::BOTTOM);
    draw_text_box(
        frame,
        state,
        search_box.inner(search),
        &state.query,
        is_focused && state.overlay.is_none(),
        "words  #tag  'exact  !not",
    );
    frame.render_widget(search_box, search);

    let mut block =
        pane(state, area, is_focused, &title(state), Span::default()).padding(Padding::ZERO);
    if !search.is_empty() {
        block =
            block.border_set(border::Set { top_left: "├", top_right: "┤", ..border::ROUNDED });
    }
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let (selected, count) = state.list_position();
    let top = scrolled_top(state, selected, inner.height.into());
    let width = usize::from(inner.width.saturating_sub(2));
    let lines = (top..count).flat_map(|item| {
        let marker = Span::styled(if item == selected { "▌ " } else { "  " }, state.theme.accent);
        let style = if item == selected { state.theme.selected } else { Style::new() };
        item_lines(state, item, width, style)
            .into_iter()
            .map(move |spans| Line::from([vec![marker.clone()], spans].concat()))
    });
    draw_lines(frame, inner, lines);
    draw_scrollbar(
        frame,
        state,
        area,
        top,
        count,
        usize::from(inner.height) / height_of(state, top).max(1),
    );
    top
}

fn title(state: &State) -> String {
    match state.findings() {
        Some(findings) => counted(findings.report.findings.len(), "finding"),
        None if state.view == View::Paste => "Decoding…".into(),
        None if !state.offered_tags.is_empty() => {
            format!("{} · Enter takes one", counted(state.offered_tags.len(), "tag"))
        }
        None => {
            format!(
                "{} of {}",
                grouped(state.hits.len()),
                grouped(state.library.catalog.entries().len())
            )
        }
    }
}

fn height_of(state: &State, item: usize) -> usize {
    match state.findings().and_then(|findings| findings.items.get(item)) {
        // A blank line parts the findings.
        Some((_, Part::Heading)) => 1 + usize::from(item > 0),
        _ if state.view == View::Browse && !state.offered_tags.is_empty() => 1,
        _ => 2,
    }
}

/// The first item to draw: the last frame's, moved just enough to show the selection.
fn scrolled_top(state: &State, selected: usize, height: usize) -> usize {
    let mut used = 0;
    let fitting = (0..=selected).rev().take_while(|item| {
        used += height_of(state, *item);
        used <= height
    });
    let earliest = fitting.last().unwrap_or(selected);
    // A chain is read from its heading down, so findings start as early as they can.
    let wanted = if state.findings().is_some_and(|findings| !findings.is_chosen) {
        0
    } else {
        state.list_top
    };
    wanted.clamp(earliest, selected)
}

pub fn item_at(state: &State, area: Rect, pointer: Position) -> Option<usize> {
    let inner = area.inner(Margin::new(1, 1));
    let mut bottom = usize::from(inner.y);
    (state.list_top..state.list_position().1).filter(|_| inner.contains(pointer)).find(|item| {
        bottom += height_of(state, *item);
        bottom > usize::from(pointer.y)
    })
}

type Spans = Vec<Span<'static>>;

fn item_lines(state: &State, item: usize, width: usize, style: Style) -> Vec<Spans> {
    if let Some(findings) = state.findings() {
        let (finding, part) = findings.items[item];
        return finding_lines(
            state,
            &findings.report.findings[finding],
            part,
            item > 0,
            width,
            style,
        );
    }
    match state.offered_tags.get(item) {
        Some((tag, count)) => vec![vec![
            Span::styled(format!("#{}", one_line(tag)), style),
            Span::styled(format!("  {}", grouped(*count)), state.theme.faint),
        ]],
        None => record_lines(state, state.hits[item], width, style),
    }
}

fn record_lines(state: &State, row: usize, width: usize, style: Style) -> Vec<Spans> {
    let (theme, entry) = (&state.theme, state.library.catalog.entry(row));
    let highlighted = |text: &str, matched: &[usize], width: usize, style: Style| -> Spans {
        let style_at = |position: usize| {
            if matched.contains(&position) { style.patch(theme.matched) } else { style }
        };
        fitted(text, width)
            .chars()
            .enumerate()
            .map(|(position, c)| Span::styled(c.to_string(), style_at(position)))
            .collect()
    };
    let (note, matched) = match state.found.reason(entry) {
        Some(reason) => (reason.excerpt, reason.positions),
        None => {
            let tags = one_line(&state.library.searcher.telling_tags(entry).join(" · "));
            let place = one_line(&place_label(file_name_of(entry.file_path()), entry.line()));
            (format!("{tags}  {place}").trim().into(), Vec::new())
        }
    };
    let mut second = vec![Span::styled(if entry.has_advice() { "✓ " } else { "  " }, theme.string)];
    second.extend(highlighted(&note, &matched, width.saturating_sub(2), theme.faint));
    let title = one_line(&shortened(&entry.title(), MAX_SHOWN_CHARS));
    vec![highlighted(&title, &state.found.highlights(&title), width, style), second]
}

fn finding_lines(
    state: &State,
    finding: &Finding,
    part: Part,
    has_gap: bool,
    width: usize,
    style: Style,
) -> Vec<Spans> {
    let theme = &state.theme;
    let nested = |depth: usize, title: Span<'static>, note: &str| {
        let indent = " ".repeat(depth.min(width / 6));
        let room = width.saturating_sub(indent.len() + 2);
        let title = Span::styled(
            fitted(&one_line(&shortened(&title.content, MAX_SHOWN_CHARS)), room),
            title.style,
        );
        let note = fitted(&one_line(&shortened(note, MAX_SHOWN_CHARS)), room);
        vec![
            vec![Span::styled(format!("{indent}└ "), theme.faint), title],
            vec![Span::styled(format!("{indent}  {note}"), theme.faint)],
        ]
    };
    match (part, &finding.cause) {
        (Part::Hop(depth), _) => {
            let hop = &finding.chain[depth];
            let title = match hop.match_kind {
                MatchKind::Exact => Span::styled(hop.error_message.clone(), style),
                MatchKind::Approximate => Span::styled(
                    format!("≈ {}", hop.error_message),
                    style.patch(theme.warning).italic(),
                ),
            };
            let place = place_label(file_name_of(&hop.file_path), hop.line_number);
            nested(depth, title, &[own_values(finding, depth), vec![place]].concat().join(" · "))
        }
        (Part::Cause, Some(cause)) => nested(
            finding.chain.len(),
            Span::styled(cause.title.clone(), style.patch(theme.error)),
            "root cause",
        ),
        _ => {
            let count = if finding.count > 1 {
                format!(" ×{}", grouped(finding.count as usize))
            } else {
                String::new()
            };
            let lead = format!("{}{count}", finding.severity);
            let about = if finding.chain.is_empty() && finding.cause.is_none() {
                format!(" · {}", headline(finding))
            } else {
                String::new()
            };
            let rest = fitted(
                &format!("  line {}{about}", grouped(finding.line as usize)),
                width.saturating_sub(lead.chars().count()),
            );
            let heading = vec![
                Span::styled(lead, theme.severity(finding.severity).bold()),
                Span::styled(rest, style.patch(theme.faint)),
            ];
            has_gap.then(Vec::new).into_iter().chain([heading]).collect()
        }
    }
}
