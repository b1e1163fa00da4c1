//! Loading the catalog for a command.

use std::sync::Arc;

use anyhow::Result;

use super::output::warn;
use crate::catalog::Catalog;
use crate::decode::{Decoder, Report};
use crate::store::layers::CatalogRequest;

/// Its warnings go to standard error.
pub fn load(request: &CatalogRequest) -> Result<Arc<Catalog>> {
    let catalog = Arc::new(request.load_strictly()?);
    warn(&catalog.warnings, "`kopsdex check` lists them");
    // The process ends soon, which frees it much faster than dropping it would.
    std::mem::forget(catalog.clone());
    Ok(catalog)
}

/// With a stored index that is nearer to the kops that printed the report's text, if there is one.
pub fn load_nearer(request: &CatalogRequest, report: &Report) -> Option<Decoder> {
    let catalog = request.load_nearer(&report.printed_by.as_ref()?.set)?;
    Some(Decoder::new(catalog.into()))
}
