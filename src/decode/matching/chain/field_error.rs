//! Kubernetes field errors: `path: Kind[: value][: detail]`. Only the detail is kops's wording.

use crate::decode::matching::haystack::{Haystack, Span};

/// Each kind as printed, and whether a value follows it.
const KINDS: [(&str, bool); 11] = [
    ("Required value", false),
    ("Forbidden", false),
    ("Internal error", false),
    ("Too long", false),
    ("Invalid value", true),
    ("Unsupported value", true),
    ("Duplicate value", true),
    ("Not found", true),
    ("Too many", true),
    ("Too few", true),
    ("Too short", false),
];
const MAX_PATH_BYTES: usize = 200;

#[derive(Clone, Debug)]
pub struct FieldError {
    pub path: Span,
    pub kind: &'static str,
    /// Where the kind ends.
    pub kind_end: usize,
    has_value: bool,
}

/// Every field error's head in the text, in order.
pub fn find_all(haystack: &Haystack) -> Vec<FieldError> {
    memchr::memchr_iter(b':', &haystack.squeezed)
        .filter_map(|colon| at_colon(haystack, colon))
        .collect()
}

pub fn has_field_error(text: &str) -> bool {
    !find_all(&Haystack::new(text)).is_empty()
}

fn at_colon(haystack: &Haystack, colon: usize) -> Option<FieldError> {
    let (kind, has_value, kind_end) = KINDS.iter().find_map(|(kind, has_value)| {
        let mut letters = (colon + 1..).zip(kind.bytes().filter(|letter| *letter != b' '));
        let is_there = letters.all(|(at, letter)| {
            haystack.source.as_bytes().get(haystack.offset(at)) == Some(&letter)
        });
        is_there.then(|| (*kind, *has_value, colon + 1 + kind.len() - kind.matches(' ').count()))
    })?;
    let is_path_byte = |at: &usize| {
        haystack.byte(*at).is_ascii_alphanumeric() || b".[]-_/*<>".contains(&haystack.byte(*at))
    };
    let mut start = colon;
    while start > 0 && colon - start < MAX_PATH_BYTES && is_path_byte(&(start - 1)) {
        start -= 1;
        // A break inside a path is a hard wrap, unless the path is whole without what is above it.
        let is_wrapped =
            haystack.gap(start) == "\n" && start > 0 && !haystack.starts_with(start, b"spec.");
        if haystack.has_gap(start) && !is_wrapped {
            break;
        }
    }
    let is_word_before =
        |word: &[u8]| start >= word.len() && haystack.starts_with(start - word.len(), word);
    let start = if is_word_before(b"state") {
        start - 5
    } else {
        start + usize::from(haystack.byte(start) == b'[')
    };
    let is_whole = kind.ends_with("value") || haystack.byte(kind_end) == b':';
    let is_path = haystack.byte(start).is_ascii_alphanumeric()
        && start < colon
        && (start == 0 || haystack.byte(start - 1) != b':' || haystack.has_gap(start));
    (is_whole && is_path).then_some(FieldError { path: start..colon, kind, kind_end, has_value })
}

impl FieldError {
    /// Where a detail may begin, the likeliest first. A value that is not quoted may hold `: `
    /// itself.
    pub fn detail_starts(&self, haystack: &Haystack, end: usize) -> Vec<usize> {
        if haystack.byte(self.kind_end) != b':' || self.kind_end >= end {
            return Vec::new();
        }
        let after_kind = self.kind_end + 1;
        if !self.has_value {
            return vec![after_kind];
        }
        let colons = haystack
            .top_level(after_kind..end)
            .filter(|at| haystack.byte(*at) == b':' && haystack.has_gap(at + 1));
        // Some validators put their wording in the value's place.
        colons.take(2).map(|colon| colon + 1).chain([after_kind]).collect()
    }
}
