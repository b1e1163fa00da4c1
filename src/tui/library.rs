//! A catalog with what searches it and what decodes with it. All three are replaced together.

use std::sync::{Arc, OnceLock};

use crate::catalog::{Catalog, Layers};
use crate::decode::Decoder;
use crate::search::Searcher;

pub struct Library {
    pub catalog: Arc<Catalog>,
    pub searcher: Searcher,
    decoder: OnceLock<Decoder>,
}

impl Default for Library {
    fn default() -> Self {
        Self::of(Catalog::new(Layers::default()))
    }
}

impl Library {
    fn of(catalog: Catalog) -> Self {
        let catalog = Arc::new(catalog);
        Self { searcher: Searcher::new(catalog.clone()), catalog, decoder: OnceLock::new() }
    }

    pub fn new(catalog: Catalog) -> Arc<Self> {
        Arc::new(Self::of(catalog))
    }

    /// The version of kops whose index it has.
    pub fn version(&self) -> Option<&str> {
        self.catalog.index().map(|index| &*index.about.version)
    }

    /// Built on first use, by a worker, so that the first frame does not wait for it.
    pub fn decoder(&self) -> &Decoder {
        self.decoder.get_or_init(|| Decoder::new(self.catalog.clone()))
    }
}
