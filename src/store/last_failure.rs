//! The last failure of `kopsdex run`, which only its owner can read.

use std::fs;
use std::io;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{DataFolder, atomic};

const FILE: &str = "last-failure.json";
const FORMAT: u32 = 1;

/// Both texts are masked.
#[derive(Serialize, Deserialize)]
pub struct Failure {
    pub command: String,
    pub output: String,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u32,
    #[serde(flatten)]
    failure: T,
}

pub fn save(folder: &DataFolder, failure: &Failure) -> Result<()> {
    let json = serde_json::to_vec(&Stored { format: FORMAT, failure })?;
    atomic::replace_privately(&folder.join(FILE)?, |out| out.write_all(&json))
}

pub fn load(folder: &DataFolder) -> Result<Failure> {
    let path = folder.join(FILE)?;
    let unreadable =
        || format!("cannot read {}; the next failure of `kopsdex run` replaces it", path.display());
    let bytes = match fs::read(&path) {
        Err(fault) if fault.kind() == io::ErrorKind::NotFound => bail!(
            "no failure has been kept yet; `kopsdex run -- kops ...` keeps one, \
             and `kopsdex --tmux` reads one from the screen"
        ),
        read => read.with_context(unreadable)?,
    };
    let stored: Stored<Option<Failure>> =
        serde_json::from_slice(&bytes).with_context(unreadable)?;
    ensure!(stored.format == FORMAT, "{} is from a newer kopsdex; use that one", path.display());
    stored.failure.with_context(unreadable)
}
