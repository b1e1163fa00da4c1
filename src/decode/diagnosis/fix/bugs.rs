//! Whether a known bug that fits the text is the user's, and what to say of it.

use super::candidate::{Basis, Candidate};
use super::situation::Situation;
use super::weights;
use crate::catalog::steps::fill;
use crate::catalog::{BugFacts, Catalog, Fit, Retry};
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
    let is_prerelease_only = affected.first_stable().is_none();
    match () {
        () if having == printed_by.releases => Exposure::Sure,
        () if !having.is_empty() => Exposure::Open,
        () if is_prerelease_only && !(printed_by.with_prereleases & affected).is_empty() => {
            Exposure::Open
        }
        () => Exposure::Fixed,
    }
}

/// Whether most of the releases that fit have the bug, beyond doubt.
fn is_likely(facts: &BugFacts, situation: Situation) -> bool {
    let first_fix = facts.fixes().first().map_or(0, |fix| fix.minor().1);
    let is_near = |it: Release| facts.since.is_some() || it.minor().1 + TRUSTED_MINORS >= first_fix;
    let trusted = facts.affected().filter(is_near);
    situation.releases().is_some_and(|releases| (releases & trusted).len() * 2 > releases.len())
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
    let leads = !(facts.needs_release || is_relayed) || is_likely(&facts, situation);
    let mut candidate = match (exposure, situation.releases()) {
        (Exposure::Sure, Some(yours)) => {
            let target = facts.fixes().into_iter().find(|fix| Some(*fix) > yours.last())?;
            let values = [
                ("target", target.to_string()),
                ("yours", yours.label()),
                ("fixed", facts.fixes_label()),
            ];
            Candidate::of_wording("bug-in-your-release", values)
        }
        _ => {
            let values = [("affected", facts.affected_label()), ("fixed", facts.fixes_label())];
            Candidate::of_wording("bug-in-some-release", values)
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

/// Where the release may have the fix, says right away what to do then.
pub fn add_fallback(bug: &mut Candidate, general: &Candidate) {
    let is_sure = bug.score >= weights::KNOWN_BUG + weights::RELEASE_HAS_BUG;
    let Some(step) =
        general.fix.steps.first().filter(|_| !is_sure && general.basis > Basis::Generic)
    else {
        return;
    };
    // The step's own placeholders stay open, to be filled with the rest.
    let lead = fill(&wording::of("bug-is-fixed").steps[0], &[]).text.replace("<step>", step);
    let on_nodes = &wording::of("bug-on-nodes").steps;
    let position = bug.fix.steps.iter().take_while(|step| !on_nodes.contains(step)).count();
    bug.fix.steps.insert(position, lead);
    bug.values.extend(general.values.iter().cloned());
}
