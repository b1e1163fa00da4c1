//! The source that is shown: a whole file where an index has it, and else a record's snippet.

pub mod go;
pub mod relatives;

use std::ops::Range;

use crate::catalog::{Catalog, place_label};
use crate::history::{Release, Releases};
use crate::message::identity::REPO;
use crate::text::sanitize;
use go::Open;

const TAB: &str = "  ";

#[derive(Default)]
pub struct Code {
    /// As it was stored, for the editor.
    pub original: String,
    shown: String,
    /// Each with what is still open where it begins.
    lines: Vec<(Range<usize>, Open)>,
    pub first_line: u32,
}

impl Code {
    fn new(original: String, first_line: u32) -> Self {
        let shown = sanitize(&original).replace('\t', TAB);
        let (mut start, mut open) = (0, Open::Nothing);
        let lines = shown.trim_end().split('\n').map(|line| {
            let range = start..start + line.len();
            start = range.end + 1;
            let after = go::open_after(line, open);
            (range, std::mem::replace(&mut open, after))
        });
        Self { lines: lines.collect(), original, shown, first_line }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn line(&self, position: usize) -> Option<(&str, Open)> {
        self.lines.get(position).map(|(range, open)| (&self.shown[range.clone()], *open))
    }
}

/// One place in the source.
#[derive(Default)]
pub struct Spot {
    pub path: String,
    pub line: Option<u32>,
    pub function: String,
    pub url: String,
    /// The catalog's row, if an index has the site.
    pub row: Option<usize>,
    pub code: Option<Code>,
}

impl Spot {
    pub fn of_row(catalog: &Catalog, row: usize) -> Option<Self> {
        let site = catalog.entry(row).site()?;
        let file = site.index().zip(site.indexed()).and_then(|(index, site)| index.source(site));
        let place = site.place();
        let first_line = place.source_code_start.unwrap_or(1);
        let snippet = || Some(Code::new(place.source_code?, first_line));
        let spot = Self {
            path: place.file_path,
            line: place.line_number,
            function: place.function.unwrap_or_default(),
            url: place.github_url,
            row: site.index().map(|_| row),
            code: file.map(|file| Code::new(file, 1)).or_else(snippet),
        };
        (!spot.path.is_empty() || spot.code.is_some()).then_some(spot)
    }

    /// A line of one of `releases`, such as a panic's frame. Another release's code would mislead.
    pub fn of_line(catalog: &Catalog, path: &str, line: u32, releases: Option<Releases>) -> Self {
        let indexed = catalog.index().and_then(|index| Release::named(&index.about.version));
        let is_other = releases.zip(indexed).is_some_and(|(all, own)| !all.contains(own));
        let in_file = catalog.sites().filter(|it| it.file_path() == path && it.index().is_some());
        let nearest = in_file.min_by_key(|site| site.line().unwrap_or(0).abs_diff(line));
        let near = nearest.filter(|_| !is_other).and_then(|site| Self::of_row(catalog, site.row));
        let release = releases.and_then(|releases| releases.last()).or(indexed);
        let link =
            |it: Release| format!("https://github.com/{REPO}/blob/{}/{path}#L{line}", it.commit());
        let url = release.map(link).unwrap_or_default();
        Self { path: path.into(), line: Some(line), url, ..near.unwrap_or_default() }
    }

    pub fn label(&self) -> String {
        place_label(&self.path, self.line)
    }

    /// The position of its line in its code.
    pub fn marked(&self) -> Option<usize> {
        Some(self.line?.checked_sub(self.code.as_ref()?.first_line)? as usize)
    }
}
