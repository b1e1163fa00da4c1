//! Within one run: which finding matters most, and which earlier ones hold its reason.

use std::cmp::Reverse;
use std::sync::Arc;

use super::draft::Draft;
use super::finding::Finding;
use super::fix::Basis;
use super::identity::kind;
use crate::catalog::Catalog;
use crate::decode::lines::Shape;
use crate::decode::matching::Link;
use crate::knowledge::clouds;
use crate::knowledge::marks::{Level, MARKS};
use crate::message::strength::Strength;
use crate::message::{Role, Severity, SiteKind};

const MAX_RELATED: usize = 5;
const STILL_FAILING_LINES: u64 = 40;

/// From the least important to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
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

pub type Ranked<'a> = (Tier, Draft<'a>);

fn tier(catalog: &Catalog, draft: &Draft) -> Tier {
    let (finding, occurrence) = (&draft.finding, draft.occurrence());
    let root = finding.chain.first().map(|hop| catalog.site(hop.about.row).kind());
    let is_alone = finding.chain.len() == 1 && finding.cause.is_none() && draft.basis != Basis::Bug;
    let is_long = |link: &Link| link.strength == Strength::Strong && link.is_anchored;
    let is_sure =
        draft.has_exact_hop() || draft.basis.is_specific() || occurrence.links.iter().any(is_long);
    let is_row = occurrence.shape == Shape::TableRow || root == Some(Some(SiteKind::Validation));
    let is_harmless = finding.fix.as_ref().is_some_and(|fix| fix.is_harmless)
        && (is_alone || finding.chain.is_empty() || draft.basis == Basis::Bug);
    match finding.severity {
        Severity::Critical if occurrence.level.is_some() || occurrence.frames.is_some() => {
            Tier::Final
        }
        Severity::Error if occurrence.is_fatal() => Tier::Final,
        Severity::Info
            if is_alone && finding.chain[0].values.len() < 2 && finding.text.contains("retry") =>
        {
            Tier::Chatter
        }
        _ if is_harmless || draft.entry.error.is_routine => Tier::Harmless,
        _ if !is_sure && (finding.cause.is_none() || occurrence.level.is_none()) => Tier::Guess,
        Severity::Info => Tier::Guess,
        _ if is_alone && root == Some(Some(SiteKind::Print)) => Tier::Notice,
        _ if occurrence.level == Some(Level::Info) && finding.chain.is_empty() => Tier::Notice,
        Severity::Error | Severity::Critical if occurrence.header.is_none() && !is_row => {
            Tier::Unmarked
        }
        Severity::Warning if is_alone => Tier::Notice,
        _ => Tier::Logged,
    }
}

/// Whether its program went on to say that it had succeeded. That does not excuse an `Error:`,
/// which ended an earlier run.
fn was_overcome(draft: &Draft) -> bool {
    let (entry, program) = (draft.entry, draft.entry.error.program);
    let is_alone = entry.sightings.iter().filter(|it| !it.origin.is_copy).count() <= 1;
    let mut successes = entry.source.context.successes.iter();
    is_alone
        && (draft.occurrence().shape != Shape::Failure || draft.daemon().is_some())
        && successes.any(|(own, line)| {
            *line > entry.last_line && program.is_none_or(|it| it == *own || !it.is_daemon())
        })
}

pub fn order<'a>(catalog: &Catalog, drafts: Vec<Draft<'a>>) -> Vec<Ranked<'a>> {
    let mut ranked: Vec<Ranked> = Vec::with_capacity(drafts.len());
    for mut draft in drafts {
        let mut tier = tier(catalog, &draft);
        if was_overcome(&draft) || tier <= Tier::Harmless {
            draft.finding.role = Role::Noise;
            tier = tier.min(Tier::Notice);
        }
        ranked.push((tier, draft));
    }
    // An `Error:` that nothing explains is worth showing only as the end of a run that is
    // understood.
    let is_understood = |draft: &Draft| {
        let occurrence = draft.occurrence();
        is_explained(&draft.finding)
            || occurrence.header.is_some()
            || occurrence.frames.is_some()
            || draft.daemon().is_some()
            || clouds::shown_by(&occurrence.text).is_some()
    };
    if !ranked.iter().any(|(_, draft)| is_understood(draft)) {
        return Vec::new();
    }
    if ranked.iter().any(|(tier, _)| *tier > Tier::Chatter) {
        ranked.retain(|(tier, _)| *tier > Tier::Chatter);
    }
    // A banner such as `Validation Failed` adds nothing to the errors around it.
    if ranked.iter().any(|(tier, _)| *tier > Tier::Notice) {
        let banners = ranked
            .iter_mut()
            .filter(|(tier, it)| *tier == Tier::Notice && is_banner(catalog, &it.finding));
        banners.for_each(|(_, draft)| draft.finding.role = Role::Noise);
    }
    let logged = ranked.iter().filter(|(tier, _)| *tier == Tier::Logged);
    let latest = logged.map(|(_, draft)| draft.entry.last_line).max().unwrap_or(0);
    ranked.sort_by_key(|(tier, draft)| {
        let (finding, last_line) = (&draft.finding, draft.entry.last_line);
        // What ends a run comes last in it, except a wrapper's word on a panic. Among the rest, one
        // that gives a reason beats one that does not.
        let depth = match tier {
            Tier::Final => {
                usize::from(is_explained(finding))
                    + 2 * usize::from(draft.occurrence().frames.is_some())
            }
            _ if draft.basis == Basis::Bug => 3,
            _ => (finding.chain.len() + usize::from(finding.cause.is_some())).min(2),
        };
        // Warnings that stopped long before the last one have resolved themselves.
        let is_recent = last_line + STILL_FAILING_LINES >= latest;
        let recency = if *tier == Tier::Logged { u64::from(is_recent) } else { last_line };
        (Reverse((*tier, depth, recency)), draft.arrival)
    });
    // The same error about another resource can wait until each different error has been shown.
    let mut kinds = foldhash::HashSet::default();
    let (mut ordered, repeats): (Vec<_>, Vec<_>) = ranked.into_iter().partition(|(tier, draft)| {
        kinds.insert((kind(draft.occurrence()), *tier == Tier::Final))
            || draft.finding.member.is_some()
    });
    ordered.extend(repeats);
    ordered.sort_by_key(|(tier, _)| *tier < Tier::Guess);
    for position in 0..ordered.len().min(MAX_RELATED) {
        give_reasons(position, &mut ordered);
    }
    ordered
}

fn is_banner(catalog: &Catalog, finding: &Finding) -> bool {
    matches!(&finding.chain[..], [hop] if hop.values.is_empty()
        && !hop.error_message.contains(['.', ','])
        && catalog.site(hop.about.row).kind() == Some(SiteKind::Print))
}

fn is_explained(finding: &Finding) -> bool {
    !finding.chain.is_empty() || finding.cause.is_some() || finding.fix.is_some()
}

/// A failure that only says that kops gave up takes its fix from the reason before it.
fn give_reasons(position: usize, all: &mut [Ranked]) {
    let (tier, failure) = &all[position];
    let gave_up = failure
        .finding
        .chain
        .iter()
        .any(|hop| MARKS.gave_up.is_in(&hop.error_message.to_lowercase()))
        || failure.finding.text.ends_with("context deadline exceeded")
        || failure.finding.fix.is_none();
    let is_foreign = failure.daemon().is_some_and(|daemon| !daemon.is_built_from_kops());
    if *tier < Tier::Unmarked || !gave_up || is_foreign {
        return;
    }
    let earlier = all.iter().filter(|(tier, other)| {
        (Tier::Guess..Tier::Unmarked).contains(tier)
            && other.finding.line < failure.finding.line
            && other.finding.role != Role::Noise
            && Arc::ptr_eq(&other.entry.source, &failure.entry.source)
    });
    // Where the failure itself is not understood, only a sure error can stand for it.
    let least = if failure.finding.fix.is_none() { Tier::Logged } else { Tier::Guess };
    let best = earlier.clone().map(|(tier, _)| *tier).max().filter(|best| *best >= least);
    let reasons = earlier.filter(|(tier, _)| Some(*tier) == best).take(MAX_RELATED);
    let reasons: Vec<(Finding, Basis)> =
        reasons.map(|(_, it)| (it.finding.clone(), it.basis)).collect();
    let Draft { finding, basis, .. } = &mut all[position].1;
    let has_own = *basis > Basis::Generic
        && (finding.cause.is_some() || finding.chain.len() > 2 || basis.is_specific());
    if let Some((reason, its_basis)) = reasons.iter().find(|(it, _)| it.fix.is_some() && !has_own) {
        let own = std::mem::replace(&mut finding.fix, reason.fix.clone());
        finding.other_possibilities.clone_from(&reason.other_possibilities);
        finding.other_possibilities.extend(own.filter(|own| Some(own) != finding.fix.as_ref()));
        *basis = *its_basis;
    }
    finding.related = reasons.into_iter().map(|(reason, _)| reason).collect();
}
