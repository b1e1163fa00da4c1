//! When a line was written. klog and syslog give neither year nor zone, so no time here has one.

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, tz::TimeZone};

use crate::knowledge::marks::PREFIXES;

/// Has every day that a log can name.
const LEAP_YEAR: i16 = 2000;
const DAY: i32 = 24 * 60 * 60;
const YEAR: i32 = 366 * DAY;

/// Seconds since the year began. Compare with [`Time::since`], which knows that years end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time(i32);

fn two_digits(text: &[u8], at: usize) -> Option<i8> {
    match *text.get(at..at + 2)? {
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => Some(((tens - b'0') * 10 + ones - b'0') as i8),
        _ => None,
    }
}

/// The seconds of the `hh:mm:ss` that `text` begins with.
fn clock(text: &[u8]) -> Option<i32> {
    let part = |at| two_digits(text, at).map(i32::from).filter(|number| *number <= 60);
    (text.get(2) == Some(&b':') && text.get(5) == Some(&b':')).then_some(())?;
    Some(part(0)? * 3600 + part(3)? * 60 + part(6)?)
}

impl Time {
    fn on(month: i8, day: i8, seconds: i32) -> Option<Self> {
        let day = Date::new(LEAP_YEAR, month, day).ok()?.day_of_year();
        Some(Self(i32::from(day - 1) * DAY + seconds))
    }

    /// `mmdd hh:mm:ss`
    pub fn of_klog(text: &str) -> Option<Self> {
        let text = text.as_bytes();
        Self::on(two_digits(text, 0)?, two_digits(text, 2)?, clock(text.get(5..)?)?)
    }

    /// The first clock in `text`, if `yyyy-mm-dd`, `yyyy/mm/dd` or `Mon d` stands before it.
    pub fn find(text: &str) -> Option<Self> {
        let bytes = text.as_bytes();
        let mut starts = memchr::memchr_iter(b':', bytes).filter_map(|colon| colon.checked_sub(2));
        let (at, seconds) = starts.find_map(|at| Some((at, clock(&bytes[at..])?)))?;
        let date = text[..at].trim_end_matches([' ', 'T', '_']);
        if let [.., b'-' | b'/', _, _, b'-' | b'/', _, _] = date.as_bytes() {
            let number = |from_end| two_digits(date.as_bytes(), date.len() - from_end);
            return Self::on(number(5)?, number(2)?, seconds);
        }
        let (before, day) = date.rsplit_once(' ')?;
        let month = PREFIXES.months.iter().position(|name| before.trim_end().ends_with(name))?;
        Self::on(month as i8 + 1, day.parse().ok()?, seconds)
    }

    /// Seconds, or milliseconds, since 1970.
    pub fn of_epoch(number: f64) -> Option<Self> {
        let seconds = if number > 1e11 { number / 1e3 } else { number };
        let time = TimeZone::UTC.to_datetime(Timestamp::from_second(seconds as i64).ok()?);
        let seconds = time.time().duration_since(jiff::civil::Time::midnight()).as_secs();
        Self::on(time.month(), time.day(), seconds as i32)
    }

    /// In seconds, by the shorter way round the year.
    pub fn since(self, earlier: Self) -> i32 {
        (self.0 - earlier.0 + YEAR / 2).rem_euclid(YEAR) - YEAR / 2
    }

    pub fn later(self, other: Self) -> Self {
        if other.since(self) > 0 { other } else { self }
    }

    pub fn earlier(self, other: Self) -> Self {
        if other.since(self) < 0 { other } else { self }
    }
}

/// `Dec 26 07:05:40`, or with `{:#}` the clock alone.
impl std::fmt::Display for Time {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let new_year = jiff::civil::date(LEAP_YEAR, 1, 1).at(0, 0, 0, 0);
        let time = new_year.saturating_add(SignedDuration::from_secs(self.0.into()));
        write!(out, "{}", time.strftime(if out.alternate() { "%T" } else { "%b %-d %T" }))
    }
}

impl serde::Serialize for Time {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_time() {
        let time = Time::of_klog("0203 04:05:06.7").unwrap();
        for text in ["2026-02-03T04:05:06Z", "[2026/02/03 04:05:06]", "[Tue Feb  3 04:05:06 2026]"]
        {
            assert_eq!(Time::find(text), Some(time), "{text}");
        }
        assert_eq!(Time::of_epoch(1_770_091_506_000.0), Some(time));
        assert_eq!(format!("{time}, {time:#}"), "Feb 3 04:05:06, 04:05:06");
    }

    #[test]
    fn the_new_year_comes_after_the_old() {
        let [old, new] = ["1231 23:59:58", "0101 00:00:03"].map(|it| Time::of_klog(it).unwrap());
        assert_eq!((new.since(old), old.later(new)), (5, new));
    }
}
