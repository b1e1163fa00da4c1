//! A second decoder, once a report shows which kops printed its text.

use crate::decode::{Decoder, Report};
use crate::store::layers::CatalogRequest;

/// With a stored index that is nearer to that kops, if there is one and it can be read.
pub fn load_nearer(request: &CatalogRequest, report: &Report) -> Option<Decoder> {
    let catalog = request.with_index_for(&report.printed_by.as_ref()?.set)?.load().ok()?;
    catalog.index().is_some().then(|| Decoder::new(catalog.into()))
}
