//! Decides which supplied records belong to which site.

use std::sync::OnceLock;

use super::advice::Advice;
use super::grouping::{Group, Grouping};
use super::layer::Layer;
use super::supplied::Supplied;
use crate::index::Index;
use crate::knowledge::programs::KOPS;
use crate::message::scope::{Scope, package_of};
use crate::message::strength::{self, Strength};
use crate::message::verbs;

/// Every site of every program. A row only points into the indexes and the layers.
pub struct SiteTable {
    pub indexes: Vec<Index>,
    /// Lowest layer first.
    pub supplied: Vec<Supplied>,
    pub rows: Vec<Row>,
}

/// Where a row's identity and place come from.
#[derive(Clone, Copy)]
pub enum Base {
    Indexed { index: usize, position: usize },
    Supplied(usize),
}

pub struct Row {
    pub base: Base,
    /// Positions among the supplied records, highest precedence first.
    pub advice: Vec<usize>,
    pub shape: u64,
    pub scope: Scope,
    pub merged: OnceLock<Box<Advice>>,
}

#[derive(Default)]
pub struct Names<'a> {
    pub id: &'a str,
    pub slug: &'a str,
    path: &'a str,
    line: Option<u32>,
}

/// How well a record fits a row; a later variant is a better fit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Message,
    Scope,
    Package,
    File,
}

impl SiteTable {
    /// `rows` are those of the indexes.
    pub fn merge(indexes: Vec<Index>, rows: Vec<Row>, supplied: Vec<Supplied>) -> Self {
        let mut table = Self { indexes, supplied, rows: Vec::new() };
        let mut merger = Merger { table: &table, rows };
        let mut start = 0;
        for layer in table.supplied.chunk_by(|a, b| a.layer() == b.layer()) {
            merger.lay(start..start + layer.len());
            start += layer.len();
        }
        table.rows = merger.rows;
        table
    }

    /// Inlined, so that a caller pays only for the names that it reads.
    #[inline(always)]
    pub fn names(&self, row: &Row) -> Names<'_> {
        match row.base {
            Base::Indexed { index, position } => {
                let Some(site) = self.indexes[index].site(position) else {
                    return Names::default();
                };
                let line = Some(site.line());
                Names { id: site.id(), slug: site.slug(), path: site.file_path(), line }
            }
            Base::Supplied(position) => {
                let item = &self.supplied[position];
                Names { id: &item.id, slug: &item.slug, path: &item.file_path, line: item.line }
            }
        }
    }
}

/// One for each site, with room for the rows that records add.
pub fn rows_of(indexes: &[Index]) -> Vec<Row> {
    let indexed: usize = indexes.iter().map(|index| index.sites().len()).sum();
    let mut rows = Vec::with_capacity(indexed + indexed / 8);
    rows.extend(indexes.iter().enumerate().flat_map(indexed_rows));
    rows
}

fn indexed_rows((number, index): (usize, &Index)) -> impl Iterator<Item = Row> {
    let mut recent = ("", Scope::default());
    index.sites().enumerate().map(move |(position, site)| {
        if recent.0 != site.file_path() && index.about.program == KOPS {
            recent = (site.file_path(), Scope::of_path(site.file_path()));
        }
        Row {
            base: Base::Indexed { index: number, position },
            advice: Vec::new(),
            shape: verbs::shape(site.message()),
            scope: recent.1,
            merged: OnceLock::new(),
        }
    })
}

struct Merger<'a> {
    table: &'a SiteTable,
    rows: Vec<Row>,
}

impl<'a> Merger<'a> {
    /// Lays one layer over the rows so far.
    fn lay(&mut self, layer: std::ops::Range<usize>) {
        let (table, supplied) = (self.table, &self.table.supplied);
        let grouping = Grouping::new(supplied, layer);
        // For each group: whether some row stands for it, and those of them that no index has.
        let mut standing = vec![(false, Vec::new()); grouping.groups.len()];
        for number in 0..self.rows.len() {
            let row = &self.rows[number];
            let names = table.names(row);
            let mut attached = if let Some(group) = grouping.with_id(names.id) {
                standing[group].0 = true;
                if let Base::Supplied(_) = row.base {
                    standing[group].1.push(number);
                }
                grouping.groups[group].at_line(names.line)
            } else if let Some((fit, best)) =
                self.best_fit(row, names.path, grouping.with_shape(row.shape))
            {
                let group = grouping.holding(best);
                standing[group].0 |= stands_in_for(row, &supplied[best], fit);
                grouping.groups[group].at_line(None)
            } else {
                continue;
            };
            attached.extend_from_slice(&row.advice);
            self.rows[number].advice = attached;
        }
        for (group, (has_row, unindexed)) in grouping.groups.iter().zip(standing) {
            if !has_row || !unindexed.is_empty() {
                self.place_rows(group, &unindexed);
            }
        }
    }

    fn best_fit(
        &self,
        row: &Row,
        path: &str,
        candidates: impl Iterator<Item = usize>,
    ) -> Option<(Fit, usize)> {
        let is_other_program = || {
            matches!(row.base, Base::Indexed { index, .. }
            if self.table.indexes[index].about.program != KOPS)
        };
        let fit_of = |item: &Supplied| {
            let (own_path, scope) = (&*item.file_path, item.scope());
            if !scope.covers(row.scope) || (is_other_program() && !own_path.is_empty()) {
                return None;
            }
            if !own_path.is_empty() && package_of(own_path) == package_of(path) {
                return Some(if own_path == path { Fit::File } else { Fit::Package });
            }
            // Advice for one package's `error reading %s: %v` says nothing about another's.
            let is_local = !own_path.is_empty() && strength::of(&item.message) == Strength::Weak;
            let is_shared = scope.cloud == row.scope.cloud && scope.daemon == row.scope.daemon;
            (!is_local).then_some(if is_shared { Fit::Scope } else { Fit::Message })
        };
        let fit_at = |position: usize| Some((fit_of(&self.table.supplied[position])?, position));
        candidates.filter_map(fit_at).max()
    }

    /// Gives an id that no index has one row for each of its lines.
    fn place_rows(&mut self, group: &Group, existing: &[usize]) {
        let supplied: &'a [Supplied] = &self.table.supplied;
        let mut bases = group.best_of_each_line(supplied);
        bases.sort_unstable();
        if existing.is_empty() && bases.is_empty() {
            let whole = group.all().iter().find(|at| !supplied[**at].is_override);
            bases.extend(whole.or(group.all().last()));
        }
        if bases.len() < existing.len() {
            return;
        }
        let layer = supplied[group.all()[0]].layer();
        let attached = existing.first().map_or(&[][..], |row| &self.rows[*row].advice);
        let lower: Vec<usize> =
            attached.iter().copied().filter(|at| supplied[*at].layer() < layer).collect();
        for (turn, &base) in bases.iter().enumerate() {
            let item = &supplied[base];
            let mut advice = group.at_line(item.line);
            advice.extend(&lower);
            let (shape, scope) = (item.shape, item.scope());
            let (base, merged) = (Base::Supplied(base), OnceLock::new());
            let row = Row { base, advice, shape, scope, merged };
            match existing.get(turn) {
                Some(&number) if bases.len() > 1 || self.has_better_place(item, number) => {
                    self.rows[number] = row
                }
                Some(_) => {}
                None => self.rows.push(row),
            }
        }
    }

    /// A snippet is worth keeping, unless the user names another line.
    fn has_better_place(&self, new: &Supplied, row: usize) -> bool {
        let Base::Supplied(base) = self.rows[row].base else { return false };
        let old = &self.table.supplied[base];
        new.has_snippet || !old.has_snippet || (new.layer() == Layer::User && new.line != old.line)
    }
}

/// Whether `item`, attached to `row` by its message, needs no row of its own.
fn stands_in_for(row: &Row, item: &Supplied, fit: Fit) -> bool {
    let is_indexed = matches!(row.base, Base::Indexed { .. });
    item.is_override
        || (!item.has_own_id && (item.file_path.is_empty() || fit >= Fit::Package || is_indexed))
}
