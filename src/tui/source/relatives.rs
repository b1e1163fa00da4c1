//! The sites that one can step to from another.

use std::cmp::Reverse;

use crate::catalog::{Catalog, Site};
use crate::index::function_key;
use crate::message::scope::package_of;

/// A method is known by its name alone, so a common one has hundreds of seeming callers.
const MAX_CALLERS: usize = 100;

/// The sites that wrap or log the errors of `own`'s function, the likeliest first, each with the
/// number of functions that hand them on in between.
pub fn callers<'a>(catalog: &'a Catalog, own: Site<'a>) -> Vec<(Site<'a>, usize)> {
    let Some(index) = own.index() else { return Vec::new() };
    let key = function_key(package_of(own.file_path()), own.function());
    let passers = index.passers_of(&key);
    let is_other_cloud = |site: &Site| {
        site.scope().cloud.zip(own.scope().cloud).is_some_and(|(theirs, ours)| theirs != ours)
    };
    let mut found: Vec<(Site, usize)> = catalog
        .sites()
        .filter(|site| site.row != own.row && site.program() == own.program())
        .filter(|site| !is_other_cloud(site))
        .filter_map(|site| Some((site, *passers.get(site.indexed()?.callee())?)))
        .collect();
    let shared_folders = |site: &Site| {
        let steps = site.file_path().split('/').zip(own.file_path().split('/'));
        steps.take_while(|(theirs, ours)| theirs == ours).count()
    };
    found.sort_by_key(|(site, between)| (*between, Reverse(shared_folders(site))));
    found.truncate(MAX_CALLERS);
    found
}

/// Every site of `own`'s file, in the order of their lines.
pub fn in_file<'a>(catalog: &'a Catalog, own: Site<'a>) -> Vec<Site<'a>> {
    let is_near = |site: &Site| site.file_path() == own.file_path() && site.index().is_some();
    let mut sites: Vec<Site> =
        catalog.sites().filter(is_near).filter(|site| site.program() == own.program()).collect();
    sites.sort_by_key(|site| site.line());
    sites
}
