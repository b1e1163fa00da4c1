//! Gives each site and cause a slug of its own.

use foldhash::HashMap;

use super::bug::KnownBug;
use super::cause::Cause;
use super::layer::Layer;
use super::merge::{Row, SiteTable};
use super::supplied::Supplied;
use crate::message::identity;

/// How strong a wish for a slug is, from the weakest on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Open,
    BuiltInSite,
    BuiltInCause,
    Seed,
}

/// A slug, the id that asks for it, and its claim.
type Wish<'a> = (&'a str, &'a str, Claim);

/// Built-in slugs are reserved, the seeds' before ours. Other ids that clash all get a suffix.
/// Returns, by [`Entry::row`](super::Entry::row), the slugs that are not the entry's own.
pub fn settle(sites: &SiteTable, causes: &[Cause], bugs: &[KnownBug]) -> Vec<Option<Box<str>>> {
    let of_sites = sites.rows.iter().map(|row| wish_of_site(sites, row));
    let of_causes = causes.iter().map(|cause| {
        let is_ours = cause.bodies.iter().any(|body| body.layer() == Layer::BuiltIn);
        (&*cause.wished_slug, &*cause.id, if is_ours { Claim::BuiltInCause } else { Claim::Open })
    });
    let of_bugs = bugs.iter().map(|bug| (bug.slug(), bug.id(), Claim::BuiltInCause));
    let wishes: Vec<Wish> = of_sites.chain(of_causes).chain(of_bugs).collect();
    // For each slug: the best claim, its id, and whether another id claims it as strongly.
    let mut holders: HashMap<&str, (Claim, &str, bool)> =
        HashMap::with_capacity_and_hasher(wishes.len(), <_>::default());
    for &(slug, id, claim) in &wishes {
        let holder = holders.entry(slug).or_insert((claim, id, false));
        if claim > holder.0 {
            *holder = (claim, id, false);
        } else if claim == holder.0 && id != holder.1 {
            holder.2 = true;
        }
    }
    let settled = |(number, &(slug, id, _)): (usize, &Wish)| {
        let (_, owner, is_contested) = holders[slug];
        if owner != id || is_contested {
            return Some(identity::suffixed(slug, id).into());
        }
        (slug != sites.names(sites.rows.get(number)?).slug).then(|| slug.into())
    };
    wishes[..sites.rows.len() + causes.len()].iter().enumerate().map(settled).collect()
}

fn wish_of_site<'a>(sites: &'a SiteTable, row: &'a Row) -> Wish<'a> {
    let names = sites.names(row);
    let own = row.advice.iter().map(|at| &sites.supplied[*at]).filter(|item| item.id == names.id);
    let claim = |item: &Supplied| match item.layer() {
        Layer::Seed => Claim::Seed,
        Layer::BuiltIn => Claim::BuiltInSite,
        Layer::ErrLookup | Layer::User => Claim::Open,
    };
    match own.rev().max_by_key(|item| claim(item)) {
        Some(item) if item.layer() != Layer::ErrLookup => (&item.slug, names.id, claim(item)),
        _ => (names.slug, names.id, Claim::Open),
    }
}
