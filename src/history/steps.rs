//! Holds the code in a step of advice, between its backticks, against releases.

use std::borrow::Cow;
use std::ops::Range;

use super::command_line::{CommandLine, flag_name};
use super::releases::Releases;
use super::{renames, vocabulary};

/// The step as `releases` spell it. `None` if it names a command, flag or spec field that kops has
/// or had, but none of them, and does not say to upgrade. Call it before placeholders are filled.
pub fn fit_step<'a>(step: &'a str, releases: &Releases) -> Option<Cow<'a, str>> {
    if releases.is_empty() {
        return Some(step.into());
    }
    respell_step(step, releases).or_else(|| is_for_upgraded_kops(step).then_some(step.into()))
}

/// What such a step goes on to name is for the release that it leads to.
fn is_for_upgraded_kops(step: &str) -> bool {
    let step = step.to_ascii_lowercase();
    ["upgrade kops", "upgrade to kops"].iter().any(|words| step.contains(words))
}

/// The history has the fields of v1alpha2, so it can rule out none in the releases before that.
fn knows_fields_of(releases: Releases) -> bool {
    !(vocabulary::field("spec.kubernetesVersion") & releases).is_empty()
}

fn respell_step<'a>(step: &'a str, releases: &Releases) -> Option<Cow<'a, str>> {
    let is_lacking = |having: Releases| !having.is_empty() && (having & *releases).is_empty();
    if spec_paths(step).any(|path| is_lacking(vocabulary::field(path)))
        && knows_fields_of(*releases)
    {
        return None;
    }
    let mut pieces: Vec<String> = step.split('`').map(String::from).collect();
    for at in (1..pieces.len().saturating_sub(1)).step_by(2) {
        let (code, then) = fit_code(&pieces[at], step, *releases)?;
        pieces[at] = code;
        if let Some(then) = then.filter(|then| !step.contains(then)) {
            pieces[at + 1].insert_str(0, &format!(" followed by `{then}`"));
        }
    }
    let fitted = pieces.join("`");
    Some(if fitted == step { step.into() } else { fitted.into() })
}

/// Also gives the command that has to follow, if one does.
fn fit_code(code: &str, step: &str, releases: Releases) -> Option<(String, Option<&'static str>)> {
    if let Some(flag) = flag_name(code) {
        return Some((code.replacen(flag, fit_lone_flag(flag, step, releases)?, 1), None));
    }
    let (mut fitted, mut then) = (code.to_owned(), None);
    for range in kops_commands(code).into_iter().rev() {
        let words = words(&code[range.clone()]);
        let respelled = renames::respell(&words, releases)?;
        if respelled.words != words {
            fitted.replace_range(range, &respelled.words.join(" "));
        }
        then = then.or(respelled.then);
    }
    Some((fitted, then))
}

/// A flag by itself may be another program's, unless a `kops` command of the step has had it.
fn fit_lone_flag<'a>(flag: &'a str, step: &str, releases: Releases) -> Option<&'a str> {
    let by_either_name = |line: CommandLine| -> Releases {
        let names = [Some(&*line.command), renames::other_command(&line.command)];
        names.into_iter().flatten().map(|name| vocabulary::flag(name, flag)).collect()
    };
    let own: Releases = command_lines(step).map(by_either_name).collect();
    let anywhere = |flag: &str| -> Releases {
        vocabulary::commands_with_flag(flag).into_iter().map(|(_, having)| having).collect()
    };
    let is_other_programs = own.is_empty() && spans(step).any(is_other_command);
    let better = renames::better_flag(flag, |flag| (anywhere(flag) & releases).len());
    let is_usable = own.is_empty() || !(own & releases).is_empty();
    better.filter(|_| !is_other_programs).or(is_usable.then_some(flag))
}

fn is_other_command(code: &str) -> bool {
    code.contains(' ') && !code.starts_with('-') && kops_commands(code).is_empty()
}

/// What every one of `releases` would refuse in the step, for `kopsdex check`.
pub fn faults_in(step: &str, releases: impl Into<Releases>) -> Vec<String> {
    let (releases, mut faults) = (releases.into(), Vec::new());
    let mut check = |having: Releases, what: String| {
        let is_there = !(having & releases).is_empty()
            || (is_for_upgraded_kops(step) && having.last() > releases.last());
        if having.is_empty() {
            faults.push(format!("no kops release has {what}"));
        } else if !is_there {
            faults.push(format!("kops {} lacks {what} (in {})", releases.label(), having.label()));
        }
        is_there
    };
    for line in command_lines(step) {
        let command = &line.command;
        if let Some(stray) = line.stray {
            check(Releases::default(), format!("the command `{command} {stray}`"));
        } else if check(vocabulary::command(command), format!("the command `{command}`")) {
            for (_, flag) in line.flags {
                check(vocabulary::flag(command, flag), format!("the flag `{flag}` of `{command}`"));
            }
        }
    }
    for path in spec_paths(step).filter(|_| knows_fields_of(releases)) {
        check(vocabulary::field(path), format!("the field `{path}`"));
    }
    faults
}

fn spans(step: &str) -> impl Iterator<Item = &str> {
    step.split('`').skip(1).step_by(2)
}

fn words(command: &str) -> Vec<&str> {
    command.split_ascii_whitespace().collect()
}

/// The `kops` commands between a step's backticks, in order.
pub fn command_lines(step: &str) -> impl Iterator<Item = CommandLine<'_>> {
    spans(step).flat_map(|code| {
        kops_commands(code).into_iter().map(|range| CommandLine::read(&words(&code[range])))
    })
}

/// Where each `kops` command stands in a line of shell, without the variables set before it.
fn kops_commands(code: &str) -> Vec<Range<usize>> {
    let mut next = 0;
    let commands = code.split(['|', ';', '&', '(', ')']).filter_map(|piece| {
        let start = next;
        next += piece.len() + 1;
        let (before, _) = piece.split_once("kops ")?;
        let is_first = before.is_empty() || before.ends_with(' ');
        (is_first && before.split_whitespace().all(|word| word.contains('=')))
            .then(|| start + before.len()..start + piece.trim_end().len())
    });
    commands.collect()
}

/// Paths in kops's specs, up to any placeholder. Those in `kubectl` commands are Kubernetes's.
pub fn spec_paths(step: &str) -> impl Iterator<Item = &str> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || "._-[]*".contains(c);
    spans(step)
        .filter(|code| !code.contains("kubectl"))
        .flat_map(move |code| code.split(move |c| !is_part(c)))
        .map(|word| word.strip_prefix("cluster.").unwrap_or(word))
        .map(|word| word.trim_end_matches(['.', '-', '[', '*']))
        .filter(|word| word.starts_with("spec.") && !matches!(*word, "spec.yaml" | "spec.json"))
}
