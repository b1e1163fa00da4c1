//! Records that the browser writes for the team: one a file, so that saving one touches no other.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use super::{DataFolder, atomic};
use crate::catalog::SCHEMA_VERSION;
use crate::message::identity;

const PREFIX: &str = "team-";

/// A record as its file has it, with any fields that were added by hand.
pub type Fields = Map<String, Value>;

fn path_of(folder: &DataFolder, slug: &str) -> Result<PathBuf> {
    let is_plain = slug.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    ensure!(is_plain && slug.starts_with(PREFIX), "{slug:?} is not the slug of a saved record");
    Ok(folder.join("records")?.join(format!("{slug}.json")))
}

fn read(path: &Path) -> Option<Fields> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// The record with this slug, if it is still alone in the file that it was saved to.
pub fn find(folder: &DataFolder, slug: &str) -> Option<Fields> {
    let is_same = |fields: &Fields| fields.get("slug").and_then(Value::as_str) == Some(slug);
    read(&path_of(folder, slug).ok()?).filter(is_same)
}

/// The name under which a record was last saved.
pub fn team_name(folder: &DataFolder) -> Option<String> {
    let entries = fs::read_dir(folder.join("records").ok()?).ok()?.flatten();
    let latest = entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX))
        .max_by_key(|entry| entry.metadata().and_then(|about| about.modified()).ok())?;
    Some(read(&latest.path())?.get("adviceSource")?.as_str()?.into())
}

/// A slug that no saved record has.
pub fn new_slug(folder: &DataFolder, title: &str) -> String {
    let plain = format!("{PREFIX}{}", identity::slug(title));
    let numbered = (2..).map(|number| format!("{plain}-{number}"));
    let is_free = |slug: &String| !path_of(folder, slug).is_ok_and(|path| path.exists());
    [plain.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
}

/// Writes `fields`, which must have been checked, to the file of `slug`.
pub fn save(folder: &DataFolder, slug: &str, mut fields: Fields) -> Result<PathBuf> {
    let path = path_of(folder, slug)?;
    fields.insert("schemaVersion".into(), SCHEMA_VERSION.into());
    atomic::replace(&path, |out| {
        serde_json::to_writer_pretty(&mut *out, &fields)?;
        writeln!(out)
    })?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_record_of_one_title_gets_a_file_of_its_own() {
        let home = tempfile::tempdir().unwrap();
        let folder = DataFolder(Some(home.path().into()));
        for expected in ["team-no-room", "team-no-room-2"] {
            let slug = new_slug(&folder, "No room");
            let record = serde_json::json!({"slug": slug, "adviceSource": "platform"});
            save(&folder, &slug, record.as_object().unwrap().clone()).unwrap();
            assert_eq!(find(&folder, expected).unwrap()["slug"], expected);
        }
        assert_eq!(team_name(&folder).unwrap(), "platform");
        assert!(save(&folder, "team-/../../x", Fields::new()).is_err());
    }
}
