//! How well each document fits a query's terms.

use super::knowledge::WEIGHTS;
use super::segment::Posting;
use super::terms::{MAX_TERMS, Reading, Term};

/// A line that has a term.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub posting: Posting,
    pub term: u8,
    pub worth: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Fit {
    /// Zero for a document that has too little of the query.
    pub score: f32,
    pub has_every_word: bool,
}

/// By document. `found` are occurrences that the index does not show.
pub fn fits(terms: &[Term], mut found: Vec<Occurrence>, documents: usize) -> Vec<Fit> {
    let mut rarities = Vec::new();
    let words = terms.iter().flat_map(|term| &term.readings).filter_map(|it| it.phrase.last());
    found.reserve(words.flatten().map(|word| word.postings().len()).sum());
    for (number, term) in terms.iter().enumerate() {
        let start = found.len();
        for reading in &term.readings {
            let (term, worth) = (number as u8, reading.worth);
            let postings = postings(reading).into_iter();
            found.extend(postings.map(|posting| Occurrence { posting, term, worth }));
        }
        rarities.push(rarity(&found[start..], documents));
    }
    let total: f32 = rarities.iter().sum();
    let shares: Vec<f32> = rarities.iter().map(|rarity| rarity / total).collect();
    let words = terms.iter().filter(|term| !term.is_compound).count();
    let mut fits = vec![Fit::default(); documents];
    let mut found = by_document(&found, &shares, words, documents);
    // Most queries have few terms, and need not clear room for many.
    let fit = match terms.len() {
        ..=2 => fit::<2>,
        3..=4 => fit::<4>,
        _ => fit::<MAX_TERMS>,
    };
    for own in found.chunk_by_mut(|a, b| a.posting.document() == b.posting.document()) {
        own.sort_unstable_by_key(|occurrence| occurrence.posting.line());
        fits[own[0].posting.document()] = fit(own, &shares, words);
    }
    fits
}

/// A counting sort, which leaves out the documents that have too little of the query.
fn by_document(
    found: &[Occurrence],
    shares: &[f32],
    words: usize,
    documents: usize,
) -> Vec<Occurrence> {
    // By document: one bit for each term that it has, and its number of occurrences.
    let mut tallies = vec![(0u32, 0u32); documents];
    for occurrence in found {
        let (terms, count) = &mut tallies[occurrence.posting.document()];
        (*terms, *count) = (*terms | 1 << occurrence.term, *count + 1);
    }
    let is_enough = |terms: u32| {
        let had = (terms % (1 << words)).count_ones() as usize;
        let share = || -> f32 {
            (0..shares.len()).filter(|at| terms >> at & 1 == 1).map(|at| shares[at]).sum()
        };
        had == words || ((had * 2 >= words || had >= 3) && share() >= WEIGHTS.words.least_share)
    };
    let mut total = 0;
    let start_of = |(terms, count): (u32, u32)| {
        (count > 0 && is_enough(terms)).then(|| {
            total += count;
            total - count
        })
    };
    let mut next: Vec<Option<u32>> = tallies.into_iter().map(start_of).collect();
    let mut sorted = found[..total as usize].to_vec();
    for occurrence in found {
        if let Some(at) = &mut next[occurrence.posting.document()] {
            sorted[*at as usize] = *occurrence;
            *at += 1;
        }
    }
    sorted
}

/// The lines that have the reading's words one after the other.
fn postings(reading: &Reading) -> Vec<Posting> {
    let weights = &WEIGHTS.words;
    let is_loose = reading.worth <= WEIGHTS.readings.near;
    let most = if is_loose { weights.most_loose_prose_lines } else { weights.most_prose_lines };
    let mut each = reading.phrase.iter().map(|forms| {
        let lines: usize = forms.iter().map(|word| word.postings().len()).sum();
        let is_telling = lines <= most || (reading.phrase.len() > 1 && !is_loose);
        let mut postings = Vec::with_capacity(lines);
        forms.iter().for_each(|word| postings.extend(word.postings()));
        if !(reading.counts_in_prose && is_telling) {
            postings.retain(|posting| !posting.field().is_prose());
        }
        postings
    });
    let first = each.next().unwrap_or_default();
    each.fold(first, |mut before, next| {
        // Each form's postings are nearly in order already, which this sort makes use of.
        before.sort();
        let joined = next.into_iter().filter_map(|posting| {
            let at = before.binary_search_by_key(&posting.line(), |it| it.line()).ok()?;
            let (earlier, later) = (before[at].positions(), posting.positions());
            let follows = earlier << 1 & later;
            (follows != 0).then(|| posting.with_positions(earlier | follows))
        });
        joined.collect()
    })
}

/// The inverse document frequency, by the term's good readings.
fn rarity(occurrences: &[Occurrence], documents: usize) -> f32 {
    let mut is_seen = vec![false; documents];
    let good = occurrences.iter().filter(|it| it.worth > WEIGHTS.readings.near);
    let count = good.filter(|it| !std::mem::replace(&mut is_seen[it.posting.document()], true));
    match count.count() {
        0 => WEIGHTS.words.unknown_rarity,
        count => (1.0 + documents as f32 / (count as f32 + 5.0)).ln(),
    }
}

/// `shares` are the terms' shares of the query; the first `words` terms are no compounds.
fn fit<const TERMS: usize>(occurrences: &[Occurrence], shares: &[f32], words: usize) -> Fit {
    let weights = &*WEIGHTS;
    let (mut best, mut sum, mut worths) = ([0f32; TERMS], [0f32; TERMS], [0f32; TERMS]);
    let (mut best_line, mut fields) = (0f32, [0u16; TERMS]);
    for line in occurrences.chunk_by(|a, b| a.posting.line() == b.posting.line()) {
        let mut here = [(0f32, 0u32); TERMS];
        for occurrence in line {
            let (worth, positions) = &mut here[usize::from(occurrence.term)];
            *worth = worth.max(occurrence.worth);
            *positions |= occurrence.posting.positions();
        }
        let (here, weight) = (&here[..shares.len()], weights.of(line[0].posting.field()));
        let field_bit = 1 << line[0].posting.field() as u8;
        for (term, (worth, _)) in here.iter().enumerate() {
            worths[term] = worths[term].max(*worth);
            best[term] = best[term].max(worth * weight);
            let is_again = fields[term] & field_bit != 0;
            sum[term] += worth * weight * if is_again { weights.words.same_field } else { 1.0 };
            fields[term] |= if *worth > 0.0 { field_bit } else { 0 };
        }
        best_line = best_line.max(weight * line_fit(here, shares, words, line[0].posting));
    }
    let found = worths[..words].iter().filter(|worth| **worth > 0.0).count();
    let (mut loose, mut had) = (0.0, 0.0);
    for (term, share) in shares.iter().enumerate() {
        let further = (sum[term] - best[term]).max(0.0);
        loose += share * (best[term] + weights.words.further_lines * further / (further + 1.0));
        had += share * worths[term].sqrt();
    }
    let score = (loose + best_line) * had.powf(weights.words.missing_penalty);
    Fit { score, has_every_word: found == words }
}

/// `here` has each term's worth and positions in the line.
fn line_fit(here: &[(f32, u32)], shares: &[f32], words: usize, line: Posting) -> f32 {
    let together: f32 = here.iter().zip(shares).map(|((worth, _), share)| worth * share).sum();
    let closeness = |pair: &[(f32, u32)]| {
        let (first, second) = (pair[0].1, pair[1].1);
        let is_near = (first << 2 | first >> 1) & second != 0;
        if (first << 1) & second != 0 { 1.0 } else { f32::from(is_near) / 2.0 }
    };
    let adjacent = here[..words].windows(2).map(closeness).sum::<f32>() / (words.max(2) - 1) as f32;
    let taken = here.iter().fold(0, |all, (_, positions)| all | positions).count_ones();
    let filled = (taken as f32 / line.length().max(1) as f32).min(1.0);
    let weights = &WEIGHTS.line;
    together * together * (weights.together + weights.adjacent * adjacent + weights.filled * filled)
}
