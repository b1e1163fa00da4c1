//! Styled text, cut and wrapped by the columns that it takes on a screen.

use std::ops::Range;

use ratatui::style::Style;
use ratatui::text::Span;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

pub type Spans = Vec<Span<'static>>;

pub fn styled(text: impl Into<String>, style: Style) -> Span<'static> {
    Span::styled(text.into(), style)
}

pub fn blank(columns: usize) -> Span<'static> {
    Span::raw(" ".repeat(columns))
}

pub fn width_of(spans: &[Span]) -> usize {
    spans.iter().map(Span::width).sum()
}

/// The bytes of `text` that fit in `columns`.
fn fitting_length(text: &str, columns: usize) -> usize {
    let mut used = 0;
    let too_far = text.char_indices().find(|(_, character)| {
        used += character.width().unwrap_or(0);
        used > columns
    });
    too_far.map_or(text.len(), |(at, _)| at)
}

fn text_of(spans: &[Span]) -> String {
    spans.iter().map(|span| &*span.content).collect()
}

/// `bytes` counts through all of the spans.
fn slice(spans: &[Span], bytes: Range<usize>) -> Spans {
    let mut start = 0;
    let parts = spans.iter().filter_map(|span| {
        let own = bytes.start.saturating_sub(start)..bytes.end.saturating_sub(start);
        start += span.content.len();
        let part = span.content.get(own.start..own.end.min(span.content.len()))?;
        (!part.is_empty()).then(|| styled(part, span.style))
    });
    parts.collect()
}

/// At most `width` columns, with an ellipsis if any are cut.
pub fn fit(spans: Spans, width: usize) -> Spans {
    let text = text_of(&spans);
    if fitting_length(&text, width) == text.len() {
        return spans;
    }
    let mut kept = slice(&spans, 0..fitting_length(&text, width.saturating_sub(1)));
    let style = kept.last().map(|span| span.style).unwrap_or_default();
    kept.extend((width > 0).then(|| styled("…", style)));
    kept
}

pub fn fitted(text: &str, width: usize) -> String {
    text_of(&fit(vec![styled(text, Style::new())], width))
}

/// Without its first `columns`.
pub fn skip(spans: Spans, columns: usize) -> Spans {
    match columns {
        0 => spans,
        _ => slice(&spans, fitting_length(&text_of(&spans), columns)..usize::MAX),
    }
}

/// Breaks between words, and inside only one that is wider than a row.
pub fn wrap(spans: &[Span], width: usize, max_rows: usize) -> Vec<Spans> {
    let (whole, width) = (text_of(spans), width.max(4));
    if whole.width() <= width && !whole.contains('\n') {
        return vec![slice(spans, 0..whole.len())];
    }
    let options =
        textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let readable =
        &whole[..fitting_length(&whole, width.saturating_mul(max_rows.saturating_add(1)))];
    let (wrapped, mut from) = (textwrap::wrap(readable, options), 0);
    let rows = wrapped.iter().take(max_rows).enumerate().map(|(number, row)| {
        let start = from + whole[from..].find(&**row).unwrap_or(0);
        from = whole.floor_char_boundary(start + row.len());
        let end_of_line = || whole[start..].find('\n').map_or(whole.len(), |at| start + at);
        let is_last = number + 1 == max_rows;
        if is_last {
            fit(slice(spans, start..end_of_line()), width)
        } else {
            slice(spans, start..from)
        }
    });
    rows.collect()
}

/// `lead` before the first row, and the later rows indented as far.
pub fn hanging(mut lead: Span<'static>, rows: Vec<Spans>) -> impl Iterator<Item = Spans> {
    let indent = lead.width();
    let led = move |row| [vec![std::mem::replace(&mut lead, blank(indent))], row].concat();
    rows.into_iter().map(led)
}

/// `style` laid over the given bytes, which are in order.
pub fn overlaid(spans: Spans, ranges: impl Iterator<Item = Range<usize>>, style: Style) -> Spans {
    let (mut result, mut done) = (Spans::new(), 0);
    for range in ranges {
        result.extend(slice(&spans, done..range.start));
        done = range.end;
        result.extend(slice(&spans, range).into_iter().map(|span| span.patch_style(style)));
    }
    if done == 0 { spans } else { [result, slice(&spans, done..usize::MAX)].concat() }
}

/// `positions` count characters, and are in order.
pub fn highlighted(text: &str, positions: &[usize], style: Style, matched: Style) -> Spans {
    let characters = text.char_indices().enumerate();
    let marked = characters.filter(|(position, _)| positions.binary_search(position).is_ok());
    let mut runs = Vec::from_iter(marked.map(|(_, (at, c))| at..at + c.len_utf8()));
    runs.dedup_by(|next, run| (run.end == next.start).then(|| run.end = next.end).is_some());
    overlaid(vec![styled(text, style)], runs.into_iter(), matched)
}

/// `right` at the end of a row of `width`, to which `left` gives way.
pub fn apart(left: Spans, right: Spans, width: usize) -> Spans {
    let right = fit(right, width / 2);
    let gap = if width_of(&right) == 0 { 0 } else { 2 };
    let left = fit(left, width.saturating_sub(width_of(&right) + gap));
    let gap = blank(width.saturating_sub(width_of(&left) + width_of(&right)));
    [left, vec![gap], right].concat()
}

/// The end of a path that fits, since its file and line matter most.
pub fn tail_of(path: &str, width: usize) -> &str {
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    let fitting = starts.clone().find(|start| path[*start..].width() <= width);
    &path[fitting.or(starts.last()).unwrap_or(0)..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_break_between_words_and_keep_their_styles() {
        let spans = [Span::raw("one two "), styled("世界 four five six", Style::new().bold())];
        let rows = wrap(&spans, 12, 2);
        assert_eq!(
            Vec::from_iter(rows.iter().map(|row| text_of(row))),
            ["one two 世界", "four five s…"]
        );
        assert_eq!((rows[0][1].style, rows[0][0].style), (spans[1].style, spans[0].style));
    }
}
