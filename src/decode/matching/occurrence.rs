//! One error as it occurred once.

use std::borrow::Cow;

use super::signatures::{Hit, Hits};
use crate::decode::blocks::panic::Frame;
use crate::decode::lines::{Header, Line, Shape, Time};
use crate::knowledge::marks::{Level, MARKS};
use crate::knowledge::programs::Program;
use crate::message::strength::Strength;

/// Each member of a longer aggregate keeps only its own part of it.
const MAX_SHARED_BYTES: usize = 2048;
const MAX_LEAD_BYTES: usize = 300;

/// What a hop was matched as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Matched {
    Template(usize),
    /// A catalog row, by its own `messagePattern`.
    Pattern(usize),
}

#[derive(Clone, Debug)]
pub struct Link {
    pub matched: Matched,
    pub values: Vec<String>,
    pub is_exact: bool,
    /// Down to its spaces and its full stop.
    pub is_verbatim: bool,
    pub strength: Strength,
    pub is_anchored: bool,
    /// The path and kind of the field error whose detail it is.
    pub field: Option<(String, &'static str)>,
}

#[derive(Clone, Debug, Default)]
pub struct Occurrence {
    pub line: u64,
    pub time: Option<Time>,
    pub header: Option<Header>,
    /// Its header's, or else its prefix's.
    pub level: Option<Level>,
    pub shape: Shape,
    pub unit: Option<&'static Program>,
    pub shown: Option<&'static Program>,
    pub text: String,
    pub fields: String,
    pub has_error_key: bool,
    /// The member of an aggregate that it is about.
    pub member: Option<String>,
    pub links: Vec<Link>,
    /// In the text under its last link.
    pub cause: Option<Hit>,
    /// In the whole of it, for whichever program.
    pub hits: Hits,
    /// Set for a panic; empty if its trace has no frame of kops's.
    pub frames: Option<Vec<Frame>>,
}

impl Occurrence {
    pub(super) fn at(line: &Line, text: &str) -> Self {
        Self {
            line: line.number,
            time: line.time,
            header: line.header.clone(),
            level: line.header_level().or(line.hint.filter(|_| line.shape != Shape::Failure)),
            shape: line.shape,
            unit: line.unit,
            shown: line.shown,
            text: text.into(),
            fields: line.fields.clone(),
            has_error_key: line.has_error_key,
            ..Self::default()
        }
    }

    pub(super) fn narrow_to(&mut self, member: String) {
        let values = self.links.iter_mut().flat_map(|link| &mut link.values);
        for text in values.chain([&mut self.text]).filter(|text| text.len() > MAX_SHARED_BYTES) {
            *text = around(text, &member);
        }
        self.member = Some(member);
    }

    /// What signatures and conditions are tried on.
    pub fn whole(&self) -> Cow<'_, str> {
        match &self.member {
            Some(member) => around(&self.text, member).into(),
            None if self.fields.is_empty() => self.text.as_str().into(),
            None => format!("{} {}", self.text, self.fields).into(),
        }
    }

    pub fn is_explained(&self) -> bool {
        let Hits { causes, bugs } = &self.hits;
        !(self.links.is_empty() && self.cause.is_none() && causes.is_empty() && bugs.is_empty())
    }

    /// Whether its program ended with it.
    pub fn is_fatal(&self) -> bool {
        self.shape == Shape::Failure
            || self.level == Some(Level::Fatal)
            || (self.level == Some(Level::Error)
                && MARKS.last_words.beginning(&self.text).is_some())
    }
}

/// The wording before a list, and one member of it.
fn around(text: &str, member: &str) -> String {
    let head = &text[..text.floor_char_boundary(MAX_LEAD_BYTES)];
    let lead = head.find(": [").map_or(0, |at| at + 2);
    format!("{}{member}", &head[..lead])
}
