//! ErrLookup's records for kops: fetching them, and the stored copy.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{DataFolder, MAX_RECORD_FILE_BYTES, Watcher, atomic, digest_file, http, now};
use crate::catalog::{RecordSet, SCHEMA_VERSION, Synced};

const FILE_NAME: &str = "errlookup.jsonl";
const FORMAT_VERSION: u64 = 1;
const MAX_MANIFEST_BYTES: u64 = 16 << 20;
/// Some twenty records, which are parsed as soon as a digest is opened.
const MIN_DIGESTED_BYTES: u64 = 64 << 10;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    format_version: u64,
    pub dataset_version: String,
    pub synced_at: u64,
    /// Of the rest of the file.
    crc32: u32,
}

pub struct SyncedRecords {
    pub header: Header,
    pub records: RecordSet,
    pub path: PathBuf,
}

fn stored_path(folder: &DataFolder) -> Option<PathBuf> {
    folder.join(FILE_NAME).ok().filter(|path| path.exists())
}

fn fault(path: &Path, what: &str) -> String {
    let path = path.display();
    format!("ErrLookup's records ({path}) {what}; fetch them again with `kopsdex sync`")
}

/// Reads and checks the whole copy. `None` if nothing was ever synced.
pub fn load(folder: &DataFolder) -> Result<Option<SyncedRecords>> {
    let Some(path) = stored_path(folder) else { return Ok(None) };
    let bytes = fs::read(&path).with_context(|| fault(&path, "cannot be read"))?;
    parse(path, &bytes).map(Some)
}

/// The copy as a catalog takes it: through its digest, which is made here if it is missing or
/// stale.
pub fn layer(folder: &DataFolder) -> Result<Synced> {
    let Some(path) = stored_path(folder) else { return Ok(Synced::default()) };
    let unreadable = || fault(&path, "cannot be read");
    let file = File::open(&path).with_context(unreadable)?;
    let state = file.metadata().with_context(unreadable)?;
    let open = |digest| Synced::open(digest, &path.display().to_string(), file.try_clone().ok()?);
    if let Some(layer) = digest_file::read(folder, &state).and_then(open) {
        return Ok(layer);
    }
    let mut bytes = Vec::new();
    (&file).rewind().and_then(|()| (&file).read_to_end(&mut bytes)).with_context(unreadable)?;
    let records = parse(path.clone(), &bytes)?.records;
    // Replacing bytes that are not UTF-8 has moved the records from their places in the file.
    if state.len() >= MIN_DIGESTED_BYTES
        && str::from_utf8(&bytes).is_ok()
        && let Some(digest) = Synced::digest(records.clone(), &bytes, body_start(&bytes))
    {
        digest_file::try_write(folder, &state, &digest);
    }
    Ok(records.into())
}

/// The line break after the header, so that records have the file's line numbers.
fn body_start(bytes: &[u8]) -> usize {
    memchr::memchr(b'\n', bytes).unwrap_or(0)
}

fn parse(path: PathBuf, bytes: &[u8]) -> Result<SyncedRecords> {
    let (first_line, body) = bytes.split_at(body_start(bytes));
    let header: Value = serde_json::from_slice(first_line).unwrap_or_default();
    ensure!(
        header["formatVersion"].as_u64() <= Some(FORMAT_VERSION),
        fault(&path, "were stored by a newer kopsdex")
    );
    let header = serde_json::from_value(header)
        .ok()
        .filter(|header: &Header| header.crc32 == crc32fast::hash(&body[1..]));
    let header = header.with_context(|| fault(&path, "are corrupt"))?;
    let records = RecordSet::of_text(&path.display().to_string(), &String::from_utf8_lossy(body));
    Ok(SyncedRecords { header, records, path })
}

/// Returns the copy now stored, and whether it had to be downloaded.
pub fn sync(folder: &DataFolder, watcher: Watcher) -> Result<(SyncedRecords, bool)> {
    let path = folder.join(FILE_NAME)?;
    let base = http::base_url("ERRLOOKUP_BASE_URL", "https://errors.standardbeagle.com");
    let dataset_version = dataset_version(&fetch_json(
        &format!("{base}/data/manifest.json"),
        MAX_MANIFEST_BYTES,
        watcher,
    )?)?;
    // A damaged copy counts as none, so that syncing mends it.
    if let Ok(Some(synced)) = load(folder)
        && synced.header.dataset_version == dataset_version
    {
        return Ok((synced, false));
    }
    let url = format!("{base}/data/repos/kubernetes/kops.json");
    let body = fetch_json(&url, MAX_RECORD_FILE_BYTES, watcher)?;
    let mut records = RecordSet::default();
    records.read(&http::shown(&url), &String::from_utf8_lossy(&body));
    // A proxy's `{"message": ...}` would pass as a team's record, but ErrLookup's all have an id.
    if records.records.iter().all(|(record, _)| record.id.is_empty()) {
        let reason = records
            .faults
            .first()
            .map_or_else(|| format!("{} lists none", http::shown(&url)), String::clone);
        bail!("ErrLookup sent no usable records, so earlier data is unchanged: {reason}");
    }
    let header = Header {
        format_version: FORMAT_VERSION,
        dataset_version,
        synced_at: now(),
        crc32: crc32fast::hash(&body),
    };
    atomic::replace(&path, |out| {
        writeln!(out, "{}", serde_json::to_string(&header)?)?;
        out.write_all(&body)
    })?;
    // Now, so that the next start need not make the digest.
    digest_file::try_remove(folder);
    layer(folder)?;
    Ok((SyncedRecords { header, records, path }, true))
}

/// Whether there was a copy to remove.
pub fn remove(folder: &DataFolder) -> Result<bool> {
    let path = folder.join(FILE_NAME)?;
    let exists = path.exists();
    digest_file::try_remove(folder);
    if exists {
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    Ok(exists)
}

fn dataset_version(manifest: &[u8]) -> Result<String> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Manifest {
        schema_version: Value,
        dataset_version: String,
    }
    let Manifest { schema_version, dataset_version } = serde_json::from_slice(manifest)
        .context("ErrLookup's manifest is not as expected; check ERRLOOKUP_BASE_URL")?;
    ensure!(
        schema_version == SCHEMA_VERSION,
        "ErrLookup's manifest has schemaVersion {schema_version}, but this kopsdex \
         reads only {SCHEMA_VERSION}; upgrade kopsdex"
    );
    ensure!(
        !dataset_version.is_empty(),
        "ErrLookup's manifest has no datasetVersion; check ERRLOOKUP_BASE_URL"
    );
    Ok(dataset_version)
}

/// With no checksum and perhaps no length, only well-formed JSON shows that a file is whole.
fn fetch_json(url: &str, limit: u64, watcher: Watcher) -> Result<Vec<u8>> {
    let address = http::shown(url);
    let mut download = http::get_text(url, limit, watcher)?
        .with_context(|| format!("{address} answered 404 Not Found; check ERRLOOKUP_BASE_URL"))?;
    let mut body = Vec::new();
    download
        .read_to_end(&mut body)
        .with_context(|| format!("the download of {address} broke off; try again"))?;
    ensure!(
        !body.trim_ascii_start().starts_with(b"<"),
        "{address} is a web page, such as a login page, not JSON; check the address and any proxy"
    );
    serde_json::from_slice::<IgnoredAny>(&body)
        .with_context(|| format!("{address} is cut short or is not JSON; try again"))?;
    Ok(body)
}
