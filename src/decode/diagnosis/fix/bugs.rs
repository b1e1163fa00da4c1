//! Whether a known bug that fits the text is the user's, and what to say of it.

use super::candidate::{Basis, Candidate};
use super::situation::Situation;
use super::weights;
use crate::catalog::{BugFacts, Catalog, Fit, Retry};
use crate::decode::diagnosis::finding::Fix;
use crate::decode::diagnosis::hops::values_of;
use crate::decode::matching::Hit;
use crate::history::{Release, Releases};
use crate::knowledge::wording;

/// A bug whose beginning is unknown, and whose text has other causes, is trusted this many minors
/// before its fix.
const TRUSTED_MINORS: u64 = 3;
/// So much of a longer match counts, to choose among bugs.
const MAX_LENGTH_POINTS: usize = 15;
const BYTES_A_POINT: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Exposure {
    Sure,
    /// The release is unknown, or only some of those that fit have the bug.
    Open,
    Fixed,
}

fn exposure(affected: Releases, situation: Situation) -> Exposure {
    let Some(printed_by) = situation.printed_by else { return Exposure::Open };
    let having = printed_by.releases & affected;
    // A crash in the very function says more than the lines that a later release shares with it.
    let may_be_prerelease =
        affected.first_stable().is_none() || situation.error.occurrence.frames.is_some();
    // Lines that fit before and after the bug, but not during it, are a build's between tags.
    let is_around = printed_by.releases.first() < affected.first()
        && printed_by.releases.last() > affected.last();
    match () {
        () if having == printed_by.releases => Exposure::Sure,
        () if !having.is_empty() || is_around => Exposure::Open,
        () if may_be_prerelease && !(printed_by.with_prereleases & affected).is_empty() => {
            Exposure::Open
        }
        () => Exposure::Fixed,
    }
}

/// Whether over one in `parts` of the releases that fit have the bug, beyond doubt.
fn is_in_share(facts: &BugFacts, situation: Situation, parts: usize) -> bool {
    let first_fix = facts.fixes().first().map_or(0, |fix| fix.minor().1);
    let is_near = |it: Release| facts.since.is_some() || it.minor().1 + TRUSTED_MINORS >= first_fix;
    let trusted = facts.affected().filter(is_near);
    situation.releases().is_some_and(|releases| (releases & trusted).len() * parts > releases.len())
}

pub fn candidate(catalog: &Catalog, hit: &Hit, situation: Situation) -> Option<Candidate> {
    let bug = &catalog.bugs[hit.position];
    let facts = bug.facts();
    let exposure =
        Some(exposure(facts.affected(), situation)).filter(|it| *it != Exposure::Fixed)?;
    let is_other_cloud =
        facts.cloud.as_deref().zip(situation.cloud).is_some_and(|(own, it)| own != it);
    if is_other_cloud {
        return None;
    }
    let is_relayed = bug.signature.fit(situation.error.printer) == Some(Fit::Relayed);
    let leads = !(facts.needs_release || is_relayed) || is_in_share(&facts, situation, 2);
    let mut candidate = match (exposure, situation.releases()) {
        (Exposure::Sure, Some(yours)) => {
            let target = facts.fixes().into_iter().find(|fix| Some(*fix) > yours.last())?;
            let values = [
                ("target", target.to_string()),
                ("yours", yours.label()),
                ("fixed", facts.fixes_label()),
            ];
            let name = if facts.harmless { "bug-harmless-yours" } else { "bug-in-your-release" };
            Candidate::of_wording(name, values)
        }
        _ => {
            let values = [("affected", facts.affected_label()), ("fixed", facts.fixes_label())];
            let name = match () {
                () if facts.harmless => "bug-harmless",
                () if facts.affected().first_stable().is_none() => "bug-in-prereleases",
                () if facts.since.is_none() => "bug-in-older-releases",
                () => "bug-in-some-release",
            };
            Candidate::of_wording(name, values)
        }
    };
    candidate.values.extend(values_of(hit));
    candidate.is_dated = false;
    candidate.basis = Basis::Bug;
    candidate.score = match leads {
        true => {
            weights::KNOWN_BUG
                + weights::RELEASE_HAS_BUG * i32::from(exposure == Exposure::Sure)
                + (hit.matched.len() / BYTES_A_POINT).min(MAX_LENGTH_POINTS) as i32
        }
        false if is_in_share(&facts, situation, 5) => weights::PLAUSIBLE_BUG,
        false => weights::POSSIBLE_BUG,
    };
    let fix = &mut candidate.fix;
    (fix.slug, fix.title) = (bug.slug().into(), bug.title().into());
    (fix.url, fix.affects) = (Some(facts.url()), Some(facts.affected_label()));
    (fix.is_harmless, fix.row) = (facts.harmless, Some(catalog.row_of_bug(hit.position)));
    fix.retry = (!facts.harmless && facts.workaround.is_empty()).then_some(Retry::No);
    fix.steps.extend(facts.workaround);
    if bug.signature.is_for_daemons() && !facts.harmless {
        fix.steps.extend(wording::of("bug-on-nodes").steps.iter().cloned());
    }
    (fix.fixed_in, fix.documentation) = (facts.fixed_in, facts.documentation);
    Some(candidate)
}

/// Where the release may have the fix, says right away what to do then. `general` is filled in
/// already, so that neither advice's values reach the other's blanks.
pub fn add_fallback(bug: &mut Fix, general: &Fix) {
    let Some(step) = general.steps.first() else { return };
    let (closing, _) = wording::of("bug-on-nodes").steps[0].split_once('`').unwrap_or_default();
    let position = bug.steps.iter().take_while(|step| !step.starts_with(closing)).count();
    bug.steps.splice(position..position, wording::of("bug-is-fixed").steps_with("step", step));
    let is_new = |it: &&String| step.contains(*it) && !bug.commands.contains(it);
    bug.commands.extend(Vec::from_iter(general.commands.iter().filter(is_new).cloned()));
}

pub fn is_sure(bug: &Candidate) -> bool {
    bug.score >= weights::KNOWN_BUG + weights::RELEASE_HAS_BUG
}
