//! What every kind of tree has in common: its files, the limits on them, and its commit.

use std::io::Read;

use anyhow::{Context, Result, ensure};

/// Takes each file of a tree; an error stops the reading.
pub type FileSink<'a> = &'a mut dyn FnMut(SourceFile) -> Result<()>;

/// kops's largest hand-written file has about 100 KB.
pub const MAX_FILE_BYTES: u64 = 4 << 20;
/// All the files that are parsed; kops has about 10 MB of them.
const MAX_TREE_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 100_000;

pub struct SourceFile {
    /// From the top of the tree, with `/` between its steps.
    pub path: String,
    pub text: String,
}

/// Hands files to a sink, within the limits.
pub(super) struct Intake<'a> {
    sink: FileSink<'a>,
    bytes: u64,
    files: usize,
}

impl<'a> Intake<'a> {
    pub fn new(sink: FileSink<'a>) -> Self {
        Self { sink, bytes: 0, files: 0 }
    }

    pub fn take(&mut self, path: &str, size: u64, content: impl Read) -> Result<()> {
        ensure!(
            size <= MAX_FILE_BYTES,
            "{path} has {size} bytes, over the limit of 4 MiB for a source file"
        );
        self.bytes += size;
        self.files += 1;
        ensure!(
            self.bytes <= MAX_TREE_BYTES,
            "the tree is over the limit of 256 MiB of Go source; is it one program?"
        );
        ensure!(
            self.files <= MAX_FILES,
            "the tree is over the limit of {MAX_FILES} Go files; is it one program?"
        );
        let mut bytes = Vec::with_capacity(size as usize);
        content
            .take(size)
            .read_to_end(&mut bytes)
            .with_context(|| format!("cannot read {path}"))?;
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into());
        (self.sink)(SourceFile { path: path.into(), text })
    }
}

/// A full git object name; anything else must not end up in a permalink.
pub(super) fn as_commit(text: &str) -> Option<String> {
    let text = text.trim();
    (matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then(|| text.into())
}
