//! What a span of text was read as.

use std::rc::Rc;

use crate::decode::matching::haystack::Span;
use crate::message::strength::Strength;

#[derive(Clone, Debug)]
pub struct RawHop {
    pub template: usize,
    pub values: Vec<String>,
    pub is_exact: bool,
    /// Down to its spaces and its full stop.
    pub is_verbatim: bool,
    pub strength: Strength,
    /// It begins where its parent's value, or the message, begins.
    pub is_anchored: bool,
    /// Its end is fixed by its wording, or by a number or a closing quote.
    pub ends_in_wording: bool,
    /// Where its first wording is in the source text.
    pub opening: Span,
}

pub struct Node {
    pub score: i32,
    /// In the source text of its haystack.
    pub span: Span,
    pub form: Form,
}

pub enum Form {
    /// `rest` is foreign text that belongs to the hop but fills none of its verbs.
    Hop {
        hop: RawHop,
        rest: String,
        inner: Option<Rc<Node>>,
    },
    Field {
        path: String,
        kind: &'static str,
        text: String,
        inner: Option<Rc<Node>>,
    },
    /// An aggregate: each member's text, and its reading.
    Many(Vec<(String, Option<Rc<Node>>)>),
}

impl Node {
    /// Whether its outermost hop, if it has one, is beyond doubt.
    pub fn is_exact(&self) -> bool {
        match &self.form {
            Form::Hop { hop, .. } => hop.is_exact,
            Form::Field { .. } | Form::Many(_) => true,
        }
    }

    /// Whether `offset` is in a hop's opening words, or where a nested hop or field error begins.
    pub fn nests_at(&self, offset: usize) -> bool {
        let is_at = |inner: &Rc<Node>| {
            let is_floating = matches!(&inner.form, Form::Hop { hop, .. } if !hop.is_anchored);
            !is_floating && (inner.span.start.abs_diff(offset) <= 2 || inner.nests_at(offset))
        };
        match &self.form {
            Form::Hop { hop, .. } if hop.is_anchored && hop.opening.contains(&offset) => true,
            Form::Hop { inner, .. } | Form::Field { inner, .. } => inner.iter().any(is_at),
            Form::Many(members) => {
                members.iter().filter_map(|(_, member)| member.as_ref()).any(is_at)
            }
        }
    }

    pub(super) fn is_convincing(&self) -> bool {
        match &self.form {
            Form::Hop { hop, inner: None, .. } if hop.strength == Strength::Weak => false,
            _ => self.is_exact(),
        }
    }
}

pub(super) fn better(best: Option<Node>, other: Option<Node>) -> Option<Node> {
    match (best, other) {
        (Some(best), Some(other)) => Some(if other.score > best.score { other } else { best }),
        (best, other) => best.or(other),
    }
}

/// An inner message of several lines may end after the span that it was looked for in.
pub(super) fn covering(span: Span, inner: Option<&Node>) -> Span {
    span.start..inner.map_or(span.end, |inner| inner.span.end.max(span.end))
}
