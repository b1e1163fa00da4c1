//! Fits advice to the user's release, and puts in the user's values.

use super::candidate::Candidate;
use super::names;
use super::records::OWN_WORDING;
use super::situation::Situation;
use crate::catalog::steps::{self, Step, Values};
use crate::decode::diagnosis::finding::Fix;
use crate::history::fit_step;

/// `found` keeps the names that were looked for in the rest of the input.
pub fn filled(candidate: Candidate, situation: Situation, found: &mut Values) -> Fix {
    let Candidate { mut fix, mut values, is_dated, .. } = candidate;
    if let Some(releases) = situation.releases().filter(|_| !is_dated && !fix.is_teams) {
        let fitted =
            fix.steps.iter().filter_map(|step| Some(fit_step(step, &releases)?.into_owned()));
        fix.steps = Some(Vec::from_iter(fitted)).filter(|it| !it.is_empty()).unwrap_or(fix.steps);
    }
    if values.iter().all(|(name, _)| name != "arn") {
        fix.steps = fix.steps.iter().map(|step| names::with_arns_named(step)).collect();
    }
    for name in fix
        .steps
        .iter()
        .chain([&fix.title, &fix.documentation])
        .flat_map(|it| steps::open_names(it))
    {
        let has = |values: &Values| values.iter().any(|(own, _)| own == name);
        if !has(found) && !has(&values) {
            found.push((name.into(), names::find(name, situation).unwrap_or_default()));
        }
    }
    // A value that the message shows to be empty is the fault, and no other may stand for it.
    let lacking = found.iter().filter(|(name, _)| values.iter().all(|(own, _)| own != name));
    values.extend(Vec::from_iter(lacking.cloned()));
    let mut filled = Vec::from_iter(fix.steps.iter().map(|step| steps::fill(step, &values)));
    if !filled.iter().all(is_for_other_store) {
        filled.retain(|step| !is_for_other_store(step));
    }
    for command in filled.iter().flat_map(|step| &step.commands) {
        fix.commands.extend((!fix.commands.contains(command)).then(|| command.clone()));
    }
    fix.steps = filled.into_iter().map(|step| step.text).collect();
    let value = |name: &str| values.iter().find(|(own, it)| own == name && !it.trim().is_empty());
    let has_blank = steps::placeholders(&fix.title).any(|name| value(name).is_none());
    fix.title = match value(OWN_WORDING).filter(|_| has_blank) {
        Some((_, printed)) => printed.clone(),
        None => steps::fill(&fix.title, &values).text,
    };
    fix.documentation = steps::fill(&fix.documentation, &values).text;
    fix
}

/// kops reads several stores with its S3 code, but the AWS command line takes only `s3://`.
fn is_for_other_store(step: &Step) -> bool {
    let is_other = |word: &str| {
        word.split_once("://").is_some_and(|(scheme, _)| !["s3", "https", "http"].contains(&scheme))
    };
    let s3_commands = step.commands.iter().filter(|command| command.starts_with("aws s3 "));
    s3_commands.flat_map(|command| command.split(' ')).any(is_other)
}
