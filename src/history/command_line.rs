//! Reads a `kops` command line as cobra would.

use super::releases::Releases;
use super::vocabulary::{self, COMMANDS};

/// Flags of every command that take a value, and so may stand before a subcommand with it.
const ROOT_FLAGS: [&str; 5] = ["--name", "--state", "--config", "-v", "--v"];
const MAX_TYPED_LENGTH: usize = 40;

pub struct CommandLine<'a> {
    /// The longest command that some release has.
    pub command: String,
    /// How many words reach to the command's end.
    pub length: usize,
    /// A word in a subcommand's place that is none.
    pub stray: Option<&'a str>,
    /// Each flag's name and its position among the words.
    pub flags: Vec<(usize, &'a str)>,
}

impl<'a> CommandLine<'a> {
    /// `words` begin with the program's name.
    pub fn read(words: &[&'a str]) -> Self {
        let mut line = Self { command: "kops".into(), length: 1, stray: None, flags: Vec::new() };
        let mut is_complete = false;
        for (at, word) in words.iter().enumerate().skip(1).take_while(|(_, word)| **word != "--") {
            if let Some(flag) = flag_name(word) {
                line.flags.push((at, flag));
                is_complete |= !ROOT_FLAGS.contains(&flag);
            } else if !is_complete && !ROOT_FLAGS.contains(&words[at - 1]) {
                let longer = format!("{} {word}", line.command);
                is_complete = vocabulary::command(&longer).is_empty();
                if !is_complete {
                    (line.command, line.length) = (longer, at + 1);
                } else if is_plain_word(word) && subcommands(&line.command).next().is_some() {
                    line.stray = Some(*word).filter(|word| *word != "help");
                }
            }
        }
        line
    }
}

/// `--name` in `--name=x`, and `-v` in `-v10`.
pub fn flag_name(word: &str) -> Option<&str> {
    let name = word.strip_prefix("--").or(word.strip_prefix('-'))?;
    name.starts_with(|c: char| c.is_ascii_alphabetic()).then_some(())?;
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let length = if word.starts_with("--") { word.bytes().take_while(is_part).count() } else { 2 };
    Some(&word[..length])
}

/// Unlike a cluster's name, a file or a placeholder.
fn is_plain_word(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
}

fn subcommands(command: &str) -> impl Iterator<Item = (&'static str, Releases)> {
    COMMANDS.iter().filter_map(move |(words, releases)| {
        let (parent, name) = words.rsplit_once(' ')?;
        (parent == command).then_some((name, *releases))
    })
}

/// What was meant by words, from `kops` on, with a mistyped or misplaced subcommand:
/// `kops update cluster` for `kops updtae cluster` or `kops cluster update`.
pub fn nearest_command(words: &[&str]) -> Option<String> {
    let first = CommandLine::read(words);
    let typed = first.stray.filter(|typed| typed.len() <= MAX_TYPED_LENGTH)?;
    let at = first.length + words[first.length..].iter().position(|word| *word == typed)?;
    let mut meant = words.to_vec();
    let is_swapped =
        |next| !vocabulary::command(&format!("{} {next} {typed}", first.command)).is_empty();
    let joined = words.get(at + 1).map(|next| format!("{typed}-{next}"));
    if words.get(at + 1).is_some_and(is_swapped) {
        meant.swap(at, at + 1);
    } else if let Some((name, _)) =
        subcommands(&first.command).find(|(name, _)| Some(*name) == joined.as_deref())
    {
        meant.splice(at..=at + 1, [name]);
    } else {
        let scored = subcommands(&first.command).map(|(name, releases)| {
            (strsim::osa_distance(typed, name), std::cmp::Reverse(releases.last()), name)
        });
        // One slip in a short word, two in a longer one.
        meant[at] =
            scored.min().filter(|(distance, ..)| *distance <= typed.len().div_ceil(3).min(2))?.2;
    }
    Some(nearest_command(&meant).unwrap_or_else(|| CommandLine::read(&meant).command))
}

/// The flag of `command` that is one slip from `typed`; both without their dashes. The history
/// keeps flags by their hashes, so each slip is tried.
pub fn nearest_flag(command: &str, typed: &str) -> Option<String> {
    const MIN_LENGTH: usize = 4;
    let plain = typed.to_ascii_lowercase().replace('_', "-");
    (plain.is_ascii() && (MIN_LENGTH..=MAX_TYPED_LENGTH).contains(&plain.len())).then_some(())?;
    let mut tried = vec![plain.clone()];
    for at in 0..=plain.len() {
        let (before, rest) = plain.split_at(at);
        let after = rest.get(1..).unwrap_or_default();
        tried.push(format!("{before}{after}"));
        if !after.is_empty() {
            tried.push(format!("{before}{}{}{}", &after[..1], &rest[..1], &after[1..]));
        }
        for letter in ('a'..='z').chain(['-']) {
            tried.extend([format!("{before}{letter}{rest}"), format!("{before}{letter}{after}")]);
        }
    }
    let last_release = |name: &str| vocabulary::flag(command, &format!("--{name}")).last();
    let known = tried.into_iter().filter_map(|name| Some((last_release(&name)?, name)));
    known.max().map(|(_, name)| name).filter(|name| name != typed)
}
