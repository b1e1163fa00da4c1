//! Where there are only consequences: which log to read next, on which machine, and how to get it.

use super::finding::Finding;
use super::ledger::Ledger;
use super::sighting::Sighting;
use super::states::is_crash;
use crate::catalog::steps;
use crate::decode::blocks::resources::Kind;
use crate::knowledge::programs::{KOPS, KUBELET, Program, Serves};
use crate::knowledge::suspects;
use crate::message::Role;

/// As the profiles say where a log is.
const CONTROL_PLANE_NODE: &str = "a control-plane node";
const NETWORK_PLUGIN: &str = "Next, read the log of the network plugin's pod: \
    `kubectl -n kube-system get pods -o wide` shows which one is failing.";
const POD_LOG: &str =
    "Next, read why the container ended: `kubectl -n <namespace> logs <pod> --previous`.";
const POD_EVENTS: &str =
    "Next, read the pod's events: `kubectl -n <namespace> describe pod <pod>`.";

/// Follows the consequence that points furthest down.
pub fn sentence(findings: &[Finding], ledger: &Ledger) -> Option<String> {
    let symptoms = findings.iter().filter(|finding| finding.role == Role::Symptom);
    let leads = symptoms.filter_map(|finding| {
        let entry = ledger.entries.iter().find(|entry| entry.key == finding.key)?;
        lead(finding, entry.sightings.first()?, ledger)
    });
    leads.min_by_key(|(stage, _)| *stage).map(|(_, sentence)| sentence)
}

fn lead(finding: &Finding, sighting: &Sighting, ledger: &Ledger) -> Option<(u32, String)> {
    let suspects = suspects::of(finding.fix.as_ref().map_or("", |fix| &fix.slug));
    // A row of `kops validate` names the machine that it misses.
    let missed = finding.chain.first().filter(|_| finding.program.as_deref() == Some(KOPS));
    let missed = missed.and_then(|hop| hop.values.first());
    let node = missed.map(|name| name.trim_matches('"')).or(sighting.node());
    let log_of = |program: &Program| {
        let rank = if missed.is_some() { u32::MAX - 1 } else { program.stage };
        Some((rank, log_of(program, node, ledger)))
    };
    match suspects[..] {
        [suspect] => return log_of(suspect),
        [first, ..] => return Some((first.stage, NETWORK_PLUGIN.into())),
        [] => {}
    }
    let about = sighting.about.as_ref()?;
    let subject = &about.subject;
    let names = [("namespace", &subject.namespace), ("pod", &subject.name)];
    let names = names.map(|(name, value)| (name.to_owned(), value.clone()));
    match subject.kind {
        // That a node is not ready says less than any other lead.
        Kind::Node => log_of(Program::named(KUBELET)?).map(|(_, text)| (u32::MAX - 1, text)),
        Kind::Pod if is_crash(&about.reason, &finding.text) => {
            let stage = Program::of_pod(&subject.name).map_or(u32::MAX, |program| program.stage);
            Some((stage, steps::fill(POD_LOG, &names).text))
        }
        Kind::Pod => Some((u32::MAX, steps::fill(POD_EVENTS, &names).text)),
        Kind::Other(_) => None,
    }
}

fn log_of(suspect: &Program, node: Option<&str>, ledger: &Ledger) -> String {
    let Program { name, log, .. } = suspect;
    let node = match suspect.serves {
        Serves::Node => node,
        _ if log.contains(CONTROL_PLANE_NODE) => node.filter(|node| ledger.is_control_plane(node)),
        _ => None,
    };
    let named = log.replace("the node", "<node>").replace(CONTROL_PLANE_NODE, "<node>");
    let log =
        node.map_or(log.clone(), |it| steps::fill(&named, &[("node".into(), it.into())]).text);
    format!("Next, read the log of {name}: {log}.")
}
