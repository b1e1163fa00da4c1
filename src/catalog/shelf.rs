//! An open file of ErrLookup's records, from which one is read at a time.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::records::{self, Origin, Record};

const DAMAGED: &str =
    "ErrLookup's stored record for this message is corrupt; fetch it again with `kopsdex sync`.";

/// The file stays open, so a sync by another process does no harm.
pub struct Shelf {
    name: Arc<str>,
    file: Mutex<File>,
}

/// Where one record stands.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Span {
    start: u32,
    length: u32,
    line: u32,
    column: u32,
    crc32: [u8; 4],
}

impl Span {
    /// `origin` counts from the byte `start` of `file`.
    pub fn of(file: &[u8], start: usize, origin: &Origin) -> Option<Self> {
        let bytes = file.get(start..)?.get(origin.bytes.clone())?;
        let numbers = [start + origin.bytes.start, bytes.len(), origin.line, origin.column];
        let [start, length, line, column] = numbers.map(|number| u32::try_from(number).ok());
        let crc32 = crc32fast::hash(bytes).to_le_bytes();
        Some(Self { start: start?, length: length?, line: line?, column: column?, crc32 })
    }
}

impl Shelf {
    pub fn new(name: &str, file: File) -> Self {
        Self { name: name.into(), file: Mutex::new(file) }
    }

    /// A damaged record says so, in place of its advice.
    pub fn record(&self, span: &Span) -> Record {
        self.json(span).map(|json| records::parse_one(&json).0).unwrap_or_else(|| {
            let mut record = Record::default();
            record.advice.documentation = DAMAGED.into();
            record
        })
    }

    pub fn origin(&self, span: &Span) -> Origin {
        let (line, column) = (span.line as usize, span.column as usize);
        Origin { file: self.name.clone(), line, column, bytes: 0..0 }
    }

    fn json(&self, span: &Span) -> Option<String> {
        let mut bytes = vec![0; span.length as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(span.start.into())).ok()?;
        file.read_exact(&mut bytes).ok()?;
        (crc32fast::hash(&bytes).to_le_bytes() == span.crc32).then_some(())?;
        String::from_utf8(bytes).ok()
    }
}
