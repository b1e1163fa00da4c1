//! Chooses, for each hop, among the sites that share its text.
//!
//! Each site is scored on its own clues and on how well it fits its neighbours in the chain. Its
//! rank is that of the best whole chain through it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::site_scores::{DECISIVE, Setting, neighbour_score, own_score};
use crate::catalog::Site;
use crate::decode::matching::Matcher;
use crate::index::{CallGraph, function_key};
use crate::knowledge::programs::KOPS;
use crate::message::scope::package_of;

/// Comparing neighbours is quadratic, so only a hop's best sites are compared.
const MAX_COMPARED: usize = 48;

type Scored<'a> = Vec<(Site<'a>, i32)>;
type Reach<'a> = Rc<HashMap<&'a str, usize>>;

pub struct SiteChooser<'a> {
    matcher: &'a Matcher,
    graph: OnceCell<Option<CallGraph<'a>>>,
    reached: RefCell<HashMap<&'a str, Reach<'a>>>,
}

impl<'a> SiteChooser<'a> {
    pub fn new(matcher: &'a Matcher) -> Self {
        Self { matcher, graph: OnceCell::new(), reached: RefCell::default() }
    }

    /// For each hop, its possible sites from the likeliest on.
    pub fn choose(&self, setting: Setting) -> Vec<Vec<Site<'a>>> {
        let own: Vec<Scored> = (0..setting.occurrence.links.len())
            .map(|hop| self.scored_sites(setting, hop))
            .collect();
        let best_with =
            |entry: Site<'a>, neighbours: Option<(&Scored<'a>, &Vec<i32>)>, is_outer: bool| {
                let Some((sites, totals)) = neighbours else { return 0 };
                let fit =
                    |other| if is_outer { self.fit(other, entry) } else { self.fit(entry, other) };
                sites
                    .iter()
                    .zip(totals)
                    .take(MAX_COMPARED)
                    .map(|((other, score), total)| score + total + fit(*other))
                    .max()
                    .unwrap_or(0)
            };
        // The best that the hops outside, and those inside, can add to each site.
        let (mut outside, mut inside): (Vec<Vec<i32>>, Vec<Vec<i32>>) = (Vec::new(), Vec::new());
        let is_open = own.iter().any(|sites| sites.len() > 1);
        for hop in (0..own.len()).filter(|_| is_open) {
            let outer = hop.checked_sub(1).map(|outer| (&own[outer], &outside[outer]));
            outside
                .push(own[hop].iter().map(|(entry, _)| best_with(*entry, outer, true)).collect());
            let mirrored = own.len() - 1 - hop;
            let inner = hop.checked_sub(1).map(|inner| (&own[mirrored + 1], &inside[inner]));
            inside.push(
                own[mirrored].iter().map(|(entry, _)| best_with(*entry, inner, false)).collect(),
            );
        }
        inside.reverse();
        let added = |totals: &[Vec<i32>], hop: usize, site: usize| {
            totals.get(hop).map_or(0, |totals| totals[site])
        };
        let ranked = own.iter().enumerate().map(|(hop, sites)| {
            let totals = sites.iter().enumerate().map(|(site, (entry, score))| {
                (*entry, score + added(&outside, hop, site) + added(&inside, hop, site))
            });
            let mut totals: Vec<(Site, i32)> = totals.collect();
            totals.sort_by_key(|(_, total)| -total);
            totals
                .iter()
                .filter(|(_, total)| totals[0].1 - total < DECISIVE)
                .map(|(entry, _)| *entry)
                .collect()
        });
        ranked.collect()
    }

    fn scored_sites(&self, setting: Setting, hop: usize) -> Scored<'a> {
        let occurrence = setting.occurrence;
        let link = &occurrence.links[hop];
        let mut entries: Vec<Site> = self
            .matcher
            .rows_of(&link.matched)
            .iter()
            .map(|row| self.matcher.catalog.site(*row))
            .collect();
        // A record from another commit is the same site again, at a line that is not this
        // version's.
        if entries.iter().any(|entry| entry.indexed().is_some() && entry.program() == KOPS) {
            entries.retain(|entry| entry.indexed().is_some());
        }
        if let [only] = entries[..] {
            return vec![(only, 0)];
        }
        let mut scored: Vec<_> =
            entries.into_iter().map(|entry| (entry, own_score(entry, hop, setting))).collect();
        scored.sort_by_key(|(_, score)| -score);
        scored
    }

    /// How well `inner` explains the error that `outer` wrapped.
    fn fit(&self, outer: Site<'a>, inner: Site<'a>) -> i32 {
        let inner_path = inner.file_path();
        let callee = outer.indexed().map_or("", |site| site.callee());
        let distance = self
            .reach(callee)
            .get(function_key(package_of(inner_path), inner.function()).as_str())
            .copied();
        neighbour_score(outer, inner, distance)
    }

    fn reach(&self, callee: &'a str) -> Reach<'a> {
        let graph =
            self.graph.get_or_init(|| self.matcher.catalog.index().map(|index| index.call_graph()));
        let compute =
            || Rc::new(graph.as_ref().map(|graph| graph.reach(callee)).unwrap_or_default());
        self.reached.borrow_mut().entry(callee).or_insert_with(compute).clone()
    }
}
