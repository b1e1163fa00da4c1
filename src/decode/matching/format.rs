//! A message as steps of fixed wording and holes.

use super::haystack::{find, squeeze};
use crate::message::verbs::{self, Part};
use crate::text::restore_ascii;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filler {
    Any,
    Number,
    Quoted,
}

/// One or more verbs with nothing but white space between them.
#[derive(Clone, Copy, Debug)]
pub struct Hole {
    pub verbs: u16,
    pub filler: Filler,
}

/// Fixed wording, and the hole after it. Only a format's first step can lack wording.
#[derive(Debug, Default)]
pub struct Step {
    /// As a haystack holds it.
    pub wording: Vec<u8>,
    /// The same in the original letter case.
    pub cased: Vec<u8>,
    /// The wording's length with its inner spaces.
    pub spaced_length: usize,
    pub gap_before: bool,
    pub gap_after: bool,
    pub hole: Option<Hole>,
}

pub struct Format {
    pub steps: Vec<Step>,
    /// The full stop at its end, which people drop, is left out of the steps.
    pub ends_in_period: bool,
    pub has_line_break: bool,
}

/// Without the marks that lines are freed of before they are matched.
pub fn unmarked(message: &str) -> &str {
    let message = message.trim().trim_start_matches(['#', ' ']);
    message.strip_prefix("Error: ").or(message.strip_prefix("error: ")).unwrap_or(message)
}

impl Format {
    pub fn of(message: &str) -> Self {
        // The text that it is looked for in has had the same done to it.
        let message = restore_ascii(message);
        let message = unmarked(&message);
        let body = message.trim_end_matches('.');
        let mut steps: Vec<Step> = Vec::new();
        for part in verbs::parts(body) {
            let is_new_wording = matches!(part, Part::Text(text) if !text.trim().is_empty());
            let gap_before =
                matches!(part, Part::Text(text) if text.starts_with(char::is_whitespace));
            let open = steps.pop_if(|step| !is_new_wording || step.hole.is_none());
            let mut step = open.unwrap_or(Step { gap_before, ..Step::default() });
            step.add(part);
            steps.push(step);
        }
        Self {
            steps,
            ends_in_period: body.len() < message.len(),
            has_line_break: body.contains('\n'),
        }
    }

    /// A hole takes only numbers, or only quoted text, if this message's verb does too.
    pub fn widened_for(mut self, message: &str) -> Self {
        let mut own = verbs::verbs(message).map(|verb| filler_of(verb.letter));
        for hole in self.steps.iter_mut().filter_map(|step| step.hole.as_mut()) {
            if own.nth(usize::from(hole.verbs) - 1) != Some(hole.filler) {
                hole.filler = Filler::Any;
            }
        }
        self
    }

    pub fn has_leading_hole(&self) -> bool {
        self.steps.first().is_none_or(|step| step.wording.is_empty())
    }

    pub fn first_wording(&self) -> Option<&[u8]> {
        self.steps.iter().map(|step| &step.wording[..]).find(|wording| !wording.is_empty())
    }

    /// Where the start of its first wording is in `squeezed`.
    pub fn opening_in(&self, squeezed: &[u8]) -> Option<usize> {
        let first = self.first_wording()?;
        find(squeezed, &first[..first.len().min(32)])
    }

    /// Whether all of its wording is there, in order.
    pub fn is_in(&self, squeezed: &[u8]) -> bool {
        let end_of = |from: usize, step: &Step| {
            Some(from + find(&squeezed[from..], &step.wording)? + step.wording.len())
        };
        self.steps.iter().try_fold(0, end_of).is_some()
    }
}

impl Step {
    fn add(&mut self, part: Part) {
        match (part, &mut self.hole) {
            (Part::Text(text), None) => {
                squeeze(text, &mut self.wording);
                self.cased.extend(text.bytes().filter(|byte| *byte > b' '));
                self.spaced_length += text.trim().len();
                self.gap_after = text.ends_with(char::is_whitespace);
            }
            (Part::Text(_), Some(_)) => {}
            (Part::Verb(verb), hole @ None) => {
                *hole = Some(Hole { verbs: 1, filler: filler_of(verb.letter) })
            }
            (Part::Verb(_), Some(hole)) => {
                *hole = Hole { verbs: hole.verbs.saturating_add(1), filler: Filler::Any }
            }
        }
    }
}

fn filler_of(verb: u8) -> Filler {
    match verb {
        b'd' => Filler::Number,
        b'q' => Filler::Quoted,
        _ => Filler::Any,
    }
}
