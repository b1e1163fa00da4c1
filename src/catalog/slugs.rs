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
    // For each slug, at its first wish: the best wish, and whether another id's is as strong.
    let mut holders: Vec<(usize, bool)> = (0..wishes.len()).map(|at| (at, false)).collect();
    let mut firsts = HashMap::with_capacity_and_hasher(wishes.len(), <_>::default());
    let file = |number: usize| {
        let (slug, id, claim) = wishes[number];
        let first = *firsts.entry(slug).or_insert(number);
        let (_, owner, best) = wishes[holders[first].0];
        if claim > best {
            holders[first] = (number, false);
        } else if first != number && claim == best && id != owner {
            holders[first].1 = true;
        }
        first
    };
    let firsts = Vec::from_iter((0..wishes.len()).map(file));
    let settled = |(number, &(slug, id, _)): (usize, &Wish)| {
        let (best, is_contested) = holders[firsts[number]];
        let (_, owner, _) = wishes[best];
        if (best != number && owner != id) || is_contested {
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
