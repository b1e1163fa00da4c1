//! Windows over the main screen that tell or ask something.

use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::widgets::Clear;

use super::document;
use super::spans::styled;
use super::widgets::{draw_line_box, draw_scrolled, pane, text_width};
use crate::present::Block;
use crate::tui::overlay::Overlay;
use crate::tui::scroll::Viewport;
use crate::tui::state::State;
use crate::tui::text_box::LineBox;

const WIDTH: u16 = 88;
const MAX_WARNINGS: usize = 500;

pub fn draw(frame: &mut Frame, state: &State, screen: Rect, overlay: &Overlay) -> Viewport {
    let mut window =
        |title, blocks: &[Block], asked| window(frame, state, screen, title, blocks, asked);
    match overlay {
        Overlay::Picker(_) => Viewport::default(),
        Overlay::Failure(fault) => {
            let lines: Vec<Block> = fault.lines().map(|line| Block::Prose(line.into())).collect();
            window("That did not work", &lines, None)
        }
        Overlay::Warnings => {
            let all = state.notes().iter().chain(state.warnings()).take(MAX_WARNINGS);
            let mut blocks: Vec<Block> = all.cloned().map(Block::Bullet).collect();
            blocks.extend(blocks.is_empty().then(|| Block::Aside("There are none.".into())));
            window("Notes and warnings", &blocks, None)
        }
        Overlay::AskVersion(typed, offered) => {
            let disclosure = format!(
                "Enter downloads that version's source archive (about 35 MB) from {} and \
                 indexes it here. Nothing that you pasted is sent.",
                state.download_host
            );
            let question = Block::Heading("Which version? (kops version prints yours)".into());
            let hint = match offered {
                Some(release) => format!("{release}, which fits this log"),
                None => "the latest release".into(),
            };
            window("Get kops's source", &[Block::Prose(disclosure), question], Some((typed, &hint)))
        }
        Overlay::AskBlank(typed, command) => {
            let name = command.open.first().map_or("", String::as_str);
            let blocks = [
                Block::Prose(format!("`{}`", command.text())),
                Block::Heading(format!("What is <{name}>?")),
            ];
            window("Copy a command", &blocks, Some((typed, "Enter alone leaves it open")))
        }
    }
}

/// `asked` is a box below the text, with its hint.
fn window(
    frame: &mut Frame,
    state: &State,
    screen: Rect,
    title: &str,
    blocks: &[Block],
    asked: Option<(&LineBox, &str)>,
) -> Viewport {
    let width = text_width(Rect { width: screen.width.min(WIDTH), ..screen });
    let lines = document::lines(blocks, width, &state.theme);
    let height = lines.len().min(1_000) as u16 + u16::from(asked.is_some()) + 2;
    let area = screen.centered(Constraint::Length(WIDTH), Constraint::Length(height));
    let block = pane(state, area, true, title, styled("Esc closes", state.theme.faint));
    let last_row = block.inner(area).rows().next_back().unwrap_or_default();
    frame.render_widget(Clear, area);
    let viewport = draw_scrolled(frame, state, area, block, lines, (&state.overlay_scroll, 0));
    if let Some((typed, hint)) = asked {
        frame.render_widget(Clear, last_row);
        draw_line_box(frame, state, last_row, "› ", typed, hint);
    }
    viewport
}
