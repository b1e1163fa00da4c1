//! A text's length and which letters it has: enough to rule most words out without reading them.

#[derive(Clone, Copy)]
pub struct Outline {
    /// One bit a letter; other bytes share those bits.
    letters: u32,
    length: u32,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let letters = text.bytes().fold(0, |set, byte| set | 1 << (byte % 32));
        Self { letters, length: text.len() as u32 }
    }

    pub fn may_hold(self, inner: Self) -> bool {
        inner.letters & !self.letters == 0 && self.length >= inner.length
    }

    /// Whether so many swapped, missing, added or wrong letters may make one of the other.
    pub fn is_within(self, slips: u32, other: Self) -> bool {
        let is_within =
            |letters: u32| (0..slips).fold(letters, |it, _| it & it.wrapping_sub(1)) == 0;
        self.length.abs_diff(other.length) <= slips
            && is_within(self.letters & !other.letters)
            && is_within(other.letters & !self.letters)
    }
}
