//! A subcommand that is mistyped or misplaced, or that this release does not have.

use super::signs::Signs;
use super::skew::Skew;
use super::typed::Typed;
use crate::decode::diagnosis::fix::candidate::Candidate;
use crate::decode::diagnosis::fix::situation::Situation;
use crate::history::{self, CommandLine, vocabulary};
use crate::knowledge::wording;

/// The words that cobra names in `unknown command "b" for "kops a"`.
fn refused_words<'a>(signs: &Signs<'a>) -> Option<Vec<&'a str>> {
    Some(signs.get("command-parent")?.split(' ').chain([signs.get("command")?]).collect())
}

pub fn mistyped(situation: Situation, signs: &Signs) -> Option<Candidate> {
    let typed = Typed::before(situation).map(|typed| typed.words);
    let (stray, meant) = typed.into_iter().chain(refused_words(signs)).find_map(|words| {
        Some((CommandLine::read(&words).stray?, history::nearest_command(&words)?))
    })?;
    let is_misplaced = meant.split(' ').any(|word| word == stray);
    let name = if is_misplaced { "command-misplaced" } else { "command-mistyped" };
    let mut candidate = Candidate::of_wording(name, [("word", stray.into())]);
    candidate.splice("meant", &meant);
    Some(candidate)
}

pub fn skewed(situation: Situation, signs: &Signs) -> Option<Candidate> {
    let skew_of = |command: &str| Skew::of(vocabulary::command(command), situation);
    let refused = refused_words(signs).map(|words| words.join(" "));
    let refused = refused.and_then(|command| Some((skew_of(&command)?, command)));
    let (skew, command) = refused.or_else(|| {
        // cobra takes a subcommand that it lacks for an argument, and stumbles on what follows.
        let command = Typed::before(situation)?.line.command;
        let flag = signs.get("flag").map(|name| format!("--{name}"));
        let flag = flag.or(signs.get("shorthand").map(|letter| format!("-{letter}")));
        let is_own =
            |flag: String| vocabulary::flag(&command, &flag) == vocabulary::command(&command);
        let skew = skew_of(&command).filter(|it| it.is_sure() || flag.is_some_and(is_own))?;
        Some((skew, command))
    })?;
    let way_round = way_round(&command, skew);
    let mut candidate = skew.candidate("command", [], way_round);
    candidate.splice("command", &command);
    Some(candidate)
}

/// That of the command or of one above it, and else its other name.
fn way_round(command: &str, skew: Skew) -> Option<Vec<String>> {
    let mut parents = std::iter::successors(Some(command), |it| Some(it.rsplit_once(' ')?.0));
    let key = |words: &str| format!("{} {words}", skew.gap.direction());
    let written = parents.find_map(|words| wording::find(&key(words))).map(|it| it.steps.clone());
    written.or_else(|| {
        let other = history::other_command(command)?;
        Some(wording::of("command-renamed").steps_with("other", other))
    })
}
