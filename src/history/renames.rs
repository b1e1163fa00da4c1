//! Respells a `kops` command line for the releases that are to run it.

use std::sync::LazyLock;

use serde::Deserialize;

use super::command_line::CommandLine;
use super::release::Release;
use super::releases::Releases;
use super::vocabulary;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
struct Renames {
    commands: Vec<Rename>,
    flags: Vec<Rename>,
    values: Vec<Value>,
    /// Flags that a command does its job without, in the releases that lack them.
    optional: Vec<Optional>,
}

#[derive(Deserialize)]
struct Rename {
    now: &'static str,
    before: &'static str,
    /// A second command, where the old one does only part of the job.
    then: Option<&'static str>,
}

#[derive(Deserialize)]
struct Value {
    flag: &'static str,
    now: &'static str,
    before: &'static str,
    since: &'static str,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Optional {
    command: &'static str,
    flag: &'static str,
    #[serde(default)]
    takes_value: bool,
}

static RENAMES: LazyLock<Renames> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../assets/history.renames.json"))
        .expect("a test reads the file")
});

pub struct Respelled {
    pub words: Vec<String>,
    pub then: Option<&'static str>,
}

/// Prefers the spelling that most of `releases` have. `None` if none of them can run the line.
/// A name that no release ever had is left alone: it is a value, or the user's own slip.
pub fn respell(words: &[&str], releases: Releases) -> Option<Respelled> {
    let count = |having: Releases| (having & releases).len();
    let support = |words: &[&str]| count(vocabulary::command(&CommandLine::read(words).command));
    let (mut words, mut then) = (words.to_vec(), None);
    for (from, to, rename) in both_ways(&RENAMES.commands) {
        let (from, to) = (Vec::from_iter(from.split(' ')), Vec::from_iter(to.split(' ')));
        if words.starts_with(&from) && support(&to) > support(&from) {
            words.splice(..from.len(), to);
            then = rename.then;
            break;
        }
    }
    let line = CommandLine::read(&words);
    let mut able = vocabulary::command(&line.command) & releases;
    let mut words: Vec<String> = words.iter().map(|word| (*word).into()).collect();
    for &(at, flag) in line.flags.iter().rev() {
        let having = |flag: &str| vocabulary::flag(&line.command, flag);
        let best = better_flag(flag, |flag| count(having(flag))).unwrap_or(flag);
        let is_this = |it: &&Optional| (it.command, it.flag) == (&line.command, flag);
        match RENAMES.optional.iter().find(is_this) {
            Some(optional) if count(having(best)) == 0 => {
                let has_next = optional.takes_value && words[at] == flag && at + 1 < words.len();
                words.drain(at..=at + usize::from(has_next));
            }
            _ if having(best).is_empty() => {}
            _ => {
                able = able & having(best);
                words[at].replace_range(..flag.len(), best);
                respell_value(flag, &mut words[at..], releases);
            }
        }
    }
    (!able.is_empty()).then_some(Respelled { words, then })
}

/// What the command was called before, or is called now.
pub fn other_command(command: &str) -> Option<&'static str> {
    let is_this =
        |from: &str| CommandLine::read(&Vec::from_iter(from.split(' '))).command == command;
    both_ways(&RENAMES.commands).find(|(from, ..)| is_this(from)).map(|(_, to, _)| to)
}

/// What a flag was called before, or what it is called now.
pub fn other_flag(flag: &str, wants_older: bool) -> Option<&'static str> {
    let pair = |it: &Rename| if wants_older { (it.now, it.before) } else { (it.before, it.now) };
    RENAMES.flags.iter().map(pair).find(|(from, _)| *from == flag).map(|(_, to)| to)
}

/// Another spelling of the flag that has more support.
pub fn better_flag(flag: &str, support: impl Fn(&str) -> usize) -> Option<&'static str> {
    let mut others = both_ways(&RENAMES.flags).filter(|(from, ..)| *from == flag);
    others.find(|(_, to, _)| support(to) > support(flag)).map(|(_, to, _)| to)
}

/// `words` begin with the flag. New releases still take the old values.
fn respell_value(flag: &str, words: &mut [String], releases: Releases) {
    let is_too_new = |value: &&Value| releases.first() < Release::named(value.since);
    let position = usize::from(!words[0].contains('='));
    for value in RENAMES.values.iter().filter(|value| value.flag == flag).filter(is_too_new) {
        if let Some(word) = words.get_mut(position) {
            *word = word.replace(value.now, value.before);
        }
    }
}

fn both_ways(renames: &[Rename]) -> impl Iterator<Item = (&'static str, &'static str, &Rename)> {
    renames.iter().flat_map(|it| [(it.now, it.before, it), (it.before, it.now, it)])
}
