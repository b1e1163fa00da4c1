//! A Kubernetes version outside the range that this kops runs.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::signs::Signs;
use crate::decode::diagnosis::fix::candidate::Candidate;
use crate::decode::diagnosis::fix::situation::Situation;
use crate::history::Release;

/// For each minor of kops, the oldest minor of Kubernetes that it accepts.
static OLDEST: LazyLock<BTreeMap<u64, u64>> = crate::knowledge::asset!("oldest-kubernetes.json");

pub fn unsupported(situation: Situation, signs: &Signs) -> Option<Candidate> {
    // The last line says only that an upgrade is required; the banner above it says of what.
    let around = signs.has("upgrade-required").then(|| Signs::of(situation.source.head()))?;
    let wanted = around.get("kubernetes-minor").and_then(|minor| minor.parse::<u64>().ok());
    let yours = situation.releases().and_then(|releases| {
        let (first, last) = (releases.first()?.minor().1, releases.last()?.minor().1);
        (first == last).then_some(first)
    });
    let minor = |number: u64| format!("1.{number}");
    let (name, kops, kubernetes) = match (wanted, yours) {
        (Some(wanted), _) if around.has("kubernetes-too-new") => {
            let is_known = wanted <= Release::newest().minor().1;
            (if is_known { "kubernetes-newer" } else { "kubernetes-newest" }, wanted, wanted)
        }
        (None, Some(yours)) if around.has("kubernetes-too-new") => {
            ("kubernetes-above-yours", yours, yours)
        }
        _ if !around.has("kubernetes-too-old") => return None,
        (Some(wanted), _) => {
            let dropped = OLDEST.iter().find(|(_, oldest)| **oldest > wanted)?.0;
            // Older releases than the table has do not check.
            OLDEST.get(&(dropped - 1))?;
            ("kubernetes-dropped", *dropped, wanted)
        }
        (None, Some(yours)) => ("kubernetes-below-yours", yours, *OLDEST.get(&yours)?),
        (None, None) => return None,
    };
    Some(Candidate::of_wording(name, [("kops", minor(kops)), ("kubernetes", minor(kubernetes))]))
}
