//! An index in memory, and what can be asked of it.

use std::sync::{Mutex, PoisonError};

use super::about::About;
use super::calls::CallGraph;
use super::site::Site;
use super::snippets::{PackedFiles, Snippet};
use super::table::Table;

/// Every error site of one version of a program.
pub struct Index {
    pub about: About,
    pub(super) table: Table,
    pub(super) files: Mutex<PackedFiles>,
}

impl Index {
    /// In order of file and line.
    pub fn sites(&self) -> impl ExactSizeIterator<Item = Site<'_>> {
        self.table.sites.iter().map(|stored| Site { table: &self.table, stored })
    }

    pub fn site(&self, position: usize) -> Option<Site<'_>> {
        self.table.sites.get(position).map(|stored| Site { table: &self.table, stored })
    }

    pub fn call_graph(&self) -> CallGraph<'_> {
        CallGraph::new(
            self.table
                .edges
                .iter()
                .map(|(from, to)| (self.table.text(*from), self.table.text(*to))),
        )
    }

    /// The whole file that `site` stands in.
    pub fn source(&self, site: Site) -> Option<String> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).source(site).map(String::from)
    }

    /// The functions that hand on the errors of `function` unwrapped, with their distances.
    pub fn passers_of<'a>(&'a self, function: &'a str) -> foldhash::HashMap<&'a str, usize> {
        let edges = self.table.edges.iter();
        let reversed = edges.map(|(from, to)| (self.table.text(*to), self.table.text(*from)));
        CallGraph::new(reversed).reach(function)
    }

    /// `None` if the index file can no longer be read.
    pub fn snippet(&self, site: Site) -> Option<Snippet> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).snippet(site)
    }
}
