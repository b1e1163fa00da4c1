//! From an action that AWS denies to one of the cluster's roles, to where it is granted.

use std::sync::LazyLock;

use serde::Deserialize;

use super::signs::Signs;
use super::skew::{Gap, Skew};
use crate::decode::diagnosis::fix::candidate::{Basis, Candidate};
use crate::decode::diagnosis::fix::situation::Situation;
use crate::history::{Release, Releases, vocabulary};
use crate::knowledge::programs::KOPS;
use crate::knowledge::wording;

static ROLES: LazyLock<Vec<Role>> = crate::knowledge::asset!("iam-roles.json");

/// kops cuts a longer name, and ends it with a hyphen and a hash.
const MAX_ROLE_NAME: usize = 64;
const HASH_LENGTH: usize = 6;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Role {
    /// What its name has before the first dot.
    name: String,
    /// An instance role's key in `spec.additionalPolicies`. An addon's role has none.
    key: Option<String>,
    /// Pieces of the names of the functions that write its policy, in lower case.
    granters: Vec<String>,
    /// What it had by this release is no news.
    complete_since: String,
}

pub fn candidate(situation: Situation, signs: &Signs) -> Option<Candidate> {
    let (name, action) = (signs.get("denied-role")?, signs.get("denied-action")?);
    // Someone who runs kops on a node should use their own credentials, not widen its role.
    if signs.has("denied-by-other-policy") || situation.program().is_some_and(|it| it.is(KOPS)) {
        return None;
    }
    let (first, _) = name.split_once('.')?;
    let namespace = namespace_of(name);
    let is_this = |role: &&Role| match namespace {
        Some(namespace) => role.key.is_none() && namespace == "kube-system",
        None => role.key.is_some(),
    };
    let role = ROLES.iter().filter(is_this).find(|role| role.name == first);
    let wording = match role {
        Some(Role { key: Some(_), .. }) => "iam-instance-role",
        Some(_) => "iam-addon-role",
        None => namespace.map(|_| "iam-workload-role")?,
    };
    let values = [
        ("role", name.into()),
        ("action", action.into()),
        ("account", first.into()),
        ("namespace", namespace.unwrap_or_default().into()),
        ("resource", signs.get("denied-resource").unwrap_or_default().into()),
    ];
    let mut candidate = Candidate::of_wording(wording, values);
    (candidate.basis, candidate.yields_to_specific) = (Basis::Specific, true);
    if let Some(role) = role {
        candidate.splice("key", role.key.as_deref().unwrap_or_default());
        add_history(&mut candidate, role, action, situation);
    }
    if !signs.has("denied-resource") {
        candidate.splice("resource", "*");
    }
    Some(candidate)
}

/// Of a service account's role, `NAME.NAMESPACE.sa.CLUSTER`.
fn namespace_of(role: &str) -> Option<&str> {
    let cut = role.get(..MAX_ROLE_NAME - HASH_LENGTH).filter(|_| role.len() == MAX_ROLE_NAME);
    let cut = cut.and_then(|start| start.strip_suffix('-'));
    let mut parts = cut.unwrap_or(role).splitn(3, '.').skip(1);
    let (namespace, rest) = (parts.next()?, parts.next()?);
    (rest.starts_with("sa.") || (cut.is_some() && "sa".starts_with(rest))).then_some(namespace)
}

/// Says from which release kops grants the action to this role by itself.
fn add_history(candidate: &mut Candidate, role: &Role, action: &str, situation: Situation) {
    let is_own = |granter: &str| role.granters.iter().any(|it| granter.to_lowercase().contains(it));
    let grants = vocabulary::iam_grants(action).into_iter().filter(|(granter, _)| is_own(granter));
    let having: Releases = grants.map(|(_, having)| having).collect();
    if !having.contains(Release::newest()) {
        return;
    }
    let is_news = |since: Release| Some(since) > Release::named(&role.complete_since);
    let (name, since, leads) = match Skew::of(having, situation).map(|it| (it.gap, it.is_sure())) {
        Some((Gap::Newer(since), true)) if is_news(since) => {
            ("iam-gained-after-yours", since, true)
        }
        // An addon's role has no field in the spec, so the release is the lasting fix.
        Some((Gap::Newer(since), _)) if is_news(since) => ("iam-gained", since, role.key.is_none()),
        _ => ("iam-granted-already", Release::newest(), role.key.is_none()),
    };
    candidate.yields_to_specific = name != "iam-gained-after-yours";
    let at = usize::from(!leads);
    candidate.fix.steps.splice(at..at, wording::of(name).steps_with("release", &since.to_string()));
}
