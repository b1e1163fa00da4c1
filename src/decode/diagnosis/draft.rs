//! A finding with what its order and its role are decided by.

use std::collections::BTreeSet;

use super::course::Course;
use super::finding::{Finding, MatchKind};
use super::fix::{Advisor, Basis, Situation};
use super::hops;
use super::ledger::{Entry, Ledger};
use super::sighting::{Sighting, places_of};
use super::site_scores::Setting;
use super::sites::SiteChooser;
use super::states::About;
use super::tally::Times;
use crate::catalog::{Catalog, Printer, Site};
use crate::decode::blocks::wrapping::unwrapped;
use crate::decode::lines::Shape;
use crate::decode::matching::{Matcher, Occurrence};
use crate::history::PrintedBy;
use crate::knowledge::marks::{Level, MARKS};
use crate::knowledge::programs::{OTHER, Program, Serves};
use crate::message::{Role, Severity};

pub struct Draft<'a> {
    pub entry: &'a Entry,
    pub finding: Finding,
    /// What its fix rests on.
    pub basis: Basis,
    pub course: Course,
    /// The machines on which it goes on, or else all that had it.
    pub nodes: BTreeSet<&'a str>,
    /// Those that logged it, or that it is a state of.
    pub pods: BTreeSet<&'a str>,
    /// It ends the log of a pod that keeps crashing.
    pub is_last_word: bool,
    /// Every machine went on for long without it.
    pub is_outlived: bool,
    pub most_in_one_log: u64,
    /// The lines that its source went on for without it.
    pub later_lines: u64,
    pub arrival: usize,
}

impl Draft<'_> {
    pub fn occurrence(&self) -> &Occurrence {
        &self.entry.error.occurrence
    }

    /// Set for the state of a pod or a node.
    pub fn about(&self) -> Option<&About> {
        self.entry.sightings.first()?.about.as_deref()
    }

    pub fn daemon(&self) -> Option<&'static Program> {
        self.entry.error.program.filter(|program| program.is_daemon())
    }

    /// Whether it is the command line's word that the cluster is not up.
    pub fn waits_for_cluster(&self) -> bool {
        let mut paths = self.finding.chain.iter().map(|hop| &hop.file_path);
        self.daemon().is_none() && paths.any(|it| MARKS.waits_for_cluster.beginning(it).is_some())
    }

    pub fn has_exact_hop(&self) -> bool {
        self.finding.chain.iter().any(|hop| hop.match_kind == MatchKind::Exact)
    }
}

pub struct Drafter<'a> {
    catalog: &'a Catalog,
    ledger: &'a Ledger,
    chooser: SiteChooser<'a>,
    advisor: Advisor<'a>,
    /// By the clues of every source.
    printed_by: Option<&'a PrintedBy>,
}

impl<'a> Drafter<'a> {
    pub fn new(
        matcher: &'a Matcher,
        ledger: &'a Ledger,
        printed_by: Option<&'a PrintedBy>,
    ) -> Self {
        let (catalog, chooser) = (&*matcher.catalog, SiteChooser::new(matcher));
        Self { catalog, ledger, chooser, advisor: Advisor::new(catalog), printed_by }
    }

    /// `entries` are one failure as several programs logged it. The most fundamental one leads.
    pub fn draft(&self, arrival: usize, entries: &[&'a Entry]) -> Option<Draft<'a>> {
        let course_of =
            |entry: &Entry| entry.sightings.iter().map(|it| self.ledger.course_of(it)).min();
        let stage =
            |entry: &Entry| entry.error.program.map(|it| (it.serves != Serves::Cluster, it.stage));
        let entry = *entries.iter().min_by_key(|entry| (course_of(entry), stage(entry)))?;
        let course = course_of(entry)?;
        let others = entries.iter().filter(|other| !std::ptr::eq(**other, entry));
        let sightings: Vec<&Sighting> =
            [&entry].into_iter().chain(others).flat_map(|it| &it.sightings).collect();
        let is_current =
            |it: &&Sighting| course > Course::GoesOn || self.ledger.course_of(it) == course;
        let mut current = Vec::from_iter(sightings.iter().copied().filter(is_current));
        let (mut finding, basis) = self.finding(entry);
        let courses = &self.ledger.courses;
        let is_outlived = current.iter().all(|it| courses.is_outlived(it));
        if basis == Basis::Consequence && !is_outlived {
            current.retain(|it| !courses.is_outlived(it));
        }
        let nodes = current.iter().filter_map(|it| self.ledger.node_of(it)).collect();
        let pods = current.iter().filter_map(|it| it.pod()).collect();
        let mut times = Times::default();
        entries.iter().flat_map(|it| &it.times.0).for_each(|time| times.add(*time));

        (finding.places, finding.count) = places_of(&sightings);
        (finding.spread, finding.times) = (self.ledger.spread(&nodes), times.0);
        let later_lines = sightings.iter().map(|it| it.later_lines).min()?;
        let subjects = current.iter().filter_map(|it| match &it.about {
            Some(about) => Some(about.subject.to_string()),
            None => it.pod().filter(|_| finding.program.is_none()).map(|pod| format!("pod {pod}")),
        });
        finding.subjects = Vec::from_iter(BTreeSet::from_iter(subjects));
        let is_last_word = finding.severity >= Severity::Error
            && current.iter().any(|it| courses.is_last_word(it));

        let most_in_one_log = sightings.iter().map(|it| it.count).max()?;
        Some(Draft {
            entry,
            finding,
            basis,
            course,
            nodes,
            pods,
            is_last_word,
            is_outlived,
            most_in_one_log,
            later_lines,
            arrival,
        })
    }

    fn finding(&self, entry: &Entry) -> (Finding, Basis) {
        let Entry { error, source, .. } = entry;
        let occurrence = &*error.occurrence;
        let whole = unwrapped(&occurrence.whole());
        let asked = self.catalog.asked_release.map(|release| PrintedBy {
            releases: release.into(),
            with_prereleases: release.into(),
            because: String::new(),
        });
        let printed_by = asked.as_ref().or(source.printed_by()).or(self.printed_by);
        let program =
            if let Printer::Known(program) = error.printer { Some(program) } else { None };
        let setting = Setting {
            occurrence,
            context: &source.context,
            cloud: source.cloud_for(&whole),
            program,
        };
        let sites = self.chooser.choose(setting);
        let chain = hops::chain(setting, &sites, printed_by.map(|it| it.releases));
        let situation = Situation {
            error,
            source,
            chain: &chain,
            whole: &whole,
            cloud: setting.cloud,
            printed_by,
        };
        let advised = self.advisor.advise(situation);
        let finding = Finding {
            line: occurrence.line,
            count: 1,
            text: text_of(occurrence, error.causes.first().map(|it| it.hit.matched.end)),
            severity: severity(occurrence, sites.first().map(|root| root[0]), advised.basis),
            program: advised
                .program
                .or(error.program)
                .filter(|it| !it.is(OTHER))
                .map(|it| it.name.clone()),
            role: Role::Root,
            places: Vec::new(),
            fix: advised.fix,
            cause: advised.cause,
            chain,
            related: Vec::new(),
            other_possibilities: advised.others,
            symptom_of: None,
            spread: None,
            subjects: Vec::new(),
            times: Vec::new(),
            member: occurrence.member.as_deref().map(unwrapped),
            frames: occurrence.frames.clone().unwrap_or_default(),
            key: entry.key,
        };
        (finding, advised.basis)
    }
}

/// `cause_end` is where its cause's match ends.
fn text_of(occurrence: &Occurrence, cause_end: Option<usize>) -> String {
    let mut text = unwrapped(&occurrence.text);
    let needs_fields = !occurrence.has_error_key || cause_end.is_some_and(|end| end > text.len());
    if needs_fields && !occurrence.fields.is_empty() {
        text.extend([" ", &occurrence.fields]);
    }
    if let Some(frame) = occurrence.frames.iter().flatten().next() {
        text += &format!("\nin {frame}");
    }
    text
}

fn severity(occurrence: &Occurrence, root: Option<Site>, basis: Basis) -> Severity {
    let is_chain = occurrence.links.len() > 1 || (root.is_some() && occurrence.cause.is_some());
    // A level before a message of kops's that has no header is a wrapper's.
    let level = occurrence.level.filter(|_| occurrence.header.is_some() || root.is_none());
    match (level, occurrence.shape) {
        _ if occurrence.frames.is_some() => Severity::Critical,
        (Some(Level::Fatal), _) => Severity::Critical,
        (Some(Level::Error), _) | (None, Shape::Failure | Shape::TableRow) => Severity::Error,
        (Some(Level::Warning), _) => Severity::Warning,
        (Some(Level::Info), _) if is_chain || basis.is_specific() => Severity::Warning,
        (Some(Level::Info), _) => Severity::Info,
        (None, _) => root.map_or(Severity::Error, Site::severity),
    }
}
