//! How likely an entry is to be the one that is wanted, whatever was typed.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::facets::tagged_cloud;
use super::knowledge::{COMMON_FAILURES, WEIGHTS};
use super::topics::Topic;
use crate::catalog::{Catalog, Entry, Layer, Subject};

/// The cases of so general a cause mention much that other entries are about.
const CATCH_ALL_SPECIFICITY: u32 = 10;

pub struct Standings {
    /// By slug of a common failure or a topic's entry: its place among those.
    places: HashMap<&'static str, usize>,
    /// By row, once it has been asked for.
    known: Vec<OnceLock<Standing>>,
}

#[derive(Clone, Copy)]
pub struct Standing {
    /// By which its score is multiplied.
    pub factor: f32,
    pub cloud: Option<&'static str>,
    /// A further factor, unless the query names a cloud.
    pub unnamed_cloud: f32,
    /// It is a site with advice that was written for another.
    pub is_borrowed: bool,
}

impl Standings {
    pub fn new(catalog: &Catalog) -> Self {
        let of_topics = Topic::all().iter().flat_map(|topic| topic.slugs.iter().copied());
        let mut places = HashMap::default();
        for slug in COMMON_FAILURES.iter().map(|failure| failure.slug).chain(of_topics) {
            let next = places.len();
            places.entry(slug).or_insert(next);
        }
        Self { places, known: catalog.entries().map(|_| OnceLock::new()).collect() }
    }

    pub fn of(&self, entry: Entry) -> Standing {
        *self.known[entry.row].get_or_init(|| {
            let cloud = tagged_cloud(entry);
            Standing {
                factor: self.factor(entry),
                cloud,
                unnamed_cloud: cloud
                    .and_then(|it| WEIGHTS.unnamed_cloud.get(it))
                    .map_or(1.0, |it| *it),
                is_borrowed: entry.site().is_some_and(|site| !site.is_documented_here()),
            }
        })
    }

    fn factor(&self, entry: Entry) -> f32 {
        let weights = &WEIGHTS.standing;
        if entry.has_layer(Layer::User) && entry.has_advice() {
            return weights.team;
        }
        if let Subject::Cause(cause) = entry.subject
            && cause.specificity <= CATCH_ALL_SPECIFICITY
        {
            return weights.catch_all;
        }
        if let Some(place) = self.places.get(entry.slug()) {
            let lateness = *place as f32 / self.places.len() as f32;
            return weights.commonest + (weights.common - weights.commonest) * lateness;
        }
        match entry.subject {
            Subject::Cause(cause) if cause.signature.is_for_daemons() => weights.daemon_cause,
            Subject::Cause(_) => weights.cause,
            Subject::Bug(_) => weights.bug,
            Subject::Site(site) if !site.has_advice() => weights.no_advice,
            Subject::Site(site) if site.title().is_some() => weights.titled,
            Subject::Site(_) => weights.untitled,
        }
    }

    /// Every row: the seeds, the common failures, the rest with advice first, and last the sites
    /// that repeat a message.
    pub fn order(&self, catalog: &Catalog) -> Vec<usize> {
        let mut shapes = foldhash::HashSet::default();
        let mut keys: Vec<_> = catalog
            .entries()
            .map(|entry| {
                let place = self.places.get(entry.slug()).copied();
                let is_seed = entry.has_layer(Layer::Seed)
                    && entry.site().is_some_and(|site| site.is_documented_here());
                let rank = if is_seed { 0 } else { place.map_or(usize::MAX, |place| place + 1) };
                let kind = match entry.subject {
                    _ if entry.has_layer(Layer::User) => 0,
                    Subject::Cause(_) => 1,
                    Subject::Site(site) if site.title().is_some() => 2,
                    Subject::Bug(_) => 3,
                    Subject::Site(_) => 4,
                };
                (false, rank, !entry.has_advice(), kind, entry.row)
            })
            .collect();
        keys.sort_unstable();
        for (is_repeat, rank, _, _, row) in &mut keys {
            let site = catalog.entry(*row).site();
            *is_repeat = site.is_some_and(|site| !shapes.insert(site.shape())) && *rank > 0;
        }
        keys.sort_by_key(|(is_repeat, _, lacks_advice, ..)| (*lacks_advice, *is_repeat));
        keys.into_iter().map(|(.., row)| row).collect()
    }
}
