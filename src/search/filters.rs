//! Which rows a query's filters leave.

use memchr::memmem::Finder;

use super::facets::Facets;
use super::query::{Filter, Key, NAMED_KEYS};
use super::topics::Topic;
use crate::catalog::{Catalog, Entry, Subject};
use crate::history::{Release, Releases};
use crate::knowledge::clouds;
use crate::knowledge::programs::{KOPS, Program};

/// By row. The error says which value names nothing, and what would.
pub fn kept(catalog: &Catalog, facets: &Facets, filters: &[Filter]) -> Result<Vec<bool>, String> {
    let mut kept = vec![true; catalog.entries().len()];
    for filter in filters {
        let holds = holds(catalog, facets, filter).ok_or_else(|| complaint(filter))?;
        kept.iter_mut().zip(holds).for_each(|(kept, holds)| *kept &= holds != filter.is_negated);
    }
    Ok(kept)
}

/// What may follow a named key.
pub fn values(key: Key) -> Vec<String> {
    match key {
        Key::Topic => Topic::all().iter().map(|topic| topic.name.into()).collect(),
        Key::Program => Program::all().iter().map(|program| program.name.clone()).collect(),
        Key::Cloud => clouds::names().map(String::from).collect(),
        Key::Release => {
            let stable = Release::all().rev().filter(|release| release.is_stable());
            let mut minors: Vec<_> = stable.map(Release::minor).collect();
            minors.dedup();
            minors.into_iter().map(|(major, minor)| format!("{major}.{minor}")).collect()
        }
        Key::Tag | Key::Exact | Key::File => Vec::new(),
    }
}

fn complaint(Filter { key, value, .. }: &Filter) -> String {
    let sign = NAMED_KEYS.iter().find(|(_, own)| own == key).map_or("", |(sign, _)| sign);
    format!("`{sign}{value}` names nothing; try one of {}", values(*key).join(", "))
}

/// `dns` means that name alone, while `dn` means any that begins so.
fn named<'a, T>(
    typed: &str,
    items: impl Iterator<Item = T> + Clone,
    name: impl Fn(&T) -> &'a str,
) -> Vec<T> {
    let is_whole = items.clone().any(|item| name(&item) == typed);
    let is_meant = |own: &str| if is_whole { own == typed } else { own.starts_with(typed) };
    items.filter(|item| is_meant(name(item))).collect()
}

pub fn topics_named(typed: &str) -> Vec<&'static Topic> {
    named(typed, Topic::all().iter(), |topic| topic.name)
}

pub fn cloud_named(typed: &str) -> Option<&'static str> {
    clouds::of_path_word(typed).or_else(|| clouds::names().find(|name| name.starts_with(typed)))
}

fn holds(catalog: &Catalog, facets: &Facets, filter: &Filter) -> Option<Vec<bool>> {
    let (value, is_negated) = (filter.value.as_str(), filter.is_negated);
    let each = |holds: &dyn Fn(Entry) -> bool| catalog.entries().map(holds).collect();
    Some(match filter.key {
        Key::Tag => {
            let mut holds = vec![false; catalog.entries().len()];
            let tags = named(value, facets.tags(catalog).iter(), |(tag, _)| tag);
            tags.into_iter().flat_map(|(_, rows)| rows).for_each(|row| holds[*row] = true);
            holds
        }
        Key::Exact => {
            let finder = Finder::new(value);
            let has = |text: &String| finder.find(text.as_bytes()).is_some();
            let texts = facets.texts(catalog).iter();
            texts.map(|(own, pattern)| has(own) || (!is_negated && has(pattern))).collect()
        }
        Key::File => each(&|entry| entry.file_path().to_ascii_lowercase().contains(value)),
        Key::Topic => {
            let topics = Some(topics_named(value)).filter(|topics| !topics.is_empty())?;
            each(&|entry| topics.iter().any(|topic| topic.slugs.contains(&entry.slug())))
        }
        Key::Program => {
            let profiles = Program::all().iter();
            let members = profiles.clone().filter(|it| it.is(value)).map(|it| &*it.name);
            let indexed = catalog.indexes().iter().map(|index| &*index.about.program);
            let names = profiles.map(|program| &*program.name).chain(indexed);
            let mut names = named(value, names, |name| name);
            names.extend(members);
            let profiles: Vec<_> = names.iter().filter_map(|name| Program::named(name)).collect();
            let is_meant = |it: &str| names.contains(&it) || profiles.iter().any(|own| own.is(it));
            (!names.is_empty()).then(|| each(&|entry| is_from(entry, is_meant)))?
        }
        // What is about no one cloud, or no one release, can happen with any.
        Key::Cloud => {
            let cloud = cloud_named(value)?;
            let clouds = facets.clouds(catalog).iter();
            clouds.map(|own| own.map_or(!is_negated, |own| own == cloud)).collect()
        }
        Key::Release => {
            let wanted = releases_named(value)?;
            let releases = facets.releases(catalog).iter();
            releases.map(|own| own.map_or(!is_negated, |own| !(own & wanted).is_empty())).collect()
        }
    })
}

fn is_from(entry: Entry, is_meant: impl Fn(&str) -> bool) -> bool {
    match (entry.subject, entry.signature()) {
        (Subject::Site(site), _) => is_meant(site.scope().daemon.unwrap_or(site.program())),
        (_, Some(own)) if own.programs().next().is_some() => own.programs().any(is_meant),
        _ => is_meant(KOPS),
    }
}

/// `1.28.3`, or `1.28` for any of its patches.
fn releases_named(name: &str) -> Option<Releases> {
    let release = Release::named(name)?;
    let is_patch = |other: &Release| other.minor() == release.minor() && other.is_stable();
    let patches = Release::all().filter(|other| name.matches('.').count() == 1 && is_patch(other));
    Some(patches.chain([release]).collect())
}
