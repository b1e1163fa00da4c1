//! `kopsdex export`

use anyhow::Result;

use super::arguments::Exported;
use super::loading::load;
use super::outcome::Outcome;
use super::output::Output;
use crate::catalog::{Entry, Subject};
use crate::store::layers::CatalogRequest;

pub fn run(request: &CatalogRequest, what: Exported, out: &mut Output) -> Result<Outcome> {
    let is_wanted = |entry: &Entry| match entry.subject {
        Subject::Site(_) => !what.causes && !what.bugs,
        Subject::Cause(_) => what.causes,
        Subject::Bug(_) => what.bugs,
    };
    for entry in load(request)?.entries().filter(is_wanted) {
        out.json(&entry.record(), false)?;
    }
    Ok(Outcome::Found)
}
