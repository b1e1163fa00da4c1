//! Reads one error as nested templates: the reading that explains the most wording wins.

mod aggregate;
mod evidence;
mod field_error;
mod hop;
mod node;
mod placement;

use std::rc::Rc;

use foldhash::HashMap;

pub use field_error::has_field_error;
pub use node::{Form, Node, RawHop};

use super::haystack::{Haystack, Span, find};
use super::matcher::Matcher;
use crate::message::SiteKind;
use crate::message::verbs::unquote;
use field_error::FieldError;
use node::{better, covering};

/// Deeper hops stay in the value of the last one.
const MAX_DEPTH: usize = 32;
/// Placements weighed for one message, which bounds the time that any text can take.
const MAX_WORK: usize = 1_500;
const MAX_STARTS_PER_TEMPLATE: usize = 256;

pub struct ChainReader<'a> {
    pub matcher: &'a Matcher,
    pub haystack: &'a Haystack<'a>,
    /// Where some template's first wording stands, sorted.
    starts: Vec<(usize, usize)>,
    fields: Vec<FieldError>,
    /// The separators after which a known message or a field error may begin, sorted.
    list_breaks: Vec<usize>,
    memo: HashMap<(usize, usize), Option<Rc<Node>>>,
    work: usize,
    /// Where the message being read surely ends. Wording of several lines may run on past it.
    message_end: usize,
}

impl<'a> ChainReader<'a> {
    pub fn new(matcher: &'a Matcher, haystack: &'a Haystack<'a>) -> Self {
        Self::of(
            matcher.templates.candidates(&matcher.catalog, &haystack.squeezed),
            matcher,
            haystack,
        )
    }

    /// It looks only for these templates.
    pub fn of(candidates: Vec<usize>, matcher: &'a Matcher, haystack: &'a Haystack<'a>) -> Self {
        let mut starts = Vec::new();
        for number in candidates {
            let Some(first) = matcher.format(number).first_wording() else { continue };
            let next = |from: usize| Some(from + find(&haystack.squeezed[from..], first)?);
            let positions = std::iter::successors(next(0), |at| next(at + 1));
            starts.extend(positions.take(MAX_STARTS_PER_TEMPLATE).map(|at| (at, number)));
        }
        starts.sort_unstable();
        let fields = field_error::find_all(haystack);
        let mut reader = Self {
            matcher,
            haystack,
            starts,
            fields,
            list_breaks: Vec::new(),
            memo: HashMap::default(),
            work: MAX_WORK,
            message_end: 0,
        };
        reader.list_breaks = reader.find_list_breaks();
        reader
    }

    fn begin(&mut self, message: &Span) {
        (self.work, self.message_end) = (MAX_WORK, message.end);
        self.memo.clear();
    }

    /// Reads a whole message.
    pub fn read_message(&mut self, span: Span) -> Option<Rc<Node>> {
        self.begin(&span);
        self.read(span, 0)
    }

    /// Whether a convincing message begins exactly at the start of `span`.
    pub fn begins_message(&mut self, span: Span) -> bool {
        self.begin(&span);
        let start = self.haystack.offset(span.start);
        self.anchored(span, 0).is_some_and(|node| node.is_convincing() && node.span.start == start)
    }

    pub fn read(&mut self, span: Span, depth: usize) -> Option<Rc<Node>> {
        if span.is_empty() || depth > MAX_DEPTH {
            return None;
        }
        if let Some(known) = self.memo.get(&(span.start, span.end)) {
            return known.clone();
        }
        let node = self.quoted(&span, depth).or_else(|| {
            let at_start =
                self.aggregate(span.clone(), depth).or_else(|| self.anchored(span.clone(), depth));
            let node = match at_start {
                Some(node) if node.is_convincing() => Some(node),
                doubtful => better(doubtful, self.floating(span.clone(), depth)),
            };
            node.map(Rc::new)
        });
        self.memo.insert((span.start, span.end), node.clone());
        node
    }

    /// A chain that `%q` escaped.
    fn quoted(&mut self, span: &Span, depth: usize) -> Option<Rc<Node>> {
        let text = self.haystack.text(span).strip_prefix('"').filter(|body| body.contains(' '))?;
        let text = unquote(self.haystack.text(span)).or_else(|| {
            // The paste may end before the closing quote.
            self.haystack
                .quote_end(span.start, span.end)
                .is_none()
                .then(|| crate::message::verbs::unescape(text))
        })?;
        let haystack = Haystack::new(&text);
        let mut reader =
            ChainReader { work: self.work / 2, ..ChainReader::new(self.matcher, &haystack) };
        self.work -= reader.work;
        let inner = reader.read(0..haystack.len(), depth + 1);
        self.work += std::mem::take(&mut reader.work);
        drop(reader);
        let inner = Rc::into_inner(inner?)?;
        Some(Rc::new(Node { span: self.haystack.source_span(span), ..inner }))
    }

    fn field_at(&self, at: usize) -> Option<FieldError> {
        let found = self.fields.binary_search_by_key(&at, |field| field.path.start).ok()?;
        Some(self.fields[found].clone())
    }

    fn starts_in(&self, span: &Span) -> &[(usize, usize)] {
        let later = &self.starts[self.starts.partition_point(|(at, _)| *at < span.start)..];
        &later[..later.partition_point(|(at, _)| *at < span.end)]
    }

    fn has_leading_hole(&self, number: usize) -> bool {
        self.matcher.format(number).has_leading_hole()
    }

    fn is_bare_field(&self, number: usize) -> bool {
        self.matcher.templates.all[number]
            .has_kind(&self.matcher.catalog, |kind| kind == Some(SiteKind::BareField))
    }

    /// The best reading that begins exactly at the start of `span`.
    fn anchored(&mut self, span: Span, depth: usize) -> Option<Node> {
        let mut best =
            self.field_at(span.start).and_then(|field| self.field_error(&field, span.end, depth));
        let mut with_leading_hole = Vec::new();
        let starts = self.starts_in(&span).to_vec();
        for (at, number) in starts {
            if self.has_leading_hole(number) {
                with_leading_hole.extend(
                    (at > span.start && !self.is_bare_field(number)).then_some((at, number)),
                );
            } else if at == span.start {
                best = better(best, self.hop(number, None, at, &span, depth));
            }
        }
        // A leading hole could swallow the outer hops, so it gets the span only if nothing else
        // does.
        let is_taken = best.as_ref().is_some_and(Node::is_convincing);
        for (at, number) in with_leading_hole {
            let is_list =
                self.haystack.byte(span.start) == b'[' && self.haystack.byte(at - 1) == b']';
            let passes_on = self.haystack.byte(at) == b':' || self.haystack.byte(at) == b'(';
            if self.clause_start_before(at, span.start) == span.start
                || (!is_taken && (is_list || passes_on))
            {
                best = better(best, self.hop(number, Some(span.start..at), at, &span, depth));
            }
        }
        best
    }

    /// The start of the clause that holds the text just before `at`.
    fn clause_start_before(&self, at: usize, floor: usize) -> usize {
        let haystack = self.haystack;
        let begins_clause = |at: &usize| {
            haystack.gap(*at).contains('\t')
                || (haystack.has_gap(*at) && matches!(haystack.byte(at - 1), b':' | b',' | b']'))
        };
        (floor.max(at.saturating_sub(400)) + 1..at)
            .rev()
            .find(begins_clause)
            .unwrap_or(floor.max(at.saturating_sub(400)))
    }

    /// The first reading that begins later in `span`, after text that is not kops's.
    fn floating(&mut self, span: Span, depth: usize) -> Option<Node> {
        let mut options: Vec<(usize, Option<(usize, usize)>)> = Vec::new();
        for &(at, number) in
            self.starts_in(&span).iter().filter(|(_, number)| !self.is_bare_field(*number))
        {
            let start = if self.has_leading_hole(number) {
                self.clause_start_before(at, span.start)
            } else {
                at
            };
            options.push((start, Some((at, number))));
        }
        options.extend(self.fields.iter().map(|field| (field.path.start, None)));
        options.retain(|(start, _)| {
            *start > span.start && *start < span.end && self.haystack.is_word_edge(*start)
        });
        options.sort_unstable();
        let (mut best, mut settled_at) = (None, usize::MAX);
        for (start, option) in options {
            // Overlapping readings compete; past the first convincing one, nothing else can.
            if start > settled_at.saturating_add(16) || self.work == 0 {
                break;
            }
            let list_start = start - usize::from(self.haystack.byte(start - 1) == b'[');
            let node =
                self.aggregate(list_start..span.end, depth).filter(Node::is_exact).or_else(|| {
                    match option {
                        Some((at, number)) => self.hop(
                            number,
                            self.has_leading_hole(number).then_some(start..at),
                            at,
                            &span,
                            depth,
                        ),
                        None => self
                            .field_error(&self.field_at(start)?, span.end, depth)
                            .filter(|node| node.score > 0),
                    }
                });
            if node.as_ref().is_some_and(Node::is_convincing) {
                settled_at = settled_at.min(start);
            }
            best = better(best, node);
        }
        best
    }

    fn field_error(&mut self, field: &FieldError, end: usize, depth: usize) -> Option<Node> {
        self.work = self.work.checked_sub(1).filter(|_| field.kind_end <= end)?;
        let span = field.path.start..end;
        let details = field.detail_starts(self.haystack, end);
        let mut readings = details.into_iter().filter_map(|start| self.read(start..end, depth + 1));
        let detail = readings.find(|node| node.score > 0);
        let inner = detail.or_else(|| {
            let bare = self.starts_in(&(field.path.start + 1..field.path.end + 1));
            let bare: Vec<_> =
                bare.iter().copied().filter(|(_, number)| self.is_bare_field(*number)).collect();
            let hops = bare
                .into_iter()
                .map(|(at, number)| self.hop(number, Some(span.start..at), at, &span, depth + 1));
            hops.fold(None, better).map(Rc::new)
        });
        let path = self.haystack.text(&field.path).replace('\n', "");
        let form = Form::Field {
            path,
            kind: field.kind,
            text: self.haystack.text(&span).into(),
            inner: inner.clone(),
        };
        let score = inner.as_ref().map_or(0, |inner| inner.score + field.kind.len() as i32);
        Some(Node {
            score,
            span: covering(self.haystack.source_span(&span), inner.as_deref()),
            form,
        })
    }
}
