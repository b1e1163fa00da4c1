//! Decodes input as it arrives; a report can be had at any moment.

use rayon::prelude::*;

use super::input::LineSplitter;
use super::sorter::Sorter;
use super::tally::Tally;
use super::{Decoder, Report, messages, report};

/// A smaller piece is decoded sooner than a thread pool is started.
const MIN_PARALLEL_BYTES: usize = 32 * 1024;

#[derive(Clone)]
pub struct Session<'a> {
    decoder: &'a Decoder,
    splitter: LineSplitter,
    sorter: Sorter<'a>,
    tally: Tally,
}

impl<'a> Session<'a> {
    pub fn new(decoder: &'a Decoder) -> Self {
        Self::after(0, decoder)
    }

    /// For an input whose first lines are gone.
    pub fn after(lines: u64, decoder: &'a Decoder) -> Self {
        Self {
            decoder,
            splitter: LineSplitter::after(lines),
            sorter: Sorter::new(decoder),
            tally: Tally::default(),
        }
    }

    pub fn push(&mut self, text: &str) {
        let Self { decoder, splitter, sorter, tally } = self;
        let mut sort =
            |sorter: &mut Sorter| splitter.push(text, |number, raw| sorter.take_raw(number, raw));
        if text.len() < MIN_PARALLEL_BYTES {
            sort(sorter);
            return decode_ended_blocks(decoder, sorter, tally);
        }
        // The last piece's blocks are decoded while this one is sorted.
        let earlier = std::mem::take(&mut sorter.ended_blocks);
        rayon::join(
            || sort(sorter),
            || {
                let decoded: Vec<_> =
                    earlier.par_iter().map(|block| messages::decode(decoder, block)).collect();
                decoded.into_iter().flatten().for_each(|occurrence| tally.add(occurrence));
            },
        );
    }

    /// The findings so far, as if the input ended here.
    pub fn report(&self) -> Report {
        let Self { decoder, splitter, mut sorter, mut tally } = self.clone();
        if let Some((number, raw)) = splitter.unfinished() {
            sorter.take_raw(number, raw);
        }
        sorter.end_block();
        decode_ended_blocks(decoder, &mut sorter, &mut tally);
        report::build(decoder, &tally, &sorter.context)
    }
}

fn decode_ended_blocks(decoder: &Decoder, sorter: &mut Sorter, tally: &mut Tally) {
    for block in sorter.ended_blocks.drain(..) {
        messages::decode(decoder, &block).into_iter().for_each(|occurrence| tally.add(occurrence));
    }
}
