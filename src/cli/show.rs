//! `kopsdex show`

use anyhow::Result;

use super::arguments::Format;
use super::document;
use super::loading::load;
use super::outcome::Outcome;
use super::output::{Output, say};
use crate::present;
use crate::store::layers::CatalogRequest;

pub fn run(
    request: &CatalogRequest,
    name: &str,
    format: Format,
    out: &mut Output,
) -> Result<Outcome> {
    let catalog = load(request)?;
    let entries = catalog.find(name.trim());
    let [first, others @ ..] = &entries[..] else {
        say(&format!("no record or cause is called {name:?}; `kopsdex search WORDS` lists slugs"));
        return Ok(Outcome::NothingFound);
    };
    document::print(out, format, &first.record(), present::record::whole)?;
    if !others.is_empty() {
        let names: Vec<String> = others
            .iter()
            .map(|other| crate::catalog::place_label(other.id(), other.line()))
            .collect();
        say(&format!("the same name also stands for {}", names.join(", ")));
    }
    Ok(Outcome::Found)
}
