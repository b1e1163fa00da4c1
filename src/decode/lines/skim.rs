//! A glance at a plain klog info line, of which long logs are made. Most need no more.

use super::header::find_klog;
use super::line::Line;
use super::splitter::RawLine;
use super::time::Time;
use crate::knowledge::marks::Level;
use crate::knowledge::programs::Program;

/// A journal's time, host and unit are no longer.
const MAX_PREFIX_BYTES: usize = 128;

/// A line that begins as one, alone or after a journal's prefix.
pub struct InfoLine<'a> {
    raw: RawLine<'a>,
    pub unit: Option<&'static Program>,
    /// From its header on.
    text: &'a str,
}

impl<'a> InfoLine<'a> {
    pub fn of(raw: RawLine<'a>) -> Option<Self> {
        let (unit, text) = match raw.text.as_bytes() {
            _ if raw.is_cut => return None,
            [b'I', b'0' | b'1', ..] => (None, raw.text),
            _ => after_journal_prefix(raw.text)?,
        };
        Some(Self { raw, unit, text })
    }

    pub fn time(&self) -> Option<Time> {
        Time::of_klog(&self.text[1..])
    }

    /// A hash that is the same whatever its digits are.
    pub fn wording(&self) -> u64 {
        const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
        let (words, rest) = self.text.as_bytes().as_chunks();
        let mut last = [0; 8];
        last[..rest.len()].copy_from_slice(rest);
        words.iter().chain([&last]).fold(0, |hash, bytes| {
            let word = u64::from_le_bytes(*bytes);
            // A digit's high half is 3. Adding 15 to any other difference carries.
            let differences = (word >> 4 ^ (3 * EACH_BYTE)) & (15 * EACH_BYTE);
            let digits = !(differences + 15 * EACH_BYTE) >> 4 & EACH_BYTE;
            let product = u128::from(hash ^ (word & !(digits * 15))) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        })
    }

    /// With its body as it stands: no key of it is read, and no quote undone. `None` if it may
    /// hold more than one message.
    pub fn skimmed(&self) -> Option<Line<&'a str>> {
        let found = find_klog(self.text)?;
        let text = self.text[found.span.end..].trim_ascii();
        let is_single = found.span.start == 0
            && found.header.level == Level::Info
            && text.is_ascii()
            && find_klog(text).is_none()
            && !text.contains(" Error: ");
        is_single.then(|| Line {
            number: self.raw.number,
            header: Some(found.header),
            time: found.time,
            unit: self.unit,
            text,
            has_error_key: [" err=", " error=", "\"error\"="].iter().any(|key| text.contains(key)),
            ..Line::default()
        })
    }
}

fn after_journal_prefix(raw: &str) -> Option<(Option<&'static Program>, &str)> {
    let head = &raw.as_bytes()[..raw.len().min(MAX_PREFIX_BYTES)];
    let end = memchr::memchr(b']', head).filter(|end| raw[*end..].starts_with("]: I"))?;
    let (name, _) = raw[..end].rsplit(' ').next()?.split_once('[')?;
    Some((Some(Program::of_unit(name)?), &raw[end + "]: ".len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_digits_leave_a_wording_the_same() {
        let wording =
            |text| InfoLine::of(RawLine { number: 1, text, is_cut: false }).unwrap().wording();
        let first = wording("I0102 03:04:05.000006 7 a.go:12] pod web-3 is up");
        assert_eq!(first, wording("I1231 23:59:59.999999 8 a.go:12] pod web-9 is up"));
        assert_ne!(first, wording("I0102 03:04:05.000006 7 a.go:12] pod web-3 is uq"));
    }
}
