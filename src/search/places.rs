//! The sites at `FILE.go:LINE`, in the catalog or in any release.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use crate::catalog::{Catalog, Site};
use crate::history::{self, Place, Releases};
use crate::message::scope::file_name_of;

/// Each look-up unpacks a file's history. A klog header names a log call, so those are all looked
/// up; of the other sites, only the nearest.
const ERRORS_LOOKED_UP: usize = 24;

/// A site in the file that was asked for.
pub struct Placed {
    pub row: usize,
    /// The releases that have it at that very line.
    pub releases: Releases,
    pub is_at_line: bool,
}

/// By row, once it has been looked up.
#[derive(Default)]
pub struct Places(Mutex<HashMap<usize, Vec<Place>>>);

impl Places {
    /// Those at the line, the newest release's first; then the rest of the file, nearest first.
    pub fn find(&self, catalog: &Catalog, file: &str, line: u32) -> Vec<Placed> {
        let name = file_name_of(file);
        let is_named = |site: &Site| file_name_of(site.file_path()).eq_ignore_ascii_case(name);
        let mut sites: Vec<Site> = catalog.sites().filter(is_named).collect();
        sites.sort_by_key(|site| site.line().map_or(u32::MAX, |own| own.abs_diff(line)));
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut placed, mut errors) = (Vec::new(), 0);
        for site in sites {
            let is_in_file = is_same_file(site.file_path(), file);
            let is_logged = site.kind().is_some_and(|kind| !kind.is_wrappable());
            errors += usize::from(!is_logged);
            let mut releases = Releases::default();
            if is_logged || errors <= ERRORS_LOOKED_UP {
                let places =
                    known.entry(site.row).or_insert_with(|| history::places(site.message()));
                let here =
                    places.iter().filter(|it| it.line == line && is_same_file(it.file, file));
                // A message that several files of this name have belongs to the site in that file.
                let has_own = places.iter().any(|it| it.file == site.file_path());
                let is_own = |it: &&Place| it.file == site.file_path() || !has_own || !is_in_file;
                releases = here.filter(is_own).map(|place| place.releases).collect();
            }
            let is_here_now = is_in_file && site.line() == Some(line);
            if is_in_file || !releases.is_empty() {
                let is_at_line = is_here_now || !releases.is_empty();
                placed.push((is_here_now, Placed { row: site.row, releases, is_at_line }));
            }
        }
        placed
            .sort_by_key(|(is_here_now, it)| std::cmp::Reverse((*is_here_now, it.releases.last())));
        placed.into_iter().map(|(_, placed)| placed).collect()
    }
}

/// One is the other's end: a header has only the name, and a stack frame a longer path.
fn is_same_file(path: &str, typed: &str) -> bool {
    path.rsplit('/').zip(typed.rsplit('/')).all(|(own, typed)| own.eq_ignore_ascii_case(typed))
}
