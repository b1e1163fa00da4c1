//! The parts of the advice pane's text on a finding.

use crate::decode::{Finding, Fix};
use crate::present::{self, Block};
use crate::text::shortened;
use crate::tui::findings::{Findings, wording};

const MAX_LISTED: usize = 100;
const MAX_QUOTED_CHARS: usize = 300;

pub fn fact((label, value): (&str, Option<String>)) -> Option<Block> {
    Some(Block::Fact(label.into(), value.filter(|value| !value.is_empty())?))
}

pub fn fix_blocks(fix: &Fix) -> Vec<Block> {
    let fixed_in: Vec<&str> = fix.fixed_in.iter().map(|it| it.trim_start_matches('v')).collect();
    let releases = [("bug is in", fix.affects.clone()), ("fixed in", Some(fixed_in.join(", ")))];
    releases.into_iter().filter_map(fact).chain(present::finding::fix(fix)).collect()
}

pub fn no_advice() -> Vec<Block> {
    let text = "kopsdex has no advice for this error. The lines before it in the log often hold \
        its reason.";
    vec![Block::Prose(text.into())]
}

/// When and where it occurred, and what printed it.
pub fn circumstances(findings: &Findings, finding: &Finding) -> Vec<Block> {
    let time = finding.times.first().zip(finding.times.last()).map(|(first, last)| {
        if first == last { first.to_string() } else { format!("{first} to {last}") }
    });
    let printed_by = findings.report.printed_by.as_ref();
    let release =
        printed_by.map(|it| format!("{}, by {}", it.set.label(), it.because.replace('`', "")));
    let earlier = finding.related.iter().map(|other| {
        (
            "earlier",
            Some(format!("line {}: {}", other.line, shortened(&other.text, MAX_QUOTED_CHARS))),
        )
    });
    let files = finding.places.iter().take(MAX_LISTED).enumerate().map(|(turn, place)| {
        let label = if turn == 0 { "in" } else { "" };
        let start = place.file.rmatch_indices('/').nth(1).map_or(0, |(at, _)| at + 1);
        let count = if place.count > 1 { format!("  ×{}", place.count) } else { String::new() };
        (label, Some(format!("{}:{}{count}", &place.file[start..], place.line)))
    });
    let known = [
        ("program", finding.program.clone().filter(|program| program != "kops")),
        ("kops", release),
        ("when", time),
        ("where", finding.spread.clone()),
    ];
    let facts: Vec<Block> = earlier.chain(known).chain(files).filter_map(fact).collect();
    let heading = (!facts.is_empty()).then(|| Block::Heading("This finding".into()));
    heading.into_iter().chain(facts).collect()
}

/// The findings at `positions`, each in a few lines.
pub fn summaries(findings: &Findings, positions: &[usize]) -> Vec<Block> {
    let summary = |position: &usize| {
        let finding = &findings.report.findings[*position];
        let quote = finding.fix.as_ref().map(|_| shortened(&finding.text, MAX_QUOTED_CHARS));
        let details = finding.program.clone().into_iter().chain(quote).collect::<Vec<_>>();
        let details = Vec::from_iter((!details.is_empty()).then(|| details.join(": ")));
        [
            Block::Prose(String::new()),
            Block::Frame { depth: 0, title: wording::title(finding), details },
        ]
    };
    positions.iter().take(MAX_LISTED).flat_map(summary).collect()
}
