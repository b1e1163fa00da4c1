//! `kopsdex history`

use std::path::Path;

use anyhow::{Context, Result};
use indicatif::ProgressBar;

use super::outcome::Outcome;
use super::output::Output;
use crate::history::build;
use crate::store::atomic;
use crate::text::counted;

pub fn run(clone: Option<&Path>, file: &Path, out: &mut Output) -> Result<Outcome> {
    let clone = clone.context("name a clone of kops with --from")?;
    let bar = ProgressBar::no_length();
    let built = build::run(clone, &|read, all| {
        bar.set_length(all as u64);
        bar.set_position(read as u64);
    });
    bar.finish_and_clear();
    let built =
        built.with_context(|| format!("cannot read the releases of {}", clone.display()))?;
    atomic::replace(&std::path::absolute(file)?, |out| out.write_all(&built.bytes))?;
    out.line(&format!(
        "Read {} up to {}, {}.",
        counted(built.releases, "release"),
        built.newest_tag,
        counted(built.files, "distinct file")
    ))?;
    let size = counted(built.bytes.len(), "byte");
    out.line(&format!("Wrote {size} to {}; rebuild kopsdex to use it.", file.display()))?;
    Ok(Outcome::Found)
}
