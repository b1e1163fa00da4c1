//! Replacing a file so that a crash, a full disk or a second run leaves the old one or the new one.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

const PARTIAL_PREFIX: &str = ".partial-";
/// No run still writes to a file this old; it is what a killed one left.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // With the usual permissions, so that a team can share a data folder.
    replace_with_mode(path, 0o666, write)
}

/// Nobody else can read the file, not even while it is written.
pub fn replace_privately(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace_with_mode(path, 0o600, write)
}

fn replace_with_mode(
    path: &Path,
    mode: u32,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    try_replace(path, mode, write).with_context(|| {
        format!(
            "cannot write {}; earlier data is unchanged \
             (free some space, or set KOPSDEX_HOME to a writable folder)",
            path.display()
        )
    })
}

fn try_replace(
    path: &Path,
    #[cfg_attr(not(unix), expect(unused_variables))] mode: u32,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    remove_abandoned(folder);
    let mut options = fs::File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    let create = |path: &Path| options.open(path);
    let mut partial = tempfile::Builder::new().prefix(PARTIAL_PREFIX).make_in(folder, create)?;
    let mut buffered = BufWriter::new(partial.as_file_mut());
    write(&mut buffered)?;
    buffered.into_inner()?.sync_all()?;
    partial.persist(path)?;
    Ok(())
}

fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry
            .metadata()
            .and_then(|about| about.modified())
            .ok()
            .and_then(|time| time.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX)
            && age > Some(ABANDONED_AFTER)
        {
            // Only tidying: another run may have been quicker.
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_halfway_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("data");
        replace(&path, |out| out.write_all(b"old")).unwrap();
        let error = replace(&path, |out| {
            out.write_all(&[0; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(format!("{:#}", error.unwrap_err()).contains("no storage space"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
