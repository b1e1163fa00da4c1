//! Tells which of many regexes are worth trying on a text, by the literals that they require.
//!
//! Each literal is filed under its rarest `GRAM` bytes. That is set up far sooner than an
//! automaton, and a text is scanned about as fast.

/// Bits of the filter for each literal. Few enough to stay in the processor's first cache.
const BITS_A_LITERAL: usize = 48;
const NONE: u32 = u32::MAX;

pub struct Prefilter<const GRAM: usize> {
    /// All literals.
    text: Vec<u8>,
    literals: Vec<Literal>,
    /// Those too short to be filed, with their owners.
    short: Vec<(Box<[u8]>, usize)>,
    /// One bit for each hash that some key has.
    filter: Vec<u64>,
    /// For each word of the filter, the first literal that is filed there.
    heads: Vec<u32>,
    shift: u32,
    /// Regexes that no literal announces.
    always: Vec<usize>,
}

struct Literal {
    key: u64,
    /// Where the key is in it.
    offset: u32,
    start: u32,
    end: u32,
    owner: u32,
    next: u32,
}

/// Every `GRAM` bytes of `text` as a number, the same in either letter case.
fn grams<const GRAM: usize>(text: &[u8]) -> impl Iterator<Item = u64> {
    let with = |gram: u64, byte: &u8| gram << 8 | u64::from(byte | 0x20);
    let (lead, rest) = text.split_at(text.len().min(GRAM - 1));
    let mut recent = lead.iter().fold(0, with);
    rest.iter().map(move |byte| {
        recent = with(recent, byte);
        recent << (64 - 8 * GRAM)
    })
}

fn hash(gram: u64, shift: u32) -> usize {
    (gram.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> shift) as usize
}

fn stands_at(literal: &[u8], text: &[u8], start: usize) -> bool {
    text.get(start..start + literal.len()).is_some_and(|there| there.eq_ignore_ascii_case(literal))
}

impl<const GRAM: usize> Prefilter<GRAM> {
    /// `required` has, for each regex, the texts of which a match holds one, in any case.
    pub fn new<'a>(required: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> Self {
        let (mut all, mut always) = (Vec::new(), Vec::new());
        for (owner, literals) in required.enumerate() {
            let count_before = all.len();
            all.extend(literals.map(|literal| (literal.as_bytes(), owner)));
            always.extend((all.len() == count_before).then_some(owner));
        }
        let mut set = Self { always, ..Self::with_capacity(all.len()) };
        set.text.reserve_exact(all.iter().map(|(literal, _)| literal.len()).sum());
        // What is common among the literals is common in logs too.
        let (mut counts, shift) = (vec![0u8; 16 * set.filter.len()], set.shift + 2);
        for (literal, _) in &all {
            for gram in grams::<GRAM>(literal) {
                let count = &mut counts[hash(gram, shift)];
                *count = count.saturating_add(1);
            }
        }
        for (literal, owner) in all {
            let counted = grams::<GRAM>(literal).map(|gram| counts[hash(gram, shift)]);
            // As one number, whose least is found without a branch.
            let ranked =
                counted.zip(0..=u8::MAX).map(|(count, at)| u16::from_be_bytes([count, at]));
            set.file(
                literal,
                ranked.reduce(u16::min).map_or(0, |rank| usize::from(rank as u8)),
                owner,
            );
        }
        set
    }

    pub fn with_capacity(literals: usize) -> Self {
        let bits = (literals * BITS_A_LITERAL).next_power_of_two().max(1 << 15);
        Self {
            text: Vec::new(),
            literals: Vec::with_capacity(literals),
            short: Vec::new(),
            filter: vec![0; bits / 64],
            heads: vec![NONE; bits / 64],
            shift: u64::BITS - bits.ilog2(),
            always: Vec::new(),
        }
    }

    /// Under its bytes from `offset` on.
    pub fn file(&mut self, literal: &[u8], offset: usize, owner: usize) {
        let Some(key) = grams::<GRAM>(&literal[offset..]).next() else {
            return self.short.push((literal.into(), owner));
        };
        let (bit, start) = (hash(key, self.shift), self.text.len() as u32);
        self.filter[bit / 64] |= 1 << (bit % 64);
        self.text.extend_from_slice(literal);
        let next = std::mem::replace(&mut self.heads[bit / 64], self.literals.len() as u32);
        let (offset, end, owner) = (offset as u32, self.text.len() as u32, owner as u32);
        self.literals.push(Literal { key, offset, start, end, owner, next });
    }

    /// The positions of the regexes that may match, in order.
    pub fn candidates(&self, text: impl AsRef<[u8]>) -> Vec<usize> {
        let (text, mut found) = (text.as_ref(), self.always.clone());
        let (filter, shift) = (&self.filter[..], self.shift);
        for (at, gram) in grams::<GRAM>(text).enumerate() {
            let bit = hash(gram, shift);
            if filter[bit / 64] >> (bit % 64) & 1 == 1 {
                self.add_owners(gram, text, at, &mut found);
            }
        }
        for (literal, owner) in &self.short {
            let first = literal.first().copied().unwrap_or(0);
            let mut starts =
                memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text);
            found.extend(starts.any(|start| stands_at(literal, text, start)).then_some(owner));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Of the literals whose key is `gram`, which stands at `at`. Apart, to keep the scan tight.
    #[inline(never)]
    fn add_owners(&self, gram: u64, text: &[u8], at: usize, found: &mut Vec<usize>) {
        let mut next = self.heads[hash(gram, self.shift) / 64];
        while let Some(literal) = self.literals.get(next as usize) {
            let start = at.checked_sub(literal.offset as usize).filter(|_| literal.key == gram);
            let own = || &self.text[literal.start as usize..literal.end as usize];
            if start.is_some_and(|start| stands_at(own(), text, start)) {
                found.push(literal.owner as usize);
            }
            next = literal.next;
        }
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
