//! `kopsdex export`

use anyhow::Result;

use super::loading::load;
use super::outcome::Outcome;
use super::output::Output;
use crate::store::layers::CatalogRequest;

pub fn run(request: &CatalogRequest, wants_causes: bool, out: &mut Output) -> Result<Outcome> {
    for entry in
        load(request)?.entries().filter(|entry| entry.cause_pattern().is_some() == wants_causes)
    {
        out.json(&entry.record(), false)?;
    }
    Ok(Outcome::Found)
}
