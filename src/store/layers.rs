//! Gathering a catalog's layers from the disk. What cannot be read becomes a warning, so that the
//! rest can still be used.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::indexes::{self, Stored};
use super::{DataFolder, MAX_RECORD_FILE_BYTES, choice, errlookup};
use crate::catalog::{Catalog, Layers, RecordSet};
use crate::history::{Release, Releases};
use crate::sources::text_of_file;

const MAX_FOLDER_DEPTH: usize = 16;

/// What the user asked to load.
#[derive(Clone, Debug)]
pub struct CatalogRequest {
    pub folder: DataFolder,
    /// The user's kops: a release, a minor or an indexed version.
    pub kops: Option<String>,
    pub data: Vec<PathBuf>,
    /// An index to load in place of the usual one. It says nothing of which kops the user has.
    index: Option<String>,
}

impl CatalogRequest {
    pub fn new(folder: DataFolder, kops: Option<String>, data: Vec<PathBuf>) -> Self {
        Self { folder, kops, data, index: None }
    }

    pub fn with_index(&self, version: String) -> Self {
        Self { index: Some(version), ..self.clone() }
    }

    /// With a stored index that is nearer to `releases` than the selected one, unless the user
    /// chose.
    pub fn with_index_for(&self, releases: &Releases) -> Option<Self> {
        (self.kops.is_none() && self.index.is_none()).then_some(())?;
        Some(self.with_index(choice::better_for(&self.folder, releases)?.version))
    }

    /// The index of kops that is loaded.
    pub fn kops_index(&self) -> Result<Option<Stored>> {
        match (&self.index, &self.kops) {
            (Some(version), _) => indexes::find(&self.folder, version).map(Some),
            (None, Some(name)) => choice::for_name(&self.folder, name),
            (None, None) => Ok(indexes::selected(&self.folder)),
        }
    }

    /// Also fails if `--kops` is the very name of an index that cannot be read: a script that
    /// names one must not get answers from none.
    pub fn load_strictly(&self) -> Result<Catalog> {
        let catalog = self.load()?;
        let is_stored = |name: &String| indexes::find(&self.folder, name).is_ok();
        let lacks_it = catalog.index().is_none() && self.kops.as_ref().is_some_and(is_stored);
        ensure!(!lacks_it, "{}", catalog.warnings.join("\n"));
        Ok(catalog)
    }

    /// Fails only for something that was asked for by name and does not exist.
    pub fn load(&self) -> Result<Catalog> {
        self.load_with(&self.user_paths())
    }

    pub fn load_with(&self, user_paths: &[PathBuf]) -> Result<Catalog> {
        let stored = self.kops_index()?.into_iter().chain(indexes::programs(&self.folder));
        let ((mut layers, synced), (opened, user)) = crate::parallel::join(
            || (Layers::built_in(), errlookup::layer(&self.folder)),
            || (Vec::from_iter(stored.map(|stored| stored.open())), read_records(user_paths)),
        );
        layers.user = user?;
        layers.asked_release = self.kops.as_deref().and_then(Release::named);
        for index in opened {
            match index {
                Ok(index) => layers.indexes.push(index),
                Err(fault) => layers.warnings.push(format!("{fault:#}")),
            }
        }
        match synced {
            Ok(synced) => layers.errlookup = synced,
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
