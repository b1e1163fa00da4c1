//! What `kopsdex check` looks for in records, causes and known bugs.

mod bugs;
mod patterns;
mod place;
mod prose;
#[cfg(test)]
mod tests;

use super::Catalog;
use super::layer::{Body, Layer};
use super::records::{Place, Record};
use super::supplied::Supplied;
use crate::history::{Commits, Release, Releases};
use crate::message::{verbs, version};
use prose::Setting;

pub use patterns::Judge;

#[derive(Default)]
pub struct Verdict {
    pub records: usize,
    pub causes: usize,
    pub bugs: usize,
    /// Records whose place was compared with the index.
    pub located: usize,
    pub faults: Vec<String>,
}

pub struct Check<'a> {
    pub catalog: &'a Catalog,
    pub layers: &'a [Layer],
    pub judge: &'a dyn Judge,
    /// With a clone's commits, the releases of each known bug are verified too.
    pub commits: Option<&'a Commits>,
}

impl Check<'_> {
    pub fn run(&self) -> Verdict {
        let Self { catalog, layers, judge, commits } = *self;
        let messages = catalog.sites.supplied.iter();
        let messages = messages.map(|item| (&item.body, &*item.id, &*item.slug, Some(item)));
        let causes = catalog.causes.iter().enumerate().flat_map(|(position, cause)| {
            let slug = catalog.slug_of_cause(position);
            cause.bodies.iter().map(move |body| (body, &*cause.id, slug, None))
        });
        let mut verdict = Verdict::default();
        let mut seen = foldhash::HashSet::default();
        let bodies = messages.chain(causes).filter(|(body, ..)| layers.contains(&body.layer()));
        for (body, id, slug, item) in bodies {
            let record = &*body.record();
            let mut faults = Vec::from_iter(body.fault());
            if !seen.insert((body.layer(), id, record.place.line_number)) {
                faults.push("it is defined twice".into());
            }
            let names = match item {
                Some(item) => self.message(item, record, &mut verdict, &mut faults),
                None => {
                    verdict.causes += 1;
                    Some(patterns::check_cause(record, slug, judge, &mut faults))
                }
            };
            let setting = Setting { releases: self.releases_of(body, &record.place), names };
            prose::check_advice(&record.advice, &setting, &mut faults);
            verdict.add(&body.origin(), slug, faults);
        }
        for bug in catalog.bugs.iter().filter(|_| layers.contains(&Layer::BuiltIn)) {
            verdict.bugs += 1;
            let mut faults = bugs::check(bug, judge, commits);
            if !seen.insert((Layer::BuiltIn, bug.id(), None)) {
                faults.push("it is defined twice".into());
            }
            verdict.add(bug.file(), bug.slug(), faults);
        }
        verdict
    }

    /// Returns the placeholders that the record can fill, unless they are a lower layer's affair.
    fn message(
        &self,
        item: &Supplied,
        record: &Record,
        verdict: &mut Verdict,
        faults: &mut Vec<String>,
    ) -> Option<Vec<String>> {
        verdict.records += 1;
        if let Some(index) = self.catalog.index().filter(|index| place::is_about(item, index)) {
            verdict.located += 1;
            faults.extend(place::misplaced(record, index));
        }
        let names = &record.advice.value_names;
        let verbs = verbs::verbs(&record.error_message).count();
        if !names.is_empty() && names.len() != verbs {
            faults.push(format!("`valueNames` has {} names for {verbs} verbs", names.len()));
        }
        let field = record.place.field_kind.as_ref().map(|_| "field".into());
        (!item.is_override).then(|| names.iter().cloned().chain(field).collect())
    }

    /// The release that it was written for: its own, or for a team's record the team's, or else the
    /// newest. Empty for one that is newer than the history.
    fn releases_of(&self, body: &Body, place: &Place) -> Releases {
        let of_commit = || Release::all().find(|release| release.commit() == place.analyzed_sha);
        let teams = || {
            let indexed = self.catalog.index().map(|index| index.about.version.as_str());
            let asked = self.catalog.asked_release.map(Release::name);
            asked.or(indexed).filter(|_| body.layer() == Layer::User)
        };
        let name = place.kops_version.as_deref().or_else(|| of_commit().map(Release::name));
        let name = name.or_else(teams).unwrap_or_default();
        match Release::named(name) {
            Some(release) => release.into(),
            None if version::parse(name).as_ref() > Some(Release::newest().version()) => {
                Releases::default()
            }
            None => Release::newest().into(),
        }
    }
}

impl Verdict {
    fn add(&mut self, origin: &str, slug: &str, mut faults: Vec<String>) {
        // Several steps may name one thing.
        let mut seen = foldhash::HashSet::default();
        faults.retain(|fault| seen.insert(fault.clone()));
        self.faults.extend(faults.iter().map(|fault| format!("{origin}: {slug}: {fault}")));
    }
}
