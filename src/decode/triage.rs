//! Which finding matters most, and which earlier ones hold its reason.

use std::cmp::Reverse;

use super::context::Context;
use super::finding::{Finding, MatchKind};
use super::line::{Level, Role};
use super::occurrence::{Link, Occurrence};
use super::tally::{Folded, kind};
use crate::catalog::{Catalog, Site};
use crate::message::strength::Strength;
use crate::message::{Severity, SiteKind};

const MAX_RELATED: usize = 5;
const STILL_FAILING_LINES: u64 = 40;
/// Wording that says that kops gave up, but not why.
const GAVE_UP: [&str; 12] = [
    "deadline",
    "timed out",
    "timeout",
    "time exceeded",
    "within a duration",
    "not yet healthy",
    "did not validate",
    "not healthy",
    "not making progress",
    "giving up",
    "did not pass validation",
    "too many",
];

/// From the least important to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// An info line that only says that kops will try again.
    Chatter,
    Harmless,
    /// Nothing in it is an exact match.
    Guess,
    Notice,
    Logged,
    /// An error with no mark: older versions end that way.
    Unmarked,
    Final,
}

pub fn severity(occurrence: &Occurrence, root: Option<Site>) -> Severity {
    match (occurrence.header.as_ref().map(|header| header.level), occurrence.role) {
        _ if occurrence.frames.is_some() => Severity::Critical,
        (Some(Level::Fatal), _) => Severity::Critical,
        (Some(Level::Error), _) | (None, Role::Failure | Role::TableRow) => Severity::Error,
        (Some(Level::Warning), _) => Severity::Warning,
        (Some(Level::Info), _) if occurrence.links.len() > 1 || occurrence.cause.is_some() => {
            Severity::Warning
        }
        (Some(Level::Info), _) => Severity::Info,
        (None, _) => root.map_or(Severity::Error, Site::severity),
    }
}

fn tier(catalog: &Catalog, occurrence: &Occurrence, finding: &Finding) -> Tier {
    let entries = || finding.chain.iter().map(|hop| catalog.site(hop.about.row));
    let is_alone = finding.chain.len() == 1 && finding.cause.is_none();
    let is_long = |link: &Link| link.strength == Strength::Strong && link.is_anchored;
    let is_sure = finding.chain.iter().any(|hop| hop.match_kind == MatchKind::Exact)
        || occurrence.links.iter().any(is_long);
    let is_banner = is_alone && entries().all(|entry| entry.kind() == Some(SiteKind::Print));
    let is_row = occurrence.role == Role::TableRow
        || entries().next().is_some_and(|root| root.kind() == Some(SiteKind::Validation));
    match finding.severity {
        Severity::Critical if occurrence.header.is_some() || occurrence.frames.is_some() => {
            Tier::Final
        }
        Severity::Error if occurrence.role == Role::Failure => Tier::Final,
        Severity::Info
            if is_alone && finding.chain[0].values.len() < 2 && finding.text.contains("retry") =>
        {
            Tier::Chatter
        }
        _ if is_alone && entries().all(Site::is_harmless) => Tier::Harmless,
        _ if !is_sure && (finding.cause.is_none() || occurrence.header.is_none()) => Tier::Guess,
        Severity::Info => Tier::Guess,
        _ if is_banner => Tier::Notice,
        Severity::Error | Severity::Critical if occurrence.header.is_none() && !is_row => {
            Tier::Unmarked
        }
        Severity::Warning if is_alone => Tier::Notice,
        _ => Tier::Logged,
    }
}

/// `findings` are in order of arrival.
pub fn order(
    catalog: &Catalog,
    findings: Vec<(&Folded, Finding)>,
    context: &Context,
) -> Vec<Finding> {
    let mut ranked: Vec<(Tier, &Folded, Finding)> = Vec::new();
    for (folded, mut finding) in findings {
        let mut tier = tier(catalog, &folded.first, &finding);
        if context.success_line.is_some_and(|line| line > folded.last_line) {
            finding.severity = finding.severity.min(Severity::Warning);
            tier = tier.min(Tier::Notice);
        }
        ranked.push((tier, folded, finding));
    }
    // An `Error:` that nothing explains is worth showing only as the end of a run that is understood.
    if !ranked.iter().any(|(_, folded, finding)| {
        !finding.chain.is_empty() || finding.cause.is_some() || folded.first.frames.is_some()
    }) {
        return Vec::new();
    }
    if ranked.iter().any(|(tier, ..)| *tier > Tier::Chatter) {
        ranked.retain(|(tier, ..)| *tier > Tier::Chatter);
    }
    let latest = ranked
        .iter()
        .filter(|(tier, ..)| *tier == Tier::Logged)
        .map(|(_, folded, _)| folded.last_line)
        .max()
        .unwrap_or(0);
    ranked.sort_by_key(|(tier, folded, finding)| {
        let is_explained = !finding.chain.is_empty() || finding.cause.is_some();
        // What ends a run comes last in it; among the rest, one that gives a reason beats one that does not.
        let depth = if *tier == Tier::Final {
            usize::from(is_explained)
        } else {
            (finding.chain.len() + usize::from(finding.cause.is_some())).min(2)
        };
        // Warnings that stopped long before the last one have resolved themselves.
        let recency = if *tier == Tier::Logged {
            u64::from(folded.last_line + STILL_FAILING_LINES >= latest)
        } else {
            folded.last_line
        };
        (Reverse((*tier, depth, recency)), folded.arrival)
    });
    // The same error about another resource can wait until each different error has been shown.
    let mut kinds = foldhash::HashSet::default();
    let (mut ordered, repeats): (Vec<_>, Vec<_>) =
        ranked.into_iter().partition(|(tier, folded, finding)| {
            kinds.insert((kind(&folded.first), *tier == Tier::Final)) || finding.member.is_some()
        });
    ordered.extend(repeats);
    ordered.sort_by_key(|(tier, ..)| *tier < Tier::Guess);
    let related: Vec<Vec<Finding>> = ordered
        .iter()
        .take(MAX_RELATED)
        .map(|(tier, _, finding)| reasons(*tier, finding, &ordered))
        .collect();
    let mut findings: Vec<Finding> = ordered.into_iter().map(|(.., finding)| finding).collect();
    findings.iter_mut().zip(related).for_each(|(finding, related)| finding.related = related);
    findings
}

fn reasons(tier: Tier, failure: &Finding, all: &[(Tier, &Folded, Finding)]) -> Vec<Finding> {
    let says_gave_up =
        |text: &str| GAVE_UP.iter().any(|phrase| text.to_lowercase().contains(phrase));
    let gave_up = failure.chain.iter().any(|hop| says_gave_up(&hop.error_message))
        || failure.text.ends_with("context deadline exceeded");
    if tier < Tier::Unmarked || !gave_up {
        return Vec::new();
    }
    let earlier = all.iter().filter(|(tier, _, other)| {
        (Tier::Guess..Tier::Unmarked).contains(tier) && other.line < failure.line
    });
    let best = earlier.clone().map(|(tier, ..)| *tier).max();
    earlier
        .filter(|(tier, ..)| Some(*tier) == best)
        .take(MAX_RELATED)
        .map(|(.., other)| other.clone())
        .collect()
}
