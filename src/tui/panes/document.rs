//! A document's blocks as wrapped, styled lines.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::go_colors;
use super::spans::{blank, hanging, styled, wrap};
use crate::catalog::steps::spans;
use crate::present::Block;
use crate::text::{one_line, sanitize, shortened};
use crate::tui::source::go::Open;
use crate::tui::theme::Theme;

/// Wrapping happens at every frame, so a record's size must not set a frame's cost.
const MAX_BLOCK_CHARS: usize = 8_000;
const MAX_LINES: usize = 2_000;
const LABEL_WIDTH: usize = 12;
/// Longer lines are hard to read.
const MAX_WIDTH: usize = 120;

pub fn lines(blocks: &[Block], width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let mut page = Page { lines: Vec::new(), width: width.min(MAX_WIDTH), theme };
    for (position, block) in blocks.iter().enumerate() {
        if page.lines.len() > MAX_LINES {
            page.prose(
                Span::default(),
                "There is more; `kopsdex show` prints it all.",
                theme.faint,
            );
            break;
        }
        if matches!((&blocks[..position], block), ([.., Block::Step(..)], Block::Prose(_))) {
            page.lines.push(Line::default());
        }
        page.add(block);
    }
    page.lines
}

struct Page<'a> {
    lines: Vec<Line<'static>>,
    width: usize,
    theme: &'a Theme,
}

impl Page<'_> {
    fn add(&mut self, block: &Block) {
        let (theme, plain, none) = (*self.theme, Style::new(), Span::default());
        match block {
            Block::Title(text, _) | Block::Heading(text) => {
                if !self.lines.is_empty() {
                    self.lines.push(Line::default());
                }
                self.literal(none, text, theme.accent.bold());
            }
            Block::Prose(text) => self.prose(none, text, plain),
            Block::Step(number, text) => {
                self.prose(Span::styled(format!("{number}. "), theme.accent), text, plain)
            }
            Block::Bullet(text) => self.prose(Span::styled("• ", theme.accent), text, plain),
            Block::Fact(label, value) => self.literal(
                Span::styled(format!("{:LABEL_WIDTH$}", one_line(label) + " "), theme.faint),
                value,
                plain,
            ),
            Block::Aside(text) => self.prose(none, text, theme.faint),
            Block::Link(url) => self.literal(none, url, theme.faint),
            Block::Caution(text) => {
                self.prose(Span::styled("! ", theme.warning.bold()), text, theme.warning)
            }
            Block::Quote(text) => self.literal(none, text, plain),
            Block::Frame { depth, title, details } => {
                let indent = " ".repeat((*depth).min(8));
                self.literal(Span::raw(indent.clone()), title, theme.strong);
                details.iter().for_each(|detail| {
                    self.literal(Span::raw(format!("{indent}  ")), detail, theme.faint)
                });
            }
            Block::Code(code) | Block::Source { code, .. } => {
                let mut open = Open::Nothing;
                for line in cleaned(code).trim_end().lines() {
                    self.wrap(blank(2), &go_colors::spans(line, &mut open, &theme));
                }
            }
        }
    }

    fn literal(&mut self, lead: Span<'static>, text: &str, style: Style) {
        self.wrap(lead, &[styled(cleaned(text), style)]);
    }

    fn prose(&mut self, lead: Span<'static>, text: &str, style: Style) {
        let code = self.theme.code;
        // Without a colour, only the backticks show where code ends.
        let tick = if code.fg.is_some() { "" } else { "`" };
        let piece = |(text, is_code): (&str, bool)| {
            if is_code { styled(format!("{tick}{text}{tick}"), code) } else { styled(text, style) }
        };
        self.wrap(lead, &spans(&cleaned(text)).map(piece).collect::<Vec<_>>());
    }

    fn wrap(&mut self, lead: Span<'static>, text: &[Span]) {
        let rows = wrap(text, self.width.saturating_sub(lead.width()), MAX_LINES);
        self.lines.extend(hanging(lead, rows).map(Line::from));
    }
}

fn cleaned(text: &str) -> String {
    sanitize(&shortened(text, MAX_BLOCK_CHARS)).replace('\t', "  ")
}
