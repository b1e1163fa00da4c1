//! Folds repeats of one error together, and keeps memory bounded however many errors there are.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;

use super::line::{Level, Role};
use super::occurrence::Occurrence;
use super::wrapping::unwrapped;

pub const MAX_FINDINGS: usize = 1_000;
const MAX_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub struct Folded {
    /// Stays the same while more input arrives.
    pub key: u64,
    pub first: Arc<Occurrence>,
    pub count: u64,
    pub last_line: u64,
    /// Counts up with each distinct error; members of one aggregate share a line but not this.
    pub arrival: u64,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub findings: HashMap<u64, Folded>,
    bytes: usize,
    arrivals: u64,
    /// Distinct errors that were let go to stay within the limits.
    pub dropped: u64,
}

impl Tally {
    pub fn add(&mut self, occurrence: Occurrence) {
        let key = identity(&occurrence);
        if let Some(known) = self.findings.get_mut(&key) {
            known.count += 1;
            known.last_line = occurrence.line;
            return;
        }
        self.bytes += size(&occurrence);
        self.arrivals += 1;
        let folded = Folded {
            key,
            count: 1,
            last_line: occurrence.line,
            arrival: self.arrivals,
            first: Arc::new(occurrence),
        };
        self.findings.insert(key, folded);
        if self.findings.len() > MAX_FINDINGS || self.bytes > MAX_BYTES {
            self.drop_least_telling();
        }
    }

    /// Keeps the first of each kind of error, then failures, then the most recent.
    fn drop_least_telling(&mut self) {
        let mut all: Vec<&Folded> = self.findings.values().collect();
        all.sort_unstable_by_key(|folded| folded.arrival);
        let mut kinds = foldhash::HashSet::default();
        let mut worth: Vec<_> = all
            .into_iter()
            .map(|folded| {
                let is_first_of_kind = kinds.insert(kind(&folded.first));
                let is_failure = folded.first.role == Role::Failure
                    || folded
                        .first
                        .header
                        .as_ref()
                        .is_some_and(|header| header.level == Level::Fatal);
                (u8::from(is_first_of_kind) + u8::from(is_failure), folded.last_line, folded.key)
            })
            .collect();
        worth.sort_unstable();
        for (.., key) in &worth[..worth.len() / 4 + 1] {
            self.bytes -= self.findings.remove(key).map_or(0, |folded| size(&folded.first));
            self.dropped += 1;
        }
    }
}

fn size(occurrence: &Occurrence) -> usize {
    let values = occurrence.links.iter().flat_map(|link| &link.values).map(String::len);
    2 * occurrence.text.len() + values.sum::<usize>()
}

/// Equal for errors with the same hops and cause, whatever names they hold.
pub fn kind(occurrence: &Occurrence) -> u64 {
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    occurrence.links.iter().for_each(|link| link.matched.hash(&mut hasher));
    occurrence.cause.as_ref().map(|cause| cause.row).hash(&mut hasher);
    hasher.finish()
}

/// Equal for two tries of one thing: times, counts and request ids are left out.
fn identity(occurrence: &Occurrence) -> u64 {
    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
    (
        kind(occurrence),
        occurrence.role == Role::Failure,
        occurrence.header.as_ref().map(|header| header.level as u8),
    )
        .hash(&mut hasher);
    occurrence
        .frames
        .as_ref()
        .and_then(|frames| frames.first())
        .map(|frame| (&frame.file_path, frame.line_number))
        .hash(&mut hasher);
    let text = occurrence.member.as_ref().unwrap_or(&occurrence.text);
    // The SDK's last line is often missing from the last try that was pasted.
    let text = text.split("status code: ").next().unwrap_or(text);
    let joined = text.contains('\n').then(|| unwrapped(text));
    let mut previous = "";
    for word in joined.as_deref().unwrap_or(text).split_ascii_whitespace() {
        let follows_label = previous.strip_suffix(':').is_some_and(|word| {
            ["ID", "id", "Id", "message"].iter().any(|label| word.ends_with(label))
        }) && !word.starts_with('"');
        if !follows_label {
            let parts = word.split([',', ';', '(', ')', '=', '>']);
            parts
                .filter(|part| !part.is_empty() && !is_volatile(part))
                .for_each(|part| hasher.write(part.as_bytes()));
        }
        previous = word;
    }
    hasher.finish()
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
