//! Everything that is built in is found again in a text made from it. `check` does the same
//! for known bugs.

use rayon::prelude::*;
use serde_json::Value;

use super::*;
use crate::catalog::Site;
use crate::decode::lines::{Cleaner, RawLine};
use crate::decode::{Origin, Session};
use crate::knowledge::marks::Level;
use crate::knowledge::programs::Program;
use crate::message::scope::file_name_of;
use crate::message::verbs::{self, Part};
use crate::message::{Role, SiteKind};
use crate::text::collapse_spaces;

/// `programs` are names of programs or groups, of which the first printed `text`.
fn explain_as<'a>(mut programs: impl Iterator<Item = &'a str>, text: &str) -> Vec<Finding> {
    let program = programs.next().and_then(Program::standing_for);
    let mut session = Session::of(Origin::default().told(program), &BUILT_IN);
    session.push(text);
    session.into_report().findings
}

fn printed(site: Site) -> String {
    let fill = |part| match part {
        Part::Text(text) => text,
        Part::Verb(verb) if verb.letter == b'q' => "\"zq1\"",
        Part::Verb(verb) if verb.letter == b'd' => "7",
        Part::Verb(_) => "zq1",
    };
    let text: String = verbs::parts(site.message()).map(fill).collect();
    let (file, line) = (file_name_of(site.file_path()), site.line().unwrap_or(1));
    match (site.kind(), site.field_kind()) {
        (Some(SiteKind::Field), kind) if kind.ends_with("value") && kind != "Required value" => {
            format!("Error: spec.zq: {kind}: \"zq1\": {text}")
        }
        (Some(SiteKind::Field), kind) => format!("Error: spec.zq: {kind}: {text}"),
        (Some(SiteKind::Log | SiteKind::StructuredLog), _) => {
            warning(&format!("{file}:{line}"), &text)
        }
        (Some(SiteKind::Panic), _) => format!("panic: {text}"),
        _ => format!("Error: {text}"),
    }
}

#[track_caller]
fn assert_none(misses: Vec<String>) {
    assert!(misses.is_empty(), "{} are not found again:\n{}", misses.len(), misses.join("\n"));
}

#[test]
fn every_message_is_found_in_its_own_words() {
    let catalog = BUILT_IN.catalog();
    let miss = |row: usize| {
        let site = catalog.site(row);
        let findings = BUILT_IN.explain(&printed(site)).findings;
        let mut hops = findings.iter().flat_map(|finding| &finding.chain);
        let is_found = hops.any(|hop| verbs::shape(&hop.error_message) == site.shape());
        let read = Vec::from_iter(findings.iter().flat_map(messages));
        (!is_found).then(|| format!("{}: {:?} reads as {read:?}", site.slug(), printed(site)))
    };
    assert_none((0..catalog.sites().len()).into_par_iter().filter_map(miss).collect());
}

#[test]
fn every_cause_is_found_in_its_example() {
    let miss = |(position, cause): (usize, &crate::catalog::Cause)| {
        let slug = BUILT_IN.catalog().slug_of_cause(position).to_owned();
        let example = cause.fields().cause.example.unwrap();
        let is_for_daemons = cause.signature.is_for_daemons();
        // The others are text that a program passes on.
        let text = match is_for_daemons || example.starts_with("panic: ") {
            true => example,
            false => format!("Error: {example}"),
        };
        let findings = explain_as(cause.signature.programs(), &text);
        let found = Vec::from_iter(findings.iter().filter_map(|it| Some(&it.cause.as_ref()?.slug)));
        (!found.contains(&&slug)).then(|| format!("{slug}: {found:?}"))
    };
    assert_none(BUILT_IN.catalog().causes.par_iter().enumerate().filter_map(miss).collect());
}

fn profile(program: &Program) -> Value {
    let path = format!("{}/assets/programs/{}.json", env!("CARGO_MANIFEST_DIR"), program.name);
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn every_programs_samples_give_their_level_message_and_program() {
    let mut misses = Vec::new();
    for program in Program::all() {
        let profile = profile(program);
        let samples = profile["samples"].as_array().unwrap();
        assert!(!samples.is_empty(), "{} has no sample", program.name);
        for sample in samples {
            let [text, level, message] =
                ["line", "level", "message"].map(|key| sample[key].as_str().unwrap());
            let mut last = (None, String::new(), None);
            Cleaner::default().take(RawLine { number: 1, text, is_cut: false }, &mut |line| {
                let whole = format!("{} {}", line.text, line.fields);
                let shown = line.unit.or(crate::decode::blocks::shown_by(&line, text));
                last = (line.header_level().or(line.hint), whole, shown);
            });
            let (own_level, whole, shown) = last;
            let is_right = own_level.is_none_or(|own| Some(own) == Level::named(level))
                && collapse_spaces(&whole).contains(message)
                && shown == Some(program);
            let shown = shown.map(|program| &program.name);
            misses
                .extend((!is_right).then(|| format!("{text}: {own_level:?} {shown:?} {whole:?}")));
        }
    }
    assert_none(misses);
}

#[test]
fn what_a_program_prints_when_all_is_well_is_noise() {
    let misses = Program::all().par_iter().flat_map_iter(|program| {
        let lines = profile(program)["harmless"].as_array().unwrap().clone();
        lines.into_iter().filter_map(|line| {
            let example = line["example"].as_str().unwrap();
            let findings = explain_as([program.name.as_str()].into_iter(), example);
            findings
                .iter()
                .any(|it| it.role != Role::Noise)
                .then(|| format!("{}: {example}", program.name))
        })
    });
    assert_none(misses.collect());
}

#[test]
fn every_suspect_is_named_by_some_entry() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/knowledge/suspects.json");
    let suspects: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    let patterns = suspects.as_object().unwrap().values().flat_map(|it| it.as_array().unwrap());
    let names_entry = |pattern: &&str| {
        BUILT_IN.catalog().entries().any(|it| crate::knowledge::wildcard::fits(pattern, it.slug()))
    };
    assert_none(
        patterns
            .filter_map(Value::as_str)
            .filter(|it| !names_entry(it))
            .map(String::from)
            .collect(),
    );
}
