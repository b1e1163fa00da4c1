//! Readers that wrap other readers.

use std::io::{self, Read};

/// Ends at the first fault and keeps it, so that what came before a cut is still used. It never
/// reads past an end, which on a terminal would ask for a second Ctrl-D.
pub struct UntilFault<R> {
    inner: Option<R>,
    pub fault: Option<io::Error>,
}

impl<R: Read> UntilFault<R> {
    pub fn new(inner: R) -> Self {
        Self { inner: Some(inner), fault: None }
    }

    /// Up to `length` bytes.
    pub fn head(&mut self, length: u64) -> Vec<u8> {
        let mut head = Vec::new();
        let _ = self.take(length).read_to_end(&mut head);
        head
    }
}

impl<R: Read> Read for UntilFault<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(inner) = self.inner.as_mut().filter(|_| !buffer.is_empty()) {
            match inner.read(buffer) {
                Ok(length @ 1..) => return Ok(length),
                Err(fault) if fault.kind() == io::ErrorKind::Interrupted => {}
                ending => (self.inner, self.fault) = (None, ending.err()),
            }
        }
        Ok(0)
    }
}

/// Tells `count` the length of each read, and of the end as zero. `count` may fail the read.
pub struct Counted<R, F> {
    pub inner: R,
    pub count: F,
}

impl<R: Read, F: FnMut(u64) -> io::Result<()>> Read for Counted<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.inner.read(buffer)?;
        if !buffer.is_empty() {
            (self.count)(length as u64)?;
        }
        Ok(length)
    }
}

/// Fails if `inner` ends before `length` bytes.
pub fn at_least(mut length: u64, inner: impl Read) -> impl Read {
    let count = move |read: u64| {
        length = length.saturating_sub(read);
        if read == 0 && length > 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
    };
    Counted { inner, count }
}
