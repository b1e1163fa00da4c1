//! One JSON object in, one record out. Types are read leniently, as people write them, and a
//! fault names its field.

use std::borrow::Cow;

use serde::de::{Deserialize, DeserializeOwned, Deserializer, MapAccess, Visitor};
use serde_json::{Value, value::RawValue};

use super::record::{Record, SCHEMA_VERSION};
use crate::knowledge::programs::Program;
use crate::message::pattern;
use crate::text::restore_ascii;

/// A record, or an envelope around records.
#[derive(Default)]
pub struct Object<'a> {
    pub record: Box<Record>,
    pub fault: Option<String>,
    /// The JSON under `record`, `records` or `causes`.
    pub enclosed: Vec<&'a RawValue>,
}

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectVisitor)
    }
}

struct ObjectVisitor;

impl<'de> Visitor<'de> for ObjectVisitor {
    type Value = Object<'de>;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("a record, which is a JSON object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut object = Object::default();
        while let Some(Key(key)) = map.next_key()? {
            if matches!(&*key, "record" | "records" | "causes") {
                object.enclosed.push(map.next_value()?);
            } else if let Err(expected) = set(&mut object.record, &key, map.next_value()?) {
                object.fault.get_or_insert_with(|| format!("`{key}` must be {expected}"));
            }
        }
        drop_filler(&mut object.record);
        Ok(object)
    }
}

/// The error says what was expected.
type Lenient<T> = Result<T, &'static str>;

fn set(record: &mut Record, key: &str, value: Value) -> Lenient<()> {
    let (place, advice) = (&mut record.place, &mut record.advice);
    match key {
        "id" => record.id = text(value)?,
        "repo" => record.repo = text(value)?,
        "slug" => record.slug = text(value)?,
        "errorCode" => record.error_code = optional(value)?,
        "errorMessage" => record.error_message = text(value)?,
        "message" if record.error_message.is_empty() => record.error_message = text(value)?,
        "messagePattern" => record.message_pattern = text(value)?,
        "errorType" => record.error_type = text(value)?,
        "errorClass" => record.error_class = optional(value)?,
        "httpStatus" => record.http_status = number(value)?,
        "severity" => record.severity = choice(value, "critical, error, warning or info")?,
        "filePath" => place.file_path = text(value)?,
        "lineNumber" => place.line_number = number(value)?,
        "sourceCode" => place.source_code = optional(value)?,
        "sourceCodeStart" => place.source_code_start = number(value)?,
        "sourceCodeEnd" => place.source_code_end = number(value)?,
        "githubUrl" => place.github_url = text(value)?,
        "analyzedSha" => place.analyzed_sha = text(value)?,
        "kopsVersion" => place.kops_version = optional(value)?,
        "function" => place.function = optional(value)?,
        "siteKind" => {
            place.site_kind = choice(value, "one of the kinds that `kopsdex export` writes")?
        }
        "fieldKind" => place.field_kind = optional(value)?,
        "failingCall" => place.failing_call = optional(value)?,
        "guard" => place.guard = optional(value)?,
        "arguments" => place.arguments = list(value)?,
        "documentation" => advice.documentation = text(value)?,
        "triggerScenarios" => advice.trigger_scenarios = text(value)?,
        "commonSituations" => advice.common_situations = text(value)?,
        "solutions" | "solution" => advice.solutions.extend(steps(value)?),
        "exampleFix" => advice.example_fix = optional(value)?,
        "handlingStrategy" => advice.handling_strategy = optional(value)?,
        "validationCode" => advice.validation_code = optional(value)?,
        "typeGuard" => advice.type_guard = optional(value)?,
        "tryCatchPattern" => advice.try_catch_pattern = optional(value)?,
        "preventionTips" => advice.prevention_tips = steps(value)?,
        "tags" => record.tags = steps(value)?.iter().map(|tag| tag.trim().into()).collect(),
        "backgroundTag" => record.background_tag = optional(value)?,
        "analyzedAt" => record.analyzed_at = optional(value)?,
        "contentChangedAt" => record.content_changed_at = optional(value)?,
        "schemaVersion" => match number(value)?.map(u64::from) {
            None | Some(SCHEMA_VERSION) => {}
            Some(_) => {
                return Err(
                    "2, the only schema that this kopsdex reads; a newer kopsdex may read it",
                );
            }
        },
        "retry" => {
            let word =
                value.as_bool().map_or(value, |helps| if helps { "yes" } else { "no" }.into());
            advice.retry = choice(word, "yes, no or depends")?;
        }
        "harmless" => advice.harmless = choice(value, "true or false")?,
        "docsUrl" => advice.docs_url = optional(value)?,
        "valueNames" => advice.value_names = list(value)?,
        "adviceSource" => advice.advice_source = optional(value)?,
        "title" => advice.title = optional(value)?,
        // The text that it is tried on has had the same done to it.
        "pattern" => record.cause.pattern = optional(value)?.map(|own| restore_ascii(&own).into()),
        "specificity" => record.cause.specificity = number(value)?,
        "example" => record.cause.example = optional(value)?,
        _ if set_if_ours(record, key, &value).is_some() => {}
        _ => drop(record.unknown.insert(key.into(), value)),
    }
    Ok(())
}

/// Older record files may use these names for fields of their own, which stay unknown fields.
fn set_if_ours(record: &mut Record, key: &str, value: &Value) -> Option<()> {
    let is_program = |name: &str| Program::all().iter().any(|program| program.is(name));
    let cause = &mut record.cause;
    match key {
        "cases" => record.advice.cases = Vec::deserialize(value).ok()?,
        "consequence" => cause.consequence = value.as_bool()?,
        "needsProgram" => cause.needs_program = value.as_bool()?,
        "programs" => {
            let names = list(value.clone()).ok()?;
            cause.programs = names.iter().all(|name| is_program(name)).then_some(names)?;
        }
        _ => return None,
    }
    Some(())
}

/// A record on its own, and the first fault in its fields.
pub fn parse_one(json: &str) -> (Record, Option<String>) {
    match serde_json::from_str::<Object>(json) {
        Ok(object) => (*object.record, object.fault),
        Err(error) => (Record::default(), Some(error.to_string())),
    }
}

fn text(value: Value) -> Lenient<String> {
    match value {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err("text"),
    }
}

fn optional(value: Value) -> Lenient<Option<String>> {
    Ok(Some(text(value)?).filter(|text| !text.is_empty()))
}

fn number(value: Value) -> Lenient<Option<u32>> {
    const EXPECTED: &str = "a whole number";
    let Some(digits) = optional(value).map_err(|_| EXPECTED)? else { return Ok(None) };
    digits.trim().trim_end_matches(".0").parse().map(Some).map_err(|_| EXPECTED)
}

fn list(value: Value) -> Lenient<Vec<String>> {
    match value {
        Value::Null => Ok(Vec::new()),
        Value::Array(items) => {
            items.into_iter().map(text).collect::<Lenient<_>>().map_err(|_| "a list of texts")
        }
        Value::String(single) => Ok(vec![single]),
        _ => Err("a list of texts"),
    }
}

/// A list in which an empty item means nothing.
fn steps(value: Value) -> Lenient<Vec<String>> {
    let mut items = list(value)?;
    items.retain(|item| !item.trim().is_empty());
    Ok(items)
}

fn choice<T: DeserializeOwned>(value: Value, expected: &'static str) -> Lenient<Option<T>> {
    let value = match value {
        Value::String(word) if word.trim().is_empty() => Value::Null,
        Value::String(word) => word.trim().to_ascii_lowercase().into(),
        other => other,
    };
    serde_json::from_value(value).map_err(|_| expected)
}

/// ErrLookup fills unknown fields with stock sentences, and derives most patterns from the message.
fn drop_filler(record: &mut Record) {
    let advice = &mut record.advice;
    let is_filler = |text: &str| {
        let text = text.trim();
        text == "See trigger scenarios."
            || (text.starts_with("Thrown at ")
                && text.ends_with(" when the library encounters an invalid state."))
            || (text.starts_with("Error \"")
                && text.rsplit_once("\" thrown in ").is_some_and(|(_, repo)| !repo.contains(' ')))
    };
    for text in
        [&mut advice.documentation, &mut advice.trigger_scenarios, &mut advice.common_situations]
    {
        if is_filler(text) {
            text.clear();
        }
    }
    advice.solutions.retain(|solution| !is_filler(solution));
    let is_derived = |pattern: &str| {
        Some(pattern) == record.cause.pattern.as_deref()
            || !pattern::adds_to(pattern, &record.error_message)
    };
    if !record.message_pattern.is_empty() && is_derived(&record.message_pattern) {
        record.message_pattern.clear();
    }
}
