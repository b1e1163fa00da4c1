//! Printing a document: as JSON, as Markdown, or as text for a terminal or a pipe.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use super::arguments::Format;
use super::output::Output;
use crate::message::Severity;
use crate::present::{Block, markdown};
use crate::text::{one_line, sanitize};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();
const LABEL_WIDTH: usize = 12;

/// `value` as JSON, or else the document that `blocks` makes of it.
pub fn print<T: Serialize>(
    out: &mut Output,
    format: Format,
    value: &T,
    blocks: impl FnOnce(&T) -> Vec<Block>,
) -> io::Result<()> {
    match format {
        Format { json: true, .. } => out.json(value, true),
        Format { markdown: true, .. } => out.write_all(markdown::render(&blocks(value)).as_bytes()),
        Format { .. } => as_text(&blocks(value), out),
    }
}

fn as_text(blocks: &[Block], out: &mut Output) -> io::Result<()> {
    for (position, block) in blocks.iter().enumerate() {
        let is_first_frame = matches!(block, Block::Frame { depth: 0, .. });
        if position > 0
            && (is_first_frame
                || matches!(block, Block::Title(..) | Block::Heading(_) | Block::Caution(_)))
        {
            out.line("")?;
        }
        match block {
            Block::Title(title, severity) => paragraph(
                out,
                (color_of(*severity).bold(), &format!("{severity}: ")),
                BOLD,
                &one_line(title),
            )?,
            Block::Heading(heading) => paragraph(out, (PLAIN, ""), ACCENT.bold(), heading)?,
            Block::Prose(text) => paragraph(out, (PLAIN, "  "), PLAIN, text)?,
            Block::Step(number, text) => {
                paragraph(out, (ACCENT, &format!("  {number}. ")), PLAIN, text)?
            }
            Block::Bullet(text) => paragraph(out, (ACCENT, "  - "), PLAIN, text)?,
            Block::Fact(label, value) => paragraph(
                out,
                (DIM, &format!("  {:LABEL_WIDTH$} ", one_line(label))),
                PLAIN,
                value,
            )?,
            Block::Aside(text) | Block::Link(text) | Block::Quote(text) => {
                paragraph(out, (PLAIN, "  "), DIM, text)?
            }
            Block::Caution(text) => {
                paragraph(out, (color_of(Severity::Warning).bold(), "note: "), PLAIN, text)?
            }
            Block::Frame { depth, title, details } => {
                let indent = " ".repeat(2 * (*depth).min(8));
                paragraph(
                    out,
                    (ACCENT, &format!("{indent}{} ", if *depth == 0 { " " } else { "└" })),
                    BOLD,
                    title,
                )?;
                details.iter().try_for_each(|detail| {
                    paragraph(out, (PLAIN, &format!("{indent}    ")), DIM, detail)
                })?;
            }
            Block::Code(code) => {
                code.lines().try_for_each(|line| out.line(&format!("    {line}")))?
            }
            Block::Source { code, first_line, marked_line } => {
                for (number, line) in (u64::from(*first_line)..).zip(code.lines()) {
                    let is_marked = marked_line.map(u64::from) == Some(number);
                    out.styled(
                        if is_marked { ACCENT.bold() } else { DIM },
                        &format!("{} {number:>5}  ", if is_marked { ">" } else { " " }),
                    )?;
                    out.styled(if is_marked { BOLD } else { PLAIN }, &line.replace('\t', "    "))?;
                    out.line("")?;
                }
            }
        }
    }
    Ok(())
}

fn color_of(severity: Severity) -> Style {
    match severity {
        Severity::Critical | Severity::Error => AnsiColor::Red.on_default(),
        Severity::Warning => AnsiColor::Yellow.on_default(),
        Severity::Info => AnsiColor::Blue.on_default(),
    }
}

/// Wrapped text whose later lines line up after the lead. Long words stay whole, to be copied.
fn paragraph(
    out: &mut Output,
    (lead_style, lead): (Style, &str),
    style: Style,
    text: &str,
) -> io::Result<()> {
    let indent = " ".repeat(lead.chars().count());
    let width = out.width.map_or(usize::MAX, |width| width.saturating_sub(indent.len()).max(20));
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    for (number, line) in textwrap::wrap(&sanitize(text), options).iter().enumerate() {
        out.styled(lead_style, if number == 0 { lead } else { &indent })?;
        out.styled(style, line)?;
        out.line("")?;
    }
    Ok(())
}
