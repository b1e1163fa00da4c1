//! Which releases have a fix, from a clone's commits.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::release::Release;
use super::releases::Releases;
use super::tags::{self, Tag};
use crate::index::trees::git;

/// The commits of a clone's releases, read once for any number of bugs.
pub struct Commits {
    tags: Vec<Tag>,
    by_name: BTreeMap<String, Commit>,
}

#[derive(Default)]
struct Commit {
    subject: String,
    /// Positions in `tags`, which may be newer than the shipped history.
    tags: Releases,
}

impl Commits {
    pub fn read(clone: &Path) -> Result<Self> {
        let tags = tags::read(clone)?;
        let mut by_name: BTreeMap<String, Commit> = BTreeMap::new();
        for (position, tag) in tags.iter().enumerate() {
            by_name.entry(tag.commit.clone()).or_default().tags.insert(Release(position as u16));
        }
        // A fix that was picked may be on master alone, in no tag yet.
        let starts = ["--tags", "--branches", "--remotes"];
        let options = ["rev-list", "--topo-order", "--format=%H %P%x09%s"];
        let log = git::output_of(clone, &[&options[..], &starts].concat())?;
        // Children come before their parents, so each commit's tags are complete at its row.
        for (names, subject) in log.lines().filter_map(|row| row.split_once('\t')) {
            let mut names = names.split_whitespace();
            let commit = by_name.entry(names.next().unwrap_or_default().into()).or_default();
            commit.subject = subject.into();
            let tags = commit.tags;
            names.for_each(|parent| by_name.entry(parent.into()).or_default().tags |= tags);
        }
        Ok(Self { tags, by_name })
    }

    /// The first stable release of each minor that has one of `commits`, ending at the first `.0`
    /// from which every later minor has it.
    pub fn fixed_in(&self, commits: &[impl AsRef<str>]) -> Result<Vec<String>> {
        let having = commits.iter().map(|name| Ok(self.find(name.as_ref())?.tags));
        let having: Releases = having.collect::<Result<_>>()?;
        let versions = having.iter().map(|position| &self.tags[usize::from(position.0)].version);
        let mut firsts: Vec<_> = versions.filter(|version| version.pre.is_empty()).collect();
        firsts.dedup_by_key(|version| (version.major, version.minor));
        while let [.., earlier, later] = firsts[..]
            && (earlier.patch, later.patch, later.minor) == (0, 0, earlier.minor + 1)
        {
            firsts.pop();
        }
        Ok(firsts.iter().map(|version| format!("v{version}")).collect())
    }

    /// What the clone contradicts in a known bug. `commits` begin with the pull request's merge.
    pub fn faults_in(
        &self,
        pull_request: u32,
        commits: &[impl AsRef<str>],
        fixed_in: &[impl AsRef<str>],
    ) -> Vec<String> {
        let Some(merge) = commits.first().map(AsRef::as_ref) else {
            return vec!["`commits` is empty; name the pull request's merge".into()];
        };
        let actual = match self.fixed_in(commits) {
            Ok(actual) => actual,
            Err(fault) => return vec![fault.to_string()],
        };
        let mut faults = Vec::new();
        let marks = [format!("Merge pull request #{pull_request} "), format!("(#{pull_request})")];
        let is_named = |it: &Commit| marks.iter().any(|mark| it.subject.contains(mark));
        if !self.find(merge).is_ok_and(is_named) {
            faults.push(format!("commit {merge} is not the merge of pull request {pull_request}"));
        }
        if !actual.iter().map(String::as_str).eq(fixed_in.iter().map(AsRef::as_ref)) {
            faults.push(format!("by its commits, `fixedIn` is {actual:?}"));
        }
        faults
    }

    fn find(&self, start: &str) -> Result<&Commit> {
        let later = self.by_name.range(start.to_owned()..);
        let mut fitting = later.take_while(|(name, _)| name.starts_with(start));
        let (_, commit) =
            fitting.next().filter(|_| fitting.next().is_none()).with_context(|| {
                format!("the clone has no single commit {start}; `git fetch --tags` may bring it")
            })?;
        Ok(commit)
    }
}
