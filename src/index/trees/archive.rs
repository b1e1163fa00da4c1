//! A `.tar.gz`, streamed. Nothing is unpacked to disk, so no path in it can do harm.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Context, Result, ensure};
use flate2::bufread::MultiGzDecoder;
use tar::{Archive, Entry, EntryType};

use super::intake::{FileSink, Intake, as_commit};
use crate::index::selection;

/// kops unpacks to about 400 MB, most of it `vendor`.
const MAX_UNPACKED_BYTES: u64 = 2 << 30;
/// What may stand between two files: headers, long names and the like, which `tar` holds in memory.
const MAX_METADATA_BYTES: u64 = 1 << 20;
const DAMAGED: &str = "the archive is cut short or damaged; fetch it again";
/// An archive whose first path begins with one of these has no folder around the tree.
const TOP_LEVEL_FOLDERS: [&str; 13] = [
    "api",
    "channels",
    "cmd",
    "dns-controller",
    "dnsprovider",
    "docs",
    "internal",
    "nodeup",
    "pkg",
    "protokube",
    "upup",
    "util",
    "vendor",
];

/// Returns the commit, which `git archive` and GitHub record in the first entry.
pub fn read(compressed: impl Read, sink: FileSink) -> Result<Option<String>> {
    let mut compressed = BufReader::with_capacity(64 * 1024, compressed);
    let start = compressed.fill_buf()?;
    let looks_like = if start.trim_ascii_start().starts_with(b"<") {
        "a web page, such as a login page"
    } else {
        "something else"
    };
    ensure!(
        start.first() == Some(&0x1f),
        "expected a .tar.gz but got {looks_like}; check the address and any proxy"
    );

    let allowance = Cell::new(MAX_METADATA_BYTES);
    let mut archive =
        Archive::new(Rationed { inner: MultiGzDecoder::new(compressed), allowance: &allowance });
    let mut intake = Intake::new(sink);
    let (mut commit, mut top_folder, mut unpacked) = (None, None, 0u64);
    for entry in archive.entries().context(DAMAGED)? {
        let mut entry = entry.context(DAMAGED)?;
        unpacked = unpacked.saturating_add(entry.size()).saturating_add(512);
        ensure!(
            unpacked <= MAX_UNPACKED_BYTES,
            "the archive unpacks to over the limit of 2 GiB; is it one program?"
        );
        allowance.set(entry.size() + MAX_METADATA_BYTES);
        if entry.header().entry_type() == EntryType::XGlobalHeader
            && entry.size() < MAX_METADATA_BYTES
        {
            commit = recorded_commit(&mut entry);
            continue;
        }
        let full_path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let full_path = full_path.trim_start_matches("./");
        if entry.header().entry_type().is_file() {
            let top_folder: &String = top_folder.get_or_insert_with(|| wrapping_folder(full_path));
            let path = full_path.strip_prefix(top_folder).unwrap_or(full_path);
            // `..` is skipped with every other name that begins with a dot.
            if selection::is_wanted(path) && !full_path.starts_with('/') {
                let taken = intake.take(path, entry.size(), &mut entry);
                taken.map_err(|fault| {
                    if fault.is::<io::Error>() { fault.context(DAMAGED) } else { fault }
                })?;
            }
        }
        io::copy(&mut entry, &mut io::sink()).context(DAMAGED)?;
        allowance.set(MAX_METADATA_BYTES);
    }
    // Only gzip's trailer proves that the download was whole.
    io::copy(&mut archive.into_inner(), &mut io::sink()).context(DAMAGED)?;
    Ok(commit)
}

fn wrapping_folder(first_path: &str) -> String {
    match first_path.split_once('/') {
        Some((folder, _)) if !TOP_LEVEL_FOLDERS.contains(&folder) && !folder.starts_with('.') => {
            format!("{folder}/")
        }
        _ => String::new(),
    }
}

fn recorded_commit(entry: &mut Entry<impl Read>) -> Option<String> {
    let comment =
        entry.pax_extensions().ok()??.flatten().find(|field| field.key() == Ok("comment"))?;
    as_commit(comment.value().ok()?)
}

/// Fails once more is read than the archive's last header announced.
struct Rationed<'a, R> {
    inner: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        let left = self.allowance.get().checked_sub(length as u64);
        self.allowance
            .set(left.ok_or_else(|| io::Error::other("a header is over the limit of 1 MiB"))?);
        Ok(length)
    }
}
