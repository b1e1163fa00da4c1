//! A known bug's signature, releases and workaround.

use super::patterns::{self, Winner};
use super::prose::{self, Setting};
use crate::catalog::bug::{BugFacts, KnownBug};
use crate::history::{Commits, Release, Releases};

pub fn check(bug: &KnownBug, _winner: Winner, commits: Option<&Commits>) -> Vec<String> {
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
    let last = fixed.last().filter(|_| is_ordered && fixed.iter().all(|it| it.is_stable()));
    let last = last.ok_or("`fixedIn` must have one stable release a minor, the oldest first")?;
    let since = facts.since.as_ref().map(release).transpose()?;
    let releases = Releases::all().filter(|it| Some(it) >= since && it < *last);
    if releases.is_empty() { Err("by `since`, no release has it".into()) } else { Ok(releases) }
}
