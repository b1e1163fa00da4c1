//! A catalog with what searches it and what decodes with it. All three are replaced together.

use std::sync::{Arc, OnceLock};

use crate::catalog::Catalog;
use crate::decode::Decoder;
use crate::search::Searcher;

pub struct Library {
    pub catalog: Arc<Catalog>,
    pub searcher: Searcher,
    decoder: OnceLock<Decoder>,
}

impl Library {
    pub fn new(catalog: Catalog) -> Arc<Self> {
        let catalog = Arc::new(catalog);
        Arc::new(Self {
            searcher: Searcher::new(catalog.clone()),
            catalog,
            decoder: OnceLock::new(),
        })
    }

    /// Built on first use, by a worker, so that the first frame does not wait for it.
    pub fn decoder(&self) -> &Decoder {
        self.decoder.get_or_init(|| Decoder::new(self.catalog.clone()))
    }
}
