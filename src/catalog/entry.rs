//! One row of the catalog: cheap access to what lists and matching need, and the merged record.

use super::Catalog;
use super::merge::{Base, Row};
use super::record::{Place, Record, SCHEMA_VERSION};
use super::supplied::Supplied;
use crate::index::{Index, Site};
use crate::message::identity::REPO;
use crate::message::scope::Scope;
use crate::message::{Severity, SiteKind, pattern};

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    catalog: &'a Catalog,
    /// Identifies the entry within its catalog.
    pub row: usize,
}

impl<'a> Entry<'a> {
    pub(super) fn new(catalog: &'a Catalog, row: usize) -> Self {
        Self { catalog, row }
    }

    fn stored(self) -> &'a Row {
        &self.catalog.rows[self.row]
    }

    /// `None` unless the selected index has this entry.
    pub fn site(self) -> Option<Site<'a>> {
        match self.stored().base {
            Base::Site(position) => self.catalog.index.as_ref()?.site(position),
            Base::Supplied(_) => None,
        }
    }

    fn base(self) -> Option<&'a Record> {
        match self.stored().base {
            Base::Supplied(position) => Some(&self.catalog.supplied[position].record),
            Base::Site(_) => None,
        }
    }

    /// The attached records, highest precedence first.
    fn layers(self) -> impl Iterator<Item = &'a Supplied> {
        self.stored().advice.iter().map(move |position| &self.catalog.supplied[*position])
    }

    fn first<T>(self, field: impl Fn(&'a Record) -> Option<T>) -> Option<T> {
        self.layers().find_map(|item| field(&item.record))
    }

    fn either<T: Default>(self, of_site: fn(Site<'a>) -> T, of_record: fn(&'a Record) -> T) -> T {
        self.site().map(of_site).or_else(|| self.base().map(of_record)).unwrap_or_default()
    }

    pub fn id(self) -> &'a str {
        self.either(Site::id, |record| &record.id)
    }

    pub fn slug(self) -> &'a str {
        self.stored()
            .slug
            .as_deref()
            .unwrap_or_else(|| self.either(Site::slug, |record| &record.slug))
    }

    pub fn message(self) -> &'a str {
        self.either(Site::message, |record| &record.error_message)
    }

    pub fn file_path(self) -> &'a str {
        self.either(Site::file_path, |record| &record.place.file_path)
    }

    pub fn line(self) -> Option<u32> {
        self.either(|site| Some(site.line()), |record| record.place.line_number)
    }

    pub fn function(self) -> &'a str {
        self.either(Site::function, |record| record.place.function.as_deref().unwrap_or_default())
    }

    pub fn field_kind(self) -> &'a str {
        self.either(Site::field_kind, |record| {
            record.place.field_kind.as_deref().unwrap_or_default()
        })
    }

    pub fn kind(self) -> Option<SiteKind> {
        self.either(|site| Some(site.kind()), |record| record.place.site_kind)
    }

    /// Equal for entries whose messages differ only in verbs and spacing.
    pub fn shape(self) -> u64 {
        self.stored().shape
    }

    pub fn scope(self) -> Scope {
        self.stored().scope
    }

    pub fn severity(self) -> Severity {
        // One text may be fatal at one site and a warning at another, so only its own id's counts.
        let own = self.layers().filter(|item| self.site().is_none() || item.record.id == self.id());
        own.filter_map(|item| item.record.severity)
            .next()
            .or(self.site().map(Site::severity))
            .unwrap_or(Severity::Error)
    }

    pub fn has_advice(self) -> bool {
        self.layers().any(|item| item.record.has_advice())
    }

    /// Whether a record was written for this very site, not just for its text.
    pub fn is_documented_here(self) -> bool {
        self.layers().any(|item| item.record.id == self.id() && item.record.has_advice())
    }

    pub fn is_harmless(self) -> bool {
        self.first(|record| record.harmless).unwrap_or(false)
    }

    /// A cause's regex; `None` for a record.
    pub fn cause_pattern(self) -> Option<&'a str> {
        self.first(|record| record.cause.pattern.as_deref())
    }

    pub fn specificity(self) -> u32 {
        // A team that writes a cause knows its own trouble better than our general ones do.
        self.first(|record| record.cause.specificity).unwrap_or(100)
    }

    /// A `messagePattern` that says more than the message does.
    pub fn own_pattern(self) -> Option<&'a str> {
        self.first(|record| {
            Some(record.message_pattern.as_str()).filter(|pattern| !pattern.is_empty())
        })
    }

    pub fn tags(self) -> impl Iterator<Item = &'a str> {
        let given = self
            .first(|record| Some(&record.tags[..]).filter(|tags| !tags.is_empty()))
            .unwrap_or_default();
        let derived = self.scope().tags().chain(self.cause_pattern().map(|_| "cause"));
        let derived = derived.filter(move |tag| !given.iter().any(|given| given == tag));
        given.iter().map(String::as_str).chain(derived.map(|tag| -> &'a str { tag }))
    }

    /// Whether `name` is the id or slug that an attached record has in its own layer.
    pub(super) fn was_called(self, name: &str) -> bool {
        self.site().is_some_and(|site| site.slug() == name)
            || self.layers().any(|item| item.record.id == name || item.record.slug == name)
    }

    /// The merged record without its place, which is the costly part.
    pub fn advice(self) -> Record {
        let mut record = Record::default();
        let mut credits: Vec<String> = Vec::new();
        for item in self.layers() {
            let advice_before: usize = record.advice_texts().map(String::len).sum();
            record.fill_from(&item.record);
            let has_added = record.advice_texts().map(String::len).sum::<usize>() > advice_before;
            if has_added && !credits.contains(&item.credit()) {
                credits.push(item.credit());
            }
        }
        record.advice_source = (!credits.is_empty()).then(|| credits.join(", "));
        record
    }

    pub fn record(self) -> Record {
        let advice = self.advice();
        let own = |field: fn(&'a Record) -> Option<&'a String>| {
            self.layers()
                .filter(|item| item.record.id == self.id())
                .find_map(|item| field(&item.record))
                .cloned()
        };
        let given_pattern =
            self.cause_pattern().map(String::from).or(self.own_pattern().map(pattern::repaired));
        let error_type = match self.kind() {
            _ if !advice.error_type.is_empty() => &advice.error_type,
            Some(kind) => kind.error_type(),
            None if self.field_kind().is_empty() => "exception",
            None => "validation",
        };
        Record {
            id: self.id().into(),
            repo: own(|record| Some(&record.repo).filter(|repo| !repo.is_empty()))
                .unwrap_or_else(|| REPO.into()),
            slug: self.slug().into(),
            error_code: own(|record| record.error_code.as_ref()),
            error_message: self.message().into(),
            message_pattern: given_pattern.unwrap_or_else(|| pattern::from_message(self.message())),
            error_type: error_type.into(),
            severity: Some(self.severity()),
            place: self.place(),
            tags: self.tags().map(String::from).collect(),
            schema_version: SCHEMA_VERSION,
            ..advice
        }
    }

    fn place(self) -> Place {
        let mut place = match (self.catalog.index(), self.site()) {
            (Some(index), Some(site)) => place_of_site(index, site),
            _ => self.base().map(|record| record.place.clone()).unwrap_or_default(),
        };
        if place.function.is_none() && self.site().is_none() {
            place.function = self.first(|record| record.place.function.clone());
        }
        if place.github_url.is_empty()
            && !place.analyzed_sha.is_empty()
            && !place.file_path.is_empty()
        {
            let lines =
                match (place.source_code_start.zip(place.source_code_end), place.line_number) {
                    (Some((start, end)), _) => format!("#L{start}-L{end}"),
                    (None, line) => line.map(|line| format!("#L{line}")).unwrap_or_default(),
                };
            place.github_url = format!(
                "https://github.com/{REPO}/blob/{}/{}{lines}",
                place.analyzed_sha, place.file_path
            );
        }
        place
    }
}

fn place_of_site(index: &Index, site: Site) -> Place {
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
        kops_version: Some(index.about.version.clone()),
        function: known(site.function()),
        site_kind: Some(site.kind()),
        field_kind: known(site.field_kind()),
        failing_call: known(site.failing_call()),
        guard: known(site.guard()),
        arguments: site.arguments().map(String::from).collect(),
    }
}
