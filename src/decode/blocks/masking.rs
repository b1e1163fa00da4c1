//! The one place that masks: before any text is matched, or copied into a finding.
//!
//! A line break may be a space, or a hard wrap inside a secret or its name. So secrets are looked
//! for in both readings, and what either finds is masked.

use std::ops::Range;

use super::secrets;
use crate::decode::lines::{Line, Shape};

const MASK: &str = "[masked]";

/// Lines that one secret runs across become one. It may begin `before` them or end `after`.
pub fn masked_lines(before: &[Line], own: Vec<Line>, after: Option<&Line>) -> Vec<Line> {
    let all: Vec<&Line> = before.iter().chain(&own).chain(after).collect();
    let mut spans = find(&all).into_iter().skip(before.len());
    let mut lines: Vec<Line> = Vec::with_capacity(own.len());
    for mut line in own {
        if !line.fields.is_empty() {
            line.fields = masked(&line.fields);
        }
        let secrets = spans.next().unwrap_or_default();
        if !secrets.spans.is_empty() {
            line.text = replaced(&line.text, &secrets.spans);
        }
        match lines.last_mut().filter(|_| secrets.goes_on) {
            Some(above) => {
                above.text += line.text.strip_prefix(MASK).unwrap_or(&line.text);
                (above.width, above.ends_in_space) = (line.width, line.ends_in_space);
            }
            None => lines.push(line),
        }
    }
    lines
}

/// Raw text with its secrets masked, and as many lines as before.
pub fn masked(text: &str) -> String {
    let as_line = |raw: &str| {
        let text = raw.trim_end_matches(['\r', '\n']);
        let (width, ends_in_space) = (text.chars().count(), text.ends_with(' '));
        Line { text: text.into(), width, ends_in_space, ..Line::default() }
    };
    let lines: Vec<Line> = text.split_inclusive('\n').map(as_line).collect();
    let mut found = find(&Vec::from_iter(&lines)).into_iter();
    let mut masked = String::with_capacity(text.len());
    for raw in text.split_inclusive('\n') {
        masked += &replaced(raw, &found.next().unwrap_or_default().spans);
    }
    masked
}

fn replaced(text: &str, spans: &[Range<usize>]) -> String {
    let (mut masked, mut done) = (String::new(), 0);
    for span in spans {
        masked.extend([&text[done..span.start], MASK]);
        done = span.end;
    }
    masked + &text[done..]
}

/// The secrets of one line.
#[derive(Clone, Default)]
struct Secrets {
    /// In order, and apart.
    spans: Vec<Range<usize>>,
    /// The first began on an earlier line.
    goes_on: bool,
}

/// One for each line, or none if there is no secret.
fn find(lines: &[&Line]) -> Vec<Secrets> {
    let glued = hard_wraps(lines);
    let mut spans = find_in_reading(lines, &vec![false; lines.len()]);
    if glued.contains(&true) {
        spans.extend(find_in_reading(lines, &glued));
    }
    if spans.is_empty() {
        return Vec::new();
    }
    spans.iter_mut().for_each(|span| span.end = end_of_word(span.end, lines, &glued));
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|later, span| {
        let touches = later.start <= span.end;
        span.end = if touches { span.end.max(later.end) } else { span.end };
        touches
    });
    let mut found = vec![Secrets::default(); lines.len()];
    for Range { start, end } in spans {
        for number in start.0..=end.0 {
            let from = if number == start.0 { start.1 } else { 0 };
            let to = if number == end.0 { end.1 } else { lines[number].text.len() };
            found[number].spans.push(from..to);
            found[number].goes_on |= number > start.0;
        }
    }
    found
}

/// A line's position, and an offset in its text.
type Point = (usize, usize);

fn find_in_reading(lines: &[&Line], glued: &[bool]) -> Vec<Range<Point>> {
    let (mut text, mut starts) = (String::new(), Vec::with_capacity(lines.len()));
    for (line, is_glued) in lines.iter().zip(glued) {
        let has_space = text.is_empty() || text.ends_with(' ') || line.text.starts_with(' ');
        text += if *is_glued || has_space { "" } else { " " };
        starts.push(text.len());
        text += &line.text;
    }
    let point = |offset: usize, number: usize| {
        (number, (offset - starts[number]).min(lines[number].text.len()))
    };
    let spans = secrets::find(&text).into_iter().map(|Range { start, end }| {
        let first = starts.partition_point(|own| *own <= start) - 1;
        point(start, first)..point(end, starts.partition_point(|own| *own < end) - 1)
    });
    spans.collect()
}

/// A secret that reaches a hard wrap goes on after it.
fn end_of_word((mut number, mut offset): Point, lines: &[&Line], glued: &[bool]) -> Point {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=_.~-".contains(byte);
    while offset == lines[number].text.len() && glued.get(number + 1) == Some(&true) {
        match lines[number + 1].text.bytes().take_while(is_part).count() {
            0 => break,
            length => (number, offset) = (number + 1, length),
        }
    }
    (number, offset)
}

/// For each line, whether it may begin in the middle of the last one's word.
fn hard_wraps(lines: &[&Line]) -> Vec<bool> {
    let widest = lines.iter().map(|line| line.width).max().unwrap_or(0);
    let width_at = |number: Option<usize>| Some(lines.get(number?)?.width);
    let is_glued = |number: usize| {
        let (above, line) = (lines[number.checked_sub(1)?], lines[number]);
        let is_full = above.width == widest
            || super::wrapping::is_usual_width(above.width)
            || [number.checked_sub(2), Some(number)].map(width_at).contains(&Some(above.width));
        let is_plain = line.shape == Shape::Plain && line.header.is_none() && line.indent == 0;
        let is_wrapped = is_full && above.width > 0 && line.width <= above.width;
        Some(is_plain && !above.ends_in_space && (above.is_cut || is_wrapped))
    };
    (0..lines.len()).map(|number| is_glued(number).unwrap_or(false)).collect()
}
