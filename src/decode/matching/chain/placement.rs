//! The ways in which one template can lie on the text, given where its first wording is.

use crate::decode::matching::format::{Filler, Format, Step};
use crate::decode::matching::haystack::{Haystack, Span, find};

const MAX_PLACEMENTS: usize = 4;
/// Tries for one template at one position; this keeps the search linear in the text.
const MAX_TRIES: usize = 48;
/// Wording this short, such as `: `, also occurs inside values, so later ones are tried too.
const SEPARATOR_BYTES: usize = 2;

#[derive(Clone, Debug)]
pub struct Placement {
    /// What fills each hole, a leading one included.
    pub holes: Vec<Span>,
    pub end: usize,
    pub has_same_case: bool,
    pub has_same_spacing: bool,
    /// It ends where its text does, or at the end of a line.
    pub ends_cleanly: bool,
}

pub struct Placer<'a> {
    pub haystack: &'a Haystack<'a>,
    pub format: &'a Format,
    /// Where the text to explain ends.
    pub end: usize,
    /// How far wording may reach: a template of several lines runs on past its first line's end.
    pub limit: usize,
}

impl Placer<'_> {
    /// `leading` is what fills a hole before the first wording, which is at `at`.
    pub fn place(&self, leading: Option<Span>, at: usize) -> Vec<Placement> {
        let steps = &self.format.steps[usize::from(leading.is_some())..];
        let start = Placement {
            holes: leading.into_iter().collect(),
            end: at,
            has_same_case: true,
            has_same_spacing: true,
            ends_cleanly: false,
        };
        let (mut found, mut tries) = (Vec::new(), MAX_TRIES);
        if steps.first().is_some_and(|step| self.fits(step, at)) {
            self.extend(start, steps, at, &mut found, &mut tries);
        }
        found
    }

    fn fits(&self, step: &Step, at: usize) -> bool {
        let end = at + step.wording.len();
        let is_last_word = step.hole.is_none() && !self.haystack.is_word_edge(end);
        end <= self.limit
            && !is_last_word
            && (!step.gap_before || self.haystack.has_gap(at))
            && (!step.gap_after || self.haystack.has_gap(end))
    }

    /// Goes on from a placement whose next step, the first of `steps`, has its wording at `at`.
    fn extend(
        &self,
        mut so_far: Placement,
        steps: &[Step],
        at: usize,
        found: &mut Vec<Placement>,
        tries: &mut usize,
    ) {
        let [step, later @ ..] = steps else { return };
        so_far.has_same_case &= self.haystack.has_case_of(at, &step.cased);
        let after = at + step.wording.len();
        so_far.has_same_spacing &=
            self.haystack.source_span(&(at..after)).len() == step.spaced_length;
        let Some(next) = later.first() else {
            let hole = step.hole.map(|hole| after..self.last_hole_end(hole.filler, after));
            so_far.end = hole.as_ref().map_or(after, |hole| hole.end);
            so_far.holes.extend(hole);
            so_far.ends_cleanly = self.is_clean_end(so_far.end);
            return found.push(so_far);
        };
        let wording = &next.wording;
        // Values stay within the message; only wording carries it on to a later line.
        let reach =
            (self.end.max(after) + wording.len()).max(after + wording.len() + 160).min(self.limit);
        let past_quotes = self.haystack.quote_end(after, reach).filter(|_| wording[0] != b'"');
        for mut from in past_quotes.into_iter().chain([after]) {
            let before = found.len();
            while *tries > 0 && found.len() < MAX_PLACEMENTS {
                let Some(offset) =
                    self.haystack.squeezed.get(from..reach).and_then(|rest| find(rest, wording))
                else {
                    break;
                };
                let position = from + offset;
                from = position + 1;
                *tries -= 1;
                let leaves_message = !self.format.has_line_break
                    && position > self.end.max(after)
                    && self.haystack.text(&(after..position + 1)).contains('\n');
                if !self.fits(next, position) || leaves_message {
                    continue;
                }
                let mut longer = so_far.clone();
                longer.holes.push(after..position);
                self.extend(longer, later, position, found, tries);
                let is_settled = found.len() > before
                    && wording.len() > SEPARATOR_BYTES
                    && found[found.len() - 1].ends_cleanly;
                if is_settled {
                    break;
                }
            }
            if found.len() > before {
                return;
            }
        }
    }

    /// A number or a quoted string ends by itself; anything else takes the rest.
    fn last_hole_end(&self, filler: Filler, start: usize) -> usize {
        let end = if start > self.end {
            (start..self.limit).find(|at| self.haystack.is_line_break(*at)).unwrap_or(self.limit)
        } else {
            self.end
        };
        let own_end = match filler {
            Filler::Quoted => self.haystack.quote_end(start, end),
            Filler::Number => (start + 1..end).find(|at| {
                self.haystack.has_gap(*at) || !self.haystack.byte(*at).is_ascii_alphanumeric()
            }),
            Filler::Any => {
                (self.format.ends_in_period && end > start && self.haystack.byte(end - 1) == b'.')
                    .then(|| end - 1)
            }
        };
        own_end.unwrap_or(end)
    }

    fn is_clean_end(&self, at: usize) -> bool {
        let is_end = |at: usize| at >= self.end || self.haystack.is_line_break(at);
        (at..at + 4)
            .take_while(|after| {
                *after == at || b".\"'`])!".contains(&self.haystack.byte(after - 1))
            })
            .any(is_end)
    }
}
