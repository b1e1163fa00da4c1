//! The advice of an error's hops and causes.

use super::candidate::{Basis, Candidate};
use super::cases::{Judge, Verdict};
use super::situation::Situation;
use super::weights;
use crate::catalog::{Advice, Catalog, Retry};
use crate::decode::diagnosis::attribution::RankedCause;
use crate::decode::diagnosis::finding::{Hop, MatchKind};
use crate::decode::diagnosis::hops::values_of;
use crate::decode::matching::has_field_error;
use crate::message::strength::{self, Strength};
use crate::message::verbs::{self, Part};
use crate::text::{collapse_spaces, one_line, shortened};

/// The value that holds a hop's message as it was printed.
pub const OWN_WORDING: &str = "own_wording";
const MAX_CAUSES: usize = 3;
const MAX_TITLE_VALUE_CHARS: usize = 48;

pub struct Records<'a> {
    pub catalog: &'a Catalog,
    pub judge: &'a Judge,
    pub situation: Situation<'a>,
    /// Those of the error's that are meant for its program.
    pub causes: &'a [&'a RankedCause],
}

impl Records<'_> {
    pub fn candidates(&self) -> Vec<Candidate> {
        let (text, chain) = (collapse_spaces(self.situation.whole), self.situation.chain);
        let causes = self.causes.iter().take(MAX_CAUSES);
        let hops = chain.iter().rev().enumerate().filter(|(_, hop)| !hop.solutions.is_empty());
        let of_hops = hops.flat_map(|(distance, hop)| self.of_hop(hop, distance, &text));
        causes.flat_map(|cause| self.of_cause(cause, &text)).chain(of_hops).collect()
    }

    fn of_cause(&self, RankedCause { hit, score }: &RankedCause, text: &str) -> Vec<Candidate> {
        let cause = &self.catalog.causes[hit.position];
        let (advice, row) = (cause.advice(), self.catalog.row_of_cause(hit.position));
        let slug = self.catalog.slug_of_cause(hit.position);
        let mut own = Candidate::of_advice(advice, slug, row, values_of(hit));
        own.fix.title = cause.title.to_string();
        own.score = score
            + weights::FULL_COVERAGE * hit.matched.len() as i32 / hit.text.len().max(1) as i32;
        own.basis = match () {
            () if cause.is_consequence => Basis::Consequence,
            () if cause.signature.is_for_daemons() => Basis::Specific,
            () => Basis::General,
        };
        let case_score = own.score + weights::CAUSE_CASE;
        self.with_cases(own, advice, case_score, text)
    }

    /// `distance` counts from the innermost hop.
    fn of_hop(&self, hop: &Hop, distance: usize, text: &str) -> Vec<Candidate> {
        let advice = self.catalog.site(hop.about.row).advice();
        let mut own =
            Candidate::of_advice(advice, &hop.slug, hop.about.row, hop.about.placeholders.clone());
        // A field error says what is wrong better than any message around it.
        let passes_field_error = || hop.values.last().is_some_and(|last| has_field_error(last));
        let is_wrapper = wraps_error(&hop.error_message)
            && (advice.retry != Some(Retry::No) || (distance == 0 && passes_field_error()));
        let doubt = weights::APPROXIMATE * i32::from(hop.match_kind == MatchKind::Approximate)
            + weights::WEAK_WORDING * i32::from(strength::of(&hop.error_message) == Strength::Weak)
            - distance as i32;
        own.score = doubt
            + match (distance, is_wrapper) {
                (0, false) => weights::OWN_REASON,
                (_, false) => weights::OUTER_REASON,
                (0, true) => weights::WRAPPER,
                (_, true) => weights::OUTER_WRAPPER,
            };
        own.basis = Basis::General;
        if own.fix.title.is_empty() {
            own.fix.title = format!("{{{{{OWN_WORDING}}}}}");
        }
        own.values.push((OWN_WORDING.into(), worded(hop)));
        self.with_cases(own, advice, weights::MESSAGE_CASE + doubt, text)
    }

    /// The first case that holds takes the advice's place; those left open come after it.
    fn with_cases(
        &self,
        mut own: Candidate,
        advice: &Advice,
        case_score: i32,
        text: &str,
    ) -> Vec<Candidate> {
        if advice.is_teams {
            (own.score, own.basis) = (own.score + weights::TEAM, Basis::Specific);
        }
        let (mut all, mut has_held) = (Vec::new(), false);
        for case in &advice.cases {
            let mut candidate = own.clone();
            candidate.fix.steps.clone_from(&case.solutions);
            candidate.is_dated = case.releases.is_some();
            match self.judge.verdict(case, text, self.situation) {
                Verdict::Holds(values) if !has_held => {
                    candidate.score =
                        if case.when.is_some() { case_score.max(own.score) } else { own.score } + 1;
                    candidate.fix.title = case.title.clone().unwrap_or(candidate.fix.title);
                    // What is true of the advice in general may not be true of this case.
                    candidate.fix.is_harmless &= case.when.is_none();
                    candidate.values.splice(..0, values);
                    has_held = true;
                }
                Verdict::Open => {
                    (candidate.score, candidate.fix.title) = (own.score - 1, case.heading())
                }
                Verdict::Holds(_) | Verdict::Fails => continue,
            }
            all.push(candidate);
        }
        all.extend((!has_held && !own.fix.steps.is_empty()).then_some(own));
        all
    }
}

/// Whether it ends by passing on another error.
fn wraps_error(message: &str) -> bool {
    let message = message.trim_end();
    [": %v", ": %w", ": %s", ": %+v", ":%v", " %w"].iter().any(|end| message.ends_with(end))
}

/// The message as it was printed, without the error that it passes on.
fn worded(hop: &Hop) -> String {
    let (mut values, mut text) = (hop.values.iter(), String::new());
    let mut parts: Vec<Part> = verbs::parts(&hop.error_message).collect();
    let is_long = hop.values.last().is_none_or(|last| last.contains(' '));
    parts.pop_if(|_| wraps_error(&hop.error_message) && is_long);
    for part in parts {
        match part {
            Part::Text(wording) => text += wording,
            Part::Verb(_) => {
                text +=
                    &values.next().map_or("…".into(), |it| shortened(it, MAX_TITLE_VALUE_CHARS))
            }
        }
    }
    one_line(text.trim_end_matches([':', ' ']))
}
