//! The files at and under the paths that the user named.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

use super::limits::Budget;

pub struct Listed {
    pub path: PathBuf,
    /// By the user, not found in a folder.
    pub is_named: bool,
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdin")
}

/// In the order of `paths`, and by name within a folder. A file with two names is listed once.
pub fn list(paths: &[PathBuf], budget: &Budget, warnings: &mut Vec<String>) -> Result<Vec<Listed>> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    let mut add = |path: &Path, is_named| {
        if seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())) {
            files.push(Listed { path: path.into(), is_named });
        }
    };
    for path in paths {
        let cannot_read = || format!("cannot read {}", path.display());
        let is_folder = !is_standard_input(path)
            && fs::metadata(path)
                .with_context(|| cannot_read() + "; name a saved log, a folder or an archive")?
                .is_dir();
        if !is_folder {
            add(path, true);
            continue;
        }
        for entry in WalkDir::new(path).min_depth(1).sort_by_file_name() {
            budget.add_entry().with_context(cannot_read)?;
            match entry.map_err(|fault| fault.to_string()).and_then(readable) {
                Ok(file) => file.iter().for_each(|file| add(file, false)),
                Err(warning) => warnings.push(warning),
            }
        }
    }
    Ok(files)
}

/// Links to files are followed, as `/var/log/containers` holds nothing else. Pipes, devices and
/// the sizeless files of `/proc` are not opened: they may never end.
fn readable(entry: DirEntry) -> Result<Option<PathBuf>, String> {
    let name = entry.path().display();
    let about = fs::metadata(entry.path()).map_err(|fault| format!("{name}: {fault}"))?;
    if about.is_dir() && entry.path_is_symlink() {
        return Err(format!("{name} is a link to a folder; name it to have it read"));
    }
    Ok((about.is_file() && about.len() > 0).then(|| entry.into_path()))
}
