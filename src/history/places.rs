//! Where a message stands in each release. Templates are compared without regard to their choice
//! of verbs or their spacing.

use super::facts::{self, FileVersion, Mark};
use super::release::Release;
use super::releases::Releases;
use super::table::{Kind, SHIPPED};

/// A line that has the message in some releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: &'static str,
    pub line: u32,
    pub releases: Releases,
}

/// Empty for a message that no release has.
pub fn releases_with(template: &str) -> Releases {
    files_with(&facts::shape(template)).into_iter().map(|(_, releases)| releases).collect()
}

/// By file, then oldest first.
pub fn places(template: &str) -> Vec<Place> {
    let shape = facts::shape(template);
    let files = files_with(&shape).into_iter().filter_map(|(number, _)| path_of(number));
    files.flat_map(|file| places_in_file(&shape, file)).collect()
}

/// The file and line in `release` of the message that some release has in `file_path`. Of several
/// lines in the file, the first; [`places`] has them all.
pub fn place_in(template: &str, file_path: &str, release: Release) -> Option<(&'static str, u32)> {
    let shape = facts::shape(template);
    let files = files_with(&shape).into_iter();
    let files: Vec<_> = files.filter_map(|(file, set)| Some((path_of(file)?, set))).collect();
    let own = files.iter().find(|(file, _)| *file == file_path).map(|(_, releases)| *releases);
    // A file that had the message at the same time is a twin, not where it moved.
    let is_same_site = |file: &str, releases: Releases| {
        file == file_path || (releases & own.unwrap_or_default()).is_empty()
    };
    let (file, _) = files
        .iter()
        .filter(|(file, releases)| releases.contains(release) && is_same_site(file, *releases))
        .max_by_key(|(file, _)| likeness(file, file_path))?;
    let mut places = places_in_file(&shape, file).into_iter();
    places.find(|place| place.releases.contains(release)).map(|place| (place.file, place.line))
}

/// How many steps two paths share at their ends, then at their starts.
fn likeness(a: &str, b: &str) -> (usize, usize) {
    let is_same = |(a, b): &(&str, &str)| a == b;
    let at_end = a.rsplit('/').zip(b.rsplit('/')).take_while(is_same).count();
    (at_end, a.split('/').zip(b.split('/')).take_while(is_same).count())
}

fn files_with(shape: &str) -> Vec<(u16, Releases)> {
    SHIPPED.get(Kind::Message, shape).unwrap_or_default()
}

pub(super) fn path_of(number: u16) -> Option<&'static str> {
    SHIPPED.get(Kind::Path, &number.to_string())
}

fn places_in_file(shape: &str, file: &'static str) -> Vec<Place> {
    let mark = Mark::of(shape);
    let versions: Vec<FileVersion<Mark>> =
        SHIPPED.get_packed(Kind::Messages, file).unwrap_or_default();
    let mut places: Vec<Place> = Vec::new();
    for version in &versions {
        for (line, _) in version.items().filter(|(_, other)| **other == mark) {
            match places.iter_mut().find(|place| place.line == line) {
                Some(place) => place.releases |= version.releases,
                None => places.push(Place { file, line, releases: version.releases }),
            }
        }
    }
    places.sort_by_key(|place| (place.releases.first(), place.line));
    places
}
