//! Divides a block of lines into messages, and decodes each.
//!
//! Which lines continue a message cannot be told from layout alone, so a line also starts a new
//! message when a known one begins there.

use super::branch::Branch;
use super::chain::{ChainReader, Node};
use super::credibility::{is_closed, is_credible, is_garbled};
use super::haystack::{Haystack, Span};
use super::matcher::Matcher;
use super::occurrence::Occurrence;
use super::signatures::Hits;
use crate::decode::blocks::wrapping::{is_continuation, is_sibling, join, wrap_width, wraps_into};
use crate::decode::blocks::{panic, terraform};
use crate::decode::lines::{Line, Shape};
use crate::knowledge::marks::Level;
use crate::knowledge::programs::{Program, TERRAFORM};
use crate::message::strength::reports_trouble;

/// Lines of a command's output in which a cause is still looked for.
const MAX_OUTPUT_LINES: usize = 24;
/// A cause below this is a guess, which a command's output may better.
const GENERIC_SPECIFICITY: u32 = 20;
/// A shorter line must say that it is about trouble to be compared with every message.
const MIN_UNMARKED_BYTES: usize = 40;
/// Of a longer passage in which nothing was found, the later lines are not tried again.
const MAX_RETRIED_LINES: usize = 8;
/// Of a panic's trace, for signatures that name a function.
const SIGNED_TRACE_LINES: usize = 12;

/// `lines` are one block's. Where a `daemon` is known to have written them, any trouble counts,
/// though nothing explains it.
pub fn decode(matcher: &Matcher, lines: &[Line], daemon: Option<&Program>) -> Vec<Occurrence> {
    let is_foreign = daemon.is_some_and(|daemon| !daemon.is_built_from_kops());
    let (source, starts) = join(lines);
    let haystack = Haystack::new(&source);
    let reader = match daemon.is_none_or(|daemon| matcher.has_messages_of(daemon)) {
        true => ChainReader::new(matcher, &haystack),
        false => ChainReader::of(Vec::new(), matcher, &haystack),
    };
    let mut block =
        Block { lines, starts, reader, has_daemon: daemon.is_some(), is_foreign, out: Vec::new() };
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        next = match line.shape {
            Shape::Prompt | Shape::Boundary => next + 1,
            shape if line.text.is_empty() && shape != Shape::Failure => next + 1,
            _ if panic::begins(&line.text) => block.panic(next),
            _ => block.diagnostic(next).unwrap_or_else(|| block.message(next)),
        };
    }
    block.out
}

struct Block<'a> {
    lines: &'a [Line],
    /// Where each line begins in the haystack's source.
    starts: Vec<usize>,
    reader: ChainReader<'a>,
    has_daemon: bool,
    is_foreign: bool,
    out: Vec<Occurrence>,
}

impl<'a> Block<'a> {
    /// The lines from `first` up to `end`.
    fn span(&self, first: usize, end: usize) -> Span {
        let haystack = self.reader.haystack;
        let position = |line: usize| {
            self.starts.get(line).map_or(haystack.len(), |offset| haystack.position(*offset))
        };
        position(first)..position(end)
    }

    fn text(&self, first: usize, end: usize) -> &'a str {
        self.reader.haystack.text(&self.span(first, end))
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
            || line.shape != Shape::Plain
            || (line.hint.is_some() && line.time.is_some())
            || panic::begins(&line.text)
            || self.reader.begins_message(self.span(number, self.reach(number)))
    }

    /// Whether the message at line `first` has a hop that opens at, or across, the start of line
    /// `number`.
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
            // Two full lines of one message show the width, however alike the next begins.
            let is_cut =
                end > first + 1 && above.width == lines[first].width && above.width == widest;
            let is_wrapped =
                (is_cut || wraps_into(above, line, widest)) && !is_sibling(&lines[first], line);
            let is_laid_out =
                line.indent > lines[first].indent || line.text.starts_with(['}', ']', ':']);
            let goes_on = match line.shape {
                // Some mail and chat programs put a blank line after every line.
                _ if line.text.is_empty() => {
                    lines.get(end + 1).is_some_and(|next| is_continuation(&next.text))
                }
                Shape::Prompt => is_wrapped && line.text.starts_with(['k', '`']),
                Shape::Plain if is_expected || is_continuation(&line.text) => true,
                Shape::Plain => {
                    (is_wrapped || is_laid_out || above.is_cut)
                        && (!self.stands_alone(end) || self.is_nested(first, end))
                }
                _ => false,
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
        let (matcher, line) = (self.reader.matcher, &self.lines[first]);
        let mut end = self.message_end(first);
        let node = self.reader.read_message(self.span(first, end));
        let is_info = line.header_level() == Some(Level::Info);
        let is_marked = matches!(line.shape, Shape::Failure | Shape::TableRow)
            || (line.header.is_some() && (!is_info || line.has_error_key));
        let node = node
            .filter(|node| is_marked || is_credible(matcher, node, self.text(first, end), is_info));
        if let Some(node) = &node {
            let covered = self.starts.partition_point(|start| *start < node.span.end);
            end = if is_closed(node) { covered.max(first + 1) } else { covered.max(end) };
        } else if is_garbled(self.text(first, end)) {
            return end;
        } else if is_info && !is_marked {
            return self.info(first, end);
        }
        let is_open = node.as_deref().map_or(is_marked || self.is_foreign, |node| !is_closed(node));
        let found_before = self.out.len();
        for branch in self.branches(node.as_deref(), first, end, is_marked) {
            let mut found = self.occurrence(branch, first, end);
            if is_open && found.member.is_none() {
                end = self.read_output(&mut found, first, end);
            }
            let is_trouble = || match found.level {
                Some(level) if self.has_daemon => level >= Level::Warning,
                None if self.is_foreign => reports_trouble(&found.text),
                _ => found.header.as_ref().is_some_and(|header| header.level >= Level::Error),
            };
            if found.is_explained()
                || (!found.text.is_empty() && (found.is_fatal() || is_trouble()))
            {
                self.out.push(found);
            }
        }
        if self.out.len() > found_before || end - first > MAX_RETRIED_LINES {
            end
        } else {
            first + 1
        }
    }

    /// An info line that holds no message of kops's counts only by a signature.
    fn info(&mut self, first: usize, end: usize) -> usize {
        let (matcher, line) = (self.reader.matcher, &self.lines[first]);
        let end =
            (first + 1..end).find(|later| self.lines[*later].indent <= line.indent).unwrap_or(end);
        let mut found = Occurrence::at(line, self.text(first, end));
        found.hits = matcher.hits_in(&found.whole(), &[]);
        self.out.extend(matcher.is_telling(&found.hits).then_some(found));
        end
    }

    /// One for each member of an aggregate, with the hops that only resemble the text.
    fn branches(
        &self,
        node: Option<&Node>,
        first: usize,
        end: usize,
        is_marked: bool,
    ) -> Vec<Branch> {
        let (matcher, text) = (self.reader.matcher, self.text(first, end));
        let mut branches = Vec::new();
        match node {
            Some(node) => Branch::default().extend(node, &mut branches),
            None => branches.push(Branch::of_foreign(text)),
        }
        let is_error =
            is_marked || node.is_some() || text.len() > MIN_UNMARKED_BYTES || reports_trouble(text);
        if (is_error && (node.is_some() || !self.is_foreign))
            || !matcher.templates.patterns.is_empty()
        {
            branches =
                branches.into_iter().flat_map(|it| it.explain_rest(matcher, is_marked)).collect();
        }
        let source = self.reader.haystack.source;
        let skipped = node.and_then(|node| source.get(self.starts[first]..node.span.start));
        if let Some(skipped) = skipped.filter(|skipped| !skipped.is_empty()) {
            branches.iter_mut().for_each(|branch| branch.explain_start(matcher, skipped));
        }
        branches
    }

    fn occurrence(&self, mut branch: Branch, first: usize, end: usize) -> Occurrence {
        let (matcher, text) = (self.reader.matcher, self.text(first, end));
        let cause = branch.settle_cause(matcher, text);
        let mut found =
            Occurrence { links: branch.links, cause, ..Occurrence::at(&self.lines[first], text) };
        if let Some(member) = branch.member {
            found.narrow_to(member);
        }
        found.hits = matcher.hits_in(&found.whole(), &[]);
        found
    }

    /// Adds the lines after a message if they explain it better, and returns its end.
    fn read_output(&mut self, found: &mut Occurrence, first: usize, end: usize) -> usize {
        let (matcher, output_end) = (self.reader.matcher, self.output_end(end));
        if output_end == end {
            return end;
        }
        let is_vague = found.cause.as_ref().is_none_or(|own| own.specificity < GENERIC_SPECIFICITY);
        let cause = is_vague.then(|| matcher.cause_in(self.text(end, output_end))).flatten();
        let cause =
            cause.filter(|it| found.cause.as_ref().is_none_or(|own| it.rank() > own.rank()));
        let hits = matcher.hits_in(self.text(first, output_end), &[]);
        let is_better = matcher.is_telling(&hits) && !matcher.is_telling(&found.hits);
        if cause.is_none() && !is_better {
            return end;
        }
        (found.cause, found.hits) = (cause.or(found.cause.take()), hits);
        found.text = self.text(first, output_end).into();
        output_end
    }

    /// Terraform's diagnostic at line `first`, if there is one; returns the line after it.
    fn diagnostic(&mut self, first: usize) -> Option<usize> {
        let diagnostic =
            terraform::diagnostic(&self.lines[first..]).filter(|_| !self.is_foreign)?;
        let (matcher, line, end) =
            (self.reader.matcher, &self.lines[first], first + diagnostic.length);
        let terraform = Program::named(TERRAFORM);
        if !diagnostic.is_sure && self.reader.begins_message(self.span(first, self.reach(first))) {
            return None;
        }
        let hits: Hits = matcher.hits_in(self.text(first, end), &[]);
        let is_signed =
            || matcher.signatures_of(&hits).any(|it| it.program_at_fault() == terraform);
        (diagnostic.is_sure || is_signed()).then_some(())?;
        let level = (line.shape != Shape::Failure).then_some(Level::Warning);
        let found = Occurrence::at(line, self.text(first, end));
        self.out.push(Occurrence { unit: terraform, level, hits, ..found });
        Some(end)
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
        let (matcher, line) = (self.reader.matcher, &self.lines[first]);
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
        let (cause, frames) = (matcher.cause_in(&line.text), panic::kops_frames(trace));
        let signed = self.text(first, first + 1 + trace.len().min(SIGNED_TRACE_LINES));
        let hits = matcher.hits_in(signed, &frames);
        let (shape, frames) = (Shape::Failure, Some(frames));
        let found = Occurrence::at(line, &line.text);
        self.out.push(Occurrence { header: None, shape, links, cause, hits, frames, ..found });
        first + 1 + trace.len()
    }
}
