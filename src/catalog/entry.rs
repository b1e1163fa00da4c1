//! A site, a cause or a known bug, as lists, search and `export` see them alike.

use std::borrow::Cow;

use serde_json::Value;

use super::Catalog;
use super::advice::Advice;
use super::bug::KnownBug;
use super::cause::Cause;
use super::columns::Column;
use super::layer::{self, BUILT_IN_CREDIT, Body, Layer};
use super::records::{BugFields, CauseFields, Record, SCHEMA_VERSION};
use super::signature::Signature;
use super::site::Site;
use super::supplied::Supplied;
use super::table::{BUGS, CAUSES, MESSAGES};
use crate::message::Severity;
use crate::message::identity::REPO;
use crate::message::scope::Scope;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub(super) catalog: &'a Catalog,
    /// Identifies the entry within its catalog.
    pub row: usize,
    pub subject: Subject<'a>,
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Site(Site<'a>),
    Cause(&'a Cause),
    Bug(&'a KnownBug),
}

impl<'a> Entry<'a> {
    pub fn site(self) -> Option<Site<'a>> {
        if let Subject::Site(site) = self.subject { Some(site) } else { None }
    }

    pub fn id(self) -> &'a str {
        match self.subject {
            Subject::Site(site) => site.id(),
            Subject::Cause(cause) => &cause.id,
            Subject::Bug(bug) => bug.id(),
        }
    }

    pub fn slug(self) -> &'a str {
        match self.subject {
            Subject::Site(site) => site.slug(),
            Subject::Cause(cause) => {
                self.catalog.settled_slugs()[self.row].as_deref().unwrap_or(&cause.wished_slug)
            }
            Subject::Bug(bug) => bug.slug(),
        }
    }

    /// A site's format string, or else the title.
    pub fn message(self) -> &'a str {
        match self.subject {
            Subject::Site(site) => site.message(),
            Subject::Cause(cause) => &cause.title,
            Subject::Bug(bug) => bug.title(),
        }
    }

    /// What a list calls it: the diagnosis, or for a site that has none its format string.
    pub fn title(self) -> Cow<'a, str> {
        match self.site().map(Site::title) {
            Some(None) => self.message().into(),
            Some(Some(title)) => Self::readable(title),
            None => Self::readable(self.message()),
        }
    }

    /// Advice with `<name>` for each placeholder, since a list has no values to put in.
    pub fn readable(text: &str) -> Cow<'_, str> {
        if text.contains("{{") { super::steps::fill(text, &[]).text.into() } else { text.into() }
    }

    pub fn signature(self) -> Option<&'a Signature> {
        match self.subject {
            Subject::Site(_) => None,
            Subject::Cause(cause) => Some(&cause.signature),
            Subject::Bug(bug) => Some(&bug.signature),
        }
    }

    /// Highest precedence first. A known bug has none.
    fn bodies(self) -> impl Iterator<Item = &'a Body> {
        let sites = &self.catalog.sites;
        let (supplied, attached, own): (&[Supplied], &[usize], &[Body]) = match self.subject {
            Subject::Site(_) => (&sites.supplied, &sites.rows[self.row].advice, &[]),
            Subject::Cause(cause) => (&[], &[], &cause.bodies),
            Subject::Bug(_) => (&[], &[], &[]),
        };
        attached.iter().map(|at| &supplied[*at].body).chain(own)
    }

    /// Of its records, highest precedence first.
    pub fn layers(self) -> impl Iterator<Item = Layer> {
        self.bodies().map(Body::layer)
    }

    pub fn has_layer(self, layer: Layer) -> bool {
        self.layers().any(|own| own == layer)
    }

    /// What its layers' authors wrote, without the cost of its identity and its source.
    pub fn written(self) -> Value {
        let parsed = match (self.subject, &Vec::from_iter(self.bodies())[..]) {
            (Subject::Bug(KnownBug { row, .. }), _) | (_, [Body::Compiled(row)]) => {
                serde_json::from_str(row.get(Column::Json))
            }
            _ => serde_json::to_value(layer::merged(self.bodies())),
        };
        parsed.unwrap_or_default()
    }

    /// What stands in a list where a site has its file and line.
    pub fn label(self) -> String {
        match self.subject {
            Subject::Site(site) => super::records::place_label(site.file_path(), site.line()),
            Subject::Cause(_) => "cause".into(),
            Subject::Bug(_) => "known bug".into(),
        }
    }

    pub fn file_path(self) -> &'a str {
        self.site().map_or("", Site::file_path)
    }

    pub fn line(self) -> Option<u32> {
        self.site()?.line()
    }

    pub fn severity(self) -> Severity {
        self.site().map_or(Severity::Error, Site::severity)
    }

    pub fn has_advice(self) -> bool {
        self.site().is_none_or(Site::has_advice)
    }

    pub fn tags(self) -> Vec<&'a str> {
        let (mut tags, kind): (Vec<&str>, _) = match self.subject {
            Subject::Site(site) => return site.tags().collect(),
            Subject::Cause(cause) => (cause.tags().collect(), "cause"),
            Subject::Bug(bug) => (bug.tags().collect(), "bug"),
        };
        for derived in Scope::of_tags(tags.iter().copied()).tags().chain([kind]) {
            tags.extend((!tags.contains(&derived)).then_some(derived));
        }
        tags
    }

    pub fn record(self) -> Record {
        let mut record = match self.subject {
            Subject::Site(site) => site.fields(),
            Subject::Cause(cause) => {
                Record { message_pattern: cause.signature.pattern.to_string(), ..cause.fields() }
            }
            Subject::Bug(bug) => fields_of_bug(bug),
        };
        for (field, default) in [(&mut record.repo, REPO), (&mut record.error_type, "exception")] {
            if field.is_empty() {
                default.clone_into(field);
            }
        }
        let severity = record.severity.filter(|_| self.site().is_none());
        Record {
            id: self.id().into(),
            slug: self.slug().into(),
            error_message: self.message().into(),
            severity: severity.or(Some(self.severity())),
            tags: self.tags().into_iter().map(String::from).collect(),
            schema_version: SCHEMA_VERSION,
            ..record
        }
    }
}

/// `build.rs` numbers the built-in messages, then the causes, then the known bugs.
impl Catalog {
    pub fn compiled_count() -> usize {
        MESSAGES.rows().len() + CAUSES.rows().len() + BUGS.rows().len()
    }

    /// By row: the number of its built-in advice.
    pub fn compiled_numbers(&self) -> Vec<Option<usize>> {
        let is_compiled = |body: &Body| matches!(body, Body::Compiled(_));
        // Each table is taken whole and in its order.
        let supplied = &self.sites.supplied;
        let first = supplied.iter().position(|item| is_compiled(&item.body)).unwrap_or(0);
        let sites = self.sites.rows.iter().map(|row| {
            row.advice.iter().find(|at| is_compiled(&supplied[**at].body)).map(|at| at - first)
        });
        let causes = self.causes.iter().zip(MESSAGES.rows().len()..);
        let causes = causes.map(|(cause, at)| cause.bodies.iter().any(is_compiled).then_some(at));
        let bugs = (MESSAGES.rows().len() + CAUSES.rows().len()..).take(self.bugs.len());
        sites.chain(causes).chain(bugs.map(Some)).collect()
    }
}

fn fields_of_bug(bug: &KnownBug) -> Record {
    let facts = bug.facts();
    let advice = Advice {
        title: Some(bug.title().into()),
        solutions: [facts.upgrade_step()].into_iter().chain(facts.workaround.clone()).collect(),
        docs_url: Some(facts.url()),
        documentation: facts.documentation,
        harmless: facts.harmless.then_some(true),
        advice_source: Some(BUILT_IN_CREDIT.into()),
        ..Advice::default()
    };
    let programs = bug.signature.programs().map(String::from).collect();
    Record {
        message_pattern: bug.signature.pattern.to_string(),
        advice,
        cause: CauseFields { example: Some(facts.example), programs, ..CauseFields::default() },
        bug: Some(BugFields {
            pull_request: facts.pull_request,
            fixed_in: facts.fixed_in,
            since: facts.since,
            cloud: facts.cloud,
            frames: bug.frames().map(String::from).collect(),
        }),
        ..Record::default()
    }
}
