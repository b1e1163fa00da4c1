//! Loading the catalog for a command.

use std::sync::Arc;

use anyhow::Result;

use super::output::say;
use crate::catalog::Catalog;
use crate::store::layers::CatalogRequest;

/// Warnings past this many are counted; `kopsdex check` lists them all.
const MAX_WARNINGS: usize = 20;

/// Its warnings go to standard error.
pub fn load(request: &CatalogRequest) -> Result<Arc<Catalog>> {
    let catalog = Arc::new(request.load()?);
    if request.kops.is_some() && catalog.index().is_none() {
        // A script that names a version must not get answers from none.
        anyhow::bail!("{}", catalog.warnings.join("\n"));
    }
    catalog
        .warnings
        .iter()
        .take(MAX_WARNINGS)
        .for_each(|warning| say(&format!("warning: {warning}")));
    if catalog.warnings.len() > MAX_WARNINGS {
        say(&format!(
            "warning: {} more; `kopsdex check` lists them",
            catalog.warnings.len() - MAX_WARNINGS
        ));
    }
    // The process ends soon, which frees it much faster than dropping it would.
    std::mem::forget(catalog.clone());
    Ok(catalog)
}
