//! The choice and filling of a fix, against everything that is built in.

mod command_line;
mod components;
mod filling;
mod iam;
mod skew;
mod with_an_index;

use super::BUILT_IN;
use crate::catalog::{Catalog, Layers};
use crate::decode::{Decoder, Finding, Fix};

#[track_caller]
fn finding(text: &str) -> Finding {
    let first = BUILT_IN.explain(text).findings.into_iter().next();
    first.unwrap_or_else(|| panic!("nothing found in {text:?}"))
}

#[track_caller]
fn fix(text: &str) -> Fix {
    finding(text).fix.unwrap_or_else(|| panic!("no fix for {text:?}"))
}

/// `text` after the output of `kops version`.
fn on(release: &str, text: &str) -> String {
    format!("Client version: {release} (git-v{release})\n{text}")
}

/// Each of `parts` is in the step at its position, and the fix is a catalog entry's.
#[track_caller]
fn assert_steps(text: &str, parts: &[&str]) {
    let Fix { steps, title, row, slug, .. } = fix(text);
    let holds = |(at, part): (usize, &&str)| steps.get(at).is_some_and(|step| step.contains(part));
    assert!(parts.iter().enumerate().all(holds), "{text}\n{title}\n{steps:#?}");
    assert!(row.is_some() && !slug.is_empty() && !title.contains('<'), "{title} {slug}");
}

#[track_caller]
fn assert_unsaid(text: &str, part: &str) {
    let steps = finding(text).fix.map(|fix| fix.steps).unwrap_or_default();
    assert!(!steps.join(" ").contains(part), "{text}\n{steps:#?}");
}
