//! An index as bytes.
//!
//! ```text
//! kopsdex-index 1\n      the format version
//! {...}\n                About, the table's length and a CRC-32 of all that follows, as JSON
//! table                  postcard
//! sources                each file deflated on its own
//! ```

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::table::{About, Index, Sources};

const MAGIC: &str = "kopsdex-index ";
const FORMAT_VERSION: u32 = 1;
const MAX_HEADER_LINE: u64 = 4096;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    #[serde(flatten)]
    about: About,
    table_bytes: u64,
    crc32: u32,
}

/// Why an index cannot be opened. Displayed after the index's name.
#[derive(Debug)]
pub enum Unreadable {
    NewerFormat(u32),
    Damaged,
    Io(io::Error),
}

impl std::fmt::Display for Unreadable {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NewerFormat(version) => {
                write!(
                    out,
                    "has format {version}, from a newer kopsdex (this one reads {FORMAT_VERSION})"
                )
            }
            Self::Damaged => write!(out, "is corrupt"),
            Self::Io(error) => write!(out, "cannot be read: {error}"),
        }
    }
}

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Reads only the first two lines of an index.
pub fn read_about(file: impl Read) -> Result<About, Unreadable> {
    Ok(read_header(&mut BufReader::new(file))?.about)
}

fn read_header(reader: &mut impl BufRead) -> Result<Header, Unreadable> {
    let mut next_line = || {
        let mut line = Vec::new();
        reader.take(MAX_HEADER_LINE).read_until(b'\n', &mut line)?;
        io::Result::Ok(String::from_utf8_lossy(&line).into_owned())
    };
    match next_line()?.strip_prefix(MAGIC).and_then(|number| number.trim().parse().ok()) {
        Some(FORMAT_VERSION) => {
            serde_json::from_str(&next_line()?).map_err(|_| Unreadable::Damaged)
        }
        Some(version) if version > FORMAT_VERSION => Err(Unreadable::NewerFormat(version)),
        _ => Err(Unreadable::Damaged),
    }
}

impl Index {
    /// Keeps `file` open for snippets, so a rebuild by another process does no harm.
    pub fn read(file: impl Read + Seek + Send + 'static) -> Result<Self, Unreadable> {
        let mut reader = BufReader::with_capacity(64 * 1024, file);
        let header = read_header(&mut reader)?;
        let mut table = Vec::with_capacity(header.table_bytes.min(1 << 24) as usize);
        reader.by_ref().take(header.table_bytes).read_to_end(&mut table)?;
        let start = reader.stream_position()?;
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(&table);
        while let chunk @ [_, ..] = reader.fill_buf()? {
            checksum.update(chunk);
            let length = chunk.len();
            reader.consume(length);
        }
        if checksum.finalize() != header.crc32 {
            return Err(Unreadable::Damaged);
        }
        Ok(Self {
            about: header.about,
            table: postcard::from_bytes(&table).map_err(|_| Unreadable::Damaged)?,
            sources: Mutex::new(Sources {
                storage: Box::new(reader.into_inner()),
                start,
                recent: None,
            }),
        })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut body = postcard::to_stdvec(&self.table).map_err(io::Error::other)?;
        let table_bytes = body.len() as u64;
        let mut sources = self.sources.lock().unwrap_or_else(PoisonError::into_inner);
        let start = sources.start;
        sources.storage.seek(SeekFrom::Start(start))?;
        sources.storage.read_to_end(&mut body)?;
        let header =
            Header { about: self.about.clone(), table_bytes, crc32: crc32fast::hash(&body) };
        writeln!(out, "{MAGIC}{FORMAT_VERSION}\n{}", serde_json::to_string(&header)?)?;
        out.write_all(&body)
    }
}
