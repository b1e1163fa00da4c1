//! The history as bytes: a map from hashed names to values, read in place.
//!
//! ```text
//! kopsdex-history 1\n    the format version
//! u32                    the number of keys
//! keys                   sorted, 8 bytes each: 5 of a name's SHA-256, 3 of its value's offset
//! values                 postcard; equal values are stored once
//! ```

use std::collections::BTreeMap;
use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use flate2::{Compression, bufread::DeflateDecoder, write::DeflateEncoder};
use foldhash::HashMap;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

const FIRST_LINE: &[u8] = b"kopsdex-history 1\n";
const OFFSET_BITS: u32 = 24;

pub const SHIPPED: Table = Table(include_bytes!("../../assets/history.bin"));

/// What a name names. A variant's position is hashed with the name, so new ones go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// No name: each release's tag and commit, oldest first.
    Tags,
    /// A file's number: its path.
    Path,
    /// The last step of a path: the numbers of the files that log under it.
    FileName,
    /// A message's shape: the files that have it, each with its releases.
    Message,
    /// A path: its versions' messages, packed.
    Messages,
    /// A path: its versions' log calls, packed.
    LogCalls,
    /// A path: its versions' functions, packed.
    Functions,
    /// No name: every spelling of every command, each with its releases.
    Commands,
    /// A command, a space and a flag: releases.
    Flag,
    /// A path in a Cluster: releases.
    ClusterField,
    /// A path in an InstanceGroup: releases.
    GroupField,
    /// A path below which any name may stand: releases.
    OpenField,
    /// The last step of a field's path: the paths, each with its releases.
    FieldName,
    /// A component, a space and a flag: the paths that set it, each with its releases.
    ComponentFlag,
    /// A path under `docs/`: releases.
    DocsPage,
    /// A zone or region: releases. No name: the releases that go by a list of them.
    Zone,
    /// A machine type: releases. No name: the releases that have a list of them.
    MachineType,
    /// A feature flag: releases.
    FeatureFlag,
    /// An IAM action in lower case: the functions that grant it, each with its releases.
    IamAction,
}

fn key(kind: Kind, name: &str) -> u64 {
    let digest = Sha256::new().chain_update([kind as u8]).chain_update(name).finalize();
    digest[..5].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

#[derive(Clone, Copy)]
pub struct Table<'a>(pub &'a [u8]);

impl<'a> Table<'a> {
    pub fn get<T: Deserialize<'a>>(self, kind: Kind, name: &str) -> Option<T> {
        let (count, rest) = self.0.strip_prefix(FIRST_LINE)?.split_first_chunk()?;
        let (rows, values) = rest.split_at_checked(u32::from_be_bytes(*count) as usize * 8)?;
        let rows = rows.as_chunks().0;
        let key_of = |row: &[u8; 8]| u64::from_be_bytes(*row) >> OFFSET_BITS;
        let row = rows[rows.binary_search_by_key(&key(kind, name), key_of).ok()?];
        let offset = u64::from_be_bytes(row) % (1 << OFFSET_BITS);
        postcard::from_bytes(values.get(offset as usize..)?).ok()
    }

    /// For a value that went through [`Writer::put_packed`].
    pub fn get_packed<T: DeserializeOwned>(self, kind: Kind, name: &str) -> Option<T> {
        let mut bytes = Vec::new();
        DeflateDecoder::new(self.get::<&[u8]>(kind, name)?).read_to_end(&mut bytes).ok()?;
        postcard::from_bytes(&bytes).ok()
    }
}

#[derive(Default)]
pub struct Writer(BTreeMap<u64, Vec<u8>>);

impl Writer {
    pub fn put(&mut self, kind: Kind, name: &str, value: &impl Serialize) -> Result<()> {
        let clash = self.0.insert(key(kind, name), postcard::to_stdvec(value)?);
        ensure!(clash.is_none(), "{kind:?} {name:?} has another name's hash; lengthen the keys");
        Ok(())
    }

    /// Deflated, for a file's versions, which differ little from one to the next.
    pub fn put_packed(&mut self, kind: Kind, name: &str, value: &impl Serialize) -> Result<()> {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&postcard::to_stdvec(value)?)?;
        self.put(kind, name, &encoder.finish()?)
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        let mut bytes = [FIRST_LINE, &u32::try_from(self.0.len())?.to_be_bytes()].concat();
        let (mut values, mut offsets) = (Vec::new(), HashMap::default());
        for (key, value) in &self.0 {
            let offset = *offsets.entry(value).or_insert_with(|| {
                values.extend_from_slice(value);
                (values.len() - value.len()) as u64
            });
            let offset = Some(offset).filter(|offset| offset >> OFFSET_BITS == 0);
            let offset = offset.context("the history is over its format's limit of 16 MiB")?;
            bytes.extend((key << OFFSET_BITS | offset).to_be_bytes());
        }
        bytes.extend(values);
        Ok(bytes)
    }
}
