//! Keeping some findings: by words, and by `node:`, `program:`, `severity:` or `role:`.

use std::collections::BTreeMap;

use super::wording::title;
use crate::decode::Finding;
use crate::message::Role;

const KEYS: [&str; 4] = ["severity", "role", "program", "node"];

fn values(finding: &Finding, key: &str) -> Vec<String> {
    let mut values = match (key, finding.role) {
        ("severity", _) => vec![finding.severity.to_string()],
        ("role", Role::Root) => vec!["root".into()],
        ("role", Role::Symptom) => vec!["symptom".into()],
        ("role", Role::Noise) => vec!["noise".into()],
        ("program", _) => Vec::from_iter(finding.program.clone()),
        _ => finding.places.iter().filter_map(|place| place.node.clone()).collect(),
    };
    values.sort();
    values.dedup();
    values
}

/// Every word must hold, and one after `!` must not. A value is matched by any part of it.
pub fn kept<'a>(findings: &'a [Finding], filter: &str) -> impl Iterator<Item = usize> + use<'a> {
    let filter = filter.to_lowercase();
    (0..findings.len()).filter(move |position| {
        filter.split_whitespace().all(|word| match word.strip_prefix('!') {
            Some(word) => word.is_empty() || !has(&findings[*position], word),
            None => has(&findings[*position], word),
        })
    })
}

fn has(finding: &Finding, word: &str) -> bool {
    let is_in = |wanted: &str, text: &str| text.to_lowercase().contains(wanted);
    match word.split_once(':').filter(|(key, _)| KEYS.contains(key)) {
        Some((key, wanted)) => values(finding, key).iter().any(|value| is_in(wanted, value)),
        // A key that is half typed must not empty the list.
        None if KEYS.contains(&word) => true,
        None => {
            is_in(word, &finding.text)
                || is_in(word, &title(finding))
                || finding.program.iter().any(|program| is_in(word, program))
                || finding.places.iter().any(|place| is_in(word, &place.file))
        }
    }
}

/// Each `key:value` that some finding has, with how many do.
pub fn possible(findings: &[Finding]) -> Vec<(String, usize)> {
    let of_key = |key: &str| {
        let mut counts = BTreeMap::<String, usize>::new();
        for value in findings.iter().flat_map(|finding| values(finding, key)) {
            *counts.entry(format!("{key}:{value}")).or_default() += 1;
        }
        counts
    };
    KEYS.into_iter().flat_map(of_key).collect()
}

/// `word` takes the place of any other with its key.
pub fn with(filter: &str, word: &str) -> String {
    let key = |word: &str| word.split_once(':').map(|(key, _)| key.to_owned());
    let others = filter.split_whitespace().filter(|other| key(other) != key(word));
    others.chain([word]).map(|word| format!("{word} ")).collect()
}
