//! Where the panes are.

use ratatui::layout::{Constraint, Layout, Rect};

use super::drawn::Panes;
use super::state::{Focus, State, View};

/// In fewer columns the panes are stacked.
const SIDE_BY_SIDE_WIDTH: u16 = 76;
/// In fewer rows there is no room for every pane's box.
const ROOMY_HEIGHT: u16 = 30;
/// In as many rows, a log takes the whole width if there is no source to show beside it.
const TALL_HEIGHT: u16 = 48;
const MIN_LOG_HEIGHT: u16 = 5;
const MAX_EDITED_ROWS: usize = 8;

/// How many rows some panes could fill.
pub struct Needs {
    pub notice: u16,
    pub list: u16,
    pub advice: u16,
}

pub fn list_width(state: &State, screen: Rect) -> u16 {
    let (share, most) = match state.view {
        _ if screen.width < SIDE_BY_SIDE_WIDTH => return screen.width,
        View::Browse => (44, 84),
        _ => (48, 112),
    };
    (u32::from(screen.width) * share / 100).min(most) as u16
}

pub fn advice_width(state: &State, screen: Rect) -> u16 {
    let is_alone = state.is_zoomed || screen.width < SIDE_BY_SIDE_WIDTH;
    screen.width - if is_alone { 0 } else { list_width(state, screen) }
}

/// `area` cut below its first `height` rows.
fn cut(area: Rect, height: u16) -> (Rect, Rect) {
    let height = height.min(area.height);
    (Rect { height, ..area }, Rect { y: area.y + height, height: area.height - height, ..area })
}

fn cut_bottom(area: Rect, height: u16) -> (Rect, Rect) {
    cut(area, area.height.saturating_sub(height))
}

pub fn panes(state: &State, area: Rect, needs: &Needs) -> Panes {
    let (rest, footer) = cut_bottom(area, 1);
    let (rest, notice) = cut_bottom(rest, needs.notice);
    let mut panes = Panes { footer, notice, ..Panes::default() };
    if state.is_zoomed {
        *match state.focus {
            Focus::Source => &mut panes.source,
            Focus::Log => &mut panes.log,
            _ => &mut panes.advice,
        } = rest;
        return panes;
    }
    let mut body;
    (body, panes.paste) = cut_bottom(rest, paste_height(state, area));
    // The box lends its lower border to the list.
    let box_height = if state.view == View::Browse || state.has_filter() { 2 } else { 0 };
    if area.width >= SIDE_BY_SIDE_WIDTH {
        if state.has_log() && !state.has_code() && area.height >= TALL_HEIGHT {
            let above = (needs.list + box_height).min(body.height / 3 * 2).max(body.height / 2);
            (body, panes.log) = cut(body, above);
        }
        let width = list_width(state, area);
        let columns = Layout::horizontal([Constraint::Length(width), Constraint::Fill(1)]);
        let [left, right] = columns.areas(body);
        (panes.search, panes.list) = cut(left, box_height);
        let has_room = left.height >= 16 || state.focus == Focus::Log;
        if state.has_log() && has_room && panes.log.is_empty() {
            let log =
                MIN_LOG_HEIGHT.max(if area.height < ROOMY_HEIGHT { 0 } else { left.height / 3 });
            let most = panes.list.height.saturating_sub(log);
            (panes.list, panes.log) = cut(panes.list, needs.list.min(most));
        }
        (panes.advice, panes.source) = cut_bottom(right, source_height(state, right, area, needs));
    } else {
        // A short list of findings leaves its room to the advice.
        let needed = needs.list.saturating_add(box_height);
        let (above, below) = cut(body, (body.height / 5 * 2).min(needed).max(5));
        (panes.search, panes.list) = cut(above, box_height);
        if state.focus == Focus::Log {
            (panes.advice, panes.log) = cut_bottom(below, below.height * 2 / 3);
        } else {
            let source = source_height(state, below, area, needs);
            (panes.advice, panes.source) = cut_bottom(below, source);
        }
    }
    panes
}

fn paste_height(state: &State, area: Rect) -> u16 {
    let width = usize::from(area.width.saturating_sub(4)).max(1);
    let rows = |line: &String| line.len().div_ceil(width).max(1);
    let edited = state.paste.editor.lines().iter().take(MAX_EDITED_ROWS).map(rows).sum::<usize>();
    match state.view {
        _ if state.focus == Focus::Paste => {
            2 + (edited.min(MAX_EDITED_ROWS) as u16).min(area.height / 5).max(1)
        }
        _ if area.height < 12 => 0,
        View::Browse => 3,
        // The log pane has the text, so a rule is enough.
        View::Paste | View::Files if area.height < ROOMY_HEIGHT => 1,
        View::Paste | View::Files => 3,
        View::Run => 2 + (area.height / 15).max(1),
    }
}

/// The advice comes first; the source takes what that leaves, within limits.
fn source_height(state: &State, column: Rect, screen: Rect, needs: &Needs) -> u16 {
    let is_stacked = screen.width < SIDE_BY_SIDE_WIDTH;
    let is_cramped = column.height < 12 || (is_stacked && screen.height < ROOMY_HEIGHT);
    match state.spot().map(|spot| spot.code.is_some()) {
        None => 0,
        Some(true) if is_cramped && state.focus == Focus::Source => column.height,
        Some(true) if !is_cramped => {
            let free = column.height.saturating_sub(needs.advice);
            free.clamp(column.height / 5 * 2, column.height / 5 * 3)
        }
        Some(_) => u16::from(column.height > 4),
    }
}
