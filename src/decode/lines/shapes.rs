//! What kind of line a text is, by its look alone.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::knowledge::marks::{Level, MARKS};
use crate::message::strength::reports_trouble;

/// CI systems and wrappers repeat the mark, so all are taken off.
pub fn after_failure_mark(text: &str) -> Option<&str> {
    let text = text.trim_start_matches('`');
    let mut rest = text;
    while let Some(after) = rest.strip_prefix("Error:").or(rest.strip_prefix("error:")) {
        rest = after.trim_ascii_start();
    }
    (rest.len() < text.len()).then_some(rest)
}

/// Whether an `Error:` after `before` is the wording of an error that began earlier.
pub fn goes_on_with_error(before: &str) -> bool {
    MARKS.before_wording_error.iter().any(|word| before.ends_with(word))
}

/// Where `Error: ` begins behind an unknown prefix, or behind lines whose breaks were lost.
pub fn embedded_failure(text: &str, level: Option<Level>) -> Option<usize> {
    static MARK: LazyLock<Finder> = LazyLock::new(|| Finder::new(" Error: "));
    let at = MARK.find(text.as_bytes()).filter(|_| matches!(level, None | Some(Level::Info)))?;
    let before = &text[..at];
    let is_wording = goes_on_with_error(before)
        || (before.contains(": ") && level.is_none() && reports_trouble(before));
    (!is_wording).then_some(at + 1)
}

pub fn is_prompt(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(80)];
    let Some((before, after)) = head.split_once("kops ") else { return false };
    let before =
        before.trim_end_matches(|c: char| !c.is_whitespace() && !"$#%>+❯".contains(c)).trim_end();
    let has_sign = before.ends_with(['$', '%', '❯']);
    // After a shell's own sign the subcommand may be mistyped.
    let is_command = has_sign
        || after.starts_with('-')
        || after.split(' ').next().is_some_and(|word| MARKS.subcommands.has(word));
    is_command && (has_sign || before.is_empty() || before.ends_with(['#', '>', '+']))
}

pub fn is_boundary(text: &str) -> bool {
    text.starts_with("==> ") && text.contains(" <==")
}

/// `KIND NAME MESSAGE`, also with its tabs collapsed to spaces.
pub fn table_message(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once([' ', '\t']).filter(|(kind, _)| MARKS.table_kinds.has(kind))?;
    let (name, spaced) = rest.trim_ascii_start().split_once([' ', '\t'])?;
    let message = spaced.trim_ascii_start();
    let is_aligned = text.contains('\t') || message.len() < spaced.len();
    let repeats_name =
        name.rsplit('/').next().is_some_and(|name| message.contains(name)) || name == "apiserver";
    (!name.starts_with('"') && (is_aligned || repeats_name)).then_some(message)
}

/// The level of a row of `kubectl get events`, or of the events of `kubectl describe`: a type,
/// a reason in CamelCase, and an age close by.
pub fn event_level(text: &str) -> Option<Level> {
    const LEADING_COLUMNS: usize = 9;
    (text.contains("Warning") || text.contains("Normal")).then_some(())?;
    let head = || text.split_ascii_whitespace().take(LEADING_COLUMNS);
    let at = head().position(|word| word == "Warning" || word == "Normal")?;
    let is_reason = |word: &str| {
        word.starts_with(char::is_uppercase) && word.bytes().all(|it| it.is_ascii_alphanumeric())
    };
    let is_age = |word: &str| {
        word == "<unknown>"
            || word == "<invalid>"
            || (word.starts_with(|c: char| c.is_ascii_digit())
                && word.ends_with(['s', 'm', 'h', 'd']))
    };
    let level = if head().nth(at)? == "Warning" { Level::Warning } else { Level::Info };
    let reason = text.split_ascii_whitespace().nth(at + 1)?;
    (is_reason(reason) && head().any(is_age)).then_some(level)
}

/// A line that was posted as inline code.
pub fn without_backticks(text: &str) -> &str {
    let inside = text.strip_prefix('`').and_then(|inside| inside.strip_suffix('`'));
    inside.map_or(text, |inside| inside.trim_matches('`'))
}
