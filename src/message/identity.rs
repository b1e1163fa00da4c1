//! Ids and slugs, made the way ErrLookup makes them so that records of both merge.

use sha2::{Digest, Sha256};

pub const REPO: &str = "kubernetes/kops";

/// `key` is the record's error code, or else its message.
pub fn id(repo: &str, key: &str, file_path: &str) -> String {
    let digest = Sha256::digest([repo, key, file_path].join("\u{1}"));
    let leading = digest[..8].iter().fold(0u64, |sum, &byte| sum << 8 | u64::from(byte));
    format!("{leading:016x}")
}

/// The id of a cause or a known bug.
pub fn cause_id(slug: &str) -> String {
    id(REPO, slug, "cause")
}

pub fn slug(key: &str) -> String {
    let mut slug = String::with_capacity(50);
    for character in key.chars().take(50).map(|c| c.to_ascii_lowercase()) {
        if character.is_ascii_alphanumeric() {
            slug.push(character);
        } else if !slug.is_empty() && !slug.ends_with('-') {
            slug.push('-');
        }
    }
    if slug.ends_with('-') {
        slug.pop();
    }
    if slug.is_empty() { "error".into() } else { slug }
}

/// The form that a slug takes when it clashes with another record's.
pub fn suffixed(slug: &str, id: &str) -> String {
    [slug, "-", id.get(..6).unwrap_or(id)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_an_errlookup_record() {
        let message = "checking user-data differences in server %s (%s): %w";
        assert_eq!(
            id(REPO, message, "upup/pkg/fi/cloudup/scalewaytasks/instance.go"),
            "5c3e0ae130ac0b60"
        );
        assert_eq!(slug(message), "checking-user-data-differences-in-server-s-s");
    }

    #[test]
    fn a_message_without_letters_gets_the_fallback_slug() {
        assert_eq!(slug("*** é ***"), "error");
    }
}
