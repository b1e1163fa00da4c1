//! Saving "what fixed it for us": the editor, the check, and the file.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::editor;
use crate::store::{DataFolder, team_records};
use crate::tui::team::{self, Draft};

pub enum Outcome {
    Saved(PathBuf),
    /// The form has no steps, or is as it was.
    Abandoned,
    /// With the form as the user left it.
    Refused(String, anyhow::Error),
}

/// Fails only if the editor does. `form` is that of an attempt that was refused.
pub fn write(folder: &DataFolder, draft: Draft, form: Option<String>) -> Result<Outcome> {
    let earlier = draft.earlier_slug.as_ref().and_then(|slug| team_records::find(folder, slug));
    let slug = draft.earlier_slug.clone().filter(|_| earlier.is_some());
    let draft = Draft { fields: earlier.unwrap_or(draft.fields), ..draft };
    let draft = draft.signed(team_records::team_name(folder));
    let form = form.unwrap_or_else(|| draft.form());
    let form = editor::open_copy("our-fix.txt", &form, form.lines().count() as u64)?;
    let Some(filled) = draft.clone().filled_in(&form).filter(|filled| *filled != draft) else {
        return Ok(Outcome::Abandoned);
    };
    Ok(save(folder, slug, filled)
        .map_or_else(|fault| Outcome::Refused(form, fault), Outcome::Saved))
}

fn save(folder: &DataFolder, slug: Option<String>, mut draft: Draft) -> Result<PathBuf> {
    let slug = slug.unwrap_or_else(|| team_records::new_slug(folder, draft.text_of("title")));
    draft.fields.insert("slug".into(), slug.clone().into());
    let faults = team::check(&draft.fields);
    ensure!(faults.is_empty(), "The record has a fault: {}.", faults.join("; "));
    team_records::save(folder, &slug, draft.fields)
}
