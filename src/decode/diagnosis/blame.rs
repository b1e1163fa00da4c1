//! Which root explains a finding.

use super::draft::Draft;
use super::ledger::Ledger;
use super::states::is_crash;
use crate::knowledge::marks::MARKS;
use crate::knowledge::programs::{KERNEL, OTHER, Program, Serves};
use crate::knowledge::suspects;

/// Of a root's pods, this many are looked for in another finding's text.
const MAX_SOUGHT_PODS: usize = 64;

/// How surely a finding is a fault in its own right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    Hint,
    UnknownError,
    Consequence,
    /// A common kind of error, or a known fault that has stopped showing.
    General,
    UnknownFatal,
    Known,
    KnownFatal,
}

pub struct Weighed<'a> {
    pub draft: Draft<'a>,
    pub weight: Weight,
    /// The program whose failure it is, which may not be the one that logged it.
    pub at_fault: Option<&'static Program>,
    /// The key of the finding that explains it.
    pub explained_by: Option<u64>,
}

/// `roots` come the surest first.
pub fn explaining<'r, 'a>(
    other: &Weighed,
    roots: &[&'r Weighed<'a>],
    ledger: &Ledger,
) -> Option<&'r Weighed<'a>> {
    if let Some(root) = in_same_pod(other, roots) {
        return Some(root);
    }
    let slug = other.draft.finding.fix.as_ref().map_or("", |fix| &fix.slug);
    let suspects = suspects::of(slug);
    let able = roots.iter().copied().filter(|root| root.explains(other, &suspects, ledger));
    let able = Vec::from_iter(able);
    // Where it also shows on a machine that no root accounts for, there is more to be found.
    let is_covered = |node: &&str| able.iter().any(|root| root.draft.nodes.contains(node));
    let is_whole = able.iter().any(|root| root.is_felt_everywhere(other, ledger))
        || other.draft.nodes.iter().all(is_covered);
    able.first().copied().filter(|_| is_whole)
}

/// A pod's own log, or another of its states, says more than anything elsewhere.
fn in_same_pod<'r, 'a>(other: &Weighed, roots: &[&'r Weighed<'a>]) -> Option<&'r Weighed<'a>> {
    let (pods, text) = (&other.draft.pods, other.draft.occurrence().whole());
    let roots = roots.iter().copied().filter(|root| root.weight >= Weight::UnknownFatal);
    let mut roots = roots.filter(|_| other.weight == Weight::Consequence);
    let Some(about) = other.draft.about() else {
        // kubelet names the pod that it cannot keep running.
        let is_named = |pod: &&str| text.contains(&format!("/{pod}\""));
        return roots.find(|root| root.draft.pods.iter().take(MAX_SOUGHT_PODS).any(is_named));
    };
    let is_in = |root: &Weighed| !root.draft.pods.is_disjoint(pods);
    if is_crash(&about.reason, &text) {
        // A static pod's log is a file of its node.
        let is_static = |root: &Weighed| {
            let (own, nodes) = (other.pods_program(), &root.draft.nodes);
            (root.draft.pods.is_empty() && own.is_some() && root.is_logged_by(own))
                && (nodes.is_empty() || other.draft.nodes.is_empty() || root.shares_node(other))
        };
        return roots.find(|root| is_in(root) || is_static(root));
    }
    let is_covered = pods.iter().all(|pod| roots.clone().any(|it| it.draft.pods.contains(pod)));
    roots.find(|root| is_covered && is_in(root))
}

impl Weighed<'_> {
    fn is_logged_by(&self, host: Option<&Program>) -> bool {
        let own = self.draft.entry.error.program;
        own == host || host.is_some_and(|host| host.guests().any(|guest| Some(guest) == own))
    }

    /// The program that runs in the pod whose state this is.
    fn pods_program(&self) -> Option<&'static Program> {
        self.draft.about().and(self.draft.pods.first()).and_then(|pod| Program::of_pod(pod))
    }

    fn shares_node(&self, other: &Self) -> bool {
        !self.draft.nodes.is_disjoint(&other.draft.nodes)
    }

    /// One control-plane node of three is missed by those that call it, but stops no pod or node.
    fn is_felt_everywhere(&self, other: &Self, ledger: &Ledger) -> bool {
        let nodes = &self.draft.nodes;
        let on_control_plane = nodes.iter().filter(|node| ledger.is_control_plane(node)).count();
        let is_minority = on_control_plane == nodes.len() && 2 * nodes.len() < ledger.control_plane;
        let is_central =
            on_control_plane > 0 || self.at_fault.is_some_and(|it| it.serves == Serves::Cluster);
        nodes.is_empty() || (is_central && !(is_minority && other.draft.about().is_some()))
    }

    /// Whether its failure can be felt where `other` was logged.
    fn reaches(&self, other: &Self, ledger: &Ledger) -> bool {
        let is_anywhere = other.draft.nodes.is_empty()
            && other.at_fault.is_some_and(|it| it.serves != Serves::Cluster && !it.is(OTHER));
        is_anywhere || self.shares_node(other) || self.is_felt_everywhere(other, ledger)
    }

    /// `suspects` are those that `other` points to.
    fn explains(&self, other: &Self, suspects: &[&Program], ledger: &Ledger) -> bool {
        let printer = other.draft.entry.error.program;
        let Some((own, sufferer)) = self.at_fault.zip(printer) else { return false };
        let is_same_log = own == sufferer
            && self.draft.about().is_none()
            && self.weight >= Weight::UnknownFatal
            && self.draft.nodes.is_superset(&other.draft.nodes)
            && (!own.is(OTHER) || !self.draft.pods.is_disjoint(&other.draft.pods));
        let is_upstream = own != sufferer && self.reaches(other, ledger);
        match other.weight {
            // Everything depends on the kernel, which always has something to complain of.
            _ if own.is(KERNEL) && self.weight < Weight::General => false,
            _ if other.draft.waits_for_cluster() => {
                is_upstream && own.is_daemon() && self.weight >= Weight::General
            }
            Weight::Consequence => {
                let is_needed = match suspects {
                    [] => other.pods_program().unwrap_or(sufferer).needs(own),
                    _ => {
                        suspects.iter().any(|it| *it == own || it.depends_on(own))
                            || (other.draft.about().is_none() && sufferer.depends_on(own))
                    }
                };
                is_same_log || (is_upstream && is_needed)
            }
            // The same failure, as a program that depends on it passes it on.
            weight if weight >= Weight::Known && other.at_fault != Some(sufferer) => {
                other.at_fault == Some(own) && self.draft.entry.error.program == Some(own)
            }
            _ if !sufferer.is_daemon() => false,
            Weight::Known | Weight::KnownFatal => false,
            weight => {
                // A program that dies of something else than a failed call has a fault of its own.
                let may_follow = weight != Weight::UnknownFatal
                    || MARKS.failed_calls.is_in(&other.draft.occurrence().whole().to_lowercase());
                let is_weighty = self.weight >= weight.min(Weight::General);
                (is_upstream && may_follow && is_weighty && sufferer.depends_on(own))
                    || (is_same_log && self.weight > weight && weight != Weight::General)
            }
        }
    }
}
