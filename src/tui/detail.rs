//! What the right-hand panes show for the selection.

use super::findings::Part;
use crate::catalog::{Catalog, Record, steps};
use crate::decode::{Finding, MatchKind};
use crate::message::Severity;
use crate::present::record::{Filling, body};
use crate::present::{self, Block};

#[derive(Default)]
pub struct Detail {
    pub title: String,
    pub severity: Option<Severity>,
    pub blocks: Vec<Block>,
    /// The record whose source is shown.
    pub record: Option<Record>,
    /// Shown in place of source where there is no record, under this title.
    pub excerpt: Option<(&'static str, String)>,
    /// How many sites the selected hop may be.
    pub sites: usize,
    pub commands: Vec<String>,
    pub docs_url: Option<String>,
}

impl Detail {
    pub fn of_record(record: Record) -> Self {
        let excerpt = record.cause.example.clone().map(|example| ("Example", example));
        let (title, blocks) = (record.error_message.clone(), body(&record, Filling::default()));
        Self {
            title,
            severity: record.severity,
            blocks,
            excerpt,
            docs_url: record.advice.docs_url.clone(),
            record: Some(record),
            ..Self::default()
        }
        .with_commands()
    }

    /// `site` counts through a hop's own site and its alternatives.
    pub fn of_finding(catalog: &Catalog, finding: &Finding, part: Part, site: usize) -> Self {
        let mut detail = Self {
            title: present::finding::headline(finding),
            severity: Some(finding.severity),
            excerpt: Some(("The error", finding.text.clone())),
            docs_url: finding.fix.as_ref().and_then(|fix| fix.url.clone()),
            ..Self::default()
        };
        match (part, &finding.cause) {
            (Part::Hop(position), _) => detail.show_hop(catalog, finding, position, site),
            (Part::Cause, Some(cause)) => {
                let record = catalog.entry(cause.about.row).record();
                detail.blocks =
                    body(&record, Filling { values: &[], placeholders: &cause.about.placeholders });
                detail.excerpt = Some(("What kops passed on", cause.text.clone()));
            }
            _ => {
                detail.blocks = [
                    present::finding::advice(finding),
                    vec![Block::Heading("Trace".into())],
                    present::trace::frames(finding),
                ]
                .concat()
            }
        }
        detail.with_commands()
    }

    fn show_hop(&mut self, catalog: &Catalog, finding: &Finding, position: usize, site: usize) {
        let hop = &finding.chain[position];
        self.sites = 1 + hop.alternatives.len();
        let row = site
            .checked_sub(1)
            .and_then(|other| hop.alternatives.get(other))
            .map_or(hop.about.row, |other| other.row);
        let mut record = catalog.entry(row).record();
        if hop.match_kind == MatchKind::Approximate {
            self.blocks.push(Block::Caution(
                "Approximate match: compare the wording before you act on it.".into(),
            ));
        }
        if position + 1 == finding.chain.len() {
            self.blocks.extend(present::finding::advice(finding));
            record.advice.solutions.clear();
        } else {
            self.docs_url.clone_from(&record.advice.docs_url);
        }
        if site == 0 && hop.solutions.is_empty() {
            // The decoder withholds advice that was written for another cloud.
            record.advice.solutions.clear();
        }
        self.blocks
            .extend(hop.field.iter().map(|field| Block::Fact("your field".into(), field.clone())));
        self.blocks.extend(body(
            &record,
            Filling { values: &hop.values, placeholders: &hop.about.placeholders },
        ));
        self.title.clone_from(&record.error_message);
        self.record = Some(record);
    }

    fn with_commands(mut self) -> Self {
        for block in &self.blocks {
            let Block::Step(_, text) = block else { continue };
            for command in steps::commands(text).map(crate::text::one_line) {
                if !self.commands.contains(&command) {
                    self.commands.push(command);
                }
            }
        }
        self
    }
}
