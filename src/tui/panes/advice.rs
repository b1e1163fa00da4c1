//! The advice pane.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::document;
use super::widgets::{draw_scrolled, pane};
use crate::present::{Block, no_match_hints};
use crate::tui::layout::text_width;
use crate::tui::state::{Focus, State, View, Viewport};

pub fn draw(frame: &mut Frame, state: &State, area: Rect) -> Viewport {
    let (detail, width) = (&state.detail, text_width(area));
    let (title, blocks) = match detail.severity {
        None => empty(state),
        Some(_) => {
            let notes = state
                .findings()
                .into_iter()
                .flat_map(|findings| &findings.report.notes)
                .cloned()
                .map(Block::Caution);
            // A record's whole message matters, and the border has room only for a short one.
            let is_cut = state.view == View::Browse && detail.title.width() + 12 > width;
            let message = is_cut.then(|| Block::Quote(detail.title.trim().into()));
            (
                detail.title.as_str(),
                message.into_iter().chain(detail.blocks.iter().cloned()).chain(notes).collect(),
            )
        }
    };
    let label = detail.severity.map_or_else(Span::default, |severity| {
        Span::styled(severity.to_string(), state.theme.severity(severity))
    });
    let block = pane(state, area, state.focus == Focus::Advice, title, label);
    draw_scrolled(
        frame,
        state,
        area,
        block,
        document::lines(&blocks, width, &state.theme),
        (&state.advice_scroll, 0),
    )
}

fn empty(state: &State) -> (&'static str, Vec<Block>) {
    let hints = |opening: &str, hints: &[&str]| {
        [Block::Prose(opening.into())]
            .into_iter()
            .chain(hints.iter().map(|hint| Block::Bullet((*hint).into())))
            .collect()
    };
    let for_text = no_match_hints(state.library.catalog.index().is_some());
    match state.view {
        View::Browse => (
            "No match",
            hints(
                "No record matches the search.",
                &[
                    "Try fewer words, or leave out `#tag` and `!not`.",
                    "For a whole error, paste it.",
                    for_text[1],
                ],
            ),
        ),
        View::Paste if state.pasted.is_none() => ("Decoding…", Vec::new()),
        View::Paste => ("No match", hints("No kops error was found in this text.", &for_text)),
        View::Run if state.run.as_ref().is_some_and(|run| run.has_ended) => (
            "No match",
            hints(
                "The input has ended, and no kops error was in it.",
                &["kops writes errors to standard error, so pipe with `2>&1 |`.", for_text[1]],
            ),
        ),
        View::Run => (
            "Following the command",
            hints("No error so far. Findings appear here as soon as kops logs one.", &[]),
        ),
    }
}
