//! One layer's records, found by id and by the shape of their message. It is made at every start,
//! so the usual record, which shares its id with none, costs no allocation.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;

use super::intake::MAX_MERGED;
use super::supplied::Supplied;

pub struct Grouping<'a> {
    /// In the order of their first records.
    pub groups: Vec<Group>,
    by_id: HashMap<&'a str, usize>,
    last_with_shape: HashMap<u64, usize>,
    /// For each record: its group, and the record before it that has its shape.
    links: Vec<(usize, Option<usize>)>,
    start: usize,
}

/// The records that have one id, as positions in rising precedence: a later file overrides.
pub enum Group {
    One([usize; 1]),
    Several { all: Vec<usize>, by_line: BTreeMap<Option<u32>, Vec<usize>> },
}

impl<'a> Grouping<'a> {
    pub fn new(supplied: &'a [Supplied], layer: Range<usize>) -> Self {
        let mut grouping = Self {
            groups: Vec::with_capacity(layer.len()),
            by_id: HashMap::with_capacity_and_hasher(layer.len(), <_>::default()),
            last_with_shape: HashMap::with_capacity_and_hasher(layer.len(), <_>::default()),
            links: Vec::with_capacity(layer.len()),
            start: layer.start,
        };
        for position in layer {
            let item = &supplied[position];
            let number = *grouping.by_id.entry(&item.id).or_insert(grouping.groups.len());
            match grouping.groups.get_mut(number) {
                Some(group) => group.add(position, supplied),
                None => grouping.groups.push(Group::One([position])),
            }
            grouping.links.push((number, grouping.last_with_shape.insert(item.shape, position)));
        }
        grouping
    }

    /// The number of the group.
    pub fn with_id(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    /// The number of the group that has the record at this position.
    pub fn holding(&self, position: usize) -> usize {
        self.links[position - self.start].0
    }

    /// The positions of the records.
    pub fn with_shape(&self, shape: u64) -> impl Iterator<Item = usize> {
        let last = self.last_with_shape.get(&shape).copied();
        std::iter::successors(last, |position| self.links[position - self.start].1)
    }
}

impl Group {
    fn add(&mut self, position: usize, supplied: &[Supplied]) {
        if let Self::One([first]) = *self {
            let by_line = BTreeMap::from([(supplied[first].line, vec![first])]);
            *self = Self::Several { all: vec![first], by_line };
        }
        if let Self::Several { all, by_line } = self {
            all.push(position);
            by_line.entry(supplied[position].line).or_default().push(position);
        }
    }

    pub fn all(&self) -> &[usize] {
        match self {
            Self::One(only) => only,
            Self::Several { all, .. } => all,
        }
    }

    /// Those that are about `line`, or all if none is; the highest precedence first.
    pub fn at_line(&self, line: Option<u32>) -> Vec<usize> {
        fn best(positions: &[usize]) -> impl Iterator<Item = usize> {
            positions.iter().rev().take(MAX_MERGED).copied()
        }
        let Self::Several { all, by_line } = self else { return self.all().to_vec() };
        let Some(named) = by_line.get(&line).filter(|_| line.is_some()) else {
            return best(all).collect();
        };
        let lineless = by_line.get(&None).map_or(&[][..], Vec::as_slice);
        let mut both: Vec<usize> = best(named).chain(best(lineless)).collect();
        both.sort_unstable_by(|a, b| b.cmp(a));
        both
    }

    /// For each line that some record names, the one of highest precedence.
    pub fn best_of_each_line(&self, supplied: &[Supplied]) -> Vec<usize> {
        match self {
            Self::One([only]) => Vec::from_iter(supplied[*only].line.map(|_| *only)),
            Self::Several { by_line, .. } => {
                by_line.iter().filter_map(|(line, same)| line.and(same.last().copied())).collect()
            }
        }
    }
}
