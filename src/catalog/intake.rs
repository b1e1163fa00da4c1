//! Sorts the records of files into messages and causes, and completes them with what their authors
//! may leave out: id, slug and message.

use foldhash::HashMap;

use super::cause::Cause;
use super::layer::{Body, Layer};
use super::records::{Origin, Record, RecordSet};
use super::regexes;
use super::supplied::Supplied;
use crate::index::Index;
use crate::message::identity::{self, REPO};
use crate::message::pattern;

const MAX_MESSAGE_BYTES: usize = 64 * 1024;
/// Records merged into one site or cause; lower ones would hardly ever add a field.
pub const MAX_MERGED: usize = 16;

pub struct Intake<'a> {
    indexes: &'a [Index],
    /// Lowest layer first.
    pub messages: Vec<Supplied>,
    pub causes: Vec<Cause>,
    pub warnings: Vec<String>,
}

/// Positions by id. They are made only once a record asks for another.
#[derive(Default)]
struct Known {
    messages: HashMap<String, usize>,
    messages_seen: usize,
    causes: Option<HashMap<String, usize>>,
}

impl<'a> Intake<'a> {
    pub fn new(indexes: &'a [Index], causes: Vec<Cause>, warnings: Vec<String>) -> Self {
        Self { indexes, messages: Vec::new(), causes, warnings }
    }

    pub fn take(&mut self, layer: Layer, set: RecordSet) {
        self.warnings.extend(set.faults);
        let mut known = Known::default();
        for (record, origin) in set.records {
            if let Err(fault) = self.take_one(layer, record, origin.clone(), &mut known) {
                self.warnings.push(format!("{origin}: record skipped: {fault}"));
            }
        }
    }

    fn take_one(
        &mut self,
        layer: Layer,
        mut record: Box<Record>,
        origin: Origin,
        known: &mut Known,
    ) -> Result<(), String> {
        let has_own_id = !record.id.is_empty();
        let is_override = record.error_message.trim().is_empty() && !record.is_cause();
        if is_override {
            self.inherit(&mut record, known)?;
        }
        validate(&record)?;
        name(&mut record);
        if !record.is_cause() {
            let supplied = Supplied::read(layer, record, origin);
            self.messages.push(Supplied { has_own_id, is_override, ..supplied });
            return Ok(());
        }
        let positions = self.cause_positions(known);
        let position = *positions.entry(record.id.clone()).or_insert(self.causes.len());
        let lower = self.causes.get_mut(position).map(|lower| std::mem::take(&mut lower.bodies));
        let bodies = [Body::Read(layer, record.clone(), origin)].into_iter();
        let bodies = bodies.chain(lower.into_iter().flatten()).take(MAX_MERGED).collect();
        let cause = Cause::read(&record, bodies);
        match self.causes.get_mut(position) {
            Some(lower) => *lower = cause,
            None => self.causes.push(cause),
        }
        Ok(())
    }

    fn cause_positions<'k>(&self, known: &'k mut Known) -> &'k mut HashMap<String, usize> {
        let ids = self.causes.iter().map(|cause| cause.id.to_string());
        known.causes.get_or_insert_with(|| ids.zip(0..).collect())
    }

    /// Gives an override the identity of the record that it names.
    fn inherit(&self, record: &mut Record, known: &mut Known) -> Result<(), String> {
        let later = self.messages.iter().zip(0..).skip(known.messages_seen);
        known.messages.extend(later.map(|(item, position)| (item.id.to_string(), position)));
        known.messages_seen = self.messages.len();
        let id = if record.id.is_empty() { &identity::cause_id(&record.slug) } else { &record.id };
        let mut sites = self.indexes.iter().flat_map(Index::sites);
        if let Some(lower) = known.messages.get(id).map(|at| &self.messages[*at]) {
            record.error_message = lower.message.to_string();
            record.place.file_path = lower.file_path.to_string();
            if record.slug.is_empty() {
                record.slug = lower.slug.to_string();
            }
        } else if let Some(lower) = self.cause_positions(known).get(id).map(|at| &self.causes[*at])
        {
            record.error_message = lower.title.to_string();
            record.cause.pattern = Some(lower.signature.pattern.to_string());
            record.slug = lower.wished_slug.to_string();
        } else if let Some(site) = sites.find(|site| site.id() == record.id) {
            record.error_message = site.message().into();
            record.place.file_path = site.file_path().into();
        } else {
            let fault =
                "it has no `errorMessage`, and no known record has its id, nor any cause its slug";
            return Err(fault.into());
        }
        Ok(())
    }
}

fn validate(record: &Record) -> Result<(), String> {
    if record.error_message.len() > MAX_MESSAGE_BYTES {
        return Err("`errorMessage` is over the limit of 64 KiB".into());
    }
    let Some(pattern) = &record.cause.pattern else { return Ok(()) };
    regexes::check(pattern).map_err(|fault| format!("`pattern` {fault}"))
}

fn name(record: &mut Record) {
    if let Some(pattern) = &record.cause.pattern {
        let title = record.advice.title.as_ref().unwrap_or(&record.error_message);
        let title = [title, &record.slug, pattern].into_iter().find(|title| !title.is_empty());
        record.error_message = title.cloned().unwrap_or_default();
    }
    // A pattern that cannot be used gives way to the message, which always can.
    if !record.message_pattern.is_empty()
        && regexes::check(&pattern::repaired(&record.message_pattern)).is_err()
    {
        record.message_pattern.clear();
    }
    let key = record.error_code.as_ref().unwrap_or(&record.error_message);
    if record.slug.is_empty() {
        record.slug = identity::slug(key);
    }
    if record.is_cause() {
        record.id = identity::cause_id(&record.slug);
    } else if record.id.is_empty() {
        let repo = if record.repo.is_empty() { REPO } else { &record.repo };
        record.id = identity::id(repo, key, &record.place.file_path);
    }
}
