//! Findings as a document: the diagnosis, the error, the fix, and then where it came from.

use super::trace::frames;
use super::{Block, remarks, steps};
use crate::catalog::Retry;
use crate::decode::{Finding, Fix, Report};
use crate::message::Role;
use crate::text::{counted, grouped, one_line, shortened};

const MAX_QUOTED_CHARS: usize = 2_000;
const MAX_TITLE_CHARS: usize = 120;
const MAX_LINE_CHARS: usize = 300;
const MAX_LISTED_PLACES: usize = 3;
/// Of consequences under one root, and of errors that passed.
const MAX_LISTED: usize = 8;

pub fn report(report: &Report) -> Vec<Block> {
    let findings = &report.findings;
    // On a node there are too many harmless errors to give each its page.
    let is_minor = |finding: &Finding| {
        finding.role == Role::Noise
            && finding.program.as_deref().is_some_and(|it| it != "kops")
            && findings.len() > 1
    };
    let (mut blocks, mut given) = (Vec::new(), Vec::new());
    for (position, finding) in findings.iter().enumerate() {
        if finding.symptom_of.is_some() || is_minor(finding) {
            continue;
        }
        blocks.extend(opening(finding));
        blocks.extend(if report.sources > 1 { places(finding) } else { Vec::new() });
        match &finding.fix {
            Some(fix) if given.contains(&fix) => {
                blocks.push(Block::Aside("The fix is the same as above.".into()));
            }
            fix => {
                blocks.extend(advice(finding));
                given.extend(fix);
            }
        }
        let trace = frames(finding);
        blocks.extend((!trace.is_empty()).then(|| Block::Heading("Where it comes from".into())));
        blocks.extend(trace);
        let symptoms = findings.iter().filter(|other| other.symptom_of == Some(position));
        blocks.extend(listed("Consequences", &Vec::from_iter(symptoms)));
    }
    let minor = Vec::from_iter(findings.iter().filter(|finding| is_minor(finding)));
    blocks.extend(listed("Harmless, or passed by themselves", &minor));
    let printed_by = report.printed_by.iter().filter(|_| !findings.is_empty());
    let dated =
        printed_by.map(|it| format!("From kops {}, going by {}.", it.set.label(), it.because));
    blocks.extend(dated.chain(report.notes.iter().cloned()).map(Block::Caution));
    blocks
}

/// `line 3, 12 times`
pub fn when(finding: &Finding) -> String {
    match finding.count {
        1 => format!("line {}", finding.line),
        count => format!("line {}, {}", finding.line, counted(count as usize, "time")),
    }
}

/// The finding in a few words: its diagnosis, or else its innermost message.
pub fn headline(finding: &Finding) -> String {
    let title = finding.fix.as_ref().map(|fix| fix.title.as_str());
    let title = title.or(finding.cause.as_ref().map(|cause| cause.title.as_str()));
    let own_words = finding.member.as_deref().unwrap_or(&finding.text);
    shortened(&one_line(title.unwrap_or(own_words)), MAX_TITLE_CHARS)
}

/// `07:05:40–07:08:30`
pub fn span(finding: &Finding) -> Option<String> {
    let (first, last) = (finding.times.first()?, finding.times.last()?);
    Some(match last.since(*first) {
        0 => format!("{first:#}"),
        ..43_200 => format!("{first:#}–{last:#}"),
        _ => format!("{first}–{last}"),
    })
}

/// The diagnosis, the error, and who logged it.
fn opening(finding: &Finding) -> Vec<Block> {
    let mut blocks = vec![
        Block::Title(format!("{} ({})", headline(finding), when(finding)), finding.severity),
        Block::Quote(shortened(&finding.text, MAX_QUOTED_CHARS)),
    ];
    if let Some(program) = finding.program.clone().filter(|program| program != "kops") {
        let facts = [Some(program), finding.spread.clone(), span(finding)];
        blocks.push(Block::Fact(
            "from".into(),
            Vec::from_iter(facts.into_iter().flatten()).join(", "),
        ));
    }
    blocks
}

fn places(finding: &Finding) -> Vec<Block> {
    let places = finding.places.iter().take(MAX_LISTED_PLACES);
    let mut blocks = Vec::from_iter(
        places.map(|it| Block::Fact("in".into(), format!("{}:{}", it.file, it.line))),
    );
    let unlisted = finding.places.len().saturating_sub(MAX_LISTED_PLACES);
    blocks.extend(
        (unlisted > 0).then(|| Block::Fact("in".into(), counted(unlisted, "further file"))),
    );
    blocks
}

/// The fix, the reason before it, and the other possibilities in a line each.
pub fn advice(finding: &Finding) -> Vec<Block> {
    let mut blocks = Vec::new();
    match &finding.fix {
        Some(own) => blocks.extend([Block::Heading("Fix".into())].into_iter().chain(fix(own))),
        None => blocks.push(Block::Aside("kopsdex has no advice for this error.".into())),
    }
    if !finding.related.is_empty() && finding.cause.is_none() {
        blocks.push(Block::Heading("The reason came earlier".into()));
        let text = |other: &Finding| shortened(&one_line(&other.text), MAX_LINE_CHARS);
        blocks.extend(finding.related.iter().map(|other| Block::Fact(when(other), text(other))));
    }
    if !finding.other_possibilities.is_empty() {
        blocks.push(Block::Heading("Other possibilities".into()));
        blocks.extend(finding.other_possibilities.iter().map(|other| {
            Block::Bullet(format!(
                "{}. {}",
                other.title,
                other.steps.first().map_or("", String::as_str)
            ))
        }));
    }
    blocks
}

/// One advice without its title.
pub fn fix(fix: &Fix) -> Vec<Block> {
    let documentation =
        (!fix.documentation.is_empty()).then(|| Block::Prose(fix.documentation.clone()));
    let outlook =
        fix.is_harmless.then_some("This is usually harmless.").or(fix.retry.map(Retry::sentence));
    let remarks = remarks(outlook, fix.advice_source.as_deref());
    steps(&fix.steps)
        .chain(documentation)
        .chain(remarks)
        .chain(fix.url.clone().map(Block::Link))
        .collect()
}

fn listed(heading: &str, findings: &[&Finding]) -> Vec<Block> {
    let heading =
        (!findings.is_empty()).then(|| Block::Heading(format!("{heading} ({})", findings.len())));
    let lines = findings.iter().take(MAX_LISTED).map(|finding| {
        let spread = finding.spread.as_ref().map_or(String::new(), |spread| format!(" {spread}"));
        let program = finding.program.as_deref().unwrap_or("a program");
        let count = grouped(finding.count as usize);
        Block::Bullet(format!(
            "{program}{spread}, ×{count}: {}",
            headline(finding).replace('`', "'")
        ))
    });
    let unlisted = findings.len().saturating_sub(MAX_LISTED);
    let rest =
        (unlisted > 0).then(|| Block::Aside(format!("{unlisted} more; `--json` has them all.")));
    heading.into_iter().chain(lines).chain(rest).collect()
}
