//! The command line that was pasted with an error.

use crate::decode::diagnosis::fix::situation::Situation;
use crate::history::CommandLine;

/// So much of an error's beginning finds it again among the source's first lines.
const OPENING_BYTES: usize = 40;

pub struct Typed<'a> {
    /// From `kops` on, up to the end of that command.
    pub words: Vec<&'a str>,
    pub line: CommandLine<'a>,
}

impl<'a> Typed<'a> {
    /// `None` also where the source's last command comes after the error.
    pub fn before(situation: Situation<'a>) -> Option<Self> {
        let all = &situation.source.context.command;
        if all.is_empty() {
            return None;
        }
        let text = &situation.error.occurrence.text;
        let opening = text[..text.floor_char_boundary(OPENING_BYTES)].lines().next()?.trim();
        let is_later =
            |(before, after): (&str, &str)| before.contains(opening) && !after.contains(opening);
        let is_usage = all.iter().any(|word| word == "[flags]");
        let head = situation.source.head();
        if !is_usage && head.rsplit_once(&all[..all.len().min(2)].join(" ")).is_some_and(is_later) {
            return None;
        }
        let is_own = |word: &&str| !["|", "||", "&&", ";", "#"].contains(word);
        let words: Vec<&str> = all.iter().map(String::as_str).take_while(is_own).collect();
        Some(Self { line: CommandLine::read(&words), words })
    }

    /// Each value of `flag`, whether joined to it by `=` or not.
    pub fn values_of(&self, flag: &str) -> impl Iterator<Item = &'a str> {
        let given = self.line.flags.iter().filter(move |(_, name)| *name == flag);
        let values = given.filter_map(|&(at, _)| {
            let joined = self.words[at].split_once('=').map(|(_, value)| value);
            joined.or(self.words.get(at + 1).copied())
        });
        values.map(|value| value.trim_matches(['"', '\'']))
    }
}
