//! The browser's earlier searches.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{DataFolder, atomic};

const FILE: &str = "queries.json";
const FORMAT_VERSION: u32 = 1;
const MAX_QUERIES: usize = 200;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    format_version: u32,
    #[serde(default)]
    queries: Vec<String>,
}

/// A missing or damaged file is an empty one: nothing depends on it.
fn read(folder: &DataFolder) -> Stored {
    let bytes = folder.join(FILE).ok().and_then(|path| std::fs::read(path).ok());
    bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

/// The latest first.
pub fn load(folder: &DataFolder) -> Vec<String> {
    let mut queries = read(folder).queries;
    queries.truncate(MAX_QUERIES);
    queries
}

/// The file is read again, since another browser may have added to it.
pub fn add(folder: &DataFolder, query: &str) -> Result<()> {
    let Stored { format_version, mut queries } = read(folder);
    ensure!(format_version <= FORMAT_VERSION, "{FILE} is from a newer kopsdex");
    queries.retain(|earlier| earlier != query);
    queries.insert(0, query.into());
    queries.truncate(MAX_QUERIES);
    let stored = Stored { format_version: FORMAT_VERSION, queries };
    atomic::replace_privately(&folder.join(FILE)?, |out| Ok(serde_json::to_writer(out, &stored)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_each_query_once_and_leaves_a_newer_file_alone() {
        let home = tempfile::tempdir().unwrap();
        let (folder, path) = (DataFolder(Some(home.path().into())), home.path().join(FILE));
        std::fs::write(&path, "damaged").unwrap();
        ["a", "b", "a"].iter().for_each(|query| add(&folder, query).unwrap());
        assert_eq!(load(&folder), ["a", "b"]);
        std::fs::write(&path, r#"{"formatVersion": 2}"#).unwrap();
        assert!(add(&folder, "c").is_err());
        assert_eq!(std::fs::read(&path).unwrap(), br#"{"formatVersion": 2}"#);
    }
}
