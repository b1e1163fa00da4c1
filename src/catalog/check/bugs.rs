//! A known bug's signature, releases and workaround.

use super::patterns::{self, Judge};
use super::prose::{self, Setting};
use crate::catalog::bug::{BugFacts, KnownBug};
use crate::history::{Commits, Release, Releases};

pub fn check(bug: &KnownBug, judge: &dyn Judge, commits: Option<&Commits>) -> Vec<String> {
    let (facts, mut faults) = (bug.facts(), Vec::new());
    if facts.pull_request == 0 || facts.example.is_empty() || bug.title().is_empty() {
        return vec![
            "it lacks `title`, `pullRequest` or `example`, or a field is malformed".into(),
        ];
    }
    let programs: Vec<String> = bug.signature.programs().map(String::from).collect();
    patterns::check_names(&programs, facts.cloud.as_deref(), &mut faults);
    let regex = match &*bug.signature.pattern {
        "" if bug.frames().next().is_some() => None,
        pattern => patterns::compile("pattern", pattern, &mut faults),
    };
    let releases = affected(&facts).map_err(|fault| faults.push(fault)).unwrap_or_default();
    if let Some(release) = releases.last_stable().or(releases.last()) {
        match judge.fix_of(&facts.example, &programs, release) {
            Some(slug) if slug == bug.slug() => {}
            Some(other) => faults.push(format!("in kops {release}, `example` is won by {other}")),
            None => faults.push(format!("in kops {release}, `example` gets no advice")),
        }
    }
    let setting = Setting { releases, names: Some(patterns::group_names(regex.as_ref())) };
    let texts = facts.workaround.iter().map(String::as_str);
    for text in texts.chain([&facts.documentation, bug.title()]) {
        prose::check_text(text, &setting, &mut faults);
    }
    if let Some(commits) = commits {
        faults.extend(commits.faults_in(facts.pull_request, &facts.commits, &facts.fixed_in));
    }
    faults
}

fn affected(facts: &BugFacts) -> Result<Releases, String> {
    let release = |name: &String| {
        let release = Release::named(name).filter(|release| release.name() == name);
        release
            .ok_or_else(|| format!("{name:?} is no release of the history, spelled like v1.30.4"))
    };
    let fixed: Vec<Release> = facts.fixed_in.iter().map(release).collect::<Result<_, _>>()?;
    let is_ordered = fixed.is_sorted_by(|earlier, later| earlier.minor() < later.minor());
    if fixed.is_empty() || !is_ordered || !fixed.iter().all(|release| release.is_stable()) {
        return Err("`fixedIn` must have one stable release a minor, the oldest first".into());
    }
    facts.since.as_ref().map(release).transpose()?;
    let releases = facts.affected();
    if releases.is_empty() { Err("by `since`, no release has it".into()) } else { Ok(releases) }
}
