//! The records and causes compiled into the program.

use include_dir::{Dir, include_dir};

use super::reader::RecordSet;

static SEEDS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/seeds");
static ENTRIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/records");
static CAUSES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/causes");

pub fn seeds() -> RecordSet {
    read(&files("seeds", &SEEDS))
}

/// Reading these is the longest step of a start, so each half gets a thread.
pub fn advice() -> RecordSet {
    let files = [files("records", &ENTRIES), files("causes", &CAUSES)].concat();
    let (first, second) = files.split_at(files.len() / 2);
    let (mut set, rest) = crate::parallel::join(|| read(first), || read(second));
    set.records.extend(rest.records);
    set.faults.extend(rest.faults);
    set
}

/// Each file's name and content.
fn files(name: &str, folder: &'static Dir) -> Vec<(String, &'static [u8])> {
    folder
        .files()
        .map(|file| (format!("assets/{name}/{}", file.path().display()), file.contents()))
        .collect()
}

fn read(files: &[(String, &[u8])]) -> RecordSet {
    let mut set = RecordSet::default();
    files.iter().for_each(|(name, content)| set.read(name, content));
    set
}
