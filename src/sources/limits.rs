//! How much is read before the input is refused. Plain text has no limit: it costs no more than
//! its size, which the user can see.

use std::cell::{Cell, OnceCell};
use std::io;

use crate::text::grouped;

#[derive(Clone, Copy)]
pub struct Limits {
    /// Files, folders and members of archives. A 500-node dump has about 30,000.
    pub entries: usize,
    /// Layers of gzip, tar and zip around a text.
    pub layers: usize,
    pub unpacked_bytes: u64,
    /// Past this many unpacked bytes, `ratio` applies. Logs shrink by 10 to 50 times.
    pub free_bytes: u64,
    pub ratio: u64,
    /// A zip's directory is at its end, so one that is not a file of its own is held in memory.
    pub held_zip_bytes: u64,
}

pub const LIMITS: Limits = Limits {
    entries: 250_000,
    layers: 8,
    unpacked_bytes: 64 << 30,
    free_bytes: 128 << 20,
    ratio: 200,
    held_zip_bytes: 256 << 20,
};

/// What has been used of the limits. Readers that are stacked on each other share it.
pub struct Budget {
    pub limits: Limits,
    entries: Cell<usize>,
    stored_bytes: Cell<u64>,
    unpacked_bytes: Cell<u64>,
    refusal: OnceCell<String>,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        let (entries, stored_bytes, unpacked_bytes, refusal) = Default::default();
        Self { limits, entries, stored_bytes, unpacked_bytes, refusal }
    }

    /// Why nothing more is to be read.
    pub fn refusal(&self) -> Option<&str> {
        self.refusal.get().map(String::as_str)
    }

    pub fn add_entry(&self) -> io::Result<()> {
        self.entries.set(self.entries.get() + 1);
        self.ensure(self.entries.get() <= self.limits.entries, || {
            let limit = grouped(self.limits.entries);
            format!("that is over the limit of {limit} files; name fewer nodes' logs")
        })
    }

    /// Bytes as they lie on the disk or come down a pipe.
    pub fn add_stored(&self, bytes: u64) {
        self.stored_bytes.set(self.stored_bytes.get().saturating_add(bytes));
    }

    pub fn add_unpacked(&self, bytes: u64) -> io::Result<()> {
        self.expect_unpacked(bytes)?;
        self.unpacked_bytes.set(self.unpacked_bytes.get() + bytes);
        Ok(())
    }

    /// Refuses at once what would be refused after `bytes` more.
    pub fn expect_unpacked(&self, bytes: u64) -> io::Result<()> {
        const WAY_OUT: &str = "if you trust it, unpack it and name the folder";
        let Limits { unpacked_bytes, free_bytes, ratio, .. } = self.limits;
        let total = self.unpacked_bytes.get().saturating_add(bytes);
        self.ensure(total <= unpacked_bytes, || {
            format!("it unpacks to over the limit of {} GiB; {WAY_OUT}", unpacked_bytes >> 30)
        })?;
        self.ensure(total.saturating_sub(free_bytes) / ratio <= self.stored_bytes.get(), || {
            format!(
                "it unpacks to over {ratio} times its size, as a decompression bomb does; {WAY_OUT}"
            )
        })
    }

    fn ensure(&self, holds: bool, reason: impl FnOnce() -> String) -> io::Result<()> {
        if !holds {
            self.refusal.get_or_init(reason);
        }
        self.refusal().map_or(Ok(()), |reason| Err(io::Error::other(reason)))
    }
}
