//! The lines of each entry that a row may quote. Reading them costs more than a frame can spare.

use std::sync::OnceLock;

use super::document;
use super::knowledge::COMMON_FAILURES;
use super::segment::Field;
use crate::catalog::{Catalog, Entry};

type Lines = Vec<(Field, Box<str>)>;

/// By row.
#[derive(Default)]
pub struct Quotes(Vec<OnceLock<Lines>>);

impl Quotes {
    pub fn new(catalog: &Catalog) -> Self {
        Self(vec![OnceLock::new(); catalog.entries().len()])
    }

    /// The most telling field first.
    pub fn of(&self, entry: Entry) -> &[(Field, Box<str>)] {
        self.0.get(entry.row).map_or(&[], |own| own.get_or_init(|| read(entry)))
    }
}

fn read(entry: Entry) -> Lines {
    let (json, tags) = (entry.written(), entry.tags().join(" "));
    let mut lines = document::lines(&json);
    lines.retain(|(field, _)| !matches!(field, Field::Title | Field::Slug | Field::Path));
    let common = COMMON_FAILURES.iter().filter(|failure| failure.slug == entry.slug());
    let symptoms = common.flat_map(|failure| failure.symptoms.split("; "));
    lines.extend(symptoms.map(|text| (Field::Symptom, text.into())));
    let names =
        [(Field::Slug, entry.slug()), (Field::Tags, &tags), (Field::Path, entry.file_path())];
    lines.extend(names.map(|(field, text)| (field, text.into())));
    lines.sort_by_key(|(field, _)| *field);
    lines.into_iter().map(|(field, text)| (field, text.into())).collect()
}
