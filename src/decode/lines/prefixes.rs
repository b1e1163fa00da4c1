//! What loggers, CI systems and people put in front of a line.

use crate::knowledge::marks::{Level, MARKS, PREFIXES};
use crate::knowledge::programs::{OTHER, Program};
use crate::message::scope::file_name_of;

const MAX_STACKED: usize = 12;

/// A set of kinds of prefix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    pub const CLOCK: Self = Self(1);
    pub const NUMBER: Self = Self(2);
    pub const MARKER: Self = Self(4);
    pub const NAME: Self = Self(8);
    pub const LEVEL: Self = Self(16);
    /// No message has such a thing in the middle.
    pub const SURE: Self = Self(32);
    pub const ALL: Self = Self(u8::MAX);

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

#[derive(Clone, Copy, Default)]
pub struct Stripped<'a> {
    /// With the indentation that follows the last prefix.
    pub rest: &'a str,
    pub kinds: Kinds,
    pub level: Option<Level>,
    pub unit: Option<&'static Program>,
    pub is_boxed: bool,
}

/// Takes off the prefixes of the `allowed` kinds, however they are stacked.
pub fn strip(line: &str, allowed: Kinds) -> Stripped<'_> {
    let mut so_far = Stripped { rest: line, ..Stripped::default() };
    for _ in 0..MAX_STACKED {
        let (text, mut next) = (so_far.rest.trim_ascii_start(), so_far);
        if text.is_empty() || text.starts_with("Error: ") {
            break;
        }
        let found = timestamp(text)
            .or_else(|| marker(text, &mut next))
            .or_else(|| level(text, &mut next))
            .or_else(|| searched_file(text, &mut next))
            .or_else(|| process(text, &mut next))
            .or_else(|| name(text, &next));
        let Some((rest, kind)) = found.filter(|(_, kind)| allowed.has(*kind)) else { break };
        let rest = rest.strip_prefix([' ', '\t']).unwrap_or(rest);
        so_far = Stripped { rest, kinds: next.kinds.with(kind), ..next };
    }
    so_far
}

/// What follows a prefix, and its kind.
type Found<'a> = Option<(&'a str, Kinds)>;

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| byte == b' ' || byte == b'\t').unwrap_or(text.len()))
}

/// Quotes, comments, annotations and the edges of boxes.
fn marker<'a>(text: &'a str, found: &mut Stripped) -> Found<'a> {
    let marker = PREFIXES.markers.beginning(text)?;
    found.is_boxed |= PREFIXES.box_markers.has(marker);
    Some((&text[marker.len()..], if marker.len() > 1 { Kinds::SURE } else { Kinds::MARKER }))
}

/// Dates, times, line numbers and kernel uptimes, bare or in brackets.
fn timestamp(text: &str) -> Found<'_> {
    let (word, rest) = split_word(text);
    let is_numeric = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_digit())
            && word.bytes().all(|byte| byte.is_ascii_digit() || b"-/:.,+TZ_|".contains(&byte))
    };
    let is_name =
        |word: &str| word.len() == 3 && (PREFIXES.months.has(word) || PREFIXES.days.has(word));
    if let Some((inside, rest)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        let is_stamp = inside.split_whitespace().all(|word| is_numeric(word) || is_name(word));
        let kind = if inside.contains([':', '.']) { Kinds::CLOCK } else { Kinds::NUMBER };
        return (is_stamp && !inside.is_empty()).then_some((rest, kind));
    }
    if is_name(word) {
        let (day, _) = split_word(rest.trim_ascii_start());
        return (is_numeric(day) || is_name(day)).then_some((rest, Kinds::CLOCK));
    }
    // `grep -n` leaves no space after the number.
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_number.len() < text.len()
        && after_number.strip_prefix(':').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    {
        return Some((&after_number[1..], Kinds::NUMBER));
    }
    if !is_numeric(word) {
        return None;
    }
    // Before a single space, a number may be an HTTP status, or a count that wrapping put first.
    let next = rest.trim_ascii_start();
    let is_count =
        word.len() == 1 && !next.starts_with("error") && next.starts_with(char::is_lowercase);
    let is_status = word.len() == 3 && word.starts_with(['4', '5']) && !rest.contains(": ");
    let is_wording = (is_count || is_status) && !rest.starts_with('\t');
    let is_address = word.bytes().filter(|byte| *byte == b'.').count() > 2;
    let is_clock =
        |word: &str| word.len() > 7 && word.contains([':', '-', '/']) && is_numeric(word);
    let kind =
        if is_clock(word) || is_clock(split_word(next).0) { Kinds::CLOCK } else { Kinds::NUMBER };
    (!is_wording && !is_address && (!rest.is_empty() || word.len() > 7)).then_some((rest, kind))
}

/// `ERROR`, `[WARN]`, `util.py[WARNING]:`, logrus's `INFO[0001]`, and etcd's `W |`.
fn level<'a>(text: &'a str, found: &mut Stripped) -> Found<'a> {
    let (word, rest) = split_word(text);
    let after_clock = if found.kinds.has(Kinds::CLOCK) { Kinds::SURE } else { Kinds::LEVEL };
    let (name, rest, kind) = match word.split_once('[') {
        _ if word.len() == 1 && rest.starts_with(" |") => (&text[..3], &rest[2..], after_clock),
        Some((file, inside)) if file.is_empty() || file.ends_with(".py") => {
            let name = &inside[..inside.find(']')?];
            let rest = &text[file.len() + name.len() + 2..];
            (name, rest.strip_prefix(':').unwrap_or(rest), Kinds::SURE)
        }
        Some((name, _)) if word.ends_with(']') => (name, rest, Kinds::SURE),
        _ if MARKS.continuations.beginning(text).is_some() => return None,
        _ if PREFIXES.streams.has(word.trim_end_matches(':'))
            && !rest.starts_with(" F ")
            && !rest.starts_with(" P ") =>
        {
            return Some((rest, Kinds::LEVEL));
        }
        // In lower case it is a level only as zap writes it.
        _ if word.contains(|c: char| c.is_ascii_lowercase()) && !rest.starts_with('\t') => {
            return None;
        }
        _ if rest.starts_with('\t') => (word, rest, after_clock),
        _ => (word.trim_end_matches(':'), rest, Kinds::LEVEL),
    };
    found.level = Some(Level::named(name)?);
    Some((rest, kind))
}

/// The file's name that `grep -r` puts first, with no space after it.
fn searched_file<'a>(text: &'a str, found: &mut Stripped) -> Found<'a> {
    let (path, _) = split_word(text).0.split_once(':').filter(|(_, rest)| !rest.is_empty())?;
    let unrotated = path.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let (stem, _) = unrotated.rsplit_once('.').filter(|(_, end)| PREFIXES.file_endings.has(end))?;
    found.unit = Program::of_file(file_name_of(stem));
    Some((&text[path.len() + 1..], Kinds::NAME))
}

/// A host and unit, as journald and syslog write them.
fn process<'a>(text: &'a str, found: &mut Stripped) -> Found<'a> {
    let after_clock = found.kinds.has(Kinds::CLOCK);
    let unit_in = |word: &'a str| -> Option<&'a str> {
        let bare = word
            .strip_suffix(':')
            .filter(|name| after_clock && PREFIXES.units_without_pid.has(name));
        bare.or_else(|| {
            let (name, pid) = word.trim_end_matches(':').strip_suffix(']')?.rsplit_once('[')?;
            let is_name = !name.is_empty() && (!name.contains(['.', '"']) || name.ends_with(".sh"));
            (is_name && pid.parse::<u32>().is_ok()).then_some(name)
        })
    };
    let (first, after_first) = split_word(text);
    let (second, after_second) = split_word(after_first.trim_ascii_start());
    let (unit, rest) = (unit_in(first).zip(Some(after_first)))
        .or_else(|| unit_in(second).zip(after_clock.then_some(after_second)))?;
    let known = Program::of_unit(unit);
    found.unit = known.or(found.unit).or_else(|| Program::named(OTHER));
    Some((rest, if after_clock || known.is_some() { Kinds::SURE } else { Kinds::NAME }))
}

/// A pod's, a service's, a resource's or a stream's name.
fn name<'a>(text: &'a str, found: &Stripped) -> Found<'a> {
    let (word, rest) = split_word(text);
    let is_tag = word.len() > 2
        && word.starts_with('[')
        && word.trim_end_matches(':').ends_with(']')
        && !word.contains(['"', ',']);
    let is_gitlab_stream =
        matches!(word.trim_end_matches('+').as_bytes(), [b'0'..=b'9', b'0'..=b'9', b'O' | b'E']);
    // cloud-init has a dash between its time and its level.
    let is_dash = word == "-" && found.kinds.has(Kinds::CLOCK) && rest.contains(".py[");
    if is_tag || is_gitlab_stream || is_dash || word.ends_with("-exec):") {
        return Some((rest, Kinds::NAME));
    }
    let (second, after_second) = split_word(rest.trim_ascii_start());
    let is_stream = matches!(word, "stdout" | "stderr") && matches!(second, "F" | "P");
    // stern writes the pod, then the container that the pod is named after.
    let is_pod =
        second.len() > 3 && word.strip_prefix(second).is_some_and(|suffix| suffix.starts_with('-'));
    let is_named = second == "|" || second.ends_with("-exec):");
    (is_stream || is_named || is_pod).then_some((after_second, Kinds::NAME))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_stacked_prefixes() {
        for prefix in [
            "> > ",
            "# ",
            "│ ",
            "12 ",
            "  7\t",
            "88:",
            "08:52:45 ",
            "2026-01-02T03:04:05.678Z ",
            "2026-01-02T03:04:05.678Z 01E ",
            "[2026-01-02 03:04:05] ",
            "[Fri Jan  2 03:04:05 2026] ",
            "Apr  1 07:44:25 ip-10-0-0-1.ec2.internal nodeup[6576]: ",
            "[   12.345678] cloud-init[901]: ",
            "2026-01-02 03:04:05,678 - util.py[WARNING]: ",
            "2026-01-02 03:04:05.678 W | ",
            "[pod/kops-controller-x2/kops-controller] ",
            "deploy_1  | ",
            "dns-controller-x2v9z dns-controller ",
            "2026-01-02T03:04:05Z stderr F ",
            "> 3 2026/01/02 03:04:05 Job[12] INFO ",
            "null_resource.kops (local-exec): ",
            "logs/run.log.1:12:",
            "##[error]",
        ] {
            let line = format!("{prefix}error one: two");
            assert_eq!(strip(&line, Kinds::ALL).rest, "error one: two", "{prefix}");
        }
    }

    #[test]
    fn leaves_the_message_alone() {
        for line in [
            "spec.subnets[0]: Required value",
            "[a: b, c]",
            "May not be set",
            "403 Forbidden",
            "10.0.0.1:443: refused",
            "ERROR CODE: Conflict",
            "run.log: no such file",
            "  indented",
        ] {
            assert_eq!(strip(line, Kinds::ALL).rest, line);
        }
    }
}
