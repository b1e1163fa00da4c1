//! Gathers clean lines into blocks that may hold an error, and passes over the rest. Lines wait in
//! a block until the next header, since an error may go on over several.

use super::block::Block;
use super::context::{Context, marked_text};
use super::origin::Origin;
use crate::decode::lines::{Line, Shape, Time, WRAP_WIDTHS};
use crate::knowledge::marks::{Level, MARKS};
use crate::knowledge::programs::{OTHER, Program};
use crate::message::strength::reports_trouble;

const MAX_BLOCK_LINES: usize = 160;
const MAX_BLOCK_BYTES: usize = 24 * 1024;

/// What a line that nothing marks as trouble must show to be kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    /// A message of kops's, or a known signature.
    MessageOrSignature,
    Signature,
}

/// Says whether a line has a reason to be kept.
type Shows<'a> = &'a dyn Fn(&Line<&str>, Reason) -> bool;

/// Lines that are being passed over unread.
#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Nothing,
    /// The rest of an info line's dump, such as indented JSON.
    Dump {
        indent: usize,
        /// Other programs indent all that belongs to a line.
        is_foreign: bool,
    },
    Usage {
        has_command: bool,
    },
}

#[derive(Clone)]
pub struct Gatherer {
    block: Block,
    block_bytes: usize,
    block_unit: Option<&'static Program>,
    pub ended_blocks: Vec<Block>,
    passing: Passing,
    pub context: Context,
    /// The last info line, which is decoded after all if the next line may continue it.
    skipped_info: Option<Line>,
}

impl Gatherer {
    pub fn new(origin: Origin) -> Self {
        Self {
            block: Block::default(),
            block_bytes: 0,
            block_unit: None,
            ended_blocks: Vec::new(),
            passing: Passing::Nothing,
            context: Context::new(origin),
            skipped_info: None,
        }
    }

    /// Most of a verbose log is dumped data, which need not even be cleaned.
    pub fn can_skip(&self, raw: &str) -> bool {
        matches!(self.passing, Passing::Dump { indent: 0, .. }) && is_dumped_data(raw)
    }

    pub fn take(&mut self, line: &Line<&str>, raw: &str, shows: Shows) {
        if self.is_passed_over(line) {
            return;
        }
        self.context.observe(line, raw);
        let skipped_info = self.skipped_info.take();
        let program = self.context.named_program(line.unit);
        let is_foreign = is_foreign(program);
        // In another program's own log, a level is the line's and not a wrapper's.
        let level = line.header_level().or(line.hint.filter(|_| is_foreign));
        // In a journal, the units that have no profile cannot be told apart.
        let is_other_unit = line
            .unit
            .is_some_and(|unit| line.unit != self.block_unit || (is_foreign && unit.is(OTHER)));
        if level.is_some() || line.shape == Shape::Failure || is_other_unit {
            self.end_block();
        }
        self.cut_if_full(line);
        let begins_plainly = self.block.len() == 0 && level.is_none() && line.shape == Shape::Plain;
        let is_kept = match level {
            Some(Level::Info) => keeps_info(line, is_foreign, shows),
            _ if begins_plainly && is_foreign => {
                (reports_trouble(line.text) && !looks_like_data(line.text))
                    || super::panic::begins(line.text)
                    || shows(line, Reason::Signature)
            }
            _ => !begins_plainly || line.text.len() >= 3 || skipped_info.is_some(),
        };
        if is_kept {
            let wrapped = skipped_info.filter(|it| level.is_none() && it.number + 1 == line.number);
            wrapped.into_iter().for_each(|info| self.block.push(info, None));
            (self.block_bytes, self.block_unit) = (self.block_bytes + line.text.len(), line.unit);
            self.block.daemon = program.filter(|program| program.is_daemon());
            // A panic has no time of its own.
            let time = line.time.or(self.context.last_time(line.unit));
            let is_open = program.is_none_or(|own| own.is(OTHER) || own.guests().next().is_some());
            let raw = is_open.then(|| marked_text(line, raw));
            self.block.push(Line { time, ..line.to_owned() }, raw);
        } else if level.is_some() {
            self.drop_info(line, is_foreign);
        }
    }

    /// Whether the lines of `unit` are a daemon's that is not built from kops's source.
    pub fn is_foreign(&self, unit: Option<&'static Program>) -> bool {
        is_foreign(self.context.named_program(unit))
    }

    /// Whether an info line that was only skimmed has no reason to be kept. Notes its clues.
    pub fn finds_dull(&mut self, line: &Line<&str>, shows: Shows) -> bool {
        self.context.observe(line, "");
        !keeps_info(line, self.is_foreign(line.unit), shows)
    }

    /// In place of an info line that is known to be dull.
    pub fn pass_info(&mut self, number: u64, time: Option<Time>, unit: Option<&'static Program>) {
        self.context.advance(number, time, unit);
        self.end_block();
        self.passing = Passing::Dump { indent: 0, is_foreign: self.is_foreign(unit) };
        self.skipped_info = None;
    }

    fn drop_info(&mut self, line: &Line<&str>, is_foreign: bool) {
        self.passing = Passing::Dump { indent: line.indent, is_foreign };
        // Only a line of a terminal's width can be the start of a wrapped message.
        let may_wrap = WRAP_WIDTHS.contains(&line.width) && !is_foreign;
        self.skipped_info = may_wrap.then(|| line.to_owned());
    }

    /// Before a new paragraph or failure where one comes in time, else wherever the limit falls.
    fn cut_if_full(&mut self, line: &Line<&str>) {
        let quarters =
            (self.block.len() * 4 / MAX_BLOCK_LINES).max(self.block_bytes * 4 / MAX_BLOCK_BYTES);
        let is_good_cut = line.shape != Shape::Plain
            || super::panic::begins(line.text)
            || (quarters >= 3 && line.indent == 0);
        if quarters >= 4 || (quarters >= 1 && is_good_cut) {
            let next = (line.shape == Shape::Plain).then(|| self.block.cut_before(line.to_owned()));
            self.end_block();
            self.block = next.unwrap_or_default();
        }
    }

    fn is_passed_over(&mut self, line: &Line<&str>) -> bool {
        let is_plain = line.header.is_none() && line.shape != Shape::Failure;
        if is_plain && line.text.starts_with("Usage:") {
            self.passing = Passing::Usage { has_command: false };
        }
        let is_passed = match &mut self.passing {
            Passing::Nothing => false,
            Passing::Dump { indent, is_foreign } => {
                let is_rest = *is_foreign && line.indent > *indent;
                is_plain && (is_rest || (line.indent >= *indent && looks_like_data(line.text)))
            }
            Passing::Usage { has_command } => {
                if line.text.starts_with("kops ") && !std::mem::replace(has_command, true) {
                    self.context.note_usage(line.text);
                }
                is_plain
                    && (MARKS.usage_headings.beginning(line.text).is_some()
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

    pub fn end_block(&mut self) {
        if self.block.len() > 0 {
            self.block_bytes = 0;
            self.ended_blocks.push(std::mem::take(&mut self.block));
        }
    }
}

fn is_foreign(program: Option<&Program>) -> bool {
    program.is_some_and(|program| program.is_daemon() && !program.may_log_for_kops())
}

fn keeps_info(line: &Line<&str>, is_foreign: bool, shows: Shows) -> bool {
    match is_foreign {
        true => shows(line, Reason::Signature),
        false => line.has_error_key || shows(line, Reason::MessageOrSignature),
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
