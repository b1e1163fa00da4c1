//! A report as a list: each finding's heading, its hops, and its cause.

use crate::decode::{Finding, Report};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Heading,
    Hop(usize),
    Cause,
}

#[derive(Default)]
pub struct Findings {
    pub report: Report,
    /// Each with its finding's position in the report.
    pub items: Vec<(usize, Part)>,
    pub selected: usize,
    /// Once the user has chosen, new findings no longer move the selection.
    pub is_chosen: bool,
}

impl Findings {
    pub fn replace(&mut self, report: Report) {
        let chosen =
            self.selection().filter(|_| self.is_chosen).map(|(finding, part)| (finding.key, part));
        let parts = report.findings.iter().enumerate().flat_map(|(position, finding)| {
            let hops = (0..finding.chain.len()).map(Part::Hop);
            [Part::Heading]
                .into_iter()
                .chain(hops)
                .chain(finding.cause.as_ref().map(|_| Part::Cause))
                .map(move |part| (position, part))
        });
        self.items = parts.collect();
        let kept = chosen.and_then(|(key, part)| {
            self.items.iter().position(|item| report.findings[item.0].key == key && item.1 == part)
        });
        let innermost = report
            .findings
            .first()
            .map_or(0, |first| first.chain.len().max(usize::from(first.cause.is_some())));
        // A finding's key changes if a later line turns out to continue it; its place
        // is the best guess then.
        let same_place = chosen.map(|_| self.selected.min(self.items.len().saturating_sub(1)));
        self.selected = kept.or(same_place).unwrap_or(innermost);
        self.report = report;
    }

    pub fn selection(&self) -> Option<(&Finding, Part)> {
        self.items
            .get(self.selected)
            .map(|(finding, part)| (&self.report.findings[*finding], *part))
    }
}
