//! A pipe whose text is wanted as soon as it is written.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::format::GZIP_MAGIC;
use super::streams::UntilFault;
use super::text::Text;

/// Calls `each` with every piece of text as it arrives. Gzip is unpacked.
pub fn follow(pipe: impl Read, mut each: impl FnMut(&str)) -> io::Result<()> {
    let mut pipe = UntilFault::new(pipe);
    let head = pipe.head(GZIP_MAGIC.len() as u64);
    let bytes = head.chain(&mut pipe);
    let mut bytes = UntilFault::<Box<dyn Read>>::new(if head == GZIP_MAGIC {
        Box::new(MultiGzDecoder::new(bytes))
    } else {
        Box::new(bytes)
    });
    let mut text = Text::new(&mut bytes);
    while let Some(piece) = text.next_arrival() {
        each(&piece);
    }
    let fault = bytes.fault.take();
    drop(bytes);
    pipe.fault.or(fault).map_or(Ok(()), Err)
}
