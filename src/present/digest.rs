//! A report cut down to the diagnosis and the fix, for where the log itself is right above.

use super::Block;
use super::finding::{advice, fix, headline};
use crate::decode::{Finding, Report};
use crate::message::Role;
use crate::text::{counted, one_line};

const MAX_FIXES: usize = 3;
const MAX_QUOTED_CHARS: usize = 300;

/// The first finding, and each other root cause that has a fix of its own.
pub fn leading(report: &Report) -> Vec<&Finding> {
    let mut given = foldhash::HashSet::default();
    let leads = |(position, finding): &(usize, &Finding)| {
        let advice = finding.fix.as_ref().map(|fix| (fix.title.clone(), fix.steps.clone()));
        *position == 0 && advice.is_none()
            || (*position == 0 || finding.role == Role::Root)
                && advice.is_some_and(|advice| given.insert(advice))
    };
    report.findings.iter().enumerate().filter(leads).map(|(_, finding)| finding).collect()
}

/// The end of a long error, since the cause comes last.
fn quoted(finding: &Finding) -> String {
    let text = one_line(&finding.text);
    match text.char_indices().nth_back(MAX_QUOTED_CHARS) {
        Some((start, _)) => format!("…{}", &text[start..]),
        None => text,
    }
}

pub fn report(report: &Report) -> Vec<Block> {
    let leading = leading(report);
    let mut blocks = Vec::new();
    for finding in leading.iter().take(MAX_FIXES) {
        blocks.push(Block::Title(headline(finding), finding.severity));
        blocks.push(Block::Quote(quoted(finding)));
        blocks.extend(finding.fix.as_ref().map_or_else(|| advice(finding), fix));
    }
    if let more @ 1.. = leading.len().saturating_sub(MAX_FIXES) {
        blocks.push(Block::Caution(format!("{} not shown here.", counted(more, "more cause"))));
    }
    blocks.extend(report.notes.iter().cloned().map(Block::Caution));
    blocks
}
