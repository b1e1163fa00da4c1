//! Windows over the main screen: help, warnings, raw output, and getting or choosing a version.

use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Clear;
use ratatui_textarea::TextArea;

use super::document;
use super::paste::{draw_text_box, log_text};
use super::widgets::{draw_lines, draw_scrollbar, draw_scrolled, pane};
use crate::present::Block;
use crate::text::one_line;
use crate::tui::keys::{Action, TABLE, label};
use crate::tui::layout::text_width;
use crate::tui::state::{Overlay, Run, State, Viewport};

const WINDOW_WIDTH: u16 = 88;
const SEARCH_HELP: [(&str, &str); 5] = [
    ("words", "Fuzzy, in any order, over message, tags, slug and path"),
    ("#tag", "Only records with that tag; # alone offers the tags"),
    ("'exact  !not", "Must, or must not, have these very letters"),
    ("✓", "The record has advice. Built-in and ErrLookup advice is model-written"),
    ("≈", "An approximate match"),
];

pub fn draw(frame: &mut Frame, state: &State, screen: Rect) -> Viewport {
    let width = text_width(Rect { width: screen.width.min(WINDOW_WIDTH), ..screen });
    let prose = |blocks: &[Block]| document::lines(blocks, width, &state.theme);
    match &state.overlay {
        None => Viewport::default(),
        Some(Overlay::Help) => window(frame, state, screen, "Keys", help(state, width), 0).0,
        Some(Overlay::Failure(fault)) => {
            window(
                frame,
                state,
                screen,
                "That did not work",
                prose(&[Block::Caution(fault.clone())]),
                0,
            )
            .0
        }
        Some(Overlay::Warnings) => {
            let mut blocks: Vec<Block> = state
                .library
                .catalog
                .warnings
                .iter()
                .take(500)
                .cloned()
                .map(Block::Bullet)
                .collect();
            blocks.push(Block::Aside(
                if blocks.is_empty() { "There are none." } else { "Everything else was loaded." }
                    .into(),
            ));
            window(frame, state, screen, "Warnings", prose(&blocks), 0).0
        }
        Some(Overlay::AskVersion(typed)) => ask_version(frame, state, screen, typed, width),
        Some(Overlay::Versions { versions, selected }) => {
            let rows = versions.iter().enumerate().map(|(row, (version, about))| {
                let (marker, style) = if row == *selected {
                    ("▌ ", state.theme.selected)
                } else {
                    ("  ", Style::new())
                };
                Line::from(vec![
                    Span::styled(marker, state.theme.accent),
                    Span::styled(format!("{version:18} "), style),
                    Span::styled(one_line(about), state.theme.faint),
                ])
            });
            let hint = prose(&[Block::Aside(format!(
                "Enter uses it. {} gets another.",
                label(Action::GetVersion)
            ))]);
            window(
                frame,
                state,
                screen,
                "kops version",
                rows.chain([Line::default()]).chain(hint).collect(),
                0,
            )
            .0
        }
        Some(Overlay::RawOutput) => {
            state.run.as_ref().map(|run| raw_output(frame, state, screen, run)).unwrap_or_default()
        }
    }
}

/// Also returns the part of the window that is left free below the lines.
fn window(
    frame: &mut Frame,
    state: &State,
    screen: Rect,
    title: &str,
    lines: Vec<Line>,
    free_rows: u16,
) -> (Viewport, Rect) {
    let used = lines.len().min(1_000) as u16;
    let area =
        screen.centered(Constraint::Length(WINDOW_WIDTH), Constraint::Length(used + free_rows + 2));
    let block = pane(state, area, true, title, Span::styled("Esc closes", state.theme.faint));
    let inner = block.inner(area);
    frame.render_widget(Clear, area);
    let viewport = draw_scrolled(frame, state, area, block, lines, (&state.overlay_scroll, 0));
    let height = free_rows.min(inner.height);
    (viewport, Rect { y: inner.bottom() - height, height, ..inner })
}

fn help(state: &State, width: usize) -> Vec<Line<'static>> {
    let rows = TABLE
        .iter()
        .map(|binding| (binding.labels.1, binding.help))
        .chain([("", "")])
        .chain(SEARCH_HELP);
    let lines = rows.flat_map(|(keys, help)| {
        let wrapped =
            textwrap::wrap(help, width.saturating_sub(19).max(10)).into_iter().enumerate();
        wrapped.map(move |(turn, text)| {
            Line::from(vec![
                Span::styled(
                    format!("{:19}", if turn == 0 { keys } else { "" }),
                    state.theme.accent.bold(),
                ),
                Span::raw(text),
            ])
        })
    });
    lines.collect()
}

fn ask_version(
    frame: &mut Frame,
    state: &State,
    screen: Rect,
    typed: &TextArea,
    width: usize,
) -> Viewport {
    let blocks = [
        Block::Prose(format!(
            "Enter downloads that version's source archive (about 35 MB) from {} and \
             indexes it here. Nothing that you pasted is sent.",
            state.download_host
        )),
        Block::Heading("Which version? (kops version prints yours)".into()),
    ];
    let (viewport, field) = window(
        frame,
        state,
        screen,
        "Get kops's source",
        document::lines(&blocks, width, &state.theme),
        1,
    );
    frame.render_widget(Clear, field);
    draw_text_box(frame, state, field, typed, true, "the latest release");
    viewport
}

fn raw_output(frame: &mut Frame, state: &State, area: Rect, run: &Run) -> Viewport {
    let theme = &state.theme;
    let block = pane(
        state,
        area,
        true,
        "Raw output",
        Span::styled("↑↓←→ scroll · Esc closes", theme.faint),
    );
    let inner = block.inner(area);
    frame.render_widget(Clear, area);
    frame.render_widget(block, area);
    let (log, height) = (run.log.lock(), usize::from(inner.height));
    let viewport = state.overlay_scroll.viewport(usize::MAX, log.len(), height);
    let lines = log.lines_from(viewport.top).map(|(number, text)| {
        let finding = run.findings.report.findings.iter().find(|finding| finding.line == number);
        let style = finding.map_or(Style::new(), |finding| theme.severity(finding.severity));
        Line::from(vec![
            Span::styled(format!("{number:>6} "), theme.faint),
            Span::styled(log_text(text, state.source_column), style),
        ])
    });
    draw_lines(frame, inner, lines);
    draw_scrollbar(frame, state, area, viewport.top, log.len(), height);
    viewport
}
