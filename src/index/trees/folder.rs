//! A source tree in a folder.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::intake::{FileSink, Intake};
use crate::index::selection;

/// Symbolic links are not followed, so nothing outside `root` is read.
pub fn read(root: &Path, sink: FileSink) -> Result<()> {
    let mut intake = Intake::new(sink);
    let is_skipped = |entry: &DirEntry| {
        entry.file_type().is_dir()
            && selection::is_skipped_folder(&entry.file_name().to_string_lossy())
    };
    for entry in
        WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| !is_skipped(entry))
    {
        let entry = entry?;
        let steps: Vec<_> =
            entry.path().strip_prefix(root)?.iter().map(|step| step.to_string_lossy()).collect();
        let path = steps.join("/");
        if entry.file_type().is_file() && selection::is_wanted(&path) {
            let file = File::open(entry.path()).with_context(|| format!("cannot open {path}"))?;
            intake.take(&path, file.metadata()?.len(), file)?;
        }
    }
    Ok(())
}

/// The release that a kops tree says it is.
pub fn declared_version(root: &Path) -> Option<String> {
    let source = ["kops-version.go", "version.go"]
        .iter()
        .find_map(|name| std::fs::read_to_string(root.join(name)).ok())?;
    let line = source.lines().find(|line| line.trim_start().starts_with("KOPS_RELEASE_VERSION"))?;
    line.split('"').nth(1).map(String::from)
}
