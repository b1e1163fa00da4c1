//! A line, freed of its prefixes.

use std::ops::RangeInclusive;

use super::time::Time;
use crate::knowledge::marks::Level;
use crate::knowledge::programs::Program;

/// No terminal or mail program wraps narrower or wider than this.
pub const WRAP_WIDTHS: RangeInclusive<usize> = 30..=320;

/// What a logger writes before a message. A line that has one continues no other.
#[derive(Clone, Debug, PartialEq)]
pub struct Header<Text = String> {
    pub level: Level,
    /// Without its folder; may be empty.
    pub file: Text,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Plain,
    /// Began with `Error:`, as the failure that ends a command does.
    Failure,
    /// The message column of a `validate cluster` row.
    TableRow,
    /// What `kubectl` says of a pod or a node.
    Event,
    /// Stood before a klog header, so it continues nothing.
    Prefix,
    Prompt,
    /// Says that a program finished well.
    Success,
    /// Names the file that follows, as `tail` does.
    Boundary,
}

#[derive(Clone, Debug, Default)]
pub struct Line<Text = String> {
    pub number: u64,
    pub header: Option<Header<Text>>,
    /// A level among its prefixes, which may be a wrapper's and not the message's.
    pub hint: Option<Level>,
    pub time: Option<Time>,
    /// The program that its prefixes name.
    pub unit: Option<&'static Program>,
    /// The program that its header or its wording gives away, once someone has looked.
    pub shown: Option<&'static Program>,
    pub shape: Shape,
    /// Trimmed at both ends.
    pub text: Text,
    /// A structured line's other keys, as `key=value`.
    pub fields: Text,
    /// A structured line had an error among its keys.
    pub has_error_key: bool,
    pub indent: usize,
    /// Of the raw line, prefixes included: hard wraps show in it.
    pub width: usize,
    pub ends_in_space: bool,
    /// It stands inside Terraform's box.
    pub is_boxed: bool,
    /// It was too long, and goes on in the next.
    pub is_cut: bool,
}

impl Line<&str> {
    pub fn to_owned(&self) -> Line {
        let own =
            |Header { level, file, line }: Header<&str>| Header { level, file: file.into(), line };
        Line {
            number: self.number,
            header: self.header.clone().map(own),
            hint: self.hint,
            time: self.time,
            unit: self.unit,
            shown: self.shown,
            shape: self.shape,
            text: self.text.into(),
            fields: self.fields.into(),
            has_error_key: self.has_error_key,
            indent: self.indent,
            width: self.width,
            ends_in_space: self.ends_in_space,
            is_boxed: self.is_boxed,
            is_cut: self.is_cut,
        }
    }
}

impl<Text> Line<Text> {
    pub fn header_level(&self) -> Option<Level> {
        self.header.as_ref().map(|header| header.level)
    }
}
