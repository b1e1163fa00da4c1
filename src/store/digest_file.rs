//! The stored digest of ErrLookup's records. It is derived, so anything wrong with it only means
//! that it is made again.
//!
//! ```text
//! kopsdex-digest 1 ...\n    the format version, and the state of the file that it describes
//! u32                       a CRC-32 of the rest
//! digest                    see catalog/digest.rs
//! ```

use std::fs::{self, Metadata};
use std::sync::{Mutex, PoisonError};
use std::time::UNIX_EPOCH;

use super::{DataFolder, atomic};

const FILE_NAME: &str = "errlookup.digest";
const FORMAT_VERSION: u32 = 1;

/// Another kopsdex may read the same records differently.
fn first_line(records: &Metadata) -> Option<String> {
    let changed = records.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    let (program, length) = (env!("CARGO_PKG_VERSION"), records.len());
    Some(format!("kopsdex-digest {FORMAT_VERSION} {program} {length} {changed}\n"))
}

/// `None` unless it is whole, and was made from `records` as they are now.
pub fn read(folder: &DataFolder, records: &Metadata) -> Option<&'static [u8]> {
    let (bytes, first_line) = (fs::read(folder.join(FILE_NAME).ok()?).ok()?, first_line(records)?);
    let (checksum, digest) = bytes.strip_prefix(first_line.as_bytes())?.split_first_chunk()?;
    let start = bytes.len() - digest.len();
    (u32::from_le_bytes(*checksum) == crc32fast::hash(digest)).then(|| &kept(bytes)[start..])
}

/// Never freed, so that the catalog can borrow its texts as it does those of the built-in tables.
/// A server loads a catalog for each call, so the same bytes are kept only once.
fn kept(bytes: Vec<u8>) -> &'static [u8] {
    static ALL: Mutex<Vec<&[u8]>> = Mutex::new(Vec::new());
    let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
    let known = all.iter().copied().find(|known| *known == bytes);
    known.unwrap_or_else(|| *all.push_mut(bytes.leak()))
}

/// In a read-only data folder, every start reads the records themselves.
pub fn try_write(folder: &DataFolder, records: &Metadata, digest: &[u8]) {
    if let (Ok(path), Some(first_line)) = (folder.join(FILE_NAME), first_line(records)) {
        let parts = [first_line.as_bytes(), &crc32fast::hash(digest).to_le_bytes(), digest];
        let _ = atomic::replace(&path, |out| out.write_all(&parts.concat()));
    }
}

pub fn try_remove(folder: &DataFolder) {
    if let Ok(path) = folder.join(FILE_NAME) {
        let _ = fs::remove_file(path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_that_is_read_again_takes_no_more_memory() {
        let [first, other, again] = ["one", "two", "one"].map(|text| kept(text.into()));
        assert!(std::ptr::eq(first, again) && other == b"two");
    }
}
