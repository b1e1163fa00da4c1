//! Gathering a catalog's layers from the disk. What cannot be read becomes a warning, so that the
//! rest can still be used.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::{DataFolder, errlookup, indexes};
use crate::catalog::{Catalog, Layers, RecordSet};
use crate::sources::text_of_file;

/// An export of a whole kops version has about 17 MB.
pub const MAX_RECORD_FILE_BYTES: u64 = 256 << 20;
const MAX_FOLDER_DEPTH: usize = 16;

/// What the user asked to load.
#[derive(Clone, Debug)]
pub struct CatalogRequest {
    pub folder: DataFolder,
    /// `None` for the selected index.
    pub kops: Option<String>,
    pub data: Vec<PathBuf>,
}

impl CatalogRequest {
    /// Fails only for something that was asked for by name and does not exist.
    pub fn load(&self) -> Result<Catalog> {
        self.load_with(&self.user_paths())
    }

    pub fn load_with(&self, user_paths: &[PathBuf]) -> Result<Catalog> {
        let stored = match &self.kops {
            Some(name) => Some(indexes::find(&self.folder, name)?),
            None => indexes::selected(&self.folder),
        };
        let (mut layers, (index, synced, user)) = crate::parallel::join(Layers::built_in, || {
            (
                stored.map(|stored| stored.open()).transpose(),
                errlookup::load(&self.folder),
                read_records(user_paths),
            )
        });
        layers.user = user?;
        match index {
            Ok(index) => layers.indexes.extend(index),
            Err(fault) => layers.warnings.push(format!("{fault:#}")),
        }
        match synced {
            Ok(synced) => {
                layers.errlookup = synced.map(|synced| synced.records).unwrap_or_default()
            }
            Err(fault) => layers.warnings.push(format!("{fault:#}")),
        }
        Ok(Catalog::new(layers))
    }

    /// A later path overrides an earlier one.
    pub fn user_paths(&self) -> Vec<PathBuf> {
        let own = self.folder.join("records").ok().filter(|path| path.exists());
        own.into_iter().chain(self.data.iter().cloned()).collect()
    }
}

/// Every file at or under `paths`, whatever its name, except hidden ones.
pub fn read_records(paths: &[PathBuf]) -> Result<RecordSet> {
    let mut set = RecordSet::default();
    for path in paths {
        path.metadata().with_context(|| {
            format!("cannot read records from {}; check the path", path.display())
        })?;
        let walk = WalkDir::new(path)
            .follow_links(true)
            .max_depth(MAX_FOLDER_DEPTH)
            .sort_by_file_name()
            .into_iter();
        for entry in walk.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        }) {
            match entry {
                // A pipe is read only if it was named, as in `--data <(...)`: any
                // other might never end.
                Ok(entry)
                    if entry.file_type().is_dir()
                        || (entry.depth() > 0 && !entry.file_type().is_file()) => {}
                Ok(entry) => match read_file(entry.path()) {
                    Ok(bytes) => {
                        set.read(&entry.path().display().to_string(), &text_of_file(&bytes))
                    }
                    Err(fault) => set
                        .faults
                        .push(format!("{}: file skipped: {fault:#}", entry.path().display())),
                },
                Err(fault) => set.faults.push(format!("skipped: {fault}")),
            }
        }
    }
    Ok(set)
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    const TOO_LARGE: &str = "it is over the limit of 256 MiB; split it";
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    ensure!(size <= MAX_RECORD_FILE_BYTES, TOO_LARGE);
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_RECORD_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_RECORD_FILE_BYTES, TOO_LARGE);
    Ok(bytes)
}
