//! What a caller holds to decode texts.

use std::sync::Arc;

use super::diagnosis;
use super::intake::Dull;
use super::lines::{Cleaner, RawLine};
use super::matching::Matcher;
use crate::catalog::{Catalog, Printer};
use crate::knowledge::programs::Program;

pub struct Decoder {
    pub(super) matcher: Matcher,
    pub(super) dull: Dull,
}

impl Decoder {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        Self { matcher: Matcher::new(catalog), dull: Dull::default() }
    }

    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.matcher.catalog
    }

    /// The slug of the cause that wins `text`, if the first of `programs` printed it.
    pub fn winner_of(&self, text: &str, programs: &[String]) -> Option<String> {
        let named = |name: &String| Program::all().iter().find(|program| program.is(name));
        let printer = programs.first().and_then(named).map_or(Printer::Unknown, Printer::Known);
        let hits = self.matcher.hits_in(&message_of(text), &[]).causes;
        let best =
            diagnosis::ranked_causes(self.catalog(), hits.iter(), printer).into_iter().next()?;
        Some(self.catalog().causes[best.hit.position].slug.to_string())
    }

    /// Does now what the first texts would otherwise wait for.
    pub fn warm_up(&self) {
        self.matcher.warm_up();
    }
}

/// The text of some lines without their prefixes and headers.
fn message_of(lines: &str) -> String {
    let (mut cleaner, mut message) = (Cleaner::default(), String::new());
    for text in lines.lines() {
        let raw = RawLine { number: 1, text, is_cut: false };
        cleaner.take(raw, &mut |line| message.extend([line.text, " ", line.fields, " "]));
    }
    message
}
