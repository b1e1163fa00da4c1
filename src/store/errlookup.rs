//! ErrLookup's records for kops: fetching them, and the stored copy.

use std::fs;
use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::layers::MAX_RECORD_FILE_BYTES;
use super::{DataFolder, Watcher, atomic, http, now};
use crate::catalog::{RecordSet, SCHEMA_VERSION};

const FILE_NAME: &str = "errlookup.jsonl";
const FORMAT_VERSION: u64 = 1;
const MAX_MANIFEST_BYTES: u64 = 16 << 20;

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

/// `None` if nothing was ever synced.
pub fn load(folder: &DataFolder) -> Result<Option<SyncedRecords>> {
    let Some(path) = folder.join(FILE_NAME).ok().filter(|path| path.exists()) else {
        return Ok(None);
    };
    let fault = |what: &str| {
        format!(
            "ErrLookup's records ({}) {what}; fetch them again with `kopsdex sync`",
            path.display()
        )
    };
    let bytes = fs::read(&path).with_context(|| fault("cannot be read"))?;
    let (first_line, body) = bytes.split_at(memchr::memchr(b'\n', &bytes).unwrap_or(0));
    let header: Value = serde_json::from_slice(first_line).unwrap_or_default();
    ensure!(
        header["formatVersion"].as_u64() <= Some(FORMAT_VERSION),
        fault("were stored by a newer kopsdex")
    );
    let header = serde_json::from_value(header)
        .ok()
        .filter(|header: &Header| header.crc32 == crc32fast::hash(&body[1..]));
    let header = header.with_context(|| fault("are corrupt"))?;
    let mut records = RecordSet::default();
    records.read(&path.display().to_string(), &String::from_utf8_lossy(body));
    Ok(Some(SyncedRecords { header, records, path }))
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
    Ok((SyncedRecords { header, records, path }, true))
}

/// Whether there was a copy to remove.
pub fn remove(folder: &DataFolder) -> Result<bool> {
    let path = folder.join(FILE_NAME)?;
    let exists = path.exists();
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
