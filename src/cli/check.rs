//! `kopsdex check`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::outcome::Outcome;
use super::output::Output;
use crate::catalog::Layer;
use crate::catalog::check::Check;
use crate::decode::Decoder;
use crate::history::Commits;
use crate::store::layers::CatalogRequest;
use crate::text::counted;

pub fn run(
    request: &CatalogRequest,
    path: Option<PathBuf>,
    clone: Option<&Path>,
    out: &mut Output,
) -> Result<Outcome> {
    let layers: &[Layer] =
        if path.is_some() { &[Layer::User] } else { &[Layer::BuiltIn, Layer::User] };
    let paths = path.map_or_else(|| request.user_paths(), |path| vec![path]);
    let read = |clone: &Path| {
        Commits::read(clone).with_context(|| format!("cannot read the clone {}", clone.display()))
    };
    let commits = clone.map(read).transpose()?;
    let decoder = Decoder::new(Arc::new(request.load_with(&paths)?));
    let catalog = &**decoder.catalog();
    let verdict = Check { catalog, layers, judge: &decoder, commits: commits.as_ref() }.run();
    let faults: Vec<&String> = catalog.warnings.iter().chain(&verdict.faults).collect();
    faults.iter().try_for_each(|fault| out.line(fault))?;

    let places = match catalog.index() {
        Some(index) => {
            let places = counted(verdict.located, "place");
            format!("{places} compared with kops {}", index.about.version)
        }
        None => "places were not checked, as there is no index".into(),
    };
    let (records, causes) = (counted(verdict.records, "record"), counted(verdict.causes, "cause"));
    out.line(&format!("Checked {records} and {causes}; {places}."))?;
    if verdict.bugs > 0 {
        let releases = match commits {
            Some(_) => "their releases compared with the clone",
            None => "`--from CLONE` also verifies their releases",
        };
        out.line(&format!("Checked {}; {releases}.", counted(verdict.bugs, "known bug")))?;
    }
    out.flush()?;
    ensure!(faults.is_empty(), "found {}, listed above", counted(faults.len(), "fault"));
    Ok(Outcome::of(verdict.records + verdict.causes > 0))
}
