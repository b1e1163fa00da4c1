//! Keeps near-duplicates out of the first places.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::knowledge::WEIGHTS;
use super::words;
use crate::catalog::Catalog;

/// Titles are compared with each other only this far down.
const COMPARED: usize = 24;

#[derive(Clone, Copy)]
pub struct Hit {
    pub row: usize,
    pub score: f32,
}

/// Best first, with what repeats a better hit moved down.
pub fn rank(catalog: &Catalog, hits: &mut [Hit]) {
    // Scores are positive, so their bits order as they do.
    let rank = |hit: &Hit| u64::from(!hit.score.to_bits()) << 32 | hit.row as u64;
    hits.sort_unstable_by_key(rank);
    let weights = &WEIGHTS.repeats;
    let mut counts: HashMap<u64, u32> =
        HashMap::with_capacity_and_hasher(hits.len(), <_>::default());
    for hit in hits.iter_mut() {
        let Some(site) = catalog.entry(hit.row).site() else { continue };
        let count = counts.entry(site.shape()).or_default();
        if *count > 0 {
            hit.score *= weights.same_message / *count as f32;
        }
        *count += 1;
    }
    hits.sort_by_key(rank);
    let mut earlier: Vec<Vec<u64>> = Vec::new();
    for hit in hits.iter_mut().take(COMPARED) {
        let own = word_set(&catalog.entry(hit.row).title());
        let alike = earlier.iter().filter(|other| likeness(&own, other) >= weights.likeness);
        hit.score *= weights.alike.powi(alike.count() as i32);
        earlier.push(own);
    }
    hits.sort_by_key(rank);
}

fn word_set(title: &str) -> Vec<u64> {
    let hash = |span: Range<usize>| FixedState::default().hash_one(words::spelled(&title[span]));
    let mut set: Vec<_> = words::compounds(title).map(hash).collect();
    set.sort_unstable();
    set.dedup();
    set
}

fn likeness(one: &[u64], other: &[u64]) -> f32 {
    let shared = one.iter().filter(|word| other.binary_search(word).is_ok()).count();
    shared as f32 / (one.len() + other.len() - shared).max(1) as f32
}
