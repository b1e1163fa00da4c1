//! The advice pane.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::document;
use super::spans::styled;
use super::widgets::{draw_scrolled, pane, text_width, title_width};
use crate::present::{Block, no_match_hints};
use crate::tui::action::Action;
use crate::tui::detail::Badge;
use crate::tui::keys::label;
use crate::tui::scroll::Viewport;
use crate::tui::state::{Focus, State, View};

/// The pane's text, which is wrapped once for the layout and for drawing.
#[derive(Default)]
pub struct Page {
    title: String,
    pub lines: Vec<Line<'static>>,
    /// The position of the line that folds the other possibilities.
    fold: Option<usize>,
}

pub fn page(state: &State, width: u16) -> Page {
    let (detail, area) = (&state.detail, Rect { width, ..Rect::default() });
    let lines_of = |blocks: &[Block]| document::lines(blocks, text_width(area), &state.theme);
    if detail.badge.is_none() {
        let (title, blocks) = empty(state);
        return Page { title: title.into(), lines: lines_of(&blocks), fold: None };
    }
    // A finding's whole title is in the list already.
    let is_cut = detail.title.width() > title_width(area, &badge(state));
    let is_repeated = is_cut && (state.view == View::Browse || state.is_zoomed);
    let title = Block::Frame { depth: 0, title: detail.title.trim().into(), details: Vec::new() };
    let mut lines = if is_repeated { lines_of(&[title]) } else { Vec::new() };
    lines.extend(lines_of(&detail.blocks));
    let fold = (!detail.others.is_empty()).then_some(lines.len() + 1);
    let mut sections = Vec::from_iter(fold.map(|_| vec![fold_line(state)]));
    sections.extend(detail.others.iter().filter(|_| state.is_unfolded).map(|it| lines_of(it)));
    sections.extend((!detail.facts.is_empty()).then(|| lines_of(&detail.facts)));
    lines.extend(sections.into_iter().flat_map(|lines| [Line::default()].into_iter().chain(lines)));
    Page { title: detail.title.clone(), lines, fold }
}

fn fold_line(state: &State) -> Line<'static> {
    let sign = if state.is_unfolded { '▾' } else { '▸' };
    let text = match state.detail.others.len() {
        1 => format!("{sign} 1 other possibility"),
        count => format!("{sign} {count} other possibilities"),
    };
    let key = styled(format!("  {}", label(Action::Fold)), state.theme.faint);
    Line::from(vec![styled(text, state.theme.accent.bold()), key])
}

fn badge(state: &State) -> Span<'static> {
    let theme = &state.theme;
    match state.detail.badge {
        Some(Badge::Severity(severity)) => styled(severity.to_string(), theme.severity(severity)),
        Some(Badge::KnownBug) => styled("known bug", theme.warning.bold()),
        Some(Badge::Ours) => styled("our fix", theme.string.bold()),
        Some(Badge::Consequence) => styled("consequence", theme.faint),
        Some(Badge::Noise) => styled("noise", theme.faint),
        None => Span::default(),
    }
}

/// Also returns the screen's row that has the fold.
pub fn draw(frame: &mut Frame, state: &State, area: Rect, page: Page) -> (Viewport, Option<u16>) {
    let block = pane(state, area, state.focus == Focus::Advice, &page.title, badge(state));
    let inner = block.inner(area);
    let height = usize::from(inner.height);
    // What has just been unfolded must come into view.
    let is_below = |fold: &usize| state.is_unfolded && fold + 6 > height;
    let top = page.fold.filter(is_below).unwrap_or(0);
    let viewport =
        draw_scrolled(frame, state, area, block, page.lines, (&state.advice_scroll, top));
    let row = page.fold.and_then(|fold| fold.checked_sub(viewport.top)).filter(|row| *row < height);
    (viewport, row.map(|row| inner.y + row as u16))
}

fn empty(state: &State) -> (&'static str, Vec<Block>) {
    let hints = |opening: &str, hints: &[&str]| {
        let hints = hints.iter().map(|hint| Block::Bullet((*hint).into()));
        [Block::Prose(opening.into())].into_iter().chain(hints).collect()
    };
    let for_text = no_match_hints(state.library.version().is_some());
    let files = state.files.as_ref().filter(|_| state.view == View::Files);
    match (state.view, state.findings()) {
        (View::Browse, _) => {
            let topics = format!("{} lists the topics.", label(Action::Narrow));
            let ways = [
                "Try other words, or leave out a filter.",
                "For a whole error, paste it.",
                &topics,
            ];
            ("No match", hints("No record matches the search.", &ways))
        }
        _ if files.is_some_and(|files| files.progress.is_some()) => ("Reading…", Vec::new()),
        _ if let Some(fault) = files.and_then(|files| files.fault.clone()) => {
            ("Nothing could be read", vec![Block::Caution(fault)])
        }
        (_, None) => ("Decoding…", Vec::new()),
        (_, Some(findings)) if findings.is_awaited => ("Decoding…", Vec::new()),
        (_, Some(findings)) if !findings.report.findings.is_empty() => {
            let ways = format!("Esc clears the filter; {} offers others.", label(Action::Narrow));
            ("No match", hints("The filter keeps no finding.", &[&ways]))
        }
        (View::Files, _) => {
            ("Nothing seems wrong", hints("No error was found in these logs.", &[]))
        }
        (View::Paste, _) => ("No match", hints("No kops error was found in this text.", &for_text)),
        _ if state.run.as_ref().is_some_and(|run| run.has_ended) => {
            let ways =
                ["kops writes errors to standard error, so pipe with `2>&1 |`.", for_text[1]];
            ("No match", hints("The input has ended, and no kops error was in it.", &ways))
        }
        _ => (
            "Following the command",
            hints("No error so far. Findings appear here as soon as kops logs one.", &[]),
        ),
    }
}
