//! A report as GitHub Actions' workflow commands, and as a step's summary.
//!
//! The escapes and limits are the runner's: see `ActionCommand.cs` and `ExecutionContext.cs` in
//! github.com/actions/runner.

use super::finding::headline;
use super::{Block, digest, markdown};
use crate::decode::{Finding, Report};
use crate::message::{Role, Severity};
use crate::text::{counted, one_line, sanitize};

/// GitHub shows no more of one level for a step.
const MAX_ANNOTATIONS: usize = 10;
/// In UTF-16.
const MAX_MESSAGE_UNITS: usize = 4096;
/// A larger summary is not shown at all.
pub const MAX_SUMMARY_BYTES: usize = 1 << 20;
const CUT_SHORT: &str = "\n> The rest does not fit in a step's summary.\n";

/// One workflow command a line.
pub fn annotations(report: &Report) -> Vec<String> {
    let mut findings = digest::leading(report);
    let unadvised = |finding: &&Finding| finding.role == Role::Root && finding.fix.is_none();
    findings.extend(report.findings.iter().skip(1).filter(unadvised));
    let mut lines: Vec<String> =
        findings.iter().take(MAX_ANNOTATIONS).map(|it| annotation(it, report)).collect();
    let more = findings.len().saturating_sub(MAX_ANNOTATIONS);
    let left_out = (more > 0).then(|| format!("{} not annotated.", counted(more, "more cause")));
    let notes: Vec<String> = left_out.into_iter().chain(report.notes.iter().cloned()).collect();
    lines.extend((!notes.is_empty()).then(|| command("notice", "kopsdex", &notes.join("\n"))));
    lines
}

fn annotation(finding: &Finding, report: &Report) -> String {
    let mut lines = Vec::new();
    if let Some(fix) = &finding.fix {
        lines.extend(
            (1..).zip(&fix.steps).map(|(number, step)| format!("{number}. {}", one_line(step))),
        );
        lines.extend(fix.url.clone());
        lines.push(String::new());
    }
    // Not as `file=`, which is for the repository's own files.
    lines.extend(finding.places.first().map(|place| format!("{}:{}", place.file, place.line)));
    lines.push(finding.text.clone());
    let position = report.findings.element_offset(finding);
    let symptoms =
        report.findings.iter().filter(|it| it.symptom_of.is_some() && it.symptom_of == position);
    let is_error = finding.role != Role::Noise
        && symptoms.chain([finding]).any(|it| it.severity >= Severity::Error);
    command(if is_error { "error" } else { "warning" }, &headline(finding), &lines.join("\n"))
}

fn command(level: &str, title: &str, message: &str) -> String {
    let escaped = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let title = escaped(&inert(title));
    let mut message = inert(message);
    let mut units = 0;
    let is_past_limit = |(_, character): &(usize, char)| {
        units += character.len_utf16();
        units >= MAX_MESSAGE_UNITS
    };
    if let Some((end, _)) = message.char_indices().find(is_past_limit) {
        message.replace_range(end.., "…");
    }
    format!(
        "::{level} title={}::{}",
        title.replace(':', "%3A").replace(',', "%2C"),
        escaped(&message)
    )
}

/// Sanitised text that the runner will not obey. It looks for `::` at the start of a line, and for
/// `##[` anywhere.
pub fn inert(text: &str) -> String {
    let line = |line: &str| match line.trim_start().starts_with("::") {
        true => line.replacen("::", ": :", 1),
        false => line.into(),
    };
    sanitize(text).replace("##[", "## [").split_inclusive('\n').map(line).collect()
}

/// Markdown of at most `room` bytes, cut between blocks so that no fence is left open.
pub fn summary(blocks: &[Block], room: usize) -> String {
    // The file may end in the middle of a line or of a list.
    let page = |count: usize| format!("\n\n{}", markdown::render(&blocks[..count]));
    let whole = page(blocks.len());
    if whole.len() <= room {
        return whole;
    }
    let counts: Vec<usize> = (1..blocks.len()).collect();
    match counts.partition_point(|count| page(*count).len() + CUT_SHORT.len() <= room) {
        0 => String::new(),
        fitting => page(fitting) + CUT_SHORT,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_leaves_its_place_in_a_command() {
        assert_eq!(
            command("error", "a,file=b::c\n", "100%0A\r\n\u{85}::add-mask::x ##\u{1b}[0m[group]"),
            "::error title=a%2Cfile=b%3A%3Ac%0A::100%250A%0A: :add-mask::x ## [group]"
        );
    }

    #[test]
    fn a_message_is_cut_where_the_runner_would_split_a_character() {
        let line = command("error", "t", &"😀".repeat(3000));
        let message = line.strip_prefix("::error title=t::").unwrap();
        assert_eq!(message, "😀".repeat(2047) + "…");
    }

    #[test]
    fn a_summary_fits_any_room_with_its_fences_closed() {
        let blocks = vec![Block::Quote("some\nlines".into()); 5];
        for room in 0..150 {
            let page = summary(&blocks, room);
            assert!(page.len() <= room && page.matches("```").count().is_multiple_of(2));
            assert!(
                page.is_empty() || page.ends_with(CUT_SHORT) || page.matches("some").count() == 5
            );
        }
        assert_eq!(summary(&blocks, 150).matches("some").count(), 5);
    }
}
