//! Sorts clean lines into blocks that may hold an error, and passes over the rest. Lines wait in a
//! block until the next klog header, since an error may go on over several.

use super::Decoder;
use super::context::Context;
use super::haystack::squeeze;
use super::line::{self, Level, Line, Role};
use super::wrapping::WRAP_WIDTHS;

const MAX_BLOCK_LINES: usize = 160;
const MAX_BLOCK_BYTES: usize = 24 * 1024;
/// An info line is decoded only if a message's key is this near its start.
const INFO_LOOKAHEAD: usize = 160;
const MAX_PREFIX_BYTES: usize = 120;
const USAGE_HEADINGS: [&str; 8] = [
    "Usage:",
    "Examples:",
    "Aliases:",
    "Flags:",
    "Global Flags:",
    "Available Commands:",
    "Use \"",
    "Additional help",
];

/// Lines that are being passed over unread.
#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Nothing,
    /// The rest of an info line's dump, such as indented JSON.
    Dump {
        indent: usize,
    },
    Usage {
        has_command: bool,
    },
}

#[derive(Clone)]
pub struct Sorter<'a> {
    decoder: &'a Decoder,
    block: Vec<Line>,
    block_bytes: usize,
    pub ended_blocks: Vec<Vec<Line>>,
    passing: Passing,
    pub context: Context,
    /// The last info line, which is decoded after all if the next line may continue it.
    skipped_info: Option<Line>,
    /// What last stood before a klog header, such as a pod's name. Lines without a header have it too.
    prefix: String,
    scratch: Vec<u8>,
}

impl<'a> Sorter<'a> {
    pub fn new(decoder: &'a Decoder) -> Self {
        Self {
            decoder,
            block: Vec::new(),
            block_bytes: 0,
            ended_blocks: Vec::new(),
            passing: Passing::Nothing,
            context: Context::default(),
            skipped_info: None,
            prefix: String::new(),
            scratch: Vec::new(),
        }
    }

    pub fn take_raw(&mut self, number: u64, raw: &str) {
        // Most of a verbose log is such dumps, so they are let go before any cleaning.
        if matches!(self.passing, Passing::Dump { indent: 0 }) && is_dumped_data(raw) {
            return;
        }
        let raw = raw
            .strip_prefix(&self.prefix)
            .filter(|rest| rest.starts_with(' ') && !self.prefix.is_empty())
            .map_or(raw, |rest| &rest[1..]);
        line::clean(number, raw, &mut |line| self.take(&line));
    }

    fn take(&mut self, line: &Line<&str>) {
        if self.is_passed_over(line) {
            return;
        }
        self.context.observe(line);
        let skipped_info = self.skipped_info.take();
        if line.role == Role::Prefix && line.text.len() < MAX_PREFIX_BYTES {
            line.text.clone_into(&mut self.prefix);
        }
        // Cut before a new paragraph or failure where one comes in time, else wherever the limit falls.
        let fullness =
            (self.block.len() * 4 / MAX_BLOCK_LINES).max(self.block_bytes * 4 / MAX_BLOCK_BYTES);
        let is_good_cut = line.role != Role::Plain
            || super::panic::begins(line.text)
            || (fullness >= 3 && line.indent == 0);
        if line.header.is_some() || fullness >= 4 || (fullness >= 1 && is_good_cut) {
            self.end_block();
        }
        if line.level() == Some(Level::Info) && !self.may_hold_message(line) {
            self.passing = Passing::Dump { indent: line.indent };
            // Only a line of a terminal's width can be the start of a wrapped message.
            self.skipped_info = WRAP_WIDTHS.contains(&line.width).then(|| line.to_owned());
        } else if !(self.block.is_empty()
            && line.text.len() < 3
            && line.header.is_none()
            && line.role == Role::Plain)
        {
            self.block.extend(
                skipped_info.filter(|info| line.header.is_none() && info.number + 1 == line.number),
            );
            self.block_bytes += line.text.len();
            self.block.push(line.to_owned());
        }
    }

    fn is_passed_over(&mut self, line: &Line<&str>) -> bool {
        let is_plain = line.header.is_none() && line.role != Role::Failure;
        if is_plain && line.text.starts_with("Usage:") {
            self.passing = Passing::Usage { has_command: false };
        }
        let is_passed = match &mut self.passing {
            Passing::Nothing => false,
            Passing::Dump { indent } => {
                is_plain && line.indent >= *indent && looks_like_data(line.text)
            }
            Passing::Usage { has_command } => {
                if line.text.starts_with("kops ") && !std::mem::replace(has_command, true) {
                    self.context.note_command(line.text);
                }
                let is_heading =
                    USAGE_HEADINGS.iter().any(|heading| line.text.starts_with(heading));
                is_plain
                    && (is_heading
                        || line.text.is_empty()
                        || line.indent > 0
                        || line.text.starts_with('-')
                        || line.text.starts_with("kops "))
            }
        };
        if !is_passed && !line.text.is_empty() {
            self.passing = Passing::Nothing;
        }
        is_passed
    }

    /// Whether an info line could pass as an error: it opens a telling message, or one message
    /// inside another. Only openings can be asked for, as the rest may be on later lines.
    fn may_hold_message(&mut self, line: &Line<&str>) -> bool {
        let Decoder { templates, catalog, .. } = self.decoder;
        self.scratch.clear();
        squeeze(&line.text[..line.text.floor_char_boundary(INFO_LOOKAHEAD)], &mut self.scratch);
        let mut first_opening = None;
        templates.keyed_in(&self.scratch).any(|number| {
            templates.opening_in(number, &self.scratch).is_some_and(|at| {
                templates.all[number].stands_alone_at_info(catalog)
                    || *first_opening.get_or_insert(at) != at
            })
        })
    }

    pub fn end_block(&mut self) {
        self.block_bytes = 0;
        if !self.block.is_empty() {
            self.ended_blocks.push(std::mem::take(&mut self.block));
        }
    }
}

fn is_dumped_data(raw: &str) -> bool {
    let text = raw.trim_ascii_start();
    raw.starts_with("  ") && (text.starts_with('#') || looks_like_data(text))
}

/// A line of indented JSON or YAML.
fn looks_like_data(text: &str) -> bool {
    let entry = text.strip_prefix("- ").unwrap_or(text);
    let key = entry.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let is_scalar =
        |value: &str| !value.contains(' ') || (value.starts_with('"') && value.ends_with('"'));
    let is_yaml =
        entry[key..].strip_prefix(':').is_some_and(|value| is_scalar(value.trim_ascii_start()));
    let is_json = entry.starts_with('"') && (entry.contains("\": ") || !entry.contains(' '));
    (is_yaml && !entry.starts_with(['E', 'e']))
        || is_json
        || matches!(text, "{" | "}" | "}," | "]" | "],")
}
