//! Whether a small input can be read a second time, and what is kept of a pipe for that.

use std::io::{self, Read};
use std::path::PathBuf;

use crate::sources::is_standard_input;

const MAX_BYTES: usize = 1 << 20;

/// Keeps what passes through it, until that is too much.
pub struct Recorder<R> {
    pipe: R,
    kept: Option<Vec<u8>>,
}

impl<R> Recorder<R> {
    pub fn new(pipe: R) -> Self {
        Self { pipe, kept: Some(Vec::new()) }
    }

    /// What the pipe gave, if it and `paths` are small and can all be read again.
    pub fn replay_with(self, paths: &[PathBuf]) -> Option<Vec<u8>> {
        let size = |path: &PathBuf| Some(path.metadata().ok().filter(|it| it.is_file())?.len());
        let in_files: u64 =
            paths.iter().filter(|path| !is_standard_input(path)).map(size).sum::<Option<_>>()?;
        self.kept.filter(|kept| in_files + kept.len() as u64 <= MAX_BYTES as u64)
    }
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.pipe.read(buffer)?;
        self.kept.take_if(|kept| kept.len() + length > MAX_BYTES);
        self.kept.iter_mut().for_each(|kept| kept.extend(&buffer[..length]));
        Ok(length)
    }
}
