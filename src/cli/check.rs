//! `kopsdex check`

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::outcome::Outcome;
use super::output::Output;
use crate::catalog::{Layer, check};
use crate::decode::Decoder;
use crate::store::layers::CatalogRequest;
use crate::text::counted;

pub fn run(request: &CatalogRequest, path: Option<PathBuf>, out: &mut Output) -> Result<Outcome> {
    let layers: &[Layer] =
        if path.is_some() { &[Layer::User] } else { &[Layer::BuiltIn, Layer::User] };
    let paths = path.map_or_else(|| request.user_paths(), |path| vec![path]);
    let catalog = Arc::new(request.load_with(&paths)?);
    let decoder = Decoder::new(catalog.clone());
    let verdict = check::layers(&catalog, layers, &|text| decoder.cause_of(text));
    let faults: Vec<&String> = catalog.warnings.iter().chain(&verdict.faults).collect();
    faults.iter().try_for_each(|fault| out.line(fault))?;
    let places = match catalog.index() {
        Some(index) => {
            format!(
                "{} compared with kops {}",
                counted(verdict.located, "place"),
                index.about.version
            )
        }
        None => "places were not checked, as there is no index".into(),
    };
    out.line(&format!(
        "Checked {} and {}; {places}.",
        counted(verdict.records, "record"),
        counted(verdict.causes, "cause")
    ))?;
    out.flush()?;
    ensure!(faults.is_empty(), "found {}, listed above", counted(faults.len(), "fault"));
    Ok(Outcome::of(verdict.records + verdict.causes > 0))
}
