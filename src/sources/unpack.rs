//! Peeling gzip, tar and zip off a file until text is left.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use tar::EntryType;
use zip::ZipArchive;

use super::format::{self, Format, HEAD_BYTES};
use super::limits::Budget;
use super::streams::{Counted, UntilFault, at_least};
use super::text::Text;

pub const STANDARD_INPUT: &str = "(standard input)";
const MAX_MEMBER_NAME_BYTES: usize = 4096;

/// Takes a text's name, and as many of its pieces as it likes.
pub type Sink<'a> = &'a mut dyn FnMut(&str, &mut dyn Iterator<Item = String>);

pub struct Unpacker<'a> {
    pub budget: &'a Budget,
    pub sink: Sink<'a>,
    /// If set, only this source and the archives around it are opened.
    pub only: Option<&'a str>,
    pub warnings: &'a mut Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// In a folder or an archive, where files that are no text are to be expected.
    Found,
    Named,
    /// A command may print anything before its errors, so all of a pipe is read.
    Piped,
}

#[derive(Clone, Copy)]
struct Stream<'a> {
    name: &'a str,
    origin: Origin,
    layers: usize,
    /// Whether the budget knows the size of the outermost file.
    is_sized: bool,
}

impl Unpacker<'_> {
    pub fn standard_input(&mut self, input: &mut dyn Read) {
        self.pipe(STANDARD_INPUT, input);
    }

    pub fn file(&mut self, path: &Path, is_named: bool) {
        let name = &path.display().to_string();
        if let Err(fault) = self.try_file(name, path, is_named) {
            self.warn_of(name, &fault);
        }
    }

    fn try_file(&mut self, name: &str, path: &Path, is_named: bool) -> io::Result<()> {
        let mut file = File::open(path)?;
        let about = file.metadata()?;
        if about.is_file() {
            self.budget.add_stored(about.len());
        } else {
            self.pipe(name, &mut file);
            return Ok(());
        }
        let origin = if is_named { Origin::Named } else { Origin::Found };
        let stream = Stream { name, origin, layers: 0, is_sized: true };
        let head = UntilFault::new(&file).head(HEAD_BYTES);
        if matches!(format::of(&head), Format::Zip) {
            return self.zip(stream, BufReader::new(file));
        }
        self.open(stream, &mut head.chain(file));
        Ok(())
    }

    fn pipe(&mut self, name: &str, inner: &mut dyn Read) {
        let budget = self.budget;
        let count = |bytes| {
            budget.add_stored(bytes);
            Ok(())
        };
        let stream = Stream { name, origin: Origin::Piped, layers: 0, is_sized: false };
        self.open(stream, &mut Counted { inner, count });
    }

    fn open(&mut self, stream: Stream, bytes: &mut dyn Read) {
        let mut bytes = UntilFault::new(bytes);
        let head = bytes.head(HEAD_BYTES);
        if !head.is_empty() || bytes.fault.is_none() {
            let result = self.open_as(format::of(&head), stream, &mut head.chain(&mut bytes));
            // A cut in the bytes is the cause of whatever their reader made of it.
            bytes.fault = bytes.fault.or(result.err());
        }
        if let Some(fault) = bytes.fault {
            self.warn_of(stream.name, &fault);
        }
    }

    fn open_as(&mut self, format: Format, stream: Stream, bytes: &mut dyn Read) -> io::Result<()> {
        let (budget, limits) = (self.budget, self.budget.limits);
        match format {
            Format::Plain => self.text(stream, bytes),
            Format::Unsupported(what) => self.warn(stream.name, &format!("is {what}")),
            _ if stream.layers >= limits.layers => {
                let limit = limits.layers;
                self.warn(stream.name, &format!("is packed over {limit} layers deep; unpack it"));
            }
            Format::Gzip => self.open(
                Stream { layers: stream.layers + 1, ..stream },
                &mut unpacked(budget, MultiGzDecoder::new(bytes)),
            ),
            Format::Tar => self.tar(stream, bytes)?,
            Format::Zip => {
                let mut held = Vec::new();
                bytes.take(limits.held_zip_bytes + 1).read_to_end(&mut held)?;
                if held.len() as u64 <= limits.held_zip_bytes {
                    return self.zip(stream, Cursor::new(held));
                }
                let limit = limits.held_zip_bytes >> 20;
                let what =
                    format!("is a zip of over {limit} MiB; save it as a file, and name that");
                self.warn(stream.name, &what);
            }
        }
        Ok(())
    }

    fn text(&mut self, stream: Stream, bytes: &mut dyn Read) {
        let mut text = Text::new(bytes);
        let first = text.next_piece();
        if first.as_deref().is_some_and(format::is_binary) {
            if stream.origin != Origin::Found {
                let what = "is binary, not a log; kopsdex reads text, gzip, tar and zip";
                self.warn(stream.name, what);
            }
            if stream.origin != Origin::Piped {
                return;
            }
        }
        let rest = std::iter::from_fn(|| text.next_piece());
        (self.sink)(stream.name, &mut first.into_iter().chain(rest));
    }

    fn tar(&mut self, archive: Stream, bytes: &mut dyn Read) -> io::Result<()> {
        let budget = self.budget;
        for entry in tar::Archive::new(&mut *bytes).entries()? {
            budget.add_entry()?;
            let entry = entry?;
            let (path, size) = (entry.path_bytes().into_owned(), entry.size());
            match entry.header().entry_type() {
                EntryType::Regular | EntryType::Continuous => {
                    if archive.is_sized {
                        budget.expect_unpacked(size)?;
                    }
                    self.member(archive, &path, &mut at_least(size, entry));
                }
                EntryType::GNUSparse => self.member(archive, &path, &mut unpacked(budget, entry)),
                _ => {}
            }
        }
        // A gzip's checksum comes after the last member.
        io::copy(bytes, &mut io::sink()).map(drop)
    }

    fn zip(&mut self, archive: Stream, mut bytes: impl Read + Seek) -> io::Result<()> {
        let budget = self.budget;
        let Ok(mut zip) = ZipArchive::new(&mut bytes) else {
            return self.zip_without_directory(archive, bytes);
        };
        let announced = zip.decompressed_size().unwrap_or(0);
        budget.expect_unpacked(announced.try_into().unwrap_or(u64::MAX))?;
        let mut members: Vec<(Vec<u8>, usize)> =
            zip.file_names_raw().map(<[u8]>::to_vec).zip(0..).collect();
        members.iter().try_for_each(|_| budget.add_entry())?;
        members.sort();
        for (path, index) in members {
            budget.expect_unpacked(0)?;
            match zip.by_index(index) {
                Ok(file) if file.is_file() => {
                    self.member(archive, &path, &mut unpacked(budget, file));
                }
                Ok(_) => {}
                Err(fault) => self.warn_of(&member_name(archive, &path), &io::Error::other(fault)),
            }
        }
        Ok(())
    }

    /// A download that broke off has lost the directory, but its first members are whole. They
    /// can be found if their sizes stand before them, which a streaming writer cannot arrange.
    fn zip_without_directory(
        &mut self,
        archive: Stream,
        mut bytes: impl Read + Seek,
    ) -> io::Result<()> {
        let budget = self.budget;
        bytes.rewind()?;
        while let Ok(Some(file)) = zip::read::read_zipfile_from_stream(&mut bytes) {
            budget.add_entry()?;
            if file.is_file() {
                let path = file.name_raw().to_vec();
                self.member(archive, &path, &mut unpacked(budget, file));
            }
        }
        Err(io::ErrorKind::UnexpectedEof.into())
    }

    fn member(&mut self, archive: Stream, path: &[u8], bytes: &mut dyn Read) {
        let name = &member_name(archive, path);
        if self.only.is_none_or(|only| Path::new(only).starts_with(name)) {
            let layers = archive.layers + 1;
            self.open(Stream { name, origin: Origin::Found, layers, ..archive }, bytes);
        }
    }

    fn warn_of(&mut self, name: &str, fault: &io::Error) {
        if fault.kind() == io::ErrorKind::UnexpectedEof {
            self.warn(name, "is cut short; copy it again to have all of it read");
        } else {
            self.warn(name, &format!("could not be read to its end: {fault}"));
        }
    }

    fn warn(&mut self, name: &str, what: &str) {
        let warning = format!("{name} {what}");
        // Each layer of a file meets the same cut.
        if self.warnings.last() != Some(&warning) {
            self.warnings.push(warning);
        }
    }
}

fn unpacked(budget: &Budget, inner: impl Read) -> impl Read {
    Counted { inner, count: |bytes| budget.add_unpacked(bytes) }
}

fn member_name(archive: Stream, path: &[u8]) -> String {
    let path = String::from_utf8_lossy(&path[..path.len().min(MAX_MEMBER_NAME_BYTES)]);
    format!("{}/{}", archive.name, path.trim_start_matches("./").trim_start_matches('/'))
}
