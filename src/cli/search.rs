//! `kopsdex search`

use anyhow::Result;

use super::document::{ACCENT, DIM, PLAIN};
use super::loading::load;
use super::outcome::Outcome;
use super::output::{Output, say};
use crate::search::{Results, Searcher};
use crate::store::layers::CatalogRequest;
use crate::text::one_line;

pub fn run(
    request: &CatalogRequest,
    query: &str,
    is_json: bool,
    limit: Option<usize>,
    out: &mut Output,
) -> Result<Outcome> {
    let catalog = load(request)?;
    let Results { rows, note, .. } = Searcher::new(catalog.clone()).search(query);
    if let Some(note) = note {
        anyhow::bail!("{note}");
    }
    let entries = rows.iter().take(limit.unwrap_or(usize::MAX)).map(|row| catalog.entry(*row));
    if is_json {
        out.json(&entries.map(|entry| entry.record()).collect::<Vec<_>>(), true)?;
    } else if rows.is_empty() {
        say("no record matches; try fewer words, or `kopsdex explain` for a whole error");
    } else {
        for entry in entries {
            let place = entry.label();
            let message = entry.site().map_or_else(|| entry.title(), |site| site.message().into());
            for (style, column, end) in
                [(ACCENT, entry.slug(), "\t"), (PLAIN, &message, "\t"), (DIM, &place, "\n")]
            {
                out.styled(style, &one_line(column))?;
                out.styled(PLAIN, end)?;
            }
        }
    }
    Ok(Outcome::of(!rows.is_empty()))
}
