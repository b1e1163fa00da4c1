//! Tells which of many regexes are worth trying on a text, by the literals that they require.
//!
//! Each literal is filed under its rarest four bytes. That is set up far sooner than an automaton.

const GRAM: usize = 4;
const HASH_BITS: u32 = 16;

#[derive(Default)]
pub struct Prefilter {
    /// All literals, in lower case.
    text: Vec<u8>,
    /// Sorted by key.
    literals: Vec<Literal>,
    /// Those with no four bytes to be filed under.
    short: Vec<Literal>,
    /// One bit for each hash that some key has.
    filter: Vec<u64>,
    /// Regexes that no literal announces.
    always: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Literal {
    key: u32,
    /// Where the key is in it.
    offset: u32,
    start: u32,
    end: u32,
    owner: u32,
}

fn grams(text: &[u8]) -> impl Iterator<Item = u32> {
    text.array_windows::<GRAM>().map(|bytes| u32::from_le_bytes(*bytes))
}

fn hash(gram: u32) -> usize {
    (gram.wrapping_mul(0x9e37_79b1) >> (32 - HASH_BITS)) as usize
}

impl Prefilter {
    /// `required` has, for each regex, the lower-case texts of which a match holds one.
    pub fn new<'a>(required: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> Self {
        let mut set = Self { filter: vec![0; (1 << HASH_BITS) / 64], ..Self::default() };
        let mut all = Vec::new();
        for (owner, literals) in (0u32..).zip(required) {
            let count_before = all.len();
            for literal in literals {
                let start = set.text.len() as u32;
                set.text.extend_from_slice(literal.as_bytes());
                all.push(Literal { key: 0, offset: 0, start, end: set.text.len() as u32, owner });
            }
            set.always.extend((all.len() == count_before).then_some(owner as usize));
        }
        let mut counts = vec![0u8; 1 << HASH_BITS];
        grams(&set.text).for_each(|gram| counts[hash(gram)] = counts[hash(gram)].saturating_add(1));
        for literal in all {
            match (0u32..)
                .zip(grams(set.bytes(&literal)))
                .min_by_key(|(_, gram)| counts[hash(*gram)])
            {
                Some((offset, key)) => {
                    set.filter[hash(key) / 64] |= 1 << (hash(key) % 64);
                    set.literals.push(Literal { key, offset, ..literal });
                }
                None => set.short.push(literal),
            }
        }
        set.literals.sort_unstable_by_key(|literal| literal.key);
        set
    }

    fn bytes(&self, literal: &Literal) -> &[u8] {
        &self.text[literal.start as usize..literal.end as usize]
    }

    /// The positions of the regexes that may match, in order.
    pub fn candidates(&self, text: &str) -> Vec<usize> {
        let lower = text.as_bytes().to_ascii_lowercase();
        let mut found = self.always.clone();
        for (at, gram) in grams(&lower).enumerate() {
            if self.filter[hash(gram) / 64] & 1 << (hash(gram) % 64) == 0 {
                continue;
            }
            let later = &self.literals[self.literals.partition_point(|own| own.key < gram)..];
            for literal in later.iter().take_while(|own| own.key == gram) {
                let start = at.checked_sub(literal.offset as usize);
                if start.is_some_and(|start| lower[start..].starts_with(self.bytes(literal))) {
                    found.push(literal.owner as usize);
                }
            }
        }
        let is_there = |own: &&Literal| memchr::memmem::find(&lower, self.bytes(own)).is_some();
        found.extend(self.short.iter().filter(is_there).map(|literal| literal.owner as usize));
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
        let prefilter = Prefilter::new(required.iter().map(|literals| literals.iter().copied()));
        assert_eq!(prefilter.candidates("lookup x: No Such Host"), [0, 2]);
        assert_eq!(prefilter.candidates("such file: EOF"), [1, 2]);
    }
}
