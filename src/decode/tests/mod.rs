//! The decoder against the made-up program in `tests/fixtures/source`, and the built-in causes.

mod chains;
mod fixes;
mod messy_text;
mod pastes;
mod properties;
mod round_trip;
mod runs;
mod secrets;
mod sites;

use std::sync::LazyLock;

use super::{Decoder, Finding, MatchKind, Report};
use crate::catalog::{Catalog, Layers, built_in::BuiltIn};
use crate::index::tests::sample_index;

const WALL: &str = "preparing wall %q: %w";
const LID: &str = "the bucket lid is stuck: %v";
const LADDER: &str = "error raising the ladder: %w";
const TASK: &str = "error running task %q (%v left to dry): %v";

static DECODER: LazyLock<Decoder> = LazyLock::new(|| {
    let (indexes, built_in) = (vec![sample_index()], BuiltIn::causes());
    Decoder::new(Catalog::new(Layers { indexes, built_in, ..Layers::default() }).into())
});

static BUILT_IN: LazyLock<Decoder> =
    LazyLock::new(|| Decoder::new(Catalog::new(Layers::built_in()).into()));

fn explain(text: &str) -> Report {
    DECODER.explain(text)
}

#[track_caller]
fn first(text: &str) -> Finding {
    explain(text).findings.into_iter().next().unwrap_or_else(|| panic!("nothing found in {text:?}"))
}

/// An approximate hop's message begins with `~`.
fn messages(finding: &Finding) -> Vec<String> {
    let mark = |kind| if kind == MatchKind::Exact { "" } else { "~" };
    finding
        .chain
        .iter()
        .map(|hop| format!("{}{}", mark(hop.match_kind), hop.error_message))
        .collect()
}

#[track_caller]
fn chain(text: &str) -> Vec<String> {
    messages(&first(text))
}

fn warning(place: &str, text: &str) -> String {
    format!("W0102 03:04:05.000006    4102 {place}] {text}\n")
}
