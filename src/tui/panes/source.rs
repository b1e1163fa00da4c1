//! The source pane: the snippet, or else the place and how to get it.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::widgets::{draw_scrolled, pane};
use super::{document, go_colors};
use crate::catalog::Record;
use crate::present::record::index_command;
use crate::present::{Block, shortened};
use crate::text::one_line;
use crate::tui::keys::{Action, label};
use crate::tui::layout::text_width;
use crate::tui::state::{Focus, State, Viewport};

const MAX_SNIPPET_CHARS: usize = 40_000;
const MAX_MARKED_ROWS: usize = 6;

pub fn draw(frame: &mut Frame, state: &State, area: Rect) -> Viewport {
    let detail = &state.detail;
    let width = text_width(area);
    let sites = if detail.sites > 1 {
        format!("site {} of {} ←→", state.site + 1, detail.sites)
    } else {
        String::new()
    };
    let record = detail
        .record
        .as_ref()
        .filter(|record| !record.place.file_path.is_empty() || record.place.source_code.is_some());
    let place_title = |record: &Record| {
        tail_of(&one_line(&record.place.label()), width.saturating_sub(sites.len() + 2))
    };
    let prose = |blocks: &[Block]| document::lines(blocks, width, &state.theme);
    let (title, lines, marked) = match (record, &detail.excerpt) {
        (Some(record), _) if record.place.source_code.is_some() => {
            let (lines, marked) = snippet(state, record, area);
            (place_title(record), lines, marked)
        }
        (Some(record), _) => {
            let function = record
                .place
                .function
                .as_ref()
                .map_or_else(String::new, |name| format!(" in {name}"));
            let hint = format!(
                "No source yet: {} gets it, as does `{}`.",
                label(Action::GetVersion),
                index_command(record)
            );
            (
                place_title(record),
                prose(&[Block::Aside(hint), Block::Quote(record.place.label() + &function)]),
                0,
            )
        }
        (None, Some((title, text))) => ((*title).into(), prose(&[Block::Quote(text.clone())]), 0),
        (None, None) => ("Source".into(), Vec::new(), 0),
    };
    let block = pane(
        state,
        area,
        state.focus == Focus::Source,
        &title,
        Span::styled(sites, state.theme.warning),
    );
    draw_scrolled(frame, state, area, block, lines, (&state.source_scroll, marked))
}

/// The end of a path that fits, since its file and line matter most.
fn tail_of(path: &str, width: usize) -> String {
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    let start =
        starts.clone().find(|start| path.len() - start <= width).or(starts.last()).unwrap_or(0);
    path[start..].into()
}

/// The numbered lines, and the first to show so that the error line is in view.
fn snippet(state: &State, record: &Record, area: Rect) -> (Vec<Line<'static>>, usize) {
    let (theme, place) = (&state.theme, &record.place);
    let first = u64::from(place.source_code_start.unwrap_or(1));
    let code = go_colors::lines(
        &shortened(place.source_code.as_deref().unwrap_or_default(), MAX_SNIPPET_CHARS),
        theme,
    );
    let marked = place
        .line_number
        .and_then(|line| u64::from(line).checked_sub(first))
        .map(|offset| offset as usize);
    // The error's own guard and call come before it, so more is shown above than below.
    let top =
        marked.unwrap_or(0).saturating_sub(usize::from(area.height.saturating_sub(3)) * 3 / 5);
    let digits = (first + code.len() as u64).to_string().len();
    let width = text_width(area).saturating_sub(digits + 3).max(1);
    let mut lines = Vec::new();
    for (offset, line) in code.into_iter().enumerate() {
        let is_marked = marked == Some(offset);
        let emphasis = if is_marked { theme.selected } else { Style::new() };
        let cells = line.spans.iter().flat_map(|span| {
            span.content.chars().map(|c| Span::styled(c.to_string(), span.style.patch(emphasis)))
        });
        let cells: Vec<Span> =
            cells.skip(state.source_column).take(MAX_MARKED_ROWS * width).collect();
        let mut gutter =
            format!("{} {:>digits$} ", if is_marked { '▶' } else { ' ' }, first + offset as u64);
        // Only the error line wraps: it must be read whole, and the rest keeps its shape.
        let rows = cells.chunks(width).take(if is_marked { MAX_MARKED_ROWS } else { 1 });
        for row in rows.chain(cells.is_empty().then_some(&[][..])) {
            let number = std::mem::replace(&mut gutter, format!("  {:>digits$} ", '↪'));
            let number =
                Span::styled(number, if is_marked { theme.error.bold() } else { theme.faint });
            lines.push(Line::from([&[number], row].concat()));
        }
    }
    (lines, top)
}
