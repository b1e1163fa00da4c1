//! What the right-hand panes show for the selection.

mod sections;

use super::command::distinct;
use super::findings::{Findings, Fold, Item, Part, wording};
use super::source::Spot;
use crate::catalog::{Advice, Catalog, Record, steps};
use crate::decode::{Finding, Fix, Hop, MatchKind};
use crate::message::{Role, Severity};
use crate::present::Block;
use crate::present::record::{Filling, body};
use sections::{circumstances, fact, fix_blocks, no_advice, summaries};

/// What kind of advice it is, for the corner of its pane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Badge {
    Severity(Severity),
    KnownBug,
    Ours,
    Consequence,
    Noise,
}

#[derive(Default)]
pub struct Detail {
    pub title: String,
    /// `None` if nothing is selected.
    pub badge: Option<Badge>,
    /// The advice, then what is folded away, then the facts.
    pub blocks: Vec<Block>,
    pub others: Vec<Vec<Block>>,
    pub facts: Vec<Block>,
    pub spot: Option<Spot>,
    /// How many sites the hop may be.
    pub sites: usize,
    /// Told from the advice's own words, so a log cannot make one.
    pub commands: Vec<String>,
    pub other_commands: Vec<String>,
    pub docs_url: Option<String>,
}

impl Detail {
    pub fn of_entry(catalog: &Catalog, row: usize) -> Self {
        let entry = catalog.entry(row);
        let (title, record) = (entry.title().replace('`', ""), entry.record());
        let advice = &record.advice;
        let all_steps =
            advice.solutions.iter().chain(advice.cases.iter().flat_map(|it| &it.solutions));
        let has_message = entry.site().is_some() && title != record.error_message;
        let message =
            has_message.then(|| Block::Fact("message".into(), record.error_message.clone()));
        Self {
            badge: Some(match record.severity {
                _ if advice.is_teams => Badge::Ours,
                _ if record.bug.is_some() => Badge::KnownBug,
                severity => Badge::Severity(severity.unwrap_or(Severity::Error)),
            }),
            title,
            blocks: message.into_iter().chain(body(&record, Filling::default())).collect(),
            spot: Spot::of_row(catalog, row),
            commands: distinct(all_steps.flat_map(|step| steps::fill(step, &[]).commands)),
            docs_url: advice.docs_url.clone(),
            ..Self::default()
        }
    }

    /// `site` counts through a hop's own site and its alternatives.
    pub fn of_selection(catalog: &Catalog, findings: &Findings, site: usize) -> Option<Self> {
        if let Item::Fold(fold, inside) = findings.items.get(findings.selected)? {
            return Some(Self::of_fold(findings, *fold, inside));
        }
        let (finding, part) = findings.selection()?;
        let mut detail = Self::of_finding(findings, finding);
        let frame = finding.frames.get(if let Part::Frame(at) = part { at } else { 0 });
        let hop =
            if let Part::Hop(at) = part { finding.chain.get(at) } else { finding.chain.last() };
        if let Some(frame) = frame {
            let spot =
                Spot::of_line(catalog, &frame.file_path, frame.line_number, findings.printed_by());
            detail.spot = Some(Spot { function: frame.function.clone(), ..spot });
        } else if let Some(hop) = hop {
            detail.show_hop(catalog, finding, hop, site, matches!(part, Part::Hop(_)));
        }
        Some(detail)
    }

    fn of_finding(findings: &Findings, finding: &Finding) -> Self {
        let fix = finding.fix.as_ref();
        let root = finding.symptom_of.and_then(|at| findings.report.findings.get(at));
        let remark = match (finding.role, root) {
            (Role::Noise, _) => Some("This seems to have passed, or to do no harm.".into()),
            (_, Some(root)) => Some(format!("Mend this first: {}.", wording::title(root))),
            _ => None,
        };
        let is_doubtful = |hop: &Hop| {
            hop.match_kind == MatchKind::Approximate
                && fix.is_some_and(|it| it.row == Some(hop.about.row))
        };
        let doubt = finding
            .chain
            .iter()
            .any(is_doubtful)
            .then(|| "Approximate match: compare the wording before you act on it.".into());
        let cautions = remark.into_iter().chain(doubt).map(Block::Caution);
        let titled = |fix: &Fix| {
            [vec![Block::Heading(fix.title.replace('`', ""))], fix_blocks(fix)].concat()
        };
        let advice = match fix {
            Some(fix) => fix_blocks(fix),
            None if finding.role == Role::Noise => Vec::new(),
            None => no_advice(),
        };
        let commands = |fix: &Fix| fix.commands.clone();
        Self {
            title: wording::title(finding),
            badge: Some(match (finding.role, fix) {
                (_, Some(fix)) if fix.is_teams => Badge::Ours,
                (Role::Noise, _) => Badge::Noise,
                (Role::Symptom, _) if root.is_some() => Badge::Consequence,
                (_, Some(fix)) if !fix.fixed_in.is_empty() => Badge::KnownBug,
                _ => Badge::Severity(finding.severity),
            }),
            blocks: cautions.chain(advice).collect(),
            others: finding.other_possibilities.iter().map(titled).collect(),
            facts: circumstances(findings, finding),
            commands: fix.map(commands).unwrap_or_default(),
            other_commands: distinct(finding.other_possibilities.iter().flat_map(commands)),
            docs_url: fix.and_then(|fix| fix.url.clone()),
            ..Self::default()
        }
    }

    fn show_hop(
        &mut self,
        catalog: &Catalog,
        finding: &Finding,
        hop: &Hop,
        site: usize,
        is_selected: bool,
    ) {
        let other = site.checked_sub(1).and_then(|other| hop.alternatives.get(other));
        let row = other.map_or(hop.about.row, |other| other.row);
        (self.sites, self.spot) = (1 + hop.alternatives.len(), Spot::of_row(catalog, row));
        if let Some(spot) = self.spot.as_mut().filter(|_| other.is_none()) {
            // The decoder has placed the hop in the user's own release.
            spot.url = hop.url.clone().unwrap_or(std::mem::take(&mut spot.url));
            if spot.code.is_none() {
                (spot.path, spot.line) = (hop.file_path.clone(), hop.line_number);
            }
        }
        if !is_selected {
            return;
        }
        // All advice comes from the decoder, which withholds what was written for another cloud.
        let is_told = finding.fix.as_ref().is_some_and(|fix| fix.row == Some(row));
        let documentation = if is_told || other.is_some() { "" } else { &hop.about.documentation };
        let advice = Advice { documentation: documentation.into(), ..Advice::default() };
        let record = Record { advice, ..catalog.entry(row).record() };
        let releases = hop.releases.as_ref().map(|range| match range.gone_since {
            Some(gone) => format!("{} to {}; gone since {gone}", range.first, range.last),
            None => format!("{} to {}", range.first, range.last),
        });
        let facts = [
            ("message", Some(hop.error_message.clone())),
            ("your field", hop.field.clone()),
            ("in kops", releases),
        ];
        self.facts = vec![Block::Heading("This step of the chain".into())];
        self.facts.extend(facts.into_iter().filter_map(fact));
        self.facts.extend(body(&record, Filling { values: &hop.values, placeholders: &[] }));
    }

    fn of_fold(findings: &Findings, fold: Fold, inside: &[usize]) -> Self {
        let (title, badge, text) = match fold {
            Fold::Consequences(_) => (
                wording::consequences(inside.len()),
                Badge::Consequence,
                "The finding above explains these, so mend that one first.",
            ),
            Fold::Noise if findings.is_all_noise() => (
                "Nothing seems wrong".into(),
                Badge::Noise,
                "Every error in these logs stopped by itself, or is known to be harmless.",
            ),
            Fold::Noise => (
                wording::noise(inside.len()),
                Badge::Noise,
                "These stopped by themselves, or are known to be harmless.",
            ),
        };
        let blocks = [vec![Block::Prose(text.into())], summaries(findings, inside)].concat();
        Self { title, badge: Some(badge), blocks, ..Self::default() }
    }
}
