//! Chooses, for each hop, among the sites that share its text.
//!
//! Each site is scored on its own clues and on how well it fits its neighbours in the chain. Its
//! rank is that of the best whole chain through it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::Decoder;
use super::context::Context;
use super::line::{Header, Level};
use super::occurrence::{Link, Occurrence, rows_of};
use crate::catalog::Site;
use crate::index::{CallGraph, function_key};
use crate::message::scope::{file_name_of, package_of};
use crate::message::{Severity, SiteKind, verbs};

/// A lead this large, which only the klog header gives, leaves no alternatives.
const DECISIVE: i32 = 90;
/// Comparing neighbours is quadratic, so only a hop's best sites are compared.
const MAX_COMPARED: usize = 48;

type Scored<'a> = Vec<(Site<'a>, i32)>;
type Reach<'a> = Rc<HashMap<&'a str, usize>>;

pub struct SiteChooser<'a> {
    decoder: &'a Decoder,
    context: &'a Context,
    graph: OnceCell<Option<CallGraph<'a>>>,
    reached: RefCell<HashMap<&'a str, Reach<'a>>>,
}

/// Whether klog would name this site's line: it may name any line of a call that has several.
pub fn is_logged_at(entry: Site, header: &Header) -> bool {
    file_name_of(entry.file_path()) == header.file && entry.line() == Some(header.line)
}

impl<'a> SiteChooser<'a> {
    pub fn new(decoder: &'a Decoder, context: &'a Context) -> Self {
        Self { decoder, context, graph: OnceCell::new(), reached: RefCell::default() }
    }

    /// For each hop, its possible sites from the likeliest on.
    pub fn choose(&self, occurrence: &Occurrence, cloud: Option<&str>) -> Vec<Vec<Site<'a>>> {
        let own: Vec<Scored> = (0..occurrence.links.len())
            .map(|hop| self.scored_sites(occurrence, hop, cloud))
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

    fn scored_sites(&self, occurrence: &Occurrence, hop: usize, cloud: Option<&str>) -> Scored<'a> {
        let link = &occurrence.links[hop];
        let mut entries: Vec<Site> = rows_of(self.decoder, &link.matched)
            .iter()
            .map(|row| self.decoder.catalog.site(*row))
            .collect();
        // A record from another commit is the same site again, at a line that is not this version's.
        if entries.iter().any(|entry| entry.indexed().is_some()) {
            entries.retain(|entry| entry.indexed().is_some());
        }
        if let [only] = entries[..] {
            return vec![(only, 0)];
        }
        let score = |entry: Site| {
            let position = if hop == 0 {
                root_score(entry, occurrence)
            } else {
                -60 * i32::from(entry.kind().is_some_and(|kind| !kind.is_wrappable()))
            };
            position + value_score(entry, link) + self.setting_score(entry, occurrence, cloud)
        };
        let mut scored: Vec<_> = entries.into_iter().map(|entry| (entry, score(entry))).collect();
        scored.sort_by_key(|(_, score)| -score);
        scored
    }

    /// Clues from the rest of the error and of the input.
    fn setting_score(&self, entry: Site, occurrence: &Occurrence, cloud: Option<&str>) -> i32 {
        let (scope, file) = (entry.scope(), file_name_of(entry.file_path()));
        let mut score = match (scope.cloud, cloud) {
            (Some(own), Some(cloud)) if own == cloud => 6,
            (Some(_), Some(_)) => -40,
            (Some("aws"), None) => -1,
            (Some(_), None) => -3,
            (None, _) => 0,
        };
        score += 2 * i32::from(entry.is_documented_here()) - 3 * i32::from(scope.daemon.is_some());
        score += 4 * i32::from(self.context.logged_files.iter().any(|logged| logged == file));
        if let Some((owner, _)) = entry.function().split_once('.') {
            let names_task = [format!("task \"{owner}/"), format!("task {owner}/")]
                .iter()
                .any(|mark| occurrence.text.contains(mark));
            score += 25 * i32::from(names_task);
        }
        // SDK errors name their operation, which is the method that the site called.
        let call = entry.indexed().map_or("", |site| site.failing_call());
        let is_named = |method: &str| {
            method.len() > 6
                && method.starts_with(char::is_uppercase)
                && occurrence.text.contains(&format!(": {method},"))
        };
        score += 15 * i32::from(call.split(['.', '(']).any(is_named));
        if entry.file_path().starts_with("cmd/kops/") {
            let stem = file.replace(['_', '-'], "");
            let agreeing = (1..=self.context.subcommand.len()).take_while(|words| {
                stem.starts_with(
                    self.context.subcommand[..*words]
                        .concat()
                        .replace('-', "")
                        .trim_end_matches('s'),
                )
            });
            score += 12 * agreeing.count() as i32;
        }
        score
    }

    /// How well `inner` explains the error that `outer` wrapped.
    fn fit(&self, outer: Site<'a>, inner: Site<'a>) -> i32 {
        let (outer_path, inner_path) = (outer.file_path(), inner.file_path());
        let callee = outer.indexed().map_or("", |site| site.callee());
        let distance = self
            .reach(callee)
            .get(function_key(package_of(inner_path), inner.function()).as_str())
            .copied();
        let clouds = outer.scope().cloud.zip(inner.scope().cloud);
        let nearness = match () {
            () if outer.row == inner.row => -30,
            () if outer_path == inner_path => 4,
            () if package_of(outer_path) == package_of(inner_path) => 3,
            () if clouds.is_some_and(|(outer, inner)| outer != inner) => -30,
            () if outer.scope().daemon.is_some()
                && outer.scope().daemon == inner.scope().daemon =>
            {
                6
            }
            () => 0,
        };
        nearness + distance.map_or(0, |steps| 24 - 2 * steps as i32)
    }

    fn reach(&self, callee: &'a str) -> Reach<'a> {
        let graph =
            self.graph.get_or_init(|| self.decoder.catalog.index().map(|index| index.call_graph()));
        let compute =
            || Rc::new(graph.as_ref().map(|graph| graph.reach(callee)).unwrap_or_default());
        self.reached.borrow_mut().entry(callee).or_insert_with(compute).clone()
    }
}

/// How well a site suits being the outermost hop.
fn root_score(entry: Site, occurrence: &Occurrence) -> i32 {
    let is_logged = matches!(entry.kind(), Some(SiteKind::Log | SiteKind::StructuredLog));
    let Some(header) = &occurrence.header else {
        let is_command = entry.file_path().starts_with("cmd/kops/");
        let is_panic = entry.kind() == Some(SiteKind::Panic);
        return 5 * i32::from(is_command) - 20 * i32::from(is_logged)
            + 30 * i32::from(is_panic == occurrence.frames.is_some());
    };
    let level = match header.level {
        Level::Info => Severity::Info,
        Level::Warning => Severity::Warning,
        Level::Error => Severity::Error,
        Level::Fatal => Severity::Critical,
    };
    let distance = entry.line().map_or(u32::MAX, |line| line.abs_diff(header.line));
    let place = match () {
        () if is_logged_at(entry, header) => 2 * DECISIVE,
        () if file_name_of(entry.file_path()) == header.file => 50 - (distance / 8).min(20) as i32,
        () => 0,
    };
    place
        + 10 * i32::from(is_logged)
        + 10 * i32::from(entry.indexed().is_some_and(|site| site.severity() == level))
}

/// How well the values suit this site's own verbs and field.
fn value_score(entry: Site, link: &Link) -> i32 {
    let suits = |(verb, value): (verbs::Verb, &String)| match (verb.letter, value.starts_with('"'))
    {
        (b'q', false) => -25,
        (b'q', true) => 10,
        (b'd', _) if value.parse::<i64>().is_err() => -25,
        _ => 0,
    };
    let field = match &link.field {
        Some((path, kind)) => {
            let leaf = entry.indexed().map_or("", |site| site.field_leaf());
            let last_step = path
                .rsplit_once('[')
                .filter(|_| path.ends_with(']'))
                .map_or(path.as_str(), |(list, _)| list);
            15 * i32::from(entry.field_kind() == *kind)
                + if leaf.is_empty() {
                    0
                } else if last_step.ends_with(leaf) {
                    20
                } else {
                    -15
                }
        }
        None => -10 * i32::from(!entry.field_kind().is_empty()),
    };
    verbs::verbs(entry.message()).zip(&link.values).map(suits).sum::<i32>() + field
}
