//! `kopsdex index`

use std::time::Instant;

use anyhow::Result;

use super::arguments::IndexSource;
use super::outcome::Outcome;
use super::output::Output;
use super::progress;
use crate::knowledge::programs::KOPS;
use crate::store::indexing;
use crate::store::layers::CatalogRequest;
use crate::text::counted;

pub fn run(request: &CatalogRequest, source: IndexSource, out: &mut Output) -> Result<Outcome> {
    let (folder, version, from) =
        (&request.folder, source.version.as_deref(), source.from.as_deref());
    let program = source.program.as_deref().filter(|program| *program != KOPS);
    let started = Instant::now();
    let (about, path) = progress::with_bar(|watcher| match program.zip(from) {
        Some((program, from)) => indexing::run_for(folder, program, version, from, watcher),
        None => indexing::run(folder, version.or(request.kops.as_deref()), from, watcher),
    })?;
    let seconds = started.elapsed().as_secs_f64();
    out.line(&format!(
        "Indexed {} {}: {} in {seconds:.1} s, now in use.",
        about.program,
        about.version,
        counted(about.sites, "error site")
    ))?;
    out.line(&format!("Stored in {}", path.display()))?;
    Ok(Outcome::Found)
}
