//! Weighs one template on the text: its values, what is inside them, and its score.

use std::rc::Rc;

use super::evidence::Evidence;
use super::node::{better, covering};
use super::placement::{Placement, Placer};
use super::{ChainReader, Form, Node, RawHop};
use crate::decode::matching::format::Filler;
use crate::decode::matching::haystack::Span;
use crate::decode::matching::matcher::Matcher;
use crate::decode::matching::templates::Template;
use crate::message::SiteKind;
use crate::message::strength::Strength;

/// Makes one template that explains some wording beat two that share it.
const HOP_COST: i32 = 3;
/// A reading scores one for each byte of wording that it explains, less these.
const MISFIT_COST: i32 = 4;
const LOOSE_END_COST: i32 = 4;
const INEXACT_COST: i32 = 3;
const FLOATING_COST: i32 = 2;
const WORDING_IN_QUOTES_COST: i32 = 2;
const EMPTY_VALUE_COST: i32 = 2;

impl ChainReader<'_> {
    /// The best reading of one template whose first wording is at `at`.
    pub(super) fn hop(
        &mut self,
        number: usize,
        leading: Option<Span>,
        at: usize,
        span: &Span,
        depth: usize,
    ) -> Option<Node> {
        self.work = self.work.checked_sub(1)?;
        let (template, haystack) = (&self.matcher.templates.all[number], self.haystack);
        if depth > 0
            && !template
                .has_kind(&self.matcher.catalog, |kind| kind.is_none_or(SiteKind::is_wrappable))
            && (at > span.start || template.strength(&self.matcher.catalog) < Strength::Strong)
        {
            return None;
        }
        let limit = if span.end == self.message_end { haystack.len() } else { span.end };
        let start = leading.as_ref().map_or(at, |hole| hole.start);
        let placements =
            Placer { haystack, format: self.matcher.format(number), end: span.end, limit }
                .place(leading, at);
        placements
            .into_iter()
            .map(|placement| self.weigh(number, start, placement, span, depth))
            .fold(None, better)
    }

    fn weigh(
        &mut self,
        number: usize,
        start: usize,
        placement: Placement,
        span: &Span,
        depth: usize,
    ) -> Option<Node> {
        let (matcher, haystack) = (self.matcher, self.haystack);
        let template = &matcher.templates.all[number];
        let format = matcher.format(number);
        let steps = &format.steps;
        let strength = template.strength(&matcher.catalog);
        let mut score = steps.iter().map(|step| step.wording.len() as i32).sum::<i32>() - HOP_COST;
        let (mut values, mut inner, mut misfits) = (Vec::new(), None::<Rc<Node>>, 0);
        for (hole, filled) in steps.iter().filter_map(|step| step.hole).zip(&placement.holes) {
            let text = haystack.text(filled);
            let is_last = filled.end + 1 >= placement.end
                && steps[steps.len() - 1].hole.is_some()
                && filled.start > start;
            let can_nest = hole.filler != Filler::Number && text.len() > 4 && *filled != *span;
            let reading = can_nest.then(|| self.read(filled.clone(), depth + 1)).flatten();
            // A short template's name, such as `%s` in `error reading %s: %v`, holds no errors.
            let reading = reading
                .filter(|node| is_last || (node.is_convincing() && strength > Strength::Weak));
            if reading.is_none() {
                misfits += misfit(hole.filler, text, is_last, strength, hole.verbs)?;
            }
            inner = reading.into_iter().chain(inner).max_by_key(|node| node.score);
            let first_value = values.len();
            split_values(text, hole.verbs, &mut values);
            // Wording found inside a quoted string is more likely part of that value.
            score -= WORDING_IN_QUOTES_COST
                * i32::from(
                    !is_last
                        && text.starts_with('"')
                        && haystack.quote_end(filled.start, filled.end).is_none(),
                );
            // Of two templates with the same wording, the one with a verb for each word is right.
            let own = &values[first_value..];
            score += if text.contains('\n') || own.iter().any(String::is_empty) {
                -EMPTY_VALUE_COST * (own.len() as i32 - 1)
            } else {
                own.len() as i32 - 1
            };
        }
        let mut rest =
            if placement.end < span.end { haystack.text(&(placement.end..span.end)) } else { "" };
        let wraps_rest = haystack.byte(placement.end) == b':' && !rest.is_empty();
        if wraps_rest {
            inner = inner.or_else(|| self.read(placement.end + 1..span.end, depth + 1));
        } else if placement.ends_cleanly {
            rest = "";
        }
        let is_anchored = start == span.start;
        let ends_well = placement.ends_cleanly || (wraps_rest && appends_inner(template, matcher));
        let evidence = Evidence {
            strength,
            is_anchored,
            begins_clause: haystack.is_clause_start(start),
            ends_well,
            ends_clause: !haystack.byte(placement.end).is_ascii_alphanumeric(),
            has_misfit: misfits > 0,
            has_leading_hole: self.has_leading_hole(number),
            is_nested: depth > 0,
            has_exact_inner: inner.as_ref().is_some_and(|node| node.is_convincing()),
        };
        let is_exact = if self.is_bare_field(number) {
            // Without a field name of its own it could be any validator's.
            steps[1].wording.starts_with(b".") && ends_well && placement.has_same_case
        } else {
            evidence.is_exact()? && placement.has_same_case
        };
        // Only this tells `load balancer` from `loadbalancer`, and one release's wording from
        // another's.
        let has_period = haystack.byte(placement.end) == b'.';
        let is_verbatim = placement.has_same_spacing && has_period == format.ends_in_period;
        score -= i32::from(!is_verbatim) + i32::from(values.iter().any(String::is_empty));
        score += inner.as_ref().map_or(0, |node| node.score)
            - MISFIT_COST * misfits
            - INEXACT_COST * i32::from(!is_exact)
            - FLOATING_COST * i32::from(!is_anchored)
            - LOOSE_END_COST * i32::from(!ends_well);
        let ends_in_wording =
            steps[steps.len() - 1].hole.is_none_or(|hole| hole.filler != Filler::Any);
        let opening = haystack.source_span(&(start..start + steps[0].wording.len()));
        let hop = RawHop {
            template: number,
            values,
            is_exact,
            is_verbatim,
            strength,
            is_anchored,
            ends_in_wording,
            opening,
        };
        let end = if wraps_rest { span.end } else { placement.end };
        let span = covering(haystack.source_span(&(start..end)), inner.as_deref());
        Some(Node { score, span, form: Form::Hop { hop, rest: rest.into(), inner } })
    }
}

fn appends_inner(template: &Template, matcher: &Matcher) -> bool {
    template.has_kind(&matcher.catalog, |kind| {
        matches!(kind, Some(SiteKind::Wrap | SiteKind::StructuredLog))
    })
}

/// How badly a value that is no error suits its verb; `None` rules the template out.
fn misfit(
    filler: Filler,
    text: &str,
    is_last: bool,
    strength: Strength,
    verbs: u16,
) -> Option<i32> {
    let is_quoted = text.starts_with('"') && (text.ends_with('"') || is_last);
    let words = text
        .split(' ')
        .filter(|word| !word.is_empty())
        .skip(usize::from(verbs) - 1)
        .take(5)
        .count();
    let is_placeholder = text.starts_with('<') && text.ends_with('>');
    Some(match filler {
        _ if is_placeholder => 0,
        Filler::Number if words != 1 => return None,
        Filler::Number => {
            i32::from(!text.contains(|c: char| c.is_ascii_digit()) && strength < Strength::Strong)
        }
        Filler::Quoted if is_quoted || text.starts_with("&{") => 0,
        // People drop the quotes when they hide a name.
        Filler::Quoted => i32::from(words > 1 || strength == Strength::Weak),
        Filler::Any if is_last || is_quoted || text.starts_with(['[', '{', '&']) => 0,
        Filler::Any => i32::from(match strength {
            Strength::Weak => words > 1,
            Strength::Medium => words > 4 && !text.contains([':', '{', '[']),
            Strength::Strong => false,
        }),
    })
}

/// Shares a hole's text among its verbs: a word or a quoted string each, and the rest to the last.
fn split_values(mut text: &str, verbs: u16, values: &mut Vec<String>) {
    for _ in 1..verbs {
        let quoted = crate::message::verbs::quoted_length(text.as_bytes());
        let (value, rest) =
            text.split_at(quoted.or(text.find(char::is_whitespace)).unwrap_or(text.len()));
        values.push(value.into());
        text = rest.trim_start();
    }
    values.push(text.into());
}
