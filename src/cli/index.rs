//! `kopsdex index`

use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use super::outcome::Outcome;
use super::output::Output;
use super::progress;
use crate::store::{DataFolder, indexing};
use crate::text::counted;

pub fn run(
    folder: &DataFolder,
    version: Option<&str>,
    from: Option<&Path>,
    out: &mut Output,
) -> Result<Outcome> {
    let started = Instant::now();
    let (about, path) =
        progress::with_bar(|watcher| indexing::run(folder, version, from, watcher))?;
    let seconds = started.elapsed().as_secs_f64();
    out.line(&format!(
        "Indexed kops {}: {} in {seconds:.1} s, now in use.",
        about.version,
        counted(about.sites, "error site")
    ))?;
    out.line(&format!("Stored in {}", path.display()))?;
    Ok(Outcome::Found)
}
