//! A regex that knows an error again, although its ids, addresses and times have changed.

/// A longer pattern is hard to read, and no surer.
const MAX_EXAMPLE_BYTES: usize = 600;
/// `403`, `EC2`, `S3` and `x509` are part of the wording.
const LONGEST_CODE: usize = 4;

/// The beginning of `text`, in whole words.
pub fn example_of(text: &str) -> String {
    let mut example = crate::text::one_line(text);
    if example.len() > MAX_EXAMPLE_BYTES {
        let limit = example.floor_char_boundary(MAX_EXAMPLE_BYTES);
        example.truncate(example[..limit].rfind(' ').unwrap_or(limit));
    }
    example
}

pub fn pattern_of(example: &str) -> String {
    let pieces = example.split(' ').map(|word| {
        let core = word.trim_matches(|c: char| c.is_ascii_punctuation());
        match word.split_once(core).filter(|_| varies(core)) {
            Some((_, ":" | ",")) => format!(r"\S+{}", &word[word.len() - 1..]),
            Some(_) => r"\S+".into(),
            // A hyphen is special only in a class.
            None => regex::escape(word).replace(r"\-", "-"),
        }
    });
    let pieces: Vec<String> = pieces.collect();
    // With no word left, it would know every error.
    if pieces.iter().all(|piece| piece.starts_with(r"\S+")) {
        regex::escape(example)
    } else {
        pieces.join(" ")
    }
}

fn varies(word: &str) -> bool {
    let is_duration = word.starts_with(|c: char| c.is_ascii_digit()) && word.ends_with(['s', 'm']);
    let is_name = word.matches('.').count() >= 2 && !word.starts_with("spec.");
    let is_code = word.len() <= LONGEST_CODE
        || (word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.contains(|c: char| c.is_ascii_uppercase())
            && word.contains(|c: char| c.is_ascii_lowercase())
            && word.chars().filter(char::is_ascii_digit).count() <= 2);
    let is_id = word.contains(|c: char| c.is_ascii_digit()) && !is_code;
    is_duration || is_name || is_id || word.contains("masked")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_and_names_may_change_but_codes_may_not() {
        let error = |cluster: &str, id: &str, action: &str| {
            format!("VPC/{cluster}.example.com (9m2s): EC2 403, RequestID: {id}, no ec2:{action}")
        };
        let pattern = pattern_of(&error("a", "1f-77a0", "CreateVpc"));
        let regex = regex::Regex::new(&pattern).unwrap();
        assert!(regex.is_match(&error("b", "9c-0b12", "CreateVpc")), "{pattern}");
        assert!(!regex.is_match(&error("a", "1f-77a0", "CreateTags")), "{pattern}");
        assert_eq!(pattern_of("10.0.0.1"), r"10\.0\.0\.1");
    }
}
