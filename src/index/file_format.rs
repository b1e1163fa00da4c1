//! An index as bytes.
//!
//! ```text
//! kopsdex-index 2\n      the format version
//! {...}\n                About, the table's length and a CRC-32 of the body, as JSON
//! 0a1b2c3d\n             a CRC-32 of the two lines above; format 1 lacks it
//! table                  postcard; in format 1 it ends in a field that is no longer read
//! sources                each file deflated on its own
//! ```

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::about::About;
use super::lookup::Index;
use super::snippets::PackedFiles;
use super::table::Table;

const MAGIC: &str = "kopsdex-index ";
const FORMAT_VERSION: u32 = 2;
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

/// Reads only the header of an index.
pub fn read_about(file: impl Read) -> Result<About, Unreadable> {
    Ok(read_header(&mut BufReader::new(file))?.about)
}

fn read_header(reader: &mut impl BufRead) -> Result<Header, Unreadable> {
    let mut next_line = || {
        let mut line = Vec::new();
        reader.take(MAX_HEADER_LINE).read_until(b'\n', &mut line)?;
        io::Result::Ok(String::from_utf8_lossy(&line).into_owned())
    };
    let first = next_line()?;
    let version = first.strip_prefix(MAGIC).and_then(|number| number.trim().parse().ok());
    let json = next_line()?;
    let is_sound = match version {
        Some(1) => true,
        Some(version @ FORMAT_VERSION..) => {
            // The checksum fits this format's number even where that number was damaged.
            let is_this_format = next_line()? == checksum_line(&json);
            if version > FORMAT_VERSION && !is_this_format {
                return Err(Unreadable::NewerFormat(version));
            }
            is_this_format && first == first_line()
        }
        _ => false,
    };
    serde_json::from_str(&json).ok().filter(|_| is_sound).ok_or(Unreadable::Damaged)
}

fn first_line() -> String {
    format!("{MAGIC}{FORMAT_VERSION}\n")
}

fn checksum_line(json_line: &str) -> String {
    format!("{:08x}\n", crc32fast::hash((first_line() + json_line).as_bytes()))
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
        let table: Table = postcard::from_bytes(&table).map_err(|_| Unreadable::Damaged)?;
        if table.sites.len() != header.about.sites {
            return Err(Unreadable::Damaged);
        }
        let files = Mutex::new(PackedFiles::new(reader.into_inner(), start));
        Ok(Self { about: header.about, table, files })
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut body = postcard::to_stdvec(&self.table).map_err(io::Error::other)?;
        let table_bytes = body.len() as u64;
        self.files.lock().unwrap_or_else(PoisonError::into_inner).append_to(&mut body)?;
        let header =
            Header { about: self.about.clone(), table_bytes, crc32: crc32fast::hash(&body) };
        let json = serde_json::to_string(&header)? + "\n";
        write!(out, "{}{json}{}", first_line(), checksum_line(&json))?;
        out.write_all(&body)
    }
}
