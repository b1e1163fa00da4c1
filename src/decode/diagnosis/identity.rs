//! When two occurrences are the same error.

use std::hash::{BuildHasher, Hash, Hasher};

use crate::decode::blocks::wrapping::unwrapped;
use crate::decode::lines::Shape;
use crate::decode::matching::Occurrence;
use crate::message::strength::Strength;
use crate::message::verbs::quoted_length;

/// Of a daemon's error, this many words tell it from another.
const SKELETON_WORDS: usize = 24;

pub fn hash_of(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// Equal for errors with the same hops and signatures, whatever names they hold.
pub fn kind(occurrence: &Occurrence) -> u64 {
    let links = Vec::from_iter(occurrence.links.iter().map(|link| link.matched));
    let hits = occurrence.cause.iter().chain(&occurrence.hits.causes).chain(&occurrence.hits.bugs);
    hash_of((links, Vec::from_iter(hits.map(|hit| hit.position))))
}

/// Equal for two tries of one thing: times, counts and request ids are left out.
pub fn of(occurrence: &Occurrence) -> u64 {
    in_unit(occurrence, occurrence.unit.map(|unit| &*unit.name))
}

/// Equal for one error on several machines.
pub fn across_sources(occurrence: &Occurrence) -> u64 {
    in_unit(occurrence, None)
}

fn in_unit(occurrence: &Occurrence, unit: Option<&str>) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    let is_failure = occurrence.shape == Shape::Failure;
    (kind(occurrence), is_failure, occurrence.level, unit).hash(&mut hasher);
    let frame = occurrence.frames.as_ref().and_then(|frames| frames.first());
    frame.map(|frame| (&frame.file_path, frame.line_number)).hash(&mut hasher);
    let is_kops =
        occurrence.links.iter().any(|link| link.is_exact && link.strength > Strength::Weak);
    if is_kops || is_failure || occurrence.member.is_some() {
        hash_steady_words(occurrence.member.as_ref().unwrap_or(&occurrence.text), &mut hasher);
    } else {
        // A daemon logs one failure for each pod, node and address.
        skeleton(&occurrence.text).for_each(|word| word.hash(&mut hasher));
    }
    hasher.finish()
}

/// The wording, without anything that may be a name.
fn skeleton(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let outside_quotes = std::iter::from_fn(move || {
        let (before, quoted) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        let was_empty = rest.is_empty();
        rest = &quoted[quoted_length(quoted.as_bytes()).unwrap_or(quoted.len())..];
        (!was_empty).then_some(before)
    });
    let words = outside_quotes.flat_map(str::split_ascii_whitespace);
    let is_plain = |word: &&str| !word.contains(|c: char| c.is_ascii_digit() || "/=*_".contains(c));
    words.filter(is_plain).take(SKELETON_WORDS)
}

fn hash_steady_words(text: &str, hasher: &mut impl Hasher) {
    // The SDK's last line is often missing from the last try that was pasted.
    let text = text
        .split_once("status code: ")
        .filter(|it| it.1.contains("request id"))
        .map_or(text, |it| it.0);
    let joined = text.contains('\n').then(|| unwrapped(text));
    let mut previous = "";
    for word in joined.as_deref().unwrap_or(text).split_ascii_whitespace() {
        let follows_label = previous.strip_suffix(':').is_some_and(|word| {
            ["ID", "id", "Id", "message"].iter().any(|label| word.ends_with(label))
        }) && !word.starts_with('"');
        if previous.ends_with("ode:") {
            hasher.write(word.as_bytes());
        } else if !follows_label {
            let parts = word.split([',', ';', '(', ')', '=', '>']);
            parts
                .filter(|part| !part.is_empty() && !is_volatile(part))
                .for_each(|part| hasher.write(part.as_bytes()));
        }
        previous = word;
    }
}

/// A number, duration, time, address, pointer or UUID that is not quoted as a name.
fn is_volatile(word: &str) -> bool {
    let word = word.trim_end_matches([':', '.', '-', '}', ']']);
    let is_made_of = |extra: &str| word.chars().all(|c| c.is_ascii_digit() || extra.contains(c));
    let uuid = word.trim_matches('"').trim_start_matches("req-");
    (word.starts_with(|c: char| c.is_ascii_digit()) && is_made_of(".:-+hmsnµTZ"))
        || word.starts_with("0x")
        || (!word.starts_with('"')
            && uuid.len() == 36
            && uuid.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-'))
}
