//! `kopsdex sync`

use anyhow::Result;

use super::outcome::Outcome;
use super::output::{Output, say};
use super::progress;
use crate::store::{DataFolder, errlookup};
use crate::text::counted;

pub fn run(folder: &DataFolder, out: &mut Output) -> Result<Outcome> {
    let (synced, is_new) = progress::with_bar(|watcher| errlookup::sync(folder, watcher))?;
    synced.records.faults.iter().for_each(|fault| say(&format!("warning: {fault}")));
    let state = if is_new { "Synced" } else { "Already up to date:" };
    out.line(&format!(
        "{state} {} from ErrLookup (dataset {}).",
        counted(synced.records.records.len(), "record"),
        synced.header.dataset_version
    ))?;
    Ok(Outcome::Found)
}
