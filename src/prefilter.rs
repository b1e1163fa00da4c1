//! Tells which of many regexes are worth trying on a text, by the literals that they require.
//!
//! Each literal is filed under its rarest `GRAM` bytes. That is set up far sooner than an
//! automaton, and a text is scanned about as fast.

/// Bits of the filter for each literal. Few enough to stay in the processor's first cache.
const BITS_A_LITERAL: usize = 48;
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Prefilter<const GRAM: usize> {
    /// All literals.
    text: Vec<u8>,
    literals: Vec<Literal>,
    /// Those too short to be filed.
    short: Vec<Literal>,
    /// One bit for each hash that some key has.
    filter: Vec<u64>,
    /// For each word of the filter, the first literal that is filed there.
    heads: Vec<u32>,
    shift: u32,
    /// Regexes that no literal announces.
    always: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Literal {
    key: u64,
    /// Where the key is in it.
    offset: u32,
    start: u32,
    end: u32,
    owner: u32,
    next: u32,
}

/// The same in either letter case.
fn gram_of<const GRAM: usize>(bytes: &[u8; GRAM]) -> u64 {
    let mut padded = [0; 8];
    padded[..GRAM].copy_from_slice(bytes);
    u64::from_le_bytes(padded) | 0x2020_2020_2020_2020
}

fn grams<const GRAM: usize>(text: &[u8]) -> impl Iterator<Item = u64> {
    text.array_windows::<GRAM>().map(gram_of)
}

fn hash(gram: u64, shift: u32) -> usize {
    (gram.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize
}

impl<const GRAM: usize> Prefilter<GRAM> {
    /// `required` has, for each regex, the texts of which a match holds one, in any case.
    pub fn new<'a>(required: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> Self {
        let (mut set, mut all) = (Self::default(), Vec::new());
        for (owner, literals) in (0u32..).zip(required) {
            let count_before = all.len();
            for literal in literals {
                let start = set.text.len() as u32;
                set.text.extend_from_slice(literal.as_bytes());
                let end = set.text.len() as u32;
                all.push(Literal { key: 0, offset: 0, start, end, owner, next: NONE });
            }
            set.always.extend((all.len() == count_before).then_some(owner as usize));
        }
        let bits = (all.len() * BITS_A_LITERAL).next_power_of_two().max(1 << 13);
        let shift = u64::BITS - bits.ilog2();
        (set.filter, set.heads, set.shift) = (vec![0; bits / 64], vec![NONE; bits / 64], shift);
        // What is common among the literals is common in logs too.
        let mut counts = vec![0u8; bits / 2];
        for gram in grams::<GRAM>(&set.text) {
            let count = &mut counts[hash(gram, shift + 1)];
            *count = count.saturating_add(1);
        }
        for literal in all {
            let own = (0u32..).zip(grams::<GRAM>(set.bytes(&literal)));
            let Some((offset, key)) = own.min_by_key(|(_, it)| counts[hash(*it, shift + 1)]) else {
                set.short.push(literal);
                continue;
            };
            let bit = hash(key, shift);
            set.filter[bit / 64] |= 1 << (bit % 64);
            let next = std::mem::replace(&mut set.heads[bit / 64], set.literals.len() as u32);
            set.literals.push(Literal { key, offset, next, ..literal });
        }
        set
    }

    fn bytes(&self, literal: &Literal) -> &[u8] {
        &self.text[literal.start as usize..literal.end as usize]
    }

    fn stands_at(&self, literal: &Literal, text: &[u8], start: usize) -> bool {
        let own = self.bytes(literal);
        text.get(start..start + own.len()).is_some_and(|there| there.eq_ignore_ascii_case(own))
    }

    /// The positions of the regexes that may match, in order.
    pub fn candidates(&self, text: &str) -> Vec<usize> {
        self.candidates_among(text, |_| true)
    }

    pub fn candidates_among(&self, text: &str, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        let text = text.as_bytes();
        let mut found = Vec::from_iter(self.always.iter().copied().filter(|it| is_wanted(*it)));
        for (at, gram) in grams::<GRAM>(text).enumerate() {
            let bit = hash(gram, self.shift);
            if self.filter[bit / 64] & 1 << (bit % 64) == 0 {
                continue;
            }
            let mut next = self.heads[bit / 64];
            while let Some(literal) = self.literals.get(next as usize) {
                let start = at.checked_sub(literal.offset as usize).filter(|_| literal.key == gram);
                let is_there = start.is_some_and(|start| self.stands_at(literal, text, start));
                found.extend(Some(literal.owner as usize).filter(|it| is_there && is_wanted(*it)));
                next = literal.next;
            }
        }
        for literal in self.short.iter().filter(|literal| is_wanted(literal.owner as usize)) {
            let first = self.bytes(literal).first().copied().unwrap_or(0);
            let mut starts =
                memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text);
            if starts.any(|start| self.stands_at(literal, text, start)) {
                found.push(literal.owner as usize);
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offers_those_whose_literal_is_there_and_those_with_none() {
        let required: [&[&str]; 4] =
            [&["no such host", "refused"], &["eof"], &[], &["no such file"]];
        let prefilter = Prefilter::<6>::new(required.iter().map(|it| it.iter().copied()));
        assert_eq!(prefilter.candidates("lookup x: No Such Host"), [0, 2]);
        assert_eq!(prefilter.candidates("such file: EOF"), [1, 2]);
    }
}
