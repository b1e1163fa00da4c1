//! From the findings of each source to the report on all.

use std::sync::Arc;

use foldhash::HashMap;

use super::draft::Drafter;
use super::finding::{PrintedBy, Report};
use super::ledger::{Entry, Ledger};
use super::source::{Source, SourceFindings};
use super::tally::{MAX_FINDINGS, Tally};
use super::{notes, order, roles};
use crate::decode::blocks::resources::Observed;
use crate::decode::blocks::{Context, Origin};
use crate::decode::matching::Matcher;
use crate::history::Releases;

#[derive(Clone)]
pub struct Diagnosis<'a> {
    matcher: &'a Matcher,
    ledger: Ledger,
    /// Stands for the resources in a text, once there are any.
    of_resources: Option<(Arc<Source>, Arc<Origin>)>,
}

impl<'a> Diagnosis<'a> {
    pub fn new(matcher: &'a Matcher) -> Self {
        Self { matcher, ledger: Ledger::default(), of_resources: None }
    }

    pub fn add(&mut self, source: SourceFindings) {
        self.ledger.add(&self.matcher.catalog, source);
    }

    /// `whole` is the text that has the resource.
    pub fn observe(&mut self, whole: &Origin, observed: Observed) {
        let source = self.of_resources.get_or_insert_with(|| {
            let origin = Origin { file: whole.file.clone(), ..Origin::default() };
            let context = Context::new(origin.clone());
            (SourceFindings::new(self.matcher, Tally::default(), context).source, origin.into())
        });
        self.ledger.observe(self.matcher, source, observed);
    }

    pub fn merge(&mut self, other: Self) {
        self.ledger.merge(other.ledger);
    }

    pub fn report(self) -> Report {
        let (catalog, ledger) = (&self.matcher.catalog, &self.ledger);
        let shown = ledger.clues.printed_by();
        let drafter = Drafter::new(self.matcher, ledger, shown.as_ref());
        let failures = failures(&ledger.entries).into_iter().enumerate();
        let drafts = failures.filter_map(|(arrival, it)| drafter.draft(arrival, &it)).collect();
        let mut findings = roles::assign(catalog, ledger, order::order(catalog, drafts));
        let excess = findings.drain(findings.len().min(MAX_FINDINGS)..).len();
        let shown_set = shown.as_ref().map(|it| it.releases);
        let asked =
            catalog.asked_release.filter(|it| shown_set.is_none_or(|set| set.contains(*it)));
        let printed_by = match asked {
            Some(release) => Some(printed_by(release.into(), "`--kops`".into())),
            None => shown.as_ref().map(|it| printed_by(it.releases, it.because.clone())),
        };
        let mut report = Report {
            printed_by,
            findings,
            notes: Vec::new(),
            dropped: ledger.dropped + excess as u64,
            sources: ledger.sources,
            nodes: ledger.nodes.len(),
        };
        report.notes = notes::of(self.matcher, ledger, &report, shown_set);
        report
    }
}

fn printed_by(set: Releases, because: String) -> PrintedBy {
    PrintedBy { releases: set.iter().map(|release| release.name().into()).collect(), because, set }
}

/// The entries of each failure, in order of arrival.
fn failures(entries: &[Entry]) -> Vec<Vec<&Entry>> {
    let (mut failures, mut positions) = (Vec::<Vec<&Entry>>::new(), HashMap::default());
    for entry in entries {
        let position = *positions.entry(entry.key).or_insert(failures.len());
        failures.resize(failures.len().max(position + 1), Vec::new());
        failures[position].push(entry);
    }
    failures
}
