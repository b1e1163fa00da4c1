//! What the layout of lines says about which of them are one message.

use crate::decode::lines::{Line, Shape, WRAP_WIDTHS};
use crate::knowledge::marks::MARKS;

/// The lines as one text, and where each begins in it. A line break follows a space, unless it is
/// a hard wrap; [`unwrapped`] undoes those.
pub fn join(lines: &[Line]) -> (String, Vec<usize>) {
    let hard_width = hard_wrap_width(lines);
    let (mut source, mut starts) = (String::new(), Vec::new());
    for (number, line) in lines.iter().enumerate() {
        if let Some(above) = number.checked_sub(1).map(|above| &lines[above]) {
            let is_cut = (above.is_cut || Some(above.width) == hard_width)
                && line.shape == Shape::Plain
                && !is_sibling(above, line)
                && !is_continuation(&line.text);
            // A paste may lose the space at which a line was wrapped; most colons are followed by
            // one.
            let after_colon = above.text.ends_with(':')
                && !line.text.starts_with(|c: char| c == '/' || c.is_ascii_digit());
            source += match (is_cut, above.ends_in_space || line.indent > 0 || after_colon) {
                (true, true) => " ",
                (true, false) => "\n",
                (false, true) => "  \n",
                (false, false) => " \n",
            };
        }
        starts.push(source.len());
        source += &line.text;
    }
    (source, starts)
}

/// Joined text as it was before it was wrapped.
pub fn unwrapped(text: &str) -> String {
    text.split(" \n")
        .map(|line| line.trim_end_matches(' ').replace('\n', ""))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The width at which a terminal cut these lines, whatever word was there, if it surely did.
fn hard_wrap_width(lines: &[Line]) -> Option<usize> {
    let widest =
        lines.iter().map(|line| line.width).max().filter(|widest| WRAP_WIDTHS.contains(widest))?;
    let is_repeated = lines.iter().filter(|line| line.width == widest).count() > 1;
    // Wrapping at words leaves lines that fall short of the width, yet go on.
    let is_at_words = lines.array_windows().any(|[line, next]| {
        (widest - 12..widest - 1).contains(&line.width) && wraps_into(line, next, widest)
    });
    ((is_repeated || is_usual_width(widest)) && !is_at_words).then_some(widest)
}

pub fn is_usual_width(width: usize) -> bool {
    width.is_multiple_of(10) || width == 132
}

pub fn is_continuation(text: &str) -> bool {
    MARKS.continuations.beginning(text).is_some()
}

/// What a line shows of the width that it was wrapped to. A single word may be longer than that.
pub fn wrap_width(line: &Line) -> usize {
    if line.text.contains(' ') { line.width } else { line.width.min(*WRAP_WIDTHS.start()) }
}

/// Whether the next line's first word would not have fitted on this one.
pub fn wraps_into(line: &Line, next: &Line, widest: usize) -> bool {
    let word = next.text.split(' ').next().unwrap_or_default();
    WRAP_WIDTHS.contains(&widest)
        && !word.is_empty()
        && line.width + 1 + word.len() >= widest
        && !is_sibling(line, next)
}

/// Lines that begin alike are entries of one log, not one entry wrapped.
pub fn is_sibling(line: &Line, next: &Line) -> bool {
    fn opening(line: &Line) -> impl Iterator<Item = u8> {
        line.text.bytes().take(12).map(|byte| if byte.is_ascii_digit() { b'0' } else { byte })
    }
    opening(line).eq(opening(next))
}
