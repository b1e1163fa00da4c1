//! Fills a placeholder that its own message has no value for from the rest of the input.

use std::sync::LazyLock;

use super::situation::Situation;
use crate::knowledge::rules::Rules;

static RULES: LazyLock<Rules> = crate::knowledge::asset!("names.json");

pub fn is_region(word: &str) -> bool {
    RULES.find_where(word, |name| name == "region").any(|(_, span)| span.len() == word.len())
}

/// `--policy-arn <arn>` becomes `--policy-arn <policy-arn>`, which no other ARN can fill.
pub fn with_arns_named(step: &str) -> String {
    let named = |piece: &str| {
        let before = piece.strip_suffix(" <arn>")?;
        let kind = before.rsplit_once(" --")?.1.trim_end_matches('s');
        (kind.ends_with("-arn") && !kind.contains(' ')).then(|| format!("{before} <{kind}>"))
    };
    step.split_inclusive("<arn>").map(|piece| named(piece).unwrap_or(piece.into())).collect()
}

/// From the error, else from its source. A text that names two is no help: a command for the
/// wrong cluster is worse than a blank.
pub fn find(name: &str, situation: Situation) -> Option<String> {
    let node = situation.source.context.origin.node.clone().filter(|_| name == "node");
    let sole_in = |text: &str| {
        let mut found = RULES.find_where(text, |own| own == name).map(|(_, span)| &text[span]);
        found.next().map(|first| found.all(|other| other == first).then(|| first.to_owned()))
    };
    sole_in(situation.whole)
        .or(node.map(Some))
        .or_else(|| sole_in(situation.source.head()))
        .flatten()
}
