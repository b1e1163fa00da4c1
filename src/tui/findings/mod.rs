//! A report as a list: roots first, with their consequences and the noise folded beneath.

mod filter;
pub mod wording;

use foldhash::HashSet;

use super::log::lines::SharedLines;
use super::text_box::LineBox;
use crate::decode::{Finding, Report, Time};
use crate::history::Releases;
use crate::message::Role;

const MAX_FRAMES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Heading,
    Hop(usize),
    /// The text that the innermost hop passed on.
    Cause,
    /// Of a panic.
    Frame(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// Of the finding with this key.
    Consequences(u64),
    Noise,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Finding {
        position: usize,
        part: Part,
        is_nested: bool,
    },
    /// With the positions of its findings.
    Fold(Fold, Vec<usize>),
}

/// Names an item from one report to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Finding(u64, Part),
    Fold(Fold),
}

#[derive(Default)]
pub struct Findings {
    pub report: Report,
    /// Of a paste or a pipe.
    pub lines: SharedLines,
    pub filter: LineBox,
    /// How many findings the filter keeps.
    pub kept: usize,
    pub items: Vec<Item>,
    pub selected: usize,
    /// Once the user has chosen, new findings no longer move the selection.
    pub is_chosen: bool,
    /// When the first and the last error occurred.
    pub span: Option<(Time, Time)>,
    /// The report is of a library that is gone, and another is on its way.
    pub is_awaited: bool,
    /// The folds that the user has opened or closed.
    toggled: HashSet<Fold>,
    /// What to select in the awaited report.
    wanted: Option<Key>,
}

impl Findings {
    pub fn of_lines(lines: SharedLines) -> Self {
        Self { lines, ..Self::default() }
    }

    pub fn replace(&mut self, report: Report) {
        let chosen = self.wanted.take().or(self.selected_key()).filter(|_| self.is_chosen);
        let times = report.findings.iter().flat_map(|finding| &finding.times).copied();
        self.span = times.clone().reduce(Time::earlier).zip(times.reduce(Time::later));
        (self.report, self.is_awaited) = (report, false);
        self.list(chosen);
    }

    pub fn await_report(&mut self) {
        let wanted = self.wanted.or(self.selected_key());
        self.replace(Report::default());
        (self.wanted, self.is_awaited) = (wanted, true);
    }

    pub fn filter_changed(&mut self) {
        self.list(None);
    }

    fn list(&mut self, chosen: Option<Key>) {
        let findings = &self.report.findings;
        let kept: Vec<usize> = filter::kept(findings, self.filter.text()).collect();
        self.kept = kept.len();
        self.items = match self.filter.text().trim() {
            "" => self.folded(),
            _ => kept.into_iter().flat_map(|at| parts(findings, at, false)).collect(),
        };
        let same = (0..self.items.len()).find(|item| chosen.is_some() && self.key(*item) == chosen);
        // A finding's key changes if a later line turns out to continue it; its place is the best
        // guess then.
        let same_place = chosen.map(|_| self.selected.min(self.items.len().saturating_sub(1)));
        self.selected = same.or(same_place).unwrap_or(0);
    }

    fn folded(&self) -> Vec<Item> {
        let findings = &self.report.findings;
        let (mut beneath, mut tops, mut noise) = (vec![Vec::new(); findings.len()], vec![], vec![]);
        for (position, finding) in findings.iter().enumerate() {
            match root_of(findings, position) {
                _ if finding.role == Role::Noise => noise.push(position),
                Some(root) => beneath[root].push(position),
                None => tops.push(position),
            }
        }
        let mut items = Vec::new();
        let add_fold = |items: &mut Vec<Item>, fold, inside: Vec<usize>| {
            let shown = inside.iter().filter(|_| self.is_open(fold));
            let shown: Vec<Item> = shown.flat_map(|at| parts(findings, *at, true)).collect();
            items.extend((!inside.is_empty()).then_some(Item::Fold(fold, inside)));
            items.extend(shown);
        };
        for top in tops {
            items.extend(parts(findings, top, false));
            let fold = Fold::Consequences(findings[top].key);
            add_fold(&mut items, fold, std::mem::take(&mut beneath[top]));
        }
        add_fold(&mut items, Fold::Noise, noise);
        items
    }

    pub fn is_all_noise(&self) -> bool {
        self.report.findings.iter().all(|finding| finding.role == Role::Noise)
    }

    pub fn is_open(&self, fold: Fold) -> bool {
        // Whoever pastes a few harmless lines wants to read about them.
        let starts_open = fold == Fold::Noise && self.report.sources <= 1 && self.is_all_noise();
        starts_open != self.toggled.contains(&fold)
    }

    pub fn is_on_fold(&self) -> bool {
        matches!(self.items.get(self.selected), Some(Item::Fold(..)))
    }

    /// False if no fold is selected.
    pub fn toggle_fold(&mut self) -> bool {
        let Some(Key::Fold(fold)) = self.selected_key() else { return false };
        if !self.toggled.remove(&fold) {
            self.toggled.insert(fold);
        }
        self.is_chosen = true;
        self.list(Some(Key::Fold(fold)));
        true
    }

    fn key(&self, item: usize) -> Option<Key> {
        Some(match self.items.get(item)? {
            Item::Finding { position, part, .. } => {
                Key::Finding(self.report.findings[*position].key, *part)
            }
            Item::Fold(fold, _) => Key::Fold(*fold),
        })
    }

    pub fn selected_key(&self) -> Option<Key> {
        self.key(self.selected)
    }

    pub fn selection(&self) -> Option<(&Finding, Part)> {
        match self.items.get(self.selected)? {
            Item::Finding { position, part, .. } => Some((&self.report.findings[*position], *part)),
            Item::Fold(..) => None,
        }
    }

    /// The item's own, or a fold's first.
    pub fn finding_at(&self, item: usize) -> Option<&Finding> {
        match self.items.get(item)? {
            Item::Finding { position, .. } => self.report.findings.get(*position),
            Item::Fold(_, inside) => self.report.findings.get(*inside.first()?),
        }
    }

    /// The findings that one more step through the list selects.
    pub fn neighbours(&self) -> impl Iterator<Item = &Finding> {
        let own = self.finding_at(self.selected).map(|finding| finding.key);
        let other = move |item| self.finding_at(item).filter(|finding| Some(finding.key) != own);
        let after = (self.selected..self.items.len()).find_map(other);
        (0..self.selected).rev().find_map(other).into_iter().chain(after)
    }

    pub fn printed_by(&self) -> Option<Releases> {
        self.report.printed_by.as_ref().map(|printed_by| printed_by.set)
    }

    pub fn report_of_selection(&self) -> Option<Report> {
        let alone = Finding { symptom_of: None, role: Role::Root, ..self.selection()?.0.clone() };
        let Report { printed_by, notes, sources, nodes, .. } = &self.report;
        let (printed_by, notes) = (printed_by.clone(), notes.clone());
        let (sources, nodes) = (*sources, *nodes);
        Some(Report { printed_by, notes, sources, nodes, findings: vec![alone], dropped: 0 })
    }

    pub fn possible_filters(&self) -> Vec<(String, usize)> {
        filter::possible(&self.report.findings)
    }

    pub fn add_filter(&mut self, word: &str) {
        self.filter = LineBox::new(&filter::with(self.filter.text(), word));
    }
}

/// The listed finding that explains this one, directly or through others.
fn root_of(findings: &[Finding], position: usize) -> Option<usize> {
    let explainer = |at: &usize| findings[*at].symptom_of.filter(|root| *root < findings.len());
    let root =
        std::iter::successors(explainer(&position), explainer).take(findings.len()).last()?;
    (explainer(&root).is_none() && findings[root].role != Role::Noise).then_some(root)
}

fn parts(findings: &[Finding], position: usize, is_nested: bool) -> impl Iterator<Item = Item> {
    let finding = &findings[position];
    let hops = if finding.frames.is_empty() { finding.chain.len() } else { 0 };
    let cause = (hops > 0 && finding.cause.is_some()).then_some(Part::Cause);
    let frames = (0..finding.frames.len().min(MAX_FRAMES)).map(Part::Frame);
    let parts =
        [Part::Heading].into_iter().chain((0..hops).map(Part::Hop)).chain(cause).chain(frames);
    parts.map(move |part| Item::Finding { position, part, is_nested })
}
