//! Lists of errors, whose members have commas and brackets of their own.

use super::{ChainReader, Form, Node};
use crate::decode::matching::haystack::{Haystack, Span};

const MAX_MEMBERS: usize = 100;

fn is_separator(haystack: &Haystack, at: usize) -> bool {
    matches!(haystack.byte(at), b',' | b';') && haystack.has_gap(at + 1)
}

impl ChainReader<'_> {
    pub(super) fn find_list_breaks(&self) -> Vec<usize> {
        let haystack = self.haystack;
        let separators = memchr::memchr2_iter(b',', b';', &haystack.squeezed)
            .filter(|at| is_separator(haystack, *at));
        let separators: Vec<usize> = separators.chain([haystack.len()]).collect();
        let is_break = |[at, next]: &&[usize; 2]| {
            let mut starts = self.starts_in(&(at + 1..*next)).iter();
            self.field_at(at + 1).is_some()
                || starts.any(|&(start, number)| start == at + 1 || self.has_leading_hole(number))
        };
        separators.array_windows().filter(is_break).map(|[at, _]| *at).collect()
    }

    /// `[a, b]`, and lists without brackets whose members are known messages.
    pub(super) fn aggregate(&mut self, span: Span, depth: usize) -> Option<Node> {
        let haystack = self.haystack;
        let is_bracketed = haystack.byte(span.start) == b'[';
        let inside = span.start + usize::from(is_bracketed)..span.end;
        let first_break =
            self.list_breaks.get(self.list_breaks.partition_point(|at| *at < span.start));
        if !is_bracketed && first_break.is_none_or(|at| *at >= span.end) {
            return None;
        }
        let close = is_bracketed
            .then(|| haystack.top_level(inside.clone()).find(|at| haystack.byte(*at) == b']'))
            .flatten();
        if close.is_some_and(|close| close + 2 < span.end && !haystack.is_line_break(close + 1)) {
            return None;
        }
        let inside = inside.start..close.unwrap_or(span.end);
        let is_separator = |at: &usize| is_separator(haystack, *at);
        let mut members: Vec<Span> = Vec::new();
        let mut start = inside.start;
        for separator in
            haystack.top_level(inside.clone()).filter(is_separator).take(4 * MAX_MEMBERS)
        {
            if members.len() < MAX_MEMBERS
                && self.divides(start..separator, inside.end, is_bracketed, depth)
            {
                members.push(start..separator);
                start = separator + 1;
            }
        }
        if members.is_empty() {
            return None;
        }
        members.push(start..inside.end);
        let members: Vec<_> = members
            .into_iter()
            .map(|member| (haystack.text(&member).to_owned(), self.read(member, depth + 1)))
            .collect();
        let score =
            members.iter().filter_map(|(_, node)| node.as_ref()).map(|node| node.score).sum();
        Some(Node { score, span: haystack.source_span(&span), form: Form::Many(members) })
    }

    /// Whether the separator after `member` ends it, or is only a comma of its own.
    fn divides(&mut self, member: Span, list_end: usize, is_bracketed: bool, depth: usize) -> bool {
        let next = member.end + 1;
        if self.field_at(next).is_some() {
            return is_bracketed || self.field_at(member.start).is_some();
        }
        // Members often begin alike; without brackets it takes more to be sure.
        let opening =
            |at: usize| self.haystack.squeezed.get(at..at + if is_bracketed { 8 } else { 20 });
        if opening(next).is_some() && opening(member.start) == opening(next) {
            return true;
        }
        let next_end = self
            .haystack
            .top_level(next..list_end)
            .find(|at| self.haystack.byte(*at) == b',')
            .unwrap_or(list_end);
        let begins_known = [next_end, list_end].into_iter().any(|end| {
            self.anchored(next..end, depth + 1).is_some_and(|node| node.is_convincing())
        });
        if !begins_known && !is_bracketed {
            return false;
        }
        // Without brackets, an open-ended first member is likelier a wrapper around the whole list.
        let is_closed = self.anchored(member, depth + 1).is_some_and(|node| {
            let Form::Hop { hop, inner: None, .. } = &node.form else { return false };
            hop.is_exact
                && (hop.ends_in_wording
                    || hop.values.last().is_some_and(|value| !value.contains(' ')))
        });
        if is_bracketed { begins_known || is_closed } else { is_closed }
    }
}
