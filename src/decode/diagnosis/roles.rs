//! Across programs and machines: which findings are causes, which their consequences, and which
//! passed by themselves.

use std::cmp::Reverse;

use super::draft::Draft;
use super::finding::Finding;
use super::fix::Basis;
use super::ledger::{Course, Ledger};
use super::order::{Ranked, Tier};
use crate::catalog::{Catalog, Retry};
use crate::knowledge::programs::{OTHER, Program, Serves};
use crate::message::{Role, Severity};

/// One unknown error counts in a dump only if its log ends this soon after it.
const LAST_LINES: u64 = 5;
/// Only the strongest roots are tried as explanations.
const MAX_EXPLAINING: usize = 50;

/// How surely a finding is a fault in its own right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Hint,
    UnknownError,
    Consequence,
    /// A common kind of error, or a known fault that has stopped showing.
    General,
    UnknownFatal,
    Known,
    KnownFatal,
}

struct Weighed<'a> {
    draft: Draft<'a>,
    weight: Weight,
    /// The program whose failure it is, which may not be the one that logged it.
    at_fault: Option<&'static Program>,
    is_dropped: bool,
    /// The key of the finding that explains it.
    explained_by: Option<u64>,
}

/// Roots, then symptoms, then noise. Where only the command line speaks, the order stays.
pub fn assign(catalog: &Catalog, ledger: &Ledger, ranked: Vec<Ranked>) -> Vec<Finding> {
    let has_daemon = ranked.iter().any(|(_, draft)| draft.daemon().is_some());
    let mut all: Vec<Weighed> = ranked.into_iter().map(|it| weigh(catalog, ledger, it)).collect();
    all.retain(|it| !it.is_dropped);
    if has_daemon {
        all.sort_by_key(Weighed::precedence);
        for position in 0..all.len() {
            all[position].explained_by = explanation(position, &all, ledger);
        }
        settle(&mut all);
    }
    // A consequence that nothing here explains still has the best advice there is.
    all.sort_by_key(|it| (it.draft.finding.role == Role::Noise, it.explained_by.is_some()));
    let keys: Vec<u64> = all.iter().take(MAX_EXPLAINING).map(|it| it.draft.finding.key).collect();
    let finish = |Weighed { draft: Draft { mut finding, .. }, explained_by, .. }| {
        finding.symptom_of = explained_by.and_then(|key| keys.iter().position(|own| *own == key));
        if finding.role == Role::Noise {
            finding.severity = finding.severity.min(Severity::Warning);
        }
        finding
    };
    all.into_iter().map(finish).collect()
}

fn weigh<'a>(catalog: &Catalog, ledger: &Ledger, (tier, mut draft): Ranked<'a>) -> Weighed<'a> {
    let (error, finding) = (&draft.entry.error, &draft.finding);
    let retry = finding.fix.as_ref().and_then(|fix| fix.retry);
    let is_known = (draft.basis.is_specific() && retry != Some(Retry::Yes))
        || (draft.has_exact_hop() && tier >= Tier::Logged && finding.fix.is_some());
    let is_fatal = draft.occurrence().is_fatal();
    let weight = match () {
        () if draft.basis == Basis::Consequence => Weight::Consequence,
        () if is_known && draft.course > Course::GoesOn => Weight::General,
        () if is_known && is_fatal => Weight::KnownFatal,
        () if is_known => Weight::Known,
        () if is_fatal => Weight::UnknownFatal,
        () if finding.fix.is_some() && finding.severity >= Severity::Warning => Weight::General,
        () if finding.severity >= Severity::Error => Weight::UnknownError,
        () => Weight::Hint,
    };
    let signed = error
        .causes
        .first()
        .and_then(|it| catalog.causes[it.hit.position].signature.program_at_fault());
    let is_relayed = |it: &&Program| error.program.is_some_and(|printer| printer.needs(it));
    let at_fault = signed.filter(is_relayed).filter(|_| is_known).or(error.program);
    let is_dump = ledger.sources > 1;
    let is_stray = is_dump
        && !is_known
        && weight != Weight::Consequence
        && (error.program.is_none_or(|program| program.is(OTHER) && !is_fatal)
            || finding.severity == Severity::Info
            || (weight < Weight::UnknownFatal
                && finding.count == 1
                && draft.later_lines > LAST_LINES));
    let has_passed = draft.course > Course::GoesOn && !(is_known && retry == Some(Retry::No));
    if draft.daemon().is_some() && (has_passed || is_stray) {
        draft.finding.role = Role::Noise;
    } else if weight == Weight::Consequence && draft.finding.role == Role::Root {
        draft.finding.role = Role::Symptom;
    }
    // Healthy programs warn all the time.
    let is_dropped = draft.daemon().is_some()
        && draft.finding.role == Role::Noise
        && (draft.finding.severity == Severity::Info
            || (draft.finding.fix.is_none() && weight == Weight::Hint));
    Weighed { draft, weight, at_fault, is_dropped, explained_by: None }
}

impl Weighed<'_> {
    /// The surest first, and of those the earliest in the order in which a cluster comes up.
    fn precedence(&self) -> impl Ord + use<> {
        let program = self.at_fault;
        // Whatever fails, the nodes' programs complain of it too.
        let is_echo = self.weight == Weight::Consequence
            && program.is_none_or(|it| it.serves != Serves::Cluster);
        let is_relayed = program != self.draft.entry.error.program;
        let is_foreign = self.draft.daemon().is_some_and(|daemon| !daemon.is_built_from_kops());
        let severity = is_foreign.then_some(self.draft.finding.severity);
        let stage = program.map_or(u32::MAX, |program| program.stage);
        (
            self.draft.finding.role == Role::Noise,
            Reverse(self.weight),
            is_echo,
            stage,
            is_relayed,
            Reverse(severity),
        )
    }

    fn is_root(&self) -> bool {
        self.draft.finding.role == Role::Root
    }

    /// Whether its failure can be felt where `other` was logged.
    fn reaches(&self, other: &Self, ledger: &Ledger) -> bool {
        let (own, others) = (&self.draft.nodes, &other.draft.nodes);
        self.at_fault.is_some_and(|program| program.serves == Serves::Cluster)
            || own.is_empty()
            || own.iter().any(|node| ledger.nodes.get(*node) == Some(&true))
            || (other.at_fault.is_some_and(|it| it.serves != Serves::Cluster) && others.is_empty())
            || (!others.is_empty() && others.is_subset(own))
    }

    fn explains(&self, other: &Self, ledger: &Ledger) -> bool {
        let Some((own, sufferer)) = self.at_fault.zip(other.draft.entry.error.program) else {
            return false;
        };
        let is_same_log = own == sufferer && self.draft.nodes.is_superset(&other.draft.nodes);
        let is_upstream = own != sufferer && self.reaches(other, ledger);
        let is_known = other.weight >= Weight::Known;
        match other.weight {
            Weight::Consequence => {
                (is_upstream && sufferer.needs(own))
                    || (is_same_log && self.weight >= Weight::UnknownFatal)
            }
            // The same failure, as a program that depends on it passes it on.
            _ if is_known && other.at_fault != Some(sufferer) => {
                other.at_fault == Some(own) && self.draft.entry.error.program == Some(own)
            }
            _ if !sufferer.is_daemon() => {
                is_upstream
                    && own.is_daemon()
                    && self.weight >= Weight::General
                    && other.draft.waits_for_cluster()
            }
            _ if is_known => false,
            _ => {
                (is_upstream
                    && sufferer.depends_on(own)
                    && self.weight >= other.weight.min(Weight::General))
                    || (is_same_log
                        && self.weight >= Weight::UnknownFatal
                        && self.weight > other.weight
                        && other.weight != Weight::General)
            }
        }
    }
}

impl Draft<'_> {
    /// Whether it is the command line's word that the cluster is not up.
    fn waits_for_cluster(&self) -> bool {
        let is_about_cluster = |path: &str| {
            path.contains("validat") && !path.contains("apis/") || path.contains("instancegroups/")
        };
        self.finding.chain.iter().any(|hop| is_about_cluster(&hop.file_path))
    }
}

fn explanation(position: usize, all: &[Weighed], ledger: &Ledger) -> Option<u64> {
    let other = Some(&all[position]).filter(|it| it.draft.finding.role != Role::Noise)?;
    let roots = all
        .iter()
        .enumerate()
        .take(MAX_EXPLAINING)
        .filter(|(at, it)| *at != position && it.is_root());
    let mut roots = roots.filter(|(_, it)| it.explained_by != Some(other.draft.finding.key));
    roots.find(|(_, root)| root.explains(other, ledger)).map(|(_, root)| root.draft.finding.key)
}

/// Each symptom goes under the root at the end of its line, and an old fault that explains nothing
/// is noise.
fn settle(all: &mut [Weighed]) {
    let above: foldhash::HashMap<u64, u64> =
        all.iter().filter_map(|it| Some((it.draft.finding.key, it.explained_by?))).collect();
    let roots: foldhash::HashSet<u64> = above.values().copied().collect();
    for weighed in all {
        let finding = &mut weighed.draft.finding;
        let line = std::iter::successors(weighed.explained_by, |key| above.get(key).copied());
        weighed.explained_by = line.take(MAX_EXPLAINING).find(|key| !above.contains_key(key));
        if weighed.explained_by.is_some() {
            finding.role = Role::Symptom;
        } else if weighed.draft.course == Course::StoppedLongAgo
            && !roots.contains(&finding.key)
            && weighed.draft.entry.error.program.is_some_and(Program::is_daemon)
        {
            finding.role = Role::Noise;
        }
    }
}
