//! What filters ask of every row. Each table is made when a query first needs it.

use std::cmp::Reverse;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::outline::Outline;
use crate::catalog::{Catalog, Entry, Subject};
use crate::history::{self, Releases};
use crate::knowledge::clouds;

#[derive(Default)]
pub struct Facets {
    tags: OnceLock<Vec<(String, Vec<usize>)>>,
    slugs: OnceLock<Vec<(Outline, Box<str>)>>,
    texts: OnceLock<Vec<(String, String)>>,
    clouds: OnceLock<Vec<Option<&'static str>>>,
    releases: OnceLock<Vec<Option<Releases>>>,
}

impl Facets {
    /// Each tag in lower case with its rows, the commonest first.
    pub fn tags(&self, catalog: &Catalog) -> &[(String, Vec<usize>)] {
        self.tags.get_or_init(|| {
            let mut as_written: HashMap<&str, Vec<usize>> = HashMap::default();
            for entry in catalog.entries() {
                for tag in entry.tags() {
                    as_written.entry(tag).or_default().push(entry.row);
                }
            }
            let mut tags: HashMap<String, Vec<usize>> = HashMap::default();
            for (tag, rows) in as_written {
                tags.entry(tag.to_lowercase()).or_default().extend(rows);
            }
            let mut tags = Vec::from_iter(tags);
            tags.sort_by_cached_key(|(tag, rows)| (Reverse(rows.len()), tag.clone()));
            tags
        })
    }

    /// By row.
    pub fn slugs(&self, catalog: &Catalog) -> &[(Outline, Box<str>)] {
        let slugs = catalog.entries().map(Entry::slug);
        self.slugs.get_or_init(|| slugs.map(|slug| (Outline::of(slug), slug.into())).collect())
    }

    /// By row, in lower case: its title, message, tags, slug and path; and its pattern.
    pub fn texts(&self, catalog: &Catalog) -> &[(String, String)] {
        let text = |entry: Entry| {
            let title = entry.site().and_then(|site| site.title()).unwrap_or_default();
            let tags = entry.tags().join(" ");
            let own = [title, entry.message(), &tags, entry.slug(), entry.file_path()].join("\n");
            let pattern = entry.signature().map_or("", |signature| &signature.pattern);
            (own.to_lowercase(), pattern.to_ascii_lowercase())
        };
        self.texts.get_or_init(|| catalog.entries().map(text).collect())
    }

    /// By row: the one cloud that it is about.
    pub fn clouds(&self, catalog: &Catalog) -> &[Option<&'static str>] {
        let cloud = |entry: Entry| match entry.subject {
            Subject::Bug(bug) => {
                let own = bug.facts().cloud;
                clouds::names().find(|name| Some(*name) == own.as_deref())
            }
            _ => tagged_cloud(entry),
        };
        self.clouds.get_or_init(|| catalog.entries().map(cloud).collect())
    }

    /// By row: the releases that have the message or the bug, where that is known.
    pub fn releases(&self, catalog: &Catalog) -> &[Option<Releases>] {
        let releases = |entry: Entry| match entry.subject {
            Subject::Site(site) => {
                Some(history::releases_with(site.message())).filter(|set| !set.is_empty())
            }
            Subject::Bug(bug) => Some(bug.facts().affected()),
            Subject::Cause(_) => None,
        };
        self.releases.get_or_init(|| catalog.entries().map(releases).collect())
    }
}

/// The one cloud that its path or its tags name.
pub fn tagged_cloud(entry: Entry) -> Option<&'static str> {
    fn only<'a>(tags: impl Iterator<Item = &'a str>) -> Option<&'static str> {
        let mut named = tags.filter_map(|tag| clouds::names().find(|name| *name == tag));
        named.next().filter(|_| named.next().is_none())
    }
    match entry.subject {
        Subject::Site(site) => site.scope().cloud.or_else(|| only(site.tags())),
        Subject::Cause(cause) => only(cause.tags()),
        Subject::Bug(bug) => only(bug.tags()),
    }
}
