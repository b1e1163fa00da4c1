//! A flag of kops that is mistyped, given to the wrong command, or not in this release.

use super::signs::Signs;
use super::skew::{Gap, Skew};
use super::typed::Typed;
use crate::decode::diagnosis::fix::candidate::Candidate;
use crate::decode::diagnosis::fix::situation::Situation;
use crate::decode::diagnosis::fix::weights;
use crate::history::{self, Release, Releases, vocabulary};
use crate::knowledge::wording;
use crate::text::listed;

/// Where a mistyped flag is looked for when the paste does not show the command.
const USUAL_COMMANDS: [&str; 2] = ["kops create cluster", "kops rolling-update cluster"];
/// A flag that more commands take says nothing of which was meant.
const MAX_OWNERS: usize = 3;

pub fn refused(situation: Situation, signs: &Signs) -> Option<Candidate> {
    if let Some(name) = signs.get("flag-with-one-dash") {
        let is_long = !vocabulary::commands_with_flag(&format!("--{name}")).is_empty();
        return is_long.then(|| Candidate::of_wording("flag-one-dash", [("flag", name.into())]));
    }
    let name = signs.get("flag")?;
    let flag = format!("--{name}");
    let command = Typed::before(situation).filter(|it| it.line.stray.is_none());
    let command = command.as_ref().map(|typed| typed.line.command.as_str());
    let having = command.map(|command| vocabulary::flag(command, &flag)).unwrap_or_default();
    if !having.is_empty() {
        return Some(skewed(Skew::of(having, situation)?, name));
    }
    let owners = owners_of(&flag);
    let anywhere: Releases = owners.iter().map(|(_, having)| *having).collect();
    let skew = Skew::of(anywhere, situation).filter(|_| command.is_none());
    match skew {
        Some(skew) if skew.is_sure() || matches!(skew.gap, Gap::Removed(_)) => {
            Some(skewed(skew, name))
        }
        _ if command.is_none() && !owners.is_empty() => {
            let perhaps = |skew| Candidate { score: weights::FLAG_OWNER, ..skewed(skew, name) };
            of_owners(name, None, &owners, situation).or(skew.map(perhaps))
        }
        _ => mistyped(name, command).or_else(|| of_owners(name, command, &owners, situation)),
    }
}

/// Each command under the first of its names: `kops create ig` is `kops create instancegroup`.
fn owners_of(flag: &str) -> Vec<(&'static str, Releases)> {
    let mut owners = vocabulary::commands_with_flag(flag);
    let parent = |words: &'static str| words.rsplit_once(' ').map(|(parent, _)| parent);
    let is_alias = |own: &str, other: &str| {
        let is_plural = own.strip_suffix('s') == Some(other);
        is_plural || (other.ends_with(" ig") && own.contains(" instancegroup"))
    };
    owners.dedup_by(|(own, _), (other, _)| parent(own) == parent(other) && is_alias(own, other));
    owners
}

fn skewed(skew: Skew, name: &str) -> Candidate {
    let flag = format!("--{name}");
    let written = wording::find(&format!("{} {flag}", skew.gap.direction()));
    let renamed = || {
        let other = history::other_flag(&flag, matches!(skew.gap, Gap::Newer(_)))?;
        Some(wording::of("flag-renamed").steps_with("other", other))
    };
    let way_round = written.map(|it| it.steps.clone()).or_else(renamed);
    skew.candidate("flag", [("flag", name.into())], way_round)
}

fn mistyped(name: &str, command: Option<&str>) -> Option<Candidate> {
    let commands = command.as_ref().map_or(&USUAL_COMMANDS[..], std::slice::from_ref);
    let meant = commands.iter().find_map(|command| history::nearest_flag(command, name))?;
    Some(Candidate::of_wording("flag-mistyped", [("flag", name.into()), ("meant", meant)]))
}

/// Says which commands take the flag, and since when if that may be the reason.
fn of_owners(
    name: &str,
    typed: Option<&str>,
    owners: &[(&str, Releases)],
    situation: Situation,
) -> Option<Candidate> {
    let yours = situation.releases().unwrap_or(Release::newest().into());
    let owners = Vec::from_iter(owners.iter().filter(|(_, it)| !(*it & yours).is_empty()));
    if !(1..=MAX_OWNERS).contains(&owners.len()) {
        return None;
    }
    let having: Releases = owners.iter().map(|(_, having)| *having).collect();
    let is_younger = |(words, _): &&(&str, Releases)| {
        vocabulary::command(words).first_stable() < having.first_stable()
    };
    let since = Skew::of(having, situation).filter(|_| owners.iter().any(is_younger));
    let (wording, since) = match (typed, since.map(|skew| skew.gap)) {
        (Some(_), _) => ("flag-of-other-command", None),
        (None, Some(Gap::Newer(since))) => ("flag-of-some-command-since", Some(since)),
        (None, _) => ("flag-of-some-command", None),
    };
    let mut candidate = Candidate::of_wording(wording, [("flag", name.into())]);
    let names = Vec::from_iter(owners.iter().map(|(words, _)| format!("`{words}`")));
    candidate.splice("owners", &listed(&names));
    candidate.splice("command", typed.unwrap_or_default());
    candidate.splice("release", &since.map(|it| it.to_string()).unwrap_or_default());
    candidate.score = weights::FLAG_OWNER;
    Some(candidate)
}

/// `--zones a, b` makes `b` an argument, which kops takes for the cluster's name.
pub fn split_list(situation: Situation, signs: &Signs) -> Option<Candidate> {
    let typed = signs.has("stray-argument").then(|| Typed::before(situation))??;
    let mut flags = typed.line.flags.iter().map(|(_, flag)| *flag);
    let flag = flags.find(|flag| typed.values_of(flag).any(|value| value.ends_with(',')))?;
    Some(Candidate::of_wording("flag-list-split", [("flag", flag.into())]))
}
