//! One record or cause as a document. Empty sections are left out.

use super::{Block, remarks, steps};
use crate::catalog::steps::fill;
use crate::catalog::{Record, Retry};
use crate::message::identity::REPO;
use crate::message::{Severity, verbs};
use crate::text::shortened;

const MAX_VALUE_CHARS: usize = 400;

/// What a paste put into a record.
#[derive(Clone, Copy, Default)]
pub struct Filling<'a> {
    /// By verb.
    pub values: &'a [String],
    pub placeholders: &'a [(String, String)],
}

/// Title, advice, facts and source.
pub fn whole(record: &Record) -> Vec<Block> {
    let mut blocks = vec![Block::Title(
        record.error_message.clone(),
        record.severity.unwrap_or(Severity::Error),
    )];
    blocks.extend(body(record, Filling::default()));
    let place = &record.place;
    match &place.source_code {
        Some(code) => {
            let source = Block::Source {
                code: code.clone(),
                first_line: place.source_code_start.unwrap_or(1),
                marked_line: place.line_number,
            };
            blocks.extend([Block::Heading("Source".into()), source]);
        }
        None if place.file_path.is_empty() => {}
        None => blocks.push(Block::Aside(format!(
            "To see the source here, run `{}`.",
            index_command(record)
        ))),
    }
    blocks
}

/// The command that fetches the source of a record that has no snippet.
pub fn index_command(record: &Record) -> String {
    let version = record
        .place
        .kops_version
        .as_deref()
        .filter(|version| crate::message::version::release(version).is_some());
    format!("kopsdex index {}", version.unwrap_or("VERSION"))
}

/// Everything but the title and the source.
pub fn body(record: &Record, filling: Filling) -> Vec<Block> {
    let filled = |text: &String| fill(text, filling.placeholders).text;
    let prose = |text: &String| {
        (!text.is_empty()).then(|| Block::Prose(filled(text))).into_iter().collect()
    };
    let code = |code: &Option<String>| code.iter().map(|code| Block::Code(code.clone())).collect();
    let mut solutions: Vec<Block> =
        steps(&record.advice.solutions.iter().map(filled).collect::<Vec<_>>()).collect();
    let outlook = if record.advice.harmless == Some(true) {
        Some("This is usually harmless.")
    } else {
        record.advice.retry.map(Retry::sentence)
    };
    solutions.extend(
        remarks(outlook, record.advice.advice_source.as_deref())
            .filter(|_| !record.advice.solutions.is_empty()),
    );
    let sections: [(&str, Vec<Block>); 12] = [
        ("Solutions", solutions),
        ("What it means", prose(&record.advice.documentation)),
        ("What triggers it", prose(&record.advice.trigger_scenarios)),
        ("Common situations", prose(&record.advice.common_situations)),
        ("What the code says", code_facts(record, filling.values)),
        (
            "Prevention",
            record.advice.prevention_tips.iter().map(|tip| Block::Bullet(filled(tip))).collect(),
        ),
        (
            "Example",
            record.cause.example.iter().map(|example| Block::Quote(example.clone())).collect(),
        ),
        ("Example fix", code(&record.advice.example_fix)),
        ("Validation code", code(&record.advice.validation_code)),
        ("Type guard", code(&record.advice.type_guard)),
        ("Error handling", code(&record.advice.try_catch_pattern)),
        ("Details", details(record)),
    ];
    let sections = sections.into_iter().filter(|(_, blocks)| !blocks.is_empty());
    sections
        .flat_map(|(heading, blocks)| [Block::Heading(heading.into())].into_iter().chain(blocks))
        .collect()
}

fn facts(pairs: impl IntoIterator<Item = (&'static str, Option<String>)>) -> Vec<Block> {
    let known = pairs
        .into_iter()
        .filter_map(|(label, value)| Some((label, value.filter(|value| !value.is_empty())?)));
    known.map(|(label, value)| Block::Fact(label.into(), value)).collect()
}

fn code_facts(record: &Record, values: &[String]) -> Vec<Block> {
    let place = &record.place;
    let mut blocks =
        facts([("failed call", place.failing_call.clone()), ("condition", place.guard.clone())]);
    for (position, verb) in verbs::verbs(&record.error_message).enumerate() {
        let code = place.arguments.get(position).filter(|code| !code.is_empty());
        let value = values.get(position).map(|value| {
            if value.is_empty() { "(empty)".into() } else { shortened(value, MAX_VALUE_CHARS) }
        });
        let text = match (code, value) {
            (Some(code), Some(value)) => format!("{code} = {value}"),
            (Some(code), None) => code.clone(),
            (None, Some(value)) => value,
            (None, None) => continue,
        };
        blocks.push(Block::Fact(verb.source.into(), text));
    }
    blocks
}

fn details(record: &Record) -> Vec<Block> {
    let place = &record.place;
    let commit = place.analyzed_sha.get(..10).unwrap_or(&place.analyzed_sha);
    let mut blocks = facts([
        (
            "advice by",
            record.advice.advice_source.clone().filter(|_| record.advice.solutions.is_empty()),
        ),
        ("docs", record.advice.docs_url.clone()),
        ("place", Some(place.label())),
        ("function", place.function.clone()),
        (
            if record.repo == REPO { "kops" } else { "source" },
            Some(
                format!("{} {commit}", place.kops_version.as_deref().unwrap_or_default())
                    .trim()
                    .into(),
            ),
        ),
        ("link", Some(place.github_url.clone())),
        ("tags", Some(record.tags.join(", "))),
        ("slug", Some(record.slug.clone())),
        ("id", Some(record.id.clone())),
        ("type", Some(record.error_type.clone()).filter(|_| !record.is_cause())),
        ("field error", place.field_kind.clone()),
        ("error code", record.error_code.clone()),
        ("error class", record.error_class.clone()),
        ("HTTP status", record.http_status.map(|status| status.to_string())),
        ("handling", record.advice.handling_strategy.clone()),
        ("background", record.background_tag.clone()),
        ("pattern", Some(record.message_pattern.clone())),
        ("analyzed", record.analyzed_at.clone()),
    ]);
    let unknown = record.unknown.iter().filter(|(_, value)| !value.is_null());
    blocks.extend(unknown.map(|(key, value)| {
        Block::Fact(key.clone(), value.as_str().map_or_else(|| value.to_string(), String::from))
    }));
    blocks
}
