//! One message at one place of a program's source, with the advice of every layer that has any.

use super::Catalog;
use super::advice::Advice;
use super::layer::{self, Body, Layer};
use super::merge::{Base, Row};
use super::records::{Place, Record};
use super::supplied::Supplied;
use crate::index::{self, Index};
use crate::knowledge::programs::KOPS;
use crate::message::identity::REPO;
use crate::message::scope::Scope;
use crate::message::{Severity, SiteKind, pattern};

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub(super) catalog: &'a Catalog,
    /// Identifies the site within its catalog.
    pub row: usize,
}

impl<'a> Site<'a> {
    fn stored(self) -> &'a Row {
        &self.catalog.sites.rows[self.row]
    }

    /// The index that has this site, if one does.
    pub fn index(self) -> Option<&'a Index> {
        match self.stored().base {
            Base::Indexed { index, .. } => self.catalog.sites.indexes.get(index),
            Base::Supplied(_) => None,
        }
    }

    /// What its index knows of the code around it.
    pub fn indexed(self) -> Option<index::Site<'a>> {
        let Base::Indexed { position, .. } = self.stored().base else { return None };
        self.index()?.site(position)
    }

    pub fn program(self) -> &'a str {
        self.index().map_or(KOPS, |index| &index.about.program)
    }

    fn base(self) -> Option<&'a Supplied> {
        let Base::Supplied(position) = self.stored().base else { return None };
        Some(&self.catalog.sites.supplied[position])
    }

    /// The attached records, highest precedence first.
    fn layers(self) -> impl Iterator<Item = &'a Supplied> {
        self.stored().advice.iter().map(move |position| &self.catalog.sites.supplied[*position])
    }

    fn first_text(self, field: fn(&'a Supplied) -> &'a str) -> Option<&'a str> {
        self.layers().map(field).find(|text| !text.is_empty())
    }

    fn either<T: Default>(
        self,
        of_index: fn(index::Site<'a>) -> T,
        of_record: fn(&'a Supplied) -> T,
    ) -> T {
        self.base().map(of_record).or_else(|| self.indexed().map(of_index)).unwrap_or_default()
    }

    pub fn id(self) -> &'a str {
        self.either(index::Site::id, |item| &item.id)
    }

    pub fn slug(self) -> &'a str {
        let own = || self.either(index::Site::slug, |item| &item.slug);
        self.catalog.settled_slugs()[self.row].as_deref().unwrap_or_else(own)
    }

    pub fn message(self) -> &'a str {
        self.either(index::Site::message, |item| &item.message)
    }

    /// The diagnosis in plain words, which may hold placeholders.
    pub fn title(self) -> Option<&'a str> {
        self.first_text(|item| &item.title)
    }

    pub fn file_path(self) -> &'a str {
        self.either(index::Site::file_path, |item| &item.file_path)
    }

    pub fn line(self) -> Option<u32> {
        self.either(|site| Some(site.line()), |item| item.line)
    }

    pub fn function(self) -> &'a str {
        self.either(index::Site::function, |item| &item.function)
    }

    pub fn field_kind(self) -> &'a str {
        self.either(index::Site::field_kind, |item| &item.field_kind)
    }

    pub fn kind(self) -> Option<SiteKind> {
        self.either(|site| Some(site.kind()), |item| item.kind)
    }

    /// Equal for sites whose messages differ only in verbs and spacing.
    pub fn shape(self) -> u64 {
        self.stored().shape
    }

    pub fn scope(self) -> Scope {
        self.stored().scope
    }

    pub fn severity(self) -> Severity {
        // One text may be fatal at one site and a warning at another, so only its own id's counts.
        let mut own = self.layers().filter(|item| self.index().is_none() || item.id == self.id());
        let indexed = self.indexed().map(index::Site::severity);
        own.find_map(|item| item.severity).or(indexed).unwrap_or(Severity::Error)
    }

    pub fn has_advice(self) -> bool {
        self.layers().any(|item| item.has_advice)
    }

    /// Whether the user wrote a record for it.
    pub fn is_teams(self) -> bool {
        self.layers().next().is_some_and(|item| item.layer() == Layer::User)
    }

    /// Whether a record was written for this very site, not just for its text.
    pub fn is_documented_here(self) -> bool {
        self.layers().any(|item| item.id == self.id() && item.has_advice)
    }

    /// A `messagePattern` that says more than the message does.
    pub fn own_pattern(self) -> Option<&'a str> {
        self.first_text(|item| &item.pattern)
    }

    /// The given tags, then those that come from its path.
    pub fn tags(self) -> impl Iterator<Item = &'a str> {
        let given = self.first_text(|item| &item.tags).unwrap_or_default().lines();
        let program = Some(self.program()).filter(|program| *program != KOPS);
        let derived = self.scope().tags().map(|tag| -> &'a str { tag }).chain(program);
        given.clone().chain(derived.filter(move |tag| !given.clone().any(|given| given == *tag)))
    }

    /// Whether `name` is the id or slug that an attached record has in its own layer.
    pub(super) fn was_called(self, name: &str) -> bool {
        self.indexed().is_some_and(|site| site.slug() == name)
            || self.layers().any(|item| item.id == name || item.slug == name)
    }

    pub fn advice(self) -> &'a Advice {
        let merge = || layer::merged(self.layers().map(|item| &item.body)).advice.into();
        self.stored().merged.get_or_init(merge)
    }

    /// The fields that only a site has, over the merged ones.
    pub(super) fn fields(self) -> Record {
        let merged = layer::merged(self.layers().map(|item| &item.body));
        // Only a record from a file has a repository or an error code.
        let is_own =
            |item: &&Supplied| item.id == self.id() && !matches!(item.body, Body::Compiled(_));
        let own: Vec<_> = self.layers().filter(is_own).map(|item| item.body.record()).collect();
        let error_type = match self.kind() {
            _ if !merged.error_type.is_empty() => &merged.error_type,
            Some(kind) => kind.error_type(),
            None if self.field_kind().is_empty() => "exception",
            None => "validation",
        };
        let repo = own.iter().map(|record| &record.repo).find(|repo| !repo.is_empty());
        let repo_of_program = if self.program() == KOPS { REPO } else { self.program() };
        let derived_pattern = || pattern::from_message(self.message());
        Record {
            repo: repo.map_or(repo_of_program, String::as_str).into(),
            error_code: own.iter().find_map(|record| record.error_code.clone()),
            message_pattern: self.own_pattern().map_or_else(derived_pattern, pattern::repaired),
            error_type: error_type.into(),
            place: self.place(),
            ..merged
        }
    }

    /// Of the source that its line is in; the commit may be empty.
    pub fn version_and_commit(self) -> (Option<String>, String) {
        if let Some(about) = self.index().map(|index| &index.about) {
            return (Some(about.version.clone()), about.commit.clone().unwrap_or_default());
        }
        let place = self.base().map(|item| item.body.record().place.clone()).unwrap_or_default();
        (place.kops_version, place.analyzed_sha)
    }

    pub fn place(self) -> Place {
        let mut place = match self.index().zip(self.indexed()) {
            Some((index, site)) => place_in_index(index, site),
            None => self.base().map(|item| item.body.record().place.clone()).unwrap_or_default(),
        };
        if place.function.is_none() && self.index().is_none() {
            place.function = self.first_text(|item| &item.function).map(String::from);
        }
        if place.github_url.is_empty() && self.program() == KOPS {
            place.github_url = place.permalink().unwrap_or_default();
        }
        place
    }
}

fn place_in_index(index: &Index, site: index::Site) -> Place {
    let known = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let snippet = index.snippet(site);
    Place {
        file_path: site.file_path().into(),
        line_number: Some(site.line()),
        source_code_start: snippet.as_ref().map(|snippet| snippet.first_line),
        source_code_end: snippet.as_ref().map(|snippet| snippet.last_line),
        source_code: snippet.map(|snippet| snippet.code),
        github_url: String::new(),
        analyzed_sha: index.about.commit.clone().unwrap_or_default(),
        kops_version: (index.about.program == KOPS).then(|| index.about.version.clone()),
        function: known(site.function()),
        site_kind: Some(site.kind()),
        field_kind: known(site.field_kind()),
        failing_call: known(site.failing_call()),
        guard: known(site.guard()),
        arguments: site.arguments().map(String::from).collect(),
    }
}
