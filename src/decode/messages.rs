//! Divides a block of lines into messages, and decodes each.
//!
//! Which lines continue a message cannot be told from layout alone, so a line also starts a new
//! message when a known one begins there.

use super::Decoder;
use super::chain::{ChainReader, Form, Node};
use super::haystack::{Haystack, Span};
use super::line::{Level, Line, Role};
use super::occurrence::{Branch, Occurrence};
use super::panic;
use super::wrapping::{is_continuation, is_sibling, join, wrap_width, wraps_into};
use crate::message::strength::{Strength, reports_trouble};

/// Lines of a command's output in which a cause is still looked for.
const MAX_OUTPUT_LINES: usize = 24;

/// Decodes lines of which only the first may have a klog header.
pub fn decode(decoder: &Decoder, lines: &[Line]) -> Vec<Occurrence> {
    let (source, starts) = join(lines);
    let haystack = Haystack::new(&source);
    let mut block =
        Block { lines, starts, reader: ChainReader::new(decoder, &haystack), out: Vec::new() };
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        next = match &line.text {
            text if text.is_empty() && line.role != Role::Failure || line.role == Role::Prompt => {
                next + 1
            }
            text if panic::begins(text) => block.panic(next),
            _ => block.message(next),
        };
    }
    block.out
}

struct Block<'a> {
    lines: &'a [Line],
    /// Where each line begins in the haystack's source.
    starts: Vec<usize>,
    reader: ChainReader<'a>,
    out: Vec<Occurrence>,
}

impl Block<'_> {
    /// The lines from `first` up to `end`.
    fn span(&self, first: usize, end: usize) -> Span {
        let haystack = self.reader.haystack;
        let position = |line: usize| {
            self.starts.get(line).map_or(haystack.len(), |offset| haystack.position(*offset))
        };
        position(first)..position(end)
    }

    /// The end of the few lines from `first` on that one message's opening wording may cover.
    fn reach(&self, first: usize) -> usize {
        let reach = (first + 4).min(self.lines.len());
        (first + 1..reach).find(|later| self.lines[*later].text.is_empty()).unwrap_or(reach)
    }

    /// Whether a line is something other than more of the message above it.
    fn stands_alone(&mut self, number: usize) -> bool {
        let line = &self.lines[number];
        line.text.is_empty()
            || line.role != Role::Plain
            || panic::begins(&line.text)
            || self.reader.begins_message(self.span(number, self.reach(number)))
    }

    /// Whether the message at line `first` has a hop that opens at, or across, the start of line `number`.
    fn is_nested(&mut self, first: usize, number: usize) -> bool {
        let reading = self.reader.read_message(self.span(first, self.reach(number)));
        reading.is_some_and(|node| node.nests_at(self.starts[number]))
    }

    /// The end of the lines that surely belong to the message that begins at `first`.
    fn message_end(&mut self, first: usize) -> usize {
        let lines = self.lines;
        let mut widest = wrap_width(&lines[first]);
        let mut end = first + 1;
        while let Some(line) = lines.get(end) {
            let above = &lines[end - 1];
            widest = widest.max(wrap_width(line));
            let is_expected = above.text.ends_with([':', ',', '[', '{']) || above.text.is_empty();
            let is_wrapped = wraps_into(above, line, widest) && !is_sibling(&lines[first], line);
            let is_laid_out =
                line.indent > lines[first].indent || line.text.starts_with(['}', ']', ':']);
            let goes_on = match line.role {
                // Some mail and chat programs put a blank line after every line.
                _ if line.text.is_empty() => {
                    lines.get(end + 1).is_some_and(|next| is_continuation(&next.text))
                }
                // `Example error:` may wrap just before its second word.
                Role::Failure => is_wrapped && above.text.ends_with("Example"),
                Role::Prompt => is_wrapped && line.text.starts_with(['k', '`']),
                Role::Plain if is_expected || is_continuation(&line.text) => true,
                Role::Plain => {
                    (is_wrapped || is_laid_out)
                        && (!self.stands_alone(end) || self.is_nested(first, end))
                }
                Role::TableRow | Role::Prefix => false,
            };
            if !goes_on {
                break;
            }
            end += 1;
        }
        end
    }

    /// Decodes the message at line `first`, and returns the line after it.
    fn message(&mut self, first: usize) -> usize {
        let (decoder, haystack, line) =
            (self.reader.decoder, self.reader.haystack, &self.lines[first]);
        let mut end = self.message_end(first);
        let span = self.span(first, end);
        let node = self.reader.read_message(span.clone());
        let is_info = line.level() == Some(Level::Info);
        let is_marked = matches!(line.role, Role::Failure | Role::TableRow)
            || (line.header.is_some() && !is_info);
        let node = node
            .filter(|node| is_marked || is_credible(decoder, node, haystack.text(&span), is_info));
        if let Some(node) = &node {
            let covered = self.starts.partition_point(|start| *start < node.span.end);
            end = if is_closed(node) { covered.max(first + 1) } else { covered.max(end) };
        } else if is_binary(haystack.text(&span)) {
            return end;
        } else if is_info {
            return (first + 1..end)
                .find(|later| self.lines[*later].indent <= line.indent)
                .unwrap_or(end);
        }
        let text = haystack.text(&self.span(first, end));
        let mut branches = Vec::new();
        match &node {
            Some(node) => Branch::default().extend(node, &mut branches),
            None => branches.push(Branch::of_foreign(text)),
        }
        let skipped = node
            .as_ref()
            .and_then(|node| haystack.source.get(self.starts[first]..node.span.start))
            .unwrap_or_default();
        let is_error = is_marked || node.is_some() || text.len() > 40 || reports_trouble(text);
        let branches = branches.into_iter().flat_map(|branch| {
            match is_error || !decoder.templates.patterns.is_empty() {
                true => branch.explain_rest(decoder, is_marked),
                false => vec![branch],
            }
        });
        let found_before = self.out.len();
        for mut branch in branches.collect::<Vec<_>>() {
            if !skipped.is_empty() {
                branch.explain_start(decoder, skipped);
            }
            let mut cause = branch.settle_cause(decoder, text);
            let mut text = text;
            let is_open =
                node.as_ref().map_or(is_marked, |node| !is_closed(node)) && branch.member.is_none();
            if is_open && cause.as_ref().is_none_or(|cause| cause.specificity < 20) {
                let output_end = self.output_end(end);
                let output = haystack.text(&self.span(end, output_end));
                let further = decoder
                    .causes
                    .find(&decoder.catalog, output)
                    .filter(|further| cause.as_ref().is_none_or(|own| further.rank() > own.rank()));
                if further.is_some() {
                    (cause, end) = (further, output_end);
                    text = haystack.text(&self.span(first, end));
                }
            }
            let is_fatal = line.role == Role::Failure || line.level() == Some(Level::Fatal);
            if !branch.links.is_empty() || cause.is_some() || (is_fatal && !text.is_empty()) {
                let (header, links, member) = (line.header.clone(), branch.links, branch.member);
                self.out.push(Occurrence {
                    line: line.number,
                    header,
                    role: line.role,
                    text: text.into(),
                    member,
                    links,
                    cause,
                    frames: None,
                });
            }
        }
        if self.out.len() > found_before || end - first > 8 { end } else { first + 1 }
    }

    /// The end of the unknown lines from `first` on, which may be a failed command's output.
    fn output_end(&mut self, first: usize) -> usize {
        let last = (first + MAX_OUTPUT_LINES).min(self.lines.len());
        (first..last)
            .find(|number| {
                self.stands_alone(*number)
                    || is_sibling(&self.lines[number - 1], &self.lines[*number])
            })
            .unwrap_or(last)
    }

    fn panic(&mut self, first: usize) -> usize {
        let (decoder, line) = (self.reader.decoder, &self.lines[first]);
        let trace = &self.lines[first + 1..][..panic::trace_length(&self.lines[first + 1..])];
        let span = self.span(first, first + 1);
        let mut branches = Vec::new();
        if let Some(node) = self
            .reader
            .read_message(span.start + "panic:".len()..span.end)
            .filter(|node| node.is_exact())
        {
            Branch::default().extend(&node, &mut branches);
        }
        let is_runtime_error = line.text.contains("runtime error");
        let links = branches
            .pop()
            .filter(|_| !is_runtime_error)
            .map(|branch| branch.links)
            .unwrap_or_default();
        let cause = decoder.causes.find(&decoder.catalog, &line.text);
        let frames = Some(panic::kops_frames(trace));
        self.out.push(Occurrence {
            line: line.number,
            header: None,
            role: Role::Failure,
            text: line.text.clone(),
            member: None,
            links,
            cause,
            frames,
        });
        first + 1 + trace.len()
    }
}

/// Whether much of the text stands for bytes that were not text.
fn is_binary(text: &str) -> bool {
    !text.is_ascii() && text.matches(char::REPLACEMENT_CHARACTER).count() > 4 + text.len() / 10
}

/// Whether a reading stands up on a line that nothing marks as an error.
fn is_credible(decoder: &Decoder, node: &Node, text: &str, is_info: bool) -> bool {
    match &node.form {
        Form::Hop { hop, inner, .. } if is_info => {
            let is_own = hop.is_anchored
                && decoder.templates.all[hop.template].stands_alone_at_info(&decoder.catalog);
            hop.is_exact && (is_own || inner.as_ref().is_some_and(|inner| inner.is_exact()))
        }
        Form::Hop { hop, .. } => {
            (hop.is_exact && hop.strength > Strength::Weak)
                || reports_trouble(text)
                || (hop.is_anchored && hop.strength > Strength::Weak)
        }
        Form::Field { .. } | Form::Many(_) => !is_info && (node.score > 0 || text.contains(':')),
    }
}

/// Whether the error ends with wording of its own, so that later lines cannot be part of it.
fn is_closed(node: &Node) -> bool {
    match &node.form {
        Form::Hop { inner: Some(inner), .. } | Form::Field { inner: Some(inner), .. }
            if inner.span.end >= node.span.end =>
        {
            is_closed(inner)
        }
        Form::Field { inner: Some(inner), .. } => is_closed(inner),
        Form::Hop { hop, rest, inner } => {
            rest.is_empty() && (hop.ends_in_wording || inner.as_deref().is_some_and(is_closed))
        }
        Form::Field { .. } | Form::Many(_) => false,
    }
}
