//! The data folder and downloads: the only code that writes files or opens sockets.
//!
//! ```text
//! indexes/VERSION.index    see index/file_format.rs
//! programs/NAME.index      the same, of another Go program
//! settings.json            the selected version
//! errlookup.jsonl          a header line, then ErrLookup's file as it came
//! errlookup.digest         derived from it; see digest_file.rs
//! last-failure.json        what `kopsdex run` last saw fail, masked
//! records/                 the user's own; the browser adds `team-*.json`
//! queries.json             the browser's earlier searches
//! ```

pub mod atomic;
mod choice;
mod digest_file;
pub mod errlookup;
pub mod http;
pub mod indexes;
pub mod indexing;
pub mod last_failure;
pub mod layers;
mod proxy;
pub mod queries;
mod rate_limit;
pub mod team_records;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;

/// An export of a whole kops version has about 17 MB.
const MAX_RECORD_FILE_BYTES: u64 = 256 << 20;

/// It need not exist until something is written.
#[derive(Clone, Debug)]
pub struct DataFolder(Option<PathBuf>);

impl DataFolder {
    pub fn locate() -> Self {
        let chosen =
            std::env::var_os("KOPSDEX_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        Self(
            chosen.or_else(|| {
                Some(etcetera::choose_base_strategy().ok()?.data_dir().join("kopsdex"))
            }),
        )
    }

    pub fn path(&self) -> Result<&Path> {
        self.0.as_deref().context(
            "there is no home folder to keep data in; set KOPSDEX_HOME to a writable folder",
        )
    }

    fn join(&self, name: &str) -> Result<PathBuf> {
        Ok(self.path()?.join(name))
    }
}

/// Seconds since the Unix epoch.
pub fn now() -> u64 {
    jiff::Timestamp::now().as_second().try_into().unwrap_or(0)
}

/// How far a download or a build has come.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Downloaded {
        bytes: u64,
        total: Option<u64>,
    },
    Parsed {
        files: usize,
    },
    /// The last moment at which cancelling changes nothing.
    Saving,
}

/// Told of progress; by returning an error it cancels the work.
pub type Watcher<'a> = &'a (dyn Fn(Progress) -> Result<()> + Sync);
