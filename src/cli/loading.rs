//! Loading the catalog for a command.

use std::sync::Arc;

use anyhow::Result;

use super::output::warn;
use crate::catalog::Catalog;
use crate::store::layers::CatalogRequest;

/// Its warnings go to standard error.
pub fn load(request: &CatalogRequest) -> Result<Arc<Catalog>> {
    let catalog = Arc::new(request.load_strictly()?);
    warn(&catalog.warnings, "`kopsdex check` lists them");
    // The process ends soon, which frees it much faster than dropping it would.
    std::mem::forget(catalog.clone());
    Ok(catalog)
}
