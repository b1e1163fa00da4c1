//! What one source says as a whole: its programs, its command, its release and how it ended.

use super::masking::masked;
use super::origin::Origin;
use super::terraform;
use crate::decode::lines::{Line, Shape, Time};
use crate::history::{self, Clues};
use crate::knowledge::marks::MARKS;
use crate::knowledge::programs::{KOPS, OTHER, Program};

/// Programs, clouds and names are looked for in this many lines, and after those only in findings.
const SCANNED_LINES: u64 = 300;
const SCANNED_LINES_OF_KNOWN_LOG: u64 = 30;
const MAX_HEAD_BYTES: usize = 16 * 1024;
const MAX_HEAD_LINE_BYTES: usize = 1024;

#[derive(Clone, Default)]
pub struct Context {
    pub origin: Origin,
    /// The last kops command line, from `kops` on.
    pub command: Vec<String>,
    /// Such as `["create", "cluster"]`.
    pub subcommand: Vec<String>,
    /// Its first lines and its command lines, in which names are looked for.
    head: String,
    /// The programs that its lines give away.
    pub programs: Vec<&'static Program>,
    /// The last line with which each program said that it succeeded.
    pub successes: Vec<(&'static Program, u64)>,
    /// A line that only Terraform or Packer writes about resources of their own.
    pub shows_other_tool: bool,
    /// The source files that headers named.
    pub logged_files: Vec<String>,
    /// These hold only if a program of kops's wrote the source.
    pub header_clues: Clues,
    pub version_clues: Clues,
    pub last_line: u64,
    /// The last time that each unit wrote.
    pub ends: Vec<(Option<&'static Program>, Time)>,
    lines_seen: u64,
}

impl Context {
    pub fn new(origin: Origin) -> Self {
        Self { origin, ..Self::default() }
    }

    /// The program that the user, the line's prefix or the file's name gives.
    pub fn named_program(&self, unit: Option<&'static Program>) -> Option<&'static Program> {
        let Origin { program, is_told, is_copy, .. } = self.origin;
        // Outside a journal, a unit that has no profile may be a script that ran kops.
        let unit = unit.filter(|unit| !is_told && (is_copy || !unit.is(OTHER)));
        unit.or(program)
    }

    pub fn last_time(&self, unit: Option<&'static Program>) -> Option<Time> {
        self.ends.iter().find(|(own, _)| *own == unit).map(|(_, time)| *time)
    }

    pub fn head(&self) -> String {
        masked(&self.head)
    }

    pub fn is_at_head(&self) -> bool {
        let is_named = self.origin.program.is_some_and(|program| !program.may_log_for_kops());
        self.lines_seen <= if is_named { SCANNED_LINES_OF_KNOWN_LOG } else { SCANNED_LINES }
    }

    /// Notes that there was a line.
    pub fn advance(&mut self, number: u64, time: Option<Time>, unit: Option<&'static Program>) {
        (self.last_line, self.lines_seen) = (number, self.lines_seen + 1);
        let Some(time) = time else { return };
        match self.ends.iter_mut().find(|(own, _)| *own == unit) {
            Some((_, end)) => *end = time,
            None => self.ends.push((unit, time)),
        }
    }

    pub fn observe(&mut self, line: &Line<&str>, raw: &str) {
        self.advance(line.number, line.time, line.unit);
        match line.shape {
            Shape::Prompt => self.note_command(line.text),
            Shape::Success => self.note_success(line),
            _ => {}
        }
        let named = self.named_program(line.unit);
        let may_be_kops = named.is_none_or(Program::may_log_for_kops);
        if let Some(header) = line.header.as_ref().filter(|_| may_be_kops) {
            self.header_clues.header(header.file, header.line, line.text);
        }
        if self.is_at_head() {
            self.version_clues.text(line.text);
            self.keep_in_head(line.text);
            if may_be_kops {
                self.note_programs(line, raw);
            }
        } else if may_be_kops && line.header.is_none() {
            self.version_clues.text(line.text);
        }
    }

    fn keep_in_head(&mut self, text: &str) {
        if self.head.len() < MAX_HEAD_BYTES {
            self.head.extend([&text[..text.floor_char_boundary(MAX_HEAD_LINE_BYTES)], " \n"]);
        }
    }

    fn note_success(&mut self, line: &Line<&str>) {
        let program = Program::succeeding_with(line.text);
        self.successes.retain(|(own, _)| Some(*own) != program);
        self.successes.extend(program.zip(Some(line.number)));
    }

    fn note_programs(&mut self, line: &Line<&str>, raw: &str) {
        let text = line.text;
        self.shows_other_tool |= line.shape != Shape::Boundary
            && (MARKS.other_tools.beginning(text).is_some()
                || (terraform::names_resource(text) && !text.contains("kops")));
        let file = line.header.as_ref().map(|header| header.file);
        if let Some(file) = file.filter(|file| !self.logged_files.iter().any(|own| own == file)) {
            self.logged_files.push(file.into());
        }
        let unit = line.unit.filter(|unit| !unit.is(OTHER));
        self.note_program(unit.or_else(|| shown_by(line, marked_text(line, raw))));
    }

    fn note_program(&mut self, program: Option<&'static Program>) {
        if program.is_some_and(|program| !self.programs.contains(&program)) {
            self.programs.extend(program);
        }
    }

    /// The command that a usage text is about. What the user typed says more.
    pub fn note_usage(&mut self, text: &str) {
        let typed = std::mem::take(&mut self.command);
        self.note_command(text);
        if !typed.is_empty() {
            self.command = typed;
        }
    }

    /// `text` holds a kops command line.
    pub fn note_command(&mut self, text: &str) {
        let Some(start) = text.find("kops ") else { return };
        let line = masked(&text[start..text.floor_char_boundary(start + MAX_HEAD_LINE_BYTES)]);
        self.command = line.split_ascii_whitespace().map(String::from).collect();
        let is_word = |word: &&str| {
            word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
                && !word.starts_with('-')
        };
        let words = line.split(' ').skip(1).skip_while(|word| !is_word(word)).take(3);
        self.subcommand =
            words.map(|word| if word == "ig" { "instancegroup" } else { word }.into()).collect();
        if self.head.len() < 2 * MAX_HEAD_BYTES {
            self.head.extend([&line, " \n"]);
        }
        self.note_program(Program::named(KOPS));
    }
}

/// Where a program's marks are looked for. A long raw line may hold hundreds of lines.
pub fn marked_text<'a>(line: &Line<&'a str>, raw: &'a str) -> &'a str {
    if raw.len() > MAX_HEAD_LINE_BYTES { line.text } else { raw }
}

/// The program that a line's header or wording gives away.
pub fn shown_by(line: &Line<impl AsRef<str>>, raw: &str) -> Option<&'static Program> {
    if line.shape == Shape::TableRow {
        return Program::named(KOPS);
    }
    let header = line.header.as_ref();
    let shown = header
        .and_then(|header| Program::of_log_file(header.file.as_ref()))
        .or_else(|| Program::of_marks(raw))?;
    // kops has files of the same name as other programs, and quotes their errors.
    let is_kops = || {
        header
            .is_some_and(|it| history::has_log_call(it.file.as_ref(), it.line, line.text.as_ref()))
    };
    (shown.is_built_from_kops() || !is_kops()).then_some(shown)
}
