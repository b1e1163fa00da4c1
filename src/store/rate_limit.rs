//! How long a server asks to be left alone.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::http::HeaderMap;

/// `Retry-After` holds seconds or a date. Without it, GitHub gives the time at which a used-up
/// quota is renewed.
pub fn asked_pause(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok();
    let until = match header("retry-after") {
        Some(text) if let Ok(seconds) = text.parse() => return Some(Duration::from_secs(seconds)),
        Some(date) => DateTimeParser::new().parse_timestamp(date).ok()?,
        None if header("x-ratelimit-remaining")? == "0" => {
            Timestamp::from_second(header("x-ratelimit-reset")?.parse().ok()?).ok()?
        }
        None => return None,
    };
    Some(until.duration_since(now).try_into().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_given_in_seconds_as_a_date_or_by_a_quota() {
        let reset = ("x-ratelimit-reset", "160");
        for (pairs, seconds) in [
            (&[("retry-after", "7")][..], Some(7)),
            (&[("retry-after", "Thu, 01 Jan 1970 00:02:00 GMT")], Some(20)),
            (&[("retry-after", "Thu, 01 Jan 1970 00:01:00 GMT")], Some(0)),
            (&[("retry-after", "soon")], None),
            (&[("x-ratelimit-remaining", "0"), reset], Some(60)),
            (&[("x-ratelimit-remaining", "9"), reset], None),
        ] {
            let headers =
                pairs.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
            let pause = asked_pause(&headers.collect(), Timestamp::from_second(100).unwrap());
            assert_eq!(pause, seconds.map(Duration::from_secs), "{pairs:?}");
        }
    }
}
