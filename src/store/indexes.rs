//! The stored indexes, and which of them is selected.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::{DataFolder, atomic};
use crate::index::{About, Index, Unreadable, read_about};
use crate::message::version;

const EXTENSION: &str = ".index";
const SETTINGS_VERSION: u32 = 1;
const MAX_NAME_BYTES: usize = 80;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    format_version: u32,
    selected: String,
}

pub struct Stored {
    pub version: String,
    pub path: PathBuf,
}

/// The canonical name, if it is one that git could have and a path can hold.
pub fn checked_name(name: &str) -> Result<String> {
    let name = version::canonical(name);
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._+-/~^@".contains(c);
    let is_sound = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(is_allowed)
        && !name.contains("..");
    ensure!(
        is_sound && name.len() <= MAX_NAME_BYTES,
        "{name:?} is not a version name; use one like v1.30.4, or a branch or commit"
    );
    Ok(name)
}

impl Stored {
    /// Where the index of `name` is or would be.
    fn at(folder: &DataFolder, name: &str) -> Result<Self> {
        let version = checked_name(name)?;
        let path = folder.join("indexes")?.join(version.replace('/', "%2F") + EXTENSION);
        Ok(Self { version, path })
    }

    pub fn open(&self) -> Result<Index> {
        self.read(Index::read)
    }

    /// Quicker than [`Self::open`], but blind to damage past the first lines.
    pub fn about(&self) -> Result<About> {
        self.read(read_about)
    }

    fn read<T>(&self, read: fn(File) -> Result<T, Unreadable>) -> Result<T> {
        let Self { version, path } = self;
        File::open(path).map_err(Unreadable::from).and_then(read).map_err(|fault| {
            anyhow!(
                "the index of {version} ({}) {fault}; rebuild it with `kopsdex index {version}`",
                path.display()
            )
        })
    }
}

/// Newest version first.
pub fn list(folder: &DataFolder) -> Vec<Stored> {
    let entries = folder
        .join("indexes")
        .ok()
        .and_then(|path| fs::read_dir(path).ok())
        .into_iter()
        .flatten()
        .flatten();
    let names = entries.filter_map(|entry| {
        Some(entry.file_name().to_str()?.strip_suffix(EXTENSION)?.replace("%2F", "/"))
    });
    let mut stored: Vec<Stored> = names.filter_map(|name| Stored::at(folder, &name).ok()).collect();
    stored.sort_by_key(|stored| {
        (std::cmp::Reverse(version::release(&stored.version)), stored.version.clone())
    });
    stored
}

pub fn find(folder: &DataFolder, name: &str) -> Result<Stored> {
    let stored = Stored::at(folder, name)?;
    let version = &stored.version;
    ensure!(
        stored.path.exists(),
        "kops {version} is not indexed; run `kopsdex index {version}`, or see `kopsdex sources`"
    );
    Ok(stored)
}

/// The one last built or chosen; if that is gone or the settings are unreadable, the newest file.
pub fn selected(folder: &DataFolder) -> Option<Stored> {
    let chosen = || {
        let settings: Settings =
            serde_json::from_slice(&fs::read(folder.join("settings.json").ok()?).ok()?).ok()?;
        find(folder, &settings.selected).ok()
    };
    chosen().or_else(|| {
        list(folder)
            .into_iter()
            .max_by_key(|stored| stored.path.metadata().and_then(|about| about.modified()).ok())
    })
}

pub fn select(folder: &DataFolder, version: &str) -> Result<()> {
    let settings = Settings { format_version: SETTINGS_VERSION, selected: version.into() };
    atomic::replace(&folder.join("settings.json")?, |out| {
        Ok(serde_json::to_writer(out, &settings)?)
    })
}

/// Stores the index and selects it.
pub fn save(folder: &DataFolder, index: &Index) -> Result<PathBuf> {
    let stored = Stored::at(folder, &index.about.version)?;
    atomic::replace(&stored.path, |out| index.write(out))?;
    select(folder, &stored.version)?;
    Ok(stored.path)
}

pub fn remove(stored: &Stored) -> Result<()> {
    fs::remove_file(&stored.path)
        .with_context(|| format!("cannot remove {}", stored.path.display()))
}
