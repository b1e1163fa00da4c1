//! What a caller holds to decode texts.

use std::sync::Arc;

use super::intake::Dull;
use super::matching::Matcher;
use crate::catalog::Catalog;

pub struct Decoder {
    pub(super) matcher: Matcher,
    pub(super) dull: Dull,
}

impl Decoder {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        Self { matcher: Matcher::new(catalog), dull: Dull::default() }
    }

    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.matcher.catalog
    }

    /// Does now what the first texts would otherwise wait for.
    pub fn warm_up(&self) {
        self.matcher.warm_up();
    }
}
