//! Source files stay compressed, on disk, until the code around a site is asked for.

use std::io::{self, Read, Seek, SeekFrom, Write};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};

use super::site::Site;
use super::table::StoredFile;
use super::trees::MAX_FILE_BYTES;

/// Lines on each side of a site, as in ErrLookup's snippets.
const SNIPPET_RADIUS: u32 = 18;

pub struct Snippet {
    pub code: String,
    pub first_line: u32,
    pub last_line: u32,
}

pub(super) trait Storage: Read + Seek + Send {}
impl<T: Read + Seek + Send> Storage for T {}

pub(super) struct PackedFiles {
    storage: Box<dyn Storage>,
    /// Where in `storage` the first source file begins.
    start: u64,
    /// The file last unpacked; neighbouring sites mostly share it.
    recent: Option<(u32, String)>,
}

impl PackedFiles {
    pub fn new(storage: impl Storage + 'static, start: u64) -> Self {
        Self { storage: Box::new(storage), start, recent: None }
    }

    pub fn append_to(&mut self, bytes: &mut Vec<u8>) -> io::Result<usize> {
        self.storage.seek(SeekFrom::Start(self.start))?;
        self.storage.read_to_end(bytes)
    }

    /// The whole file that `site` stands in.
    pub fn source(&mut self, site: Site) -> Option<&str> {
        let number = site.stored.file;
        if self.recent.as_ref().is_none_or(|(recent, _)| *recent != number) {
            let text = self.unpack(site.table.files.get(number as usize)?).ok()?;
            self.recent = Some((number, text));
        }
        Some(&self.recent.as_ref()?.1)
    }

    pub fn snippet(&mut self, site: Site) -> Option<Snippet> {
        let first_line = site.line().saturating_sub(SNIPPET_RADIUS).max(1);
        let count = site.line().saturating_add(SNIPPET_RADIUS) - first_line + 1;
        let lines = self.source(site)?.lines().skip(first_line as usize - 1);
        let lines: Vec<&str> = lines.take(count as usize).collect();
        Some(Snippet {
            code: lines.join("\n"),
            first_line,
            last_line: first_line - 1 + lines.len() as u32,
        })
    }

    fn unpack(&mut self, file: &StoredFile) -> io::Result<String> {
        self.storage.seek(SeekFrom::Start(self.start.saturating_add(file.source_offset)))?;
        let compressed = self.storage.as_mut().take(file.source_length);
        // Three bytes stand for each one that was not UTF-8.
        io::read_to_string(DeflateDecoder::new(compressed).take(3 * MAX_FILE_BYTES))
    }
}

pub(super) fn compress(source: &str) -> io::Result<Vec<u8>> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(source.as_bytes())?;
    encoder.finish()
}
