//! Decides which supplied records belong to which site, and gives each row a unique slug.

use foldhash::{HashMap, HashSet};

use super::supplied::{Layer, Supplied};
use crate::index::Index;
use crate::message::scope::{Scope, package_of};
use crate::message::strength::{self, Strength};
use crate::message::{identity, verbs};

/// Where a row's identity and place come from.
#[derive(Clone, Copy)]
pub enum Base {
    Site(usize),
    Supplied(usize),
}

#[derive(Clone)]
pub struct Row {
    pub base: Base,
    /// Positions among the supplied records, highest precedence first.
    pub advice: Vec<usize>,
    pub shape: u64,
    pub scope: Scope,
    /// Set where the slug is not the base's own.
    pub slug: Option<String>,
}

/// How well a record fits a row; a later variant is a better fit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Message,
    Scope,
    Package,
    File,
}

struct Merger<'a> {
    index: Option<&'a Index>,
    supplied: &'a [Supplied],
    rows: Vec<Row>,
}

/// A row's id, slug, file and line.
struct Names<'a> {
    id: &'a str,
    slug: &'a str,
    path: &'a str,
    line: Option<u32>,
}

pub fn rows(index: Option<&Index>, supplied: &[Supplied]) -> Vec<Row> {
    let mut merger = Merger { index, supplied, rows: index.map(site_rows).unwrap_or_default() };
    let mut start = 0;
    for layer in supplied.chunk_by(|a, b| a.layer == b.layer) {
        merger.lay(start..start + layer.len());
        start += layer.len();
    }
    merger.settle_slugs();
    merger.rows
}

fn site_rows(index: &Index) -> Vec<Row> {
    let mut recent = ("", Scope::default());
    let rows = index.sites().enumerate().map(|(position, site)| {
        if recent.0 != site.file_path() {
            recent = (site.file_path(), Scope::of_path(site.file_path()));
        }
        let shape = verbs::shape(site.message());
        Row { base: Base::Site(position), advice: Vec::new(), shape, scope: recent.1, slug: None }
    });
    rows.collect()
}

impl<'a> Merger<'a> {
    fn names(&self, row: &Row) -> Names<'a> {
        match row.base {
            Base::Site(position) => match self.index.and_then(|index| index.site(position)) {
                Some(site) => Names {
                    id: site.id(),
                    slug: site.slug(),
                    path: site.file_path(),
                    line: Some(site.line()),
                },
                None => Names { id: "", slug: "", path: "", line: None },
            },
            Base::Supplied(position) => {
                let record = &self.supplied[position].record;
                Names {
                    id: &record.id,
                    slug: &record.slug,
                    path: &record.place.file_path,
                    line: record.place.line_number,
                }
            }
        }
    }

    /// Lays one layer over the rows so far.
    fn lay(&mut self, layer: std::ops::Range<usize>) {
        let mut by_id: HashMap<&str, Vec<usize>> = HashMap::default();
        let mut by_shape: HashMap<u64, Vec<usize>> = HashMap::default();
        // Reversed, because a later file overrides an earlier one.
        for position in layer.clone().rev() {
            let item = &self.supplied[position];
            by_id.entry(&item.record.id).or_default().push(position);
            if !item.record.is_cause() {
                by_shape.entry(item.shape).or_default().push(position);
            }
        }
        let mut absorbed: HashSet<&str> = HashSet::default();
        let mut unindexed: HashMap<&str, Vec<usize>> = HashMap::default();
        for number in 0..self.rows.len() {
            let row = &self.rows[number];
            let names = self.names(row);
            let attached = if let Some(group) = by_id.get(names.id) {
                absorbed.insert(names.id);
                if let Base::Supplied(_) = row.base {
                    unindexed.entry(names.id).or_default().push(number);
                }
                self.at_line(group, names.line)
            } else if let Some((fit, best)) =
                by_shape.get(&row.shape).and_then(|same| self.best_fit(row, same))
            {
                let item = &self.supplied[best];
                if self.stands_in_for(row, item, fit) {
                    absorbed.insert(&item.record.id);
                }
                by_id[item.record.id.as_str()].clone()
            } else {
                continue;
            };
            self.rows[number].advice.splice(0..0, attached);
        }
        for position in layer {
            let id = self.supplied[position].record.id.as_str();
            let Some(group) = by_id.remove(id) else { continue };
            match unindexed.get(id) {
                Some(existing) => self.place_rows(&group, existing),
                None if !absorbed.contains(id) => self.place_rows(&group, &[]),
                None => {}
            }
        }
    }

    /// Those of one id's records that are about `line`, or all if none is.
    fn at_line(&self, group: &[usize], line: Option<u32>) -> Vec<usize> {
        let line_of = |position: &usize| self.supplied[*position].record.place.line_number;
        let is_named = line.is_some() && group.iter().any(|position| line_of(position) == line);
        group
            .iter()
            .filter(|at| !is_named || line_of(at).is_none_or(|own| Some(own) == line))
            .copied()
            .collect()
    }

    fn best_fit(&self, row: &Row, candidates: &[usize]) -> Option<(Fit, usize)> {
        let path = self.names(row).path;
        let fit_of = |item: &Supplied| {
            let own_path = item.record.place.file_path.as_str();
            if !own_path.is_empty()
                && package_of(own_path) == package_of(path)
                && item.scope().covers(row.scope)
            {
                return Some(if own_path == path { Fit::File } else { Fit::Package });
            }
            // Advice for one package's `error reading %s: %v` says nothing about another's.
            let is_local =
                !own_path.is_empty() && strength::of(&item.record.error_message) == Strength::Weak;
            let scope = item.scope();
            let is_shared = scope.cloud == row.scope.cloud && scope.daemon == row.scope.daemon;
            (!is_local && scope.covers(row.scope)).then_some(if is_shared {
                Fit::Scope
            } else {
                Fit::Message
            })
        };
        let is_cause =
            matches!(row.base, Base::Supplied(base) if self.supplied[base].record.is_cause());
        let fits = candidates
            .iter()
            .filter_map(|position| Some((fit_of(&self.supplied[*position])?, *position)));
        fits.max().filter(|_| !is_cause)
    }

    /// Whether `item`, attached to `row` by its message, needs no row of its own.
    fn stands_in_for(&self, row: &Row, item: &Supplied, fit: Fit) -> bool {
        let names_no_file = item.record.place.file_path.is_empty();
        let is_indexed = matches!(row.base, Base::Site(_));
        item.is_override
            || (!item.has_own_id && (names_no_file || fit >= Fit::Package || is_indexed))
    }

    /// Gives an id that no index has one row for each of its lines.
    fn place_rows(&mut self, group: &[usize], existing: &[usize]) {
        let place_of = |position: usize| &self.supplied[position].record.place;
        let mut lines = HashSet::default();
        let mut bases: Vec<usize> = group
            .iter()
            .copied()
            .filter(|at| place_of(*at).line_number.is_some_and(|line| lines.insert(line)))
            .collect();
        bases.sort_unstable();
        if existing.is_empty() && bases.is_empty() {
            bases.extend(
                group.iter().rev().find(|at| !self.supplied[**at].is_override).or(group.first()),
            );
        }
        if bases.len() < existing.len() {
            return;
        }
        let lower: Vec<usize> = existing.first().map_or(Vec::new(), |row| {
            self.rows[*row].advice.iter().copied().filter(|at| !group.contains(at)).collect()
        });
        for (turn, &base) in bases.iter().enumerate() {
            let item = &self.supplied[base];
            let advice =
                [self.at_line(group, item.record.place.line_number), lower.clone()].concat();
            let row = Row {
                base: Base::Supplied(base),
                advice,
                shape: item.shape,
                scope: item.scope(),
                slug: None,
            };
            match existing.get(turn) {
                Some(&number)
                    if bases.len() > 1 || self.has_better_place(item, &self.rows[number]) =>
                {
                    self.rows[number] = row
                }
                Some(_) => {}
                None => self.rows.push(row),
            }
        }
    }

    /// A snippet is worth keeping, unless the user names another line.
    fn has_better_place(&self, item: &Supplied, row: &Row) -> bool {
        let Base::Supplied(base) = row.base else { return false };
        let (new, old) = (&item.record.place, &self.supplied[base].record.place);
        new.source_code.is_some()
            || old.source_code.is_none()
            || (item.layer == Layer::User && new.line_number != old.line_number)
    }

    /// Built-in slugs are reserved, the seeds' before ours. Other ids that clash all get a suffix.
    fn settle_slugs(&mut self) {
        let wishes: Vec<(&str, &str, u8)> =
            self.rows.iter().map(|row| self.wished_slug(row)).collect();
        // For each slug: the best claim, its id, and whether another id claims it as strongly.
        let mut claims: HashMap<&str, (u8, &str, bool)> =
            HashMap::with_capacity_and_hasher(wishes.len(), <_>::default());
        for &(slug, id, rank) in &wishes {
            let claim = claims.entry(slug).or_insert((rank, id, false));
            if rank > claim.0 {
                *claim = (rank, id, false);
            } else if rank == claim.0 && id != claim.1 {
                claim.2 = true;
            }
        }
        for (number, (slug, id, _)) in wishes.into_iter().enumerate() {
            let (_, owner, is_contested) = claims[slug];
            if owner != id || is_contested {
                self.rows[number].slug = Some(identity::suffixed(slug, id));
            } else if slug != self.names(&self.rows[number]).slug {
                self.rows[number].slug = Some(slug.into());
            }
        }
    }

    /// The slug that a row asks for, its id, and how strong its claim is.
    fn wished_slug(&self, row: &Row) -> (&'a str, &'a str, u8) {
        let names = self.names(row);
        let own = row
            .advice
            .iter()
            .map(|at| &self.supplied[*at])
            .filter(|item| item.record.id == names.id);
        let rank = |item: &Supplied| match item.layer {
            Layer::Seed => 3,
            Layer::BuiltIn if item.record.is_cause() => 2,
            Layer::BuiltIn => 1,
            Layer::ErrLookup | Layer::User => 0,
        };
        match own.rev().max_by_key(|item| rank(item)) {
            Some(item) if item.layer != Layer::ErrLookup => {
                (&item.record.slug, names.id, rank(item))
            }
            _ => (names.slug, names.id, 0),
        }
    }
}
