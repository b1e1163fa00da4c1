//! Spares the decoding of a block whose outcome is known: a long log says the same things again.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::blocks::{Block, Likeness};
use super::diagnosis::Tally;
use super::matching::{self, Matcher, Occurrence};

const MAX_REMEMBERED: usize = 1 << 14;
/// Fewer blocks are decoded sooner than they are handed to other threads.
const MIN_PARALLEL_BLOCKS: usize = 256;
/// Once the tally is full, this many more of one kind are decoded, and then only the last ones.
const ENOUGH_OF_A_KIND: u32 = 32;
const MAX_WAITING: usize = 128;

#[derive(Default)]
pub struct Recall {
    /// For each block, its errors: how many lines in, and their keys in the tally.
    errors: HashMap<u64, Vec<(u64, u64)>>,
    /// For each kind of block: how many were decoded into a full tally, and the last one's errors.
    kinds: HashMap<u64, (u32, usize)>,
    /// With how many errors each is likely to hold.
    waiting: VecDeque<(Block, usize)>,
}

fn decode(matcher: &Matcher, block: Block) -> Vec<Occurrence> {
    let daemon = block.daemon;
    matching::decode(matcher, &block.into_masked_lines(), daemon)
}

impl Recall {
    pub fn add(&mut self, matcher: &Matcher, blocks: Vec<Block>, tally: &mut Tally) {
        let likenesses: Vec<Likeness> = blocks.iter().map(Block::likeness).collect();
        let mut decoded = self.decode_ahead(matcher, &blocks, &likenesses);
        for (block, likeness) in blocks.into_iter().zip(likenesses) {
            if self.repeat(&block, likeness, tally) {
                continue;
            }
            let first = block.first_line();
            let found = match (decoded.remove(&likeness.error), self.errors_if_enough(likeness)) {
                (Some(found), _) => found,
                (None, None) => decode(matcher, block),
                (None, Some(errors)) => {
                    self.waiting.push_back((block, errors));
                    let oldest =
                        (self.waiting.len() > MAX_WAITING).then(|| self.waiting.pop_front());
                    tally.dropped += oldest.flatten().map_or(0, |(_, errors)| errors as u64);
                    continue;
                }
            };
            if self.errors.len() >= MAX_REMEMBERED {
                self.errors.clear();
                self.kinds.retain(|_, (count, _)| *count > 1);
                self.kinds.shrink_to(MAX_REMEMBERED);
            }
            if tally.dropped > 0 && self.kinds.len() < MAX_REMEMBERED {
                let kind = self.kinds.entry(likeness.kind).or_default();
                *kind = (kind.0 + 1, found.len());
            }
            let errors = found.into_iter().map(|it| (it.line.saturating_sub(first), tally.add(it)));
            self.errors.insert(likeness.error, errors.collect());
        }
    }

    fn errors_if_enough(&self, likeness: Likeness) -> Option<usize> {
        let (count, errors) = self.kinds.get(&likeness.kind)?;
        (*count >= ENOUGH_OF_A_KIND).then_some(*errors)
    }

    /// On every core, where many blocks are new.
    fn decode_ahead(
        &self,
        matcher: &Matcher,
        blocks: &[Block],
        likenesses: &[Likeness],
    ) -> HashMap<u64, Vec<Occurrence>> {
        let mut met = HashSet::default();
        let is_new = |(_, likeness): &(&Block, &Likeness)| {
            !self.errors.contains_key(&likeness.error)
                && self.errors_if_enough(**likeness).is_none()
                && met.insert(likeness.error)
        };
        let new: Vec<_> = blocks.iter().zip(likenesses).filter(is_new).collect();
        if new.len() < MIN_PARALLEL_BLOCKS && new.iter().all(|(block, _)| block.len() < 8)
            || new.len() < 2
        {
            return HashMap::default();
        }
        let each = |(block, it): (&Block, &Likeness)| (it.error, decode(matcher, block.clone()));
        new.into_par_iter().map(each).collect::<Vec<_>>().into_iter().collect()
    }

    /// False if the block is new, or the tally has let one of its errors go.
    fn repeat(&self, block: &Block, likeness: Likeness, tally: &mut Tally) -> bool {
        let is_held = |errors: &&Vec<(u64, u64)>| errors.iter().all(|it| tally.has(it.1));
        let Some(errors) = self.errors.get(&likeness.error).filter(is_held) else { return false };
        for (lines_in, key) in errors {
            let line = block.first_line() + lines_in;
            tally.repeat(*key, line, block.time_at(line));
        }
        true
    }

    /// Decodes the blocks that were kept for being the last.
    pub fn finish(self, matcher: &Matcher, tally: &mut Tally) {
        for found in self.waiting.into_iter().flat_map(|(block, _)| decode(matcher, block)) {
            tally.add(found);
        }
    }
}

/// A copy is made only to be finished, which needs no memory of what went before.
impl Clone for Recall {
    fn clone(&self) -> Self {
        Self { waiting: self.waiting.clone(), ..Self::default() }
    }
}
