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
const MAX_LISTED_NOISE: usize = 3;
/// A dump's further roots get a line each.
const MAX_PAGES: usize = 3;

pub fn report(report: &Report) -> Vec<Block> {
    let findings = &report.findings;
    let is_dump = report.sources > 1 && findings.iter().any(is_of_cluster);
    // On a node there are too many harmless errors to give each its page.
    let is_minor = |finding: &Finding| {
        finding.role == Role::Noise
            && (is_dump
                || findings[0].role != Role::Noise
                || (is_of_cluster(finding) && findings.len() > 1))
    };
    let apart = findings.iter().enumerate().filter(|(_, it)| it.symptom_of.is_none());
    let (mut minor, mut paged): (Vec<_>, Vec<_>) = apart.partition(|(_, it)| is_minor(it));
    let roots = findings.iter().filter(|finding| finding.role == Role::Root).count();
    let pages = if is_dump { roots.clamp(1, MAX_PAGES) } else { usize::MAX };
    let further = paged.split_off(pages.min(paged.len()));
    let (mut blocks, mut given) = (Vec::new(), Vec::new());
    let mut notes = report.notes.iter().cloned();
    // Without a root, the verdict on the whole is the answer.
    if is_dump && findings[0].role != Role::Root {
        blocks.extend(notes.next().map(Block::Caution));
    }
    for (position, finding) in paged {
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
        let trace = if is_dump && finding.chain.is_empty() { Vec::new() } else { frames(finding) };
        blocks.extend((!trace.is_empty()).then(|| Block::Heading("Where it comes from".into())));
        blocks.extend(trace);
        let symptoms = findings.iter().filter(|other| other.symptom_of == Some(position));
        blocks.extend(listed("Consequences", &Vec::from_iter(symptoms), MAX_LISTED));
    }
    // What the cluster's own programs said matters more than what sshd did.
    minor.sort_by_key(|(_, finding)| finding.program.is_none());
    let [further, minor] = [further, minor].map(|it| Vec::from_iter(it.into_iter().map(|it| it.1)));
    blocks.extend(listed("Also failing", &further, MAX_LISTED));
    let most = if is_dump { MAX_LISTED_NOISE } else { MAX_LISTED };
    blocks.extend(listed("Harmless, or passed by themselves", &minor, most));
    let printed_by = report.printed_by.iter().filter(|_| !findings.is_empty());
    let dated =
        printed_by.map(|it| format!("From kops {}, going by {}.", it.set.label(), it.because));
    blocks.extend(dated.chain(notes).map(Block::Caution));
    blocks
}

fn is_of_cluster(finding: &Finding) -> bool {
    finding.program.as_deref().is_some_and(|program| program != "kops")
        || finding.places.iter().any(|place| place.node.is_some())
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
    let all = subjects(finding, MAX_LISTED_PLACES).filter(|_| finding.subjects.len() > 1);
    blocks.extend(all.map(|all| Block::Fact("for".into(), all)));
    blocks
}

/// `pod shop/web-1 and 2 more`
fn subjects(finding: &Finding, most: usize) -> Option<String> {
    let (named, rest) = finding.subjects.split_at(most.min(finding.subjects.len()));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    (!named.is_empty()).then(|| named.join(", ") + &more)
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

fn listed(heading: &str, findings: &[&Finding], most: usize) -> Vec<Block> {
    let heading =
        (!findings.is_empty()).then(|| Block::Heading(format!("{heading} ({})", findings.len())));
    let lines = findings.iter().take(most).map(|finding| {
        let spread = finding.spread.as_ref().map_or(String::new(), |spread| format!(" {spread}"));
        let program = finding.program.as_deref().unwrap_or("a program");
        let program = subjects(finding, 1).map_or(program.into(), |it| it.replace('`', "'"));
        let count = grouped(finding.count as usize);
        Block::Bullet(format!(
            "{program}{spread}, ×{count}: {}",
            headline(finding).replace('`', "'")
        ))
    });
    let unlisted = findings.len().saturating_sub(most);
    let rest =
        (unlisted > 0).then(|| Block::Aside(format!("{unlisted} more; `--json` has them all.")));
    heading.into_iter().chain(lines).chain(rest).collect()
}
