//! Across programs and machines: which findings are causes, which their consequences, and which
//! passed by themselves.

use std::cmp::Reverse;

use super::blame::{self, Weighed, Weight};
use super::course::{Course, LAST_LINES};
use super::draft::Draft;
use super::finding::Finding;
use super::fix::Basis;
use super::ledger::Ledger;
use super::order::{Ranked, Tier};
use crate::catalog::{Catalog, Retry};
use crate::knowledge::programs::{OTHER, Program, SYSTEMD, Serves};
use crate::message::{Role, Severity};

/// Only the strongest roots are tried as explanations.
const MAX_EXPLAINING: usize = 50;
/// An unknown error that is logged less often does not keep its program from working.
const MIN_REPEATS: u64 = 3;
/// Whoever pastes so little wants to hear that it is harmless.
const SHORT_PASTE_LINES: u64 = 3;
const LONG_LOG_LINES: u64 = 50;
const START_SECONDS: i32 = 120;

/// Roots, then symptoms, then noise. Where only the command line speaks, the order stays.
pub fn assign(catalog: &Catalog, ledger: &Ledger, ranked: Vec<Ranked>) -> Vec<Finding> {
    let has_daemon = ranked.iter().any(|(_, draft)| draft.daemon().is_some());
    let mut all = Vec::from_iter(ranked.into_iter().filter_map(|it| weigh(catalog, ledger, it)));
    if has_daemon {
        all.sort_by_key(precedence);
        for position in 0..all.len() {
            all[position].explained_by = explanation(position, &all, ledger);
        }
        settle(&mut all);
    }
    // A consequence that nothing here explains still has the best advice there is.
    let explaining = foldhash::HashSet::from_iter(all.iter().filter_map(|it| it.explained_by));
    all.sort_by_key(|it| {
        let Finding { role, key, .. } = it.draft.finding;
        let leads = it.weight > Weight::Consequence || explaining.contains(&key);
        (role == Role::Noise, it.explained_by.is_some(), has_daemon && ledger.sources > 1 && !leads)
    });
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

fn retry_of(draft: &Draft) -> Option<Retry> {
    draft.finding.fix.as_ref().and_then(|fix| fix.retry)
}

/// `None` for what is not worth a line.
fn weigh<'a>(catalog: &Catalog, ledger: &Ledger, ranked: Ranked<'a>) -> Option<Weighed<'a>> {
    let (tier, mut draft) = ranked;
    let (error, has_fix) = (&draft.entry.error, draft.finding.fix.is_some());
    let is_known = (draft.basis.is_specific() && retry_of(&draft) != Some(Retry::Yes))
        || (draft.has_exact_hop() && tier >= Tier::Logged && has_fix);
    // Beside the machines' own logs, `kops validate` only says that something is wrong.
    let is_echo = !ledger.nodes.is_empty() && ledger.sources > 1 && draft.waits_for_cluster();
    let weight = if is_echo { Weight::Consequence } else { weight_of(&draft, is_known) };
    let signed = error.causes.first().map(|it| &catalog.causes[it.hit.position].signature);
    let is_relayed = |it: &&Program| error.program.is_some_and(|printer| printer.needs(it));
    let relayed = signed.and_then(|it| it.program_at_fault()).filter(is_relayed);
    let at_fault = relayed.filter(|_| is_known).or(error.program);
    // A fault that no retry mends may be logged only once, but a state is there while it holds.
    let stays = is_known
        && retry_of(&draft) == Some(Retry::No)
        && draft.about().is_none()
        && !draft.entry.sightings.iter().all(|it| it.is_overcome);
    let would_repeat = weight == Weight::Consequence || (!has_fix && draft.later_lines > 0);
    let has_passed =
        (draft.course > Course::GoesOn && !stays) || (draft.is_outlived && would_repeat);
    let is_of_cluster = draft.daemon().is_some()
        || (error.program.is_none() && draft.entry.source.context.origin.is_on_machine);
    if is_of_cluster && (has_passed || (!is_known && is_stray(&draft, weight, ledger))) {
        draft.finding.role = Role::Noise;
    } else if weight == Weight::Consequence && draft.finding.role == Role::Root {
        draft.finding.role = Role::Symptom;
    }
    // Healthy programs warn all the time, and healthy pods have had events.
    let is_trifle = draft.finding.severity == Severity::Info
        || (!has_fix && weight == Weight::Hint)
        || draft.about().is_some_and(|about| about.is_event && (has_passed || !is_known));
    let is_asked_about = ledger.sources == 1
        && draft.entry.source.context.last_line <= SHORT_PASTE_LINES
        && draft.about().is_none();
    let is_dropped =
        is_of_cluster && draft.finding.role == Role::Noise && is_trifle && !is_asked_about;
    (!is_dropped).then_some(Weighed { draft, weight, at_fault, explained_by: None })
}

fn weight_of(draft: &Draft, is_known: bool) -> Weight {
    let finding = &draft.finding;
    let is_fatal = draft.occurrence().is_fatal() || draft.is_last_word;
    let is_bare_state = draft.about().is_some_and(|about| !about.is_event) && !is_known;
    match () {
        () if draft.basis == Basis::Consequence || is_bare_state => Weight::Consequence,
        () if is_known && draft.course > Course::GoesOn => Weight::General,
        () if is_known && is_fatal => Weight::KnownFatal,
        () if is_known => Weight::Known,
        () if is_fatal => Weight::UnknownFatal,
        () if finding.fix.is_some() && finding.severity >= Severity::Warning => Weight::General,
        () if finding.severity >= Severity::Error => Weight::UnknownError,
        () => Weight::Hint,
    }
}

/// Whether an unknown error is one of those that every dump is full of.
fn is_stray(draft: &Draft, weight: Weight, ledger: &Ledger) -> bool {
    let (origin, found) = (&draft.entry.source.context.origin, draft.occurrence());
    let (is_dump, ends_log) = (ledger.sources > 1, draft.later_lines <= LAST_LINES);
    let is_unprofiled = |program: &Program| program.is(OTHER) || program.is(SYSTEMD);
    match weight {
        // While a cluster starts, its programs mention what they wait for.
        Weight::Consequence => {
            let times = &draft.finding.times;
            let lasted = times.last().zip(times.first()).map(|(last, first)| last.since(*first));
            draft.finding.severity == Severity::Info
                && draft.entry.source.context.last_line > LONG_LOG_LINES
                && lasted.is_some_and(|seconds| seconds < START_SECONDS)
        }
        // sshd, cron and the applications count only by what a pod has died of.
        _ if draft.entry.error.program.is_none_or(is_unprofiled) => {
            let has_died = weight == Weight::UnknownFatal
                && !draft.pods.is_empty()
                && (draft.is_last_word || ends_log || found.frames.is_some());
            (is_dump || origin.is_on_machine) && !has_died
        }
        _ if weight >= Weight::UnknownFatal => is_dump && draft.finding.severity == Severity::Info,
        _ => {
            // A line without a level may only mention an error.
            let is_marked = found.level.is_some() || draft.finding.fix.is_some();
            let counts = draft.most_in_one_log >= MIN_REPEATS || (is_marked && ends_log);
            is_dump && (!counts || draft.finding.severity == Severity::Info)
        }
    }
}

/// The surest first, and of those the earliest in the order in which a cluster comes up.
fn precedence(weighed: &Weighed) -> impl Ord + use<> {
    let Weighed { draft, weight, at_fault, .. } = weighed;
    // Whatever fails, the nodes' programs complain of it too.
    let is_echo =
        *weight == Weight::Consequence && at_fault.is_none_or(|it| it.serves != Serves::Cluster);
    let is_relayed = *at_fault != draft.entry.error.program;
    let is_foreign = draft.daemon().is_some_and(|daemon| !daemon.is_built_from_kops());
    let severity = is_foreign.then_some(draft.finding.severity);
    let stage = at_fault.map_or(u32::MAX, |program| program.stage);
    let is_noise = draft.finding.role == Role::Noise;
    (is_noise, Reverse(*weight), is_echo, stage, is_relayed, Reverse(severity))
}

fn explanation(position: usize, all: &[Weighed], ledger: &Ledger) -> Option<u64> {
    let other = Some(&all[position]).filter(|it| it.draft.finding.role != Role::Noise)?;
    let key = other.draft.finding.key;
    let roots = all.iter().take(MAX_EXPLAINING).filter(|it| {
        let Finding { role, key: own, .. } = it.draft.finding;
        role == Role::Root && own != key && it.explained_by != Some(key)
    });
    blame::explaining(other, &Vec::from_iter(roots), ledger).map(|root| root.draft.finding.key)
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
