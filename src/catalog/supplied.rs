//! Records from files, completed with what their authors may leave out: id, slug and message.

use foldhash::HashMap;

use super::reader::{Origin, RecordSet};
use super::record::Record;
use super::regexes;
use crate::index::Index;
use crate::message::identity::{self, REPO};
use crate::message::scope::Scope;
use crate::message::{pattern, verbs};

const MAX_MESSAGE_BYTES: usize = 64 * 1024;

/// From the lowest precedence to the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    ErrLookup,
    Seed,
    BuiltIn,
    User,
}

pub struct Supplied {
    pub record: Box<Record>,
    pub layer: Layer,
    pub origin: Origin,
    /// Its author gave the id, so it stands for that record and no other.
    pub has_own_id: bool,
    /// It only changes fields of a record from another layer.
    pub is_override: bool,
    pub shape: u64,
}

impl Supplied {
    pub fn scope(&self) -> Scope {
        match self.record.place.file_path.as_str() {
            "" => Scope::of_tags(&self.record.tags),
            path => Scope::of_path(path),
        }
    }

    pub fn credit(&self) -> String {
        self.record.advice_source.clone().unwrap_or_else(|| match self.layer {
            Layer::ErrLookup | Layer::Seed => "ErrLookup (model-written)".into(),
            Layer::BuiltIn => "kopsdex (model-written)".into(),
            Layer::User => self.origin.file.to_string(),
        })
    }
}

/// All usable records, lowest layer first.
pub fn complete(
    sets: [(Layer, RecordSet); 4],
    index: Option<&Index>,
    warnings: &mut Vec<String>,
) -> Vec<Supplied> {
    let mut all: Vec<Supplied> =
        Vec::with_capacity(sets.iter().map(|(_, set)| set.records.len()).sum());
    let mut by_id: HashMap<String, usize> = HashMap::default();
    for (layer, set) in sets {
        warnings.extend(set.faults);
        for (mut record, origin) in set.records {
            let has_own_id = !record.id.is_empty();
            let is_override = record.error_message.trim().is_empty() && !record.is_cause();
            let mut outcome = Ok(());
            if is_override {
                let id = if has_own_id { record.id.clone() } else { cause_id(&record.slug) };
                outcome = inherit(&mut record, by_id.get(&id).map(|at| &*all[*at].record), index);
            }
            // The built-in patterns are checked by the tests, not at every start.
            if let Err(fault) = outcome
                .and_then(|()| if layer == Layer::BuiltIn { Ok(()) } else { validate(&record) })
            {
                warnings.push(format!("{origin}: record skipped: {fault}"));
                continue;
            }
            name(&mut record);
            by_id.insert(record.id.clone(), all.len());
            let shape = verbs::shape(&record.error_message);
            all.push(Supplied { record, layer, origin, has_own_id, is_override, shape });
        }
    }
    all
}

fn cause_id(slug: &str) -> String {
    identity::id(REPO, slug, "cause")
}

/// Gives an override the identity of the record that it names.
fn inherit(
    record: &mut Record,
    lower: Option<&Record>,
    index: Option<&Index>,
) -> Result<(), String> {
    if let Some(lower) = lower {
        record.id.clone_from(&lower.id);
        record.error_message.clone_from(&lower.error_message);
        record.place.file_path.clone_from(&lower.place.file_path);
        record.cause.pattern.clone_from(&lower.cause.pattern);
        if record.slug.is_empty() {
            record.slug.clone_from(&lower.slug);
        }
    } else if let Some(site) =
        index.and_then(|index| index.sites().find(|site| site.id() == record.id))
    {
        record.error_message = site.message().into();
        record.place.file_path = site.file_path().into();
    } else {
        return Err(
            "it has no `errorMessage`, and no known record has its id, nor any cause its slug"
                .into(),
        );
    }
    Ok(())
}

fn validate(record: &Record) -> Result<(), String> {
    if record.error_message.len() > MAX_MESSAGE_BYTES {
        return Err("`errorMessage` is over the limit of 64 KiB".into());
    }
    record.cause.pattern.as_deref().map_or(Ok(()), |pattern| {
        regexes::check(pattern).map_err(|fault| format!("`pattern` {fault}"))
    })
}

fn name(record: &mut Record) {
    if let Some(pattern) = &record.cause.pattern {
        let titles =
            [record.cause.title.as_ref().unwrap_or(&record.error_message), &record.slug, pattern];
        let title = titles.into_iter().find(|title| !title.is_empty()).cloned();
        record.error_message = title.unwrap_or_default();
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
        record.id = cause_id(&record.slug);
    } else if record.id.is_empty() {
        let repo = if record.repo.is_empty() { REPO } else { &record.repo };
        record.id = identity::id(repo, key, &record.place.file_path);
    }
}
