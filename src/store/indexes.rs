//! The stored indexes: any number of kops, of which one is selected, and one of each other program.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

use super::{DataFolder, atomic};
use crate::index::{About, Index, Unreadable, read_about};
use crate::knowledge::programs::KOPS;
use crate::message::version;

const EXTENSION: &str = ".index";
const SETTINGS_VERSION: u32 = 1;
const MAX_NAME_BYTES: usize = 80;
/// The names that `kopsdex sources` gives to the layers that are no index.
pub const OTHER_SOURCES: [&str; 4] = ["built-in", "seeds", "errlookup", "yours"];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    format_version: u32,
    selected: String,
}

pub struct Stored {
    pub program: String,
    /// Empty for another program, whose index holds whichever version was last built.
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

/// A program's name, if a path can hold it and no other source has it.
pub fn checked_program(name: &str) -> Result<&str> {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
    let is_sound =
        name.starts_with(|c: char| c.is_ascii_lowercase()) && name.chars().all(is_allowed);
    ensure!(
        is_sound && name.len() <= MAX_NAME_BYTES && !OTHER_SOURCES.contains(&name),
        "{name:?} cannot be a program's name; use one in lower case, like etcd-manager"
    );
    Ok(name)
}

impl Stored {
    /// Where the index of `name` is or would be.
    fn at(folder: &DataFolder, name: &str) -> Result<Self> {
        let version = checked_name(name)?;
        let path = folder.join("indexes")?.join(version.replace('/', "%2F") + EXTENSION);
        Ok(Self { program: KOPS.into(), version, path })
    }

    fn of_program(folder: &DataFolder, name: &str) -> Result<Self> {
        let path = folder.join("programs")?.join(checked_program(name)?.to_owned() + EXTENSION);
        Ok(Self { program: name.into(), version: String::new(), path })
    }

    /// What `kopsdex sources` calls it.
    pub fn name(&self) -> &str {
        if self.program == KOPS { &self.version } else { &self.program }
    }

    pub fn open(&self) -> Result<Index> {
        self.read(Index::read)
    }

    /// Quicker than [`Self::open`], but blind to damage past the first lines.
    pub fn about(&self) -> Result<About> {
        self.read(read_about)
    }

    fn read<T>(&self, read: fn(File) -> Result<T, Unreadable>) -> Result<T> {
        File::open(&self.path).map_err(Unreadable::from).and_then(read).map_err(|fault| {
            let (name, path) = (self.name(), self.path.display());
            let arguments = match &*self.program {
                KOPS => name.into(),
                _ => format!("--program {name} --from PLACE"),
            };
            anyhow!(
                "the index of {name} ({path}) {fault}; rebuild it with `kopsdex index {arguments}`"
            )
        })
    }
}

fn names_in(folder: &DataFolder, subfolder: &str) -> impl Iterator<Item = String> {
    let entries = folder.join(subfolder).ok().and_then(|path| fs::read_dir(path).ok());
    entries.into_iter().flatten().flatten().filter_map(|entry| {
        Some(entry.file_name().to_str()?.strip_suffix(EXTENSION)?.replace("%2F", "/"))
    })
}

/// Those of kops, newest version first.
pub fn list(folder: &DataFolder) -> Vec<Stored> {
    let names = names_in(folder, "indexes");
    let mut stored: Vec<Stored> = names.filter_map(|name| Stored::at(folder, &name).ok()).collect();
    stored.sort_by_key(|stored| {
        (std::cmp::Reverse(version::release(&stored.version)), stored.version.clone())
    });
    stored
}

/// Those of the other programs, by name.
pub fn programs(folder: &DataFolder) -> Vec<Stored> {
    let mut names: Vec<String> = names_in(folder, "programs").filter(|name| name != KOPS).collect();
    names.sort();
    names.iter().filter_map(|name| Stored::of_program(folder, name).ok()).collect()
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

/// Stores the index and, if it is of kops, selects it.
pub fn save(folder: &DataFolder, index: &Index) -> Result<PathBuf> {
    let stored = match &*index.about.program {
        KOPS => Stored::at(folder, &index.about.version)?,
        program => Stored::of_program(folder, program)?,
    };
    atomic::replace(&stored.path, |out| index.write(out))?;
    if stored.program == KOPS {
        select(folder, &stored.version)?;
    }
    Ok(stored.path)
}

pub fn remove(stored: &Stored) -> Result<()> {
    fs::remove_file(&stored.path)
        .with_context(|| format!("cannot remove {}", stored.path.display()))
}
