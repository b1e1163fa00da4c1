//! From clues that may disagree to one verdict, or none.

use super::release::Release;
use super::releases::Releases;

/// The releases with the most weight must explain this share of all weight.
const NEEDED_SHARE: (u32, u32) = (2, 3);
/// How far a build between tags may have moved a line.
const MAX_DRIFT: u32 = 10;
/// Clues that `because` names before it counts the rest.
const NAMED_CLUES: usize = 3;

/// The releases that fit one line of a paste.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    Exact(Releases),
    /// The line is kops's, but stands there in no release. These have it close by.
    Drifted(Releases),
    /// It may be chance, so it only chooses among releases that other clues allow.
    Hint(Releases),
    /// As a hint, but it can stand alone where the message is gone or young.
    Wording(Releases),
}

impl Fit {
    pub fn preposition(self) -> &'static str {
        if matches!(self, Self::Drifted(_)) { "near" } else { "at" }
    }

    pub fn drifted(distances: &[(u32, Releases)]) -> Self {
        let close = distances.iter().filter(|(distance, _)| *distance <= MAX_DRIFT);
        Self::Drifted(close.map(|(_, releases)| *releases).collect())
    }
}

#[derive(Clone, Debug)]
pub struct Clue {
    pub fit: Fit,
    pub weight: u32,
    /// Such as `the log line at executor.go:113`. Never text that the paste is free to choose.
    pub name: String,
}

/// Which kops printed a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrintedBy {
    /// The stable releases that fit, and the pre-releases of minors that have no such release.
    pub releases: Releases,
    /// With every pre-release that fits: one of them may have a bug that no stable release has.
    pub with_prereleases: Releases,
    pub because: String,
}

pub fn verdict(clues: &[&Clue]) -> Option<PrintedBy> {
    let mut firm: Vec<(&Clue, Releases)> = clues
        .iter()
        .filter_map(|clue| match clue.fit {
            Fit::Exact(releases) | Fit::Drifted(releases) => Some((*clue, releases)),
            Fit::Hint(_) | Fit::Wording(_) => None,
        })
        .collect();
    let mut fitting = if firm.is_empty() { by_wording(clues)? } else { by_weight(&firm)? };
    firm.retain(|(_, releases)| !(*releases & fitting).is_empty());
    let hints = clues.iter().filter_map(|clue| match clue.fit {
        Fit::Hint(releases) | Fit::Wording(releases) => Some((*clue, releases)),
        Fit::Exact(_) | Fit::Drifted(_) => None,
    });
    // A hint that fits none of them is about something else; hints that disagree cancel out.
    let hints: Vec<_> = hints.filter(|(_, releases)| !(*releases & fitting).is_empty()).collect();
    let narrowed = hints.iter().fold(fitting, |rest, (_, releases)| rest & *releases);
    if !narrowed.is_empty() {
        let is_needed = |releases: &Releases| firm.is_empty() || !(fitting - *releases).is_empty();
        let needed: Vec<_> = hints.into_iter().filter(|(_, it)| is_needed(it)).collect();
        firm.extend(needed);
        fitting = narrowed;
    }
    Some(PrintedBy {
        releases: fitting.preferring_stable(),
        with_prereleases: fitting,
        because: because(firm),
    })
}

fn by_weight(firm: &[(&Clue, Releases)]) -> Option<Releases> {
    let weight_of = |release: Release| -> u32 {
        firm.iter().filter(|(_, it)| it.contains(release)).map(|(clue, _)| clue.weight).sum()
    };
    let total: u32 = firm.iter().map(|(clue, _)| clue.weight).sum();
    let best = Release::all().map(weight_of).max()?;
    (best * NEEDED_SHARE.1 >= total * NEEDED_SHARE.0)
        .then(|| Release::all().filter(|release| weight_of(*release) == best).collect())
}

/// Only where the newest release, or most releases, are ruled out.
fn by_wording(clues: &[&Clue]) -> Option<Releases> {
    let worded = clues.iter().filter_map(|clue| match clue.fit {
        Fit::Wording(releases) => Some(releases),
        _ => None,
    });
    let fitting = worded.reduce(|rest, releases| rest & releases)?;
    let narrows = !fitting.contains(Release::newest()) || fitting.len() * 2 < Release::all().len();
    (narrows && !fitting.is_empty()).then_some(fitting)
}

/// Names the clues that narrow most.
fn because(mut clues: Vec<(&Clue, Releases)>) -> String {
    clues.sort_by_key(|(clue, releases)| (releases.len(), &clue.name));
    let mut names: Vec<&str> = Vec::new();
    for (clue, _) in &clues {
        if names.len() < NAMED_CLUES && !names.contains(&clue.name.as_str()) {
            names.push(&clue.name);
        }
    }
    match clues.iter().filter(|(clue, _)| !names.contains(&clue.name.as_str())).count() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
