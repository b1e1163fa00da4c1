//! What one source comes to, once all of it has been read.

use std::sync::{Arc, OnceLock};

use super::attribution::{Attributed, attribute};
use super::tally::{Folded, Tally};
use crate::catalog::Printer;
use crate::decode::blocks::Context;
use crate::decode::matching::Matcher;
use crate::history::{Clues, PrintedBy};
use crate::knowledge::clouds;
use crate::knowledge::programs::Program;
use crate::message::scope::Scope;

pub struct SourceFindings {
    pub(super) source: Arc<Source>,
    /// In order of arrival.
    pub(super) found: Vec<(Attributed, Folded)>,
    pub(super) dropped: u64,
}

pub struct Source {
    pub context: Context,
    pub clues: Clues,
    printed_by: OnceLock<Option<PrintedBy>>,
    head: OnceLock<String>,
    cloud: OnceLock<Option<&'static str>>,
}

impl SourceFindings {
    pub fn new(matcher: &Matcher, tally: Tally, mut context: Context) -> Self {
        let mut folded: Vec<Folded> = tally.findings.into_values().collect();
        folded.sort_unstable_by_key(|folded| folded.arrival);
        let attributed = |it: Folded| Some((attribute(matcher, &it.first, &context)?, it));
        let found: Vec<_> = folded.into_iter().filter_map(attributed).collect();
        let mut clues = std::mem::take(&mut context.version_clues);
        let headers = std::mem::take(&mut context.header_clues);
        // etcd-manager, for one, holds a copy of some of kops's files.
        if context.programs.is_empty()
            || context.programs.iter().any(|it| it.may_log_for_kops())
            || context.origin.program.is_some_and(Program::may_log_for_kops)
        {
            clues.merge(&headers);
        }
        found.iter().for_each(|(error, _)| note_clues(matcher, error, &mut clues));
        let source = Source {
            context,
            clues,
            printed_by: OnceLock::new(),
            head: OnceLock::new(),
            cloud: OnceLock::new(),
        };
        Self { source: source.into(), found, dropped: tally.dropped }
    }
}

fn note_clues(matcher: &Matcher, error: &Attributed, clues: &mut Clues) {
    let occurrence = &error.occurrence;
    clues.text(&occurrence.text);
    if matches!(error.printer, Printer::Known(program) if !program.is_built_from_kops()) {
        return;
    }
    for frame in occurrence.frames.iter().flatten() {
        clues.frame(&frame.file_path, &frame.function, frame.line_number);
    }
    for link in occurrence.links.iter().filter(|link| link.is_exact && link.is_verbatim) {
        clues.wording(matcher.catalog.site(matcher.rows_of(&link.matched)[0]).message());
    }
}

impl Source {
    pub fn printed_by(&self) -> Option<&PrintedBy> {
        self.printed_by.get_or_init(|| self.clues.printed_by()).as_ref()
    }

    /// Its first lines and its command lines, masked.
    pub fn head(&self) -> &str {
        self.head.get_or_init(|| self.context.head())
    }

    /// The cloud that one error's text points to, or else the rest of the source.
    pub fn cloud_for(&self, text: &str) -> Option<&'static str> {
        let of_files = || self.context.logged_files.iter().find_map(|it| Scope::of_path(it).cloud);
        let command = self.context.command.join(" ");
        let typed = command.contains("--cloud").then(|| clouds::shown_by(&command)).flatten();
        typed
            .or_else(|| clouds::shown_by(text))
            .or_else(|| *self.cloud.get_or_init(|| clouds::shown_by(self.head()).or_else(of_files)))
    }
}
