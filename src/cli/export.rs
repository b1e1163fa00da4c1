//! `kopsdex export`

use anyhow::Result;

use super::output::Output;
use super::{Outcome, load};
use crate::store::layers::Choice;

pub fn run(choice: &Choice, wants_causes: bool, out: &mut Output) -> Result<Outcome> {
    for entry in
        load(choice)?.entries().filter(|entry| entry.cause_pattern().is_some() == wants_causes)
    {
        out.json(&entry.record(), false)?;
    }
    Ok(Outcome::Found)
}
