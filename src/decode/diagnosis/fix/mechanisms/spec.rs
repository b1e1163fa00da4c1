//! A field, machine type or feature flag that this release does not have.

use super::signs::Signs;
use super::skew::{Gap, Skew};
use crate::decode::diagnosis::fix::candidate::Candidate;
use crate::decode::diagnosis::fix::situation::Situation;
use crate::history::{Releases, vocabulary};

pub fn field(situation: Situation, signs: &Signs) -> Option<Candidate> {
    // Other programs refuse fields in the same words.
    let is_kops = !situation.chain.is_empty() || situation.program().is_some();
    let in_file = signs.get("field").filter(|_| is_kops);
    let name = in_file.or(signs.get("field-to-set"))?;
    let is_path = name.starts_with("spec.");
    let having = match is_path {
        true => vocabulary::field(name),
        false => vocabulary::fields_named(name).into_iter().map(|(_, having)| having).collect(),
    };
    // A bare name may only be misplaced, and `--set` has paths of its own for some fields.
    let is_proven = |skew: &Skew| skew.is_sure() || (is_path && in_file.is_some());
    let skew = Skew::of(having, situation).filter(is_proven)?;
    Some(skew.candidate("field", [("field", name.into())], None))
}

pub fn machine_type(situation: Situation, signs: &Signs) -> Option<Candidate> {
    let name = signs.get("machine-type")?;
    let skew = Skew::of(vocabulary::machine_type(name), situation)?;
    // Later releases say the same of a type that the region lacks.
    let has_list = |yours: Releases| (yours - vocabulary::listing_machine_types()).is_empty();
    (skew.is_sure() || situation.releases().is_some_and(has_list))
        .then(|| skew.candidate("machine-type", [("machine_type", name.into())], None))
}

pub fn feature_flag(situation: Situation, signs: &Signs) -> Option<Candidate> {
    let name = signs.get("feature-flag")?;
    let skew = Skew::of(vocabulary::feature_flag(name), situation)?;
    let mut candidate = skew.candidate("feature-flag", [("feature", name.into())], None);
    candidate.fix.is_harmless = matches!(skew.gap, Gap::Removed(_));
    Some(candidate)
}
