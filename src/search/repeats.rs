//! Keeps near-duplicates out of the first places.

use foldhash::HashMap;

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
    let sort = |hits: &mut [Hit]| {
        hits.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.row.cmp(&b.row)));
    };
    sort(hits);
    let weights = &WEIGHTS.repeats;
    let mut counts: HashMap<u64, u32> = HashMap::default();
    for hit in hits.iter_mut() {
        let Some(site) = catalog.entry(hit.row).site() else { continue };
        let count = counts.entry(site.shape()).or_default();
        if *count > 0 {
            hit.score *= weights.same_message / *count as f32;
        }
        *count += 1;
    }
    sort(hits);
    let mut earlier: Vec<Vec<String>> = Vec::new();
    for hit in hits.iter_mut().take(COMPARED) {
        let own = word_set(&catalog.entry(hit.row).title());
        let alike = earlier.iter().filter(|other| likeness(&own, other) >= weights.likeness);
        hit.score *= weights.alike.powi(alike.count() as i32);
        earlier.push(own);
    }
    sort(hits);
}

fn word_set(title: &str) -> Vec<String> {
    let mut set: Vec<_> = words::compounds(title).map(|it| words::spelled(&title[it])).collect();
    set.sort_unstable();
    set.dedup();
    set
}

fn likeness(one: &[String], other: &[String]) -> f32 {
    let shared = one.iter().filter(|word| other.binary_search(word).is_ok()).count();
    shared as f32 / (one.len() + other.len() - shared).max(1) as f32
}
