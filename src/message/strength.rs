//! How much finding a message in some text proves.

use std::sync::LazyLock;

use super::verbs;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Any Go program might print it: `error getting %s: %v`.
    Weak,
    /// Names its subject, but briefly: `error creating VPC: %v`.
    Medium,
    /// Unlikely to be written twice.
    Strong,
}

pub fn of(message: &str) -> Strength {
    let (mut letters, mut telling) = (0, 0);
    for word in verbs::literals(message).flat_map(words) {
        letters += word.len();
        telling += usize::from(!is_stock_word(word));
    }
    match (letters, telling) {
        (..8, _) | (..28, 0) => Strength::Weak,
        (36.., _) | (24.., 2..) => Strength::Strong,
        _ => Strength::Medium,
    }
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Words that error messages are made of, whatever their subject.
pub fn is_stock_word(word: &str) -> bool {
    const STOCK: &str = "a an and are as at be building by calling can cannot could create \
        creating delete deleting did do does err error errors exist exists expected failed \
        failure fetching file find finding for found from get getting got has have in invalid is \
        it key list listing load loading missing must name no not of on open opening or parse \
        parsing read reading required running set setting the to type unable unexpected unknown \
        unsupported update updating value was while with write writing";
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| STOCK.split(' ').collect());
    WORDS.iter().any(|stock| stock.eq_ignore_ascii_case(word))
}

/// Whether the wording reports trouble, as against progress.
pub fn reports_trouble(text: &str) -> bool {
    const STEMS: [&str; 20] = [
        "error",
        "fail",
        "unable",
        "cannot",
        "couldn",
        "retry",
        "reattempt",
        "timeout",
        "unexpected",
        "invalid",
        "denied",
        "refus",
        "mismatch",
        "unhealthy",
        "fatal",
        "unsupported",
        "unknown",
        "deny",
        "corrupt",
        "problem",
    ];
    const AFTER_NOT: [&str; 7] =
        ["ready", "healthy", "validate", "pass", "valid", "recognized", "yet"];
    let mut previous = "";
    words(text).any(|word| {
        let after = |first: &str| previous.eq_ignore_ascii_case(first);
        let begins =
            |stem: &&str| word.get(..stem.len()).is_some_and(|s| s.eq_ignore_ascii_case(stem));
        let found = STEMS.iter().any(begins)
            || word == "err"
            || (after("not") && AFTER_NOT.contains(&word))
            || (after("could") && word == "not")
            || (after("timed") && word == "out")
            || (after("try") && word == "again");
        previous = word;
        found
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grades_messages() {
        assert_eq!(of("%s does not exist"), Strength::Weak);
        assert_eq!(of("error getting %s: %v"), Strength::Weak);
        assert_eq!(of("error creating VPC: %v"), Strength::Medium);
        assert_eq!(of("error reading cluster configuration %q: %v"), Strength::Strong);
    }

    #[test]
    fn tells_trouble_from_progress() {
        assert!(reports_trouble("Widget did not validate, sleeping"));
        assert!(!reports_trouble("Creating a mirror of 3 widgets"));
    }
}
