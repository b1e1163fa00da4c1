//! The source pane: the code, or else one line that says where it is and how to get it.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::go_colors;
use super::numbered::Gutter;
use super::spans::{styled, tail_of, width_of};
use super::widgets::{draw_lines, draw_scrollbar, footnote, pane, title_width};
use crate::text::one_line;
use crate::tui::action::Action;
use crate::tui::keys::label;
use crate::tui::scroll::Viewport;
use crate::tui::source::{Code, Spot};
use crate::tui::state::{Focus, State};

const MAX_LINE_BYTES: usize = 4_000;
const MAX_MARKED_ROWS: usize = 6;

pub fn draw(frame: &mut Frame, state: &State, area: Rect) -> Viewport {
    match state.spot().filter(|_| !area.is_empty()) {
        Some(spot @ Spot { code: Some(code), .. }) if area.height > 1 => {
            return draw_code(frame, state, area, spot, code);
        }
        Some(spot) => draw_place(frame, state, area, spot),
        None => {}
    }
    Viewport::default()
}

fn sites(state: &State) -> String {
    match state.detail.sites {
        _ if !state.trail.is_empty() => format!("{} back", label(Action::Back)),
        sites @ 2.. => format!("site {} of {sites} ←→", state.site + 1),
        _ => String::new(),
    }
}

fn draw_place(frame: &mut Frame, state: &State, area: Rect, spot: &Spot) {
    let theme = &state.theme;
    let (key, offer) = match (&spot.code, state.release_to_get()) {
        (Some(_), _) => (Action::Focus(1), "shows it".into()),
        (None, Some(release)) => (Action::GetVersion, format!("gets {release}'s source")),
        (None, None) => (Action::GetVersion, "gets the source".into()),
    };
    let mut hint = vec![
        styled(format!("  {}", label(key)), theme.accent.bold()),
        styled(format!(" {}", one_line(&offer)), theme.faint),
    ];
    let place = one_line(&spot.label());
    let room = |hint: &[Span]| usize::from(area.width).saturating_sub(width_of(hint) + 3);
    let sites = styled(format!("  {}", sites(state)), theme.warning);
    if room(&hint) >= tail_of(&place, 0).len() + sites.width() {
        hint.insert(0, sites);
        hint.retain(|span| !span.content.trim().is_empty());
    }
    let place = Span::raw(format!("  {}", tail_of(&place, room(&hint))));
    draw_lines(frame, area, [Line::from([vec![place], hint].concat())]);
}

fn draw_code(frame: &mut Frame, state: &State, area: Rect, spot: &Spot, code: &Code) -> Viewport {
    let (theme, sites) = (&state.theme, styled(sites(state), state.theme.warning));
    let is_focused = state.focus == Focus::Source;
    let place = one_line(&spot.label());
    let title = tail_of(&place, title_width(area, &sites));
    let mut block = pane(state, area, is_focused, title, sites);
    if !spot.function.is_empty() {
        block = block.title_bottom(footnote(state, area, &spot.function));
    }
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let height = usize::from(inner.height);
    let gutter = Gutter {
        theme,
        digits: (code.first_line as usize + code.len()).to_string().len(),
        width: inner.width.into(),
        column: state.source_scroll.column,
        max_marked_rows: MAX_MARKED_ROWS,
    };
    let rows_of = |position: usize| {
        let Some((text, mut open)) = code.line(position) else { return Vec::new() };
        let text = &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
        let number = u64::from(code.first_line) + position as u64;
        gutter.rows(
            number,
            go_colors::spans(text, &mut open, theme),
            spot.marked() == Some(position),
        )
    };
    let marked = spot.marked().unwrap_or(0);
    let extra_rows = rows_of(marked).len().saturating_sub(1);
    // The error's own guard and call come before it, so more is shown above than below.
    let top = marked.saturating_sub(height.saturating_sub(extra_rows + 1) * 2 / 3);
    let total = code.len() + extra_rows;
    let viewport = state.source_scroll.viewport(top, total, height);
    draw_lines(frame, inner, (viewport.top..code.len()).flat_map(rows_of));
    draw_scrollbar(frame, state, area, viewport.top, total, height);
    viewport
}
