//! A value of `--zones` that is no zone, or a zone that is newer than this release's list.

use super::signs::Signs;
use super::skew::Skew;
use super::typed::Typed;
use crate::decode::diagnosis::fix::candidate::Candidate;
use crate::decode::diagnosis::fix::names;
use crate::decode::diagnosis::fix::situation::Situation;
use crate::history::vocabulary;

const FLAGS: [&str; 3] = ["--zones", "--control-plane-zones", "--master-zones"];

pub fn refused(situation: Situation, signs: &Signs) -> Option<Candidate> {
    let is_unlisted = signs.has("zone-unlisted");
    let typed = (is_unlisted || signs.has("zone-refused")).then(|| Typed::before(situation))??;
    let zones_of = |flag| typed.values_of(flag).flat_map(|list| list.split(','));
    let given: Vec<_> =
        FLAGS.iter().flat_map(|flag| zones_of(flag).map(move |zone| (*flag, zone))).collect();
    let slip = |name: &str, is_wrong: fn(&str) -> bool| {
        let (flag, zone) = given.iter().find(|(_, zone)| is_wrong(zone))?;
        // GCE's regions end in a word and a digit, and its zones add a hyphen.
        let is_aws = zone.rsplit('-').next().is_some_and(|end| end.len() == 1);
        let example = format!("{zone}{}", if is_aws { "a" } else { "-b" });
        let values = [("flag", (*flag).into()), ("zone", (*zone).into()), ("example", example)];
        Some(Candidate::of_wording(name, values))
    };
    let newer = |(_, zone): &(&str, &str)| {
        let skew = Skew::of(vocabulary::zone(zone), situation).filter(|_| is_unlisted)?;
        Some(skew.candidate("zone", [("zone", (*zone).into())], None))
    };
    slip("zone-is-dns-name", |zone| zone.contains('.'))
        .or_else(|| slip("zone-is-region", names::is_region))
        .or_else(|| given.iter().find_map(newer))
}
