//! The release tags of a clone.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use semver::Version;

use super::releases::MAX_RELEASES;
use crate::index::trees::git;
use crate::message::version;

pub struct Tag {
    pub name: String,
    pub version: Version,
    pub commit: String,
}

/// Oldest version first. Of two tags for one version, the one with the `v`.
pub fn read(clone: &Path) -> Result<Vec<Tag>> {
    let format = "--format=%(refname:lstrip=2) %(objectname) %(*objectname)";
    let listing = git::output_of(clone, &["for-each-ref", "--sort=refname", format, "refs/tags"])?;
    let tags: BTreeMap<Version, Tag> = listing
        .lines()
        .filter_map(|row| {
            let mut words = row.split_whitespace();
            let (name, commit) = (words.next()?, words.next_back()?);
            let version = version::parse(name)?;
            Some((version.clone(), Tag { name: name.into(), version, commit: commit.into() }))
        })
        .collect();
    let place = clone.display();
    ensure!(!tags.is_empty(), "{place} has no release tags; `git fetch --tags` there brings them");
    ensure!(tags.len() <= MAX_RELEASES, "{place} is over the limit of {MAX_RELEASES} release tags");
    Ok(tags.into_values().collect())
}
