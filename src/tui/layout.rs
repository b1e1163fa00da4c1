//! Where the panes are. A pane that has no room is empty.

use ratatui::layout::{Constraint, Layout, Rect};

use super::notice::notice;
use super::state::{Focus, State, View};

/// In fewer columns the panes are stacked.
const SIDE_BY_SIDE_WIDTH: u16 = 76;
/// In fewer rows a stack shows the advice or the source, not both.
const FULL_STACK_HEIGHT: u16 = 26;

#[derive(Clone, Copy, Default)]
pub struct Panes {
    pub search: Rect,
    pub list: Rect,
    pub advice: Rect,
    pub source: Rect,
    pub paste: Rect,
    pub notice: Rect,
    pub footer: Rect,
}

impl Panes {
    pub fn of(&self, focus: Focus) -> Rect {
        match focus {
            Focus::List => self.list,
            Focus::Advice => self.advice,
            Focus::Source => self.source,
            Focus::Paste => self.paste,
        }
    }
}

/// `area` cut below its first `height` rows.
fn cut(area: Rect, height: u16) -> (Rect, Rect) {
    let height = height.min(area.height);
    (Rect { height, ..area }, Rect { y: area.y + height, height: area.height - height, ..area })
}

fn cut_bottom(area: Rect, height: u16) -> (Rect, Rect) {
    cut(area, area.height.saturating_sub(height))
}

/// The columns that a pane's text has.
pub fn text_width(area: Rect) -> usize {
    usize::from(area.width.saturating_sub(4))
}

pub fn panes(state: &State, area: Rect) -> Panes {
    let (rest, footer) = cut_bottom(area, 1);
    let (rest, notice) = cut_bottom(rest, u16::from(notice(state).is_some()));
    let mut panes = Panes { footer, notice, ..Panes::default() };
    if state.is_zoomed {
        *(if state.focus == Focus::Source { &mut panes.source } else { &mut panes.advice }) = rest;
        return panes;
    }
    let paste_lines = match state.view {
        View::Run => area.height / 8,
        _ => {
            let rows = |line: &String| line.len().div_ceil(text_width(area).max(1)).max(1);
            (state.paste.lines().iter().take(8).map(rows).sum::<usize>().min(8) as u16)
                .min(area.height / 8)
        }
    };
    let has_paste_box = area.height >= 12 || state.focus == Focus::Paste;
    let (body, paste) = cut_bottom(rest, if has_paste_box { paste_lines.max(1) + 2 } else { 0 });
    let is_wide = area.width >= SIDE_BY_SIDE_WIDTH;
    let (left, right) = if is_wide {
        let width = (u32::from(area.width) * 42 / 100).min(78) as u16;
        Layout::horizontal([Constraint::Length(width), Constraint::Fill(1)]).areas(body).into()
    } else {
        // A short list of findings leaves its room to the advice.
        let needed = state
            .findings()
            .map_or(u16::MAX, |findings| 2 * findings.items.len().min(100) as u16 + 1);
        cut(body, (body.height / 5 * 2).min(needed).max(5))
    };
    // The search box lends its lower border to the list.
    (panes.search, panes.list) = cut(left, if state.view == View::Browse { 2 } else { 0 });
    let has_snippet =
        state.detail.record.as_ref().is_some_and(|record| record.place.source_code.is_some());
    let source_height = match () {
        () if right.height < 10 || (!is_wide && area.height < FULL_STACK_HEIGHT) => {
            right.height * u16::from(state.focus == Focus::Source)
        }
        () if has_snippet => right.height / 5 * 2 + 1,
        () => (right.height / 3).clamp(4, 5),
    };
    (panes.advice, panes.source) = cut_bottom(right, source_height);
    Panes { paste, ..panes }
}
