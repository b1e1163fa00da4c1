use serde_json::{Value, json};

use super::{Catalog, Layers, Record, RecordSet, built_in};
use crate::index::tests::{index_of, sample_index};

const SEED: &str = "reading-expected-user-data-w";

pub fn records(json: Value) -> RecordSet {
    let mut set = RecordSet::default();
    set.read("team.json", &json.to_string());
    set
}

/// The sample index, with `user` laid over it.
pub fn sample_catalog(user: Value) -> Catalog {
    Catalog::new(Layers { indexes: vec![sample_index()], user: records(user), ..Layers::default() })
}

fn record(catalog: &Catalog, name: &str) -> Record {
    catalog.find(name)[0].record()
}

/// The places that got advice.
fn advised(catalog: &Catalog) -> Vec<String> {
    catalog
        .entries()
        .filter(|entry| entry.has_advice())
        .map(|entry| entry.record().place.label())
        .collect()
}

#[test]
fn every_built_in_entry_is_complete() {
    let (causes, entries): (Vec<_>, Vec<_>) = built_in::BuiltIn::all()
        .records()
        .records
        .into_iter()
        .partition(|(record, _)| record.is_cause());
    assert!(causes.len() >= 100 && entries.len() >= 400);
    for (cause, origin) in &causes {
        assert!(cause.cause.example.is_some() && !cause.advice.solutions.is_empty(), "{origin}");
        assert!(cause.advice.retry.is_some() && !cause.tags.is_empty(), "{origin}");
    }
    for (entry, origin) in
        entries.iter().filter(|(_, origin)| !origin.file.contains("seed-corrections"))
    {
        let place = &entry.place;
        assert!(place.line_number.is_some() && place.analyzed_sha.len() == 40, "{origin}");
        assert!(
            !entry.advice.solutions.is_empty() && !entry.advice.documentation.is_empty(),
            "{origin}"
        );
        assert!(
            entry.advice.retry.is_some() && !entry.tags.is_empty() && place.source_code.is_none(),
            "{origin}"
        );
    }
}

#[test]
fn the_seeds_ship_whole_under_our_corrections() {
    let catalog = Catalog::new(Layers::built_in());
    for (seed, _) in built_in::seeds().records {
        let merged = record(&catalog, &seed.slug);
        assert_eq!((&merged.id, &merged.advice.solutions), (&seed.id, &seed.advice.solutions));
        assert_eq!(merged.place.source_code, seed.place.source_code);
        assert!(
            merged
                .advice
                .texts()
                .all(|text| !text.contains("--dry-run") && !text.starts_with("Thrown at"))
        );
    }
}

#[test]
fn merging_is_per_field_with_the_user_on_top() {
    let id = record(&Catalog::new(Layers::built_in()), SEED).id;
    let errlookup = records(json!({"id": id, "errorMessage": "reading expected user-data: %w",
        "solutions": ["theirs"], "errorClass": "IoError", "newField": [1]}))
    .into();
    let user = records(json!({"id": id, "documentation": "ours"}));
    let merged = record(&Catalog::new(Layers { errlookup, user, ..Layers::built_in() }), SEED);
    assert_eq!(
        (merged.advice.documentation.as_str(), merged.error_class.as_deref()),
        ("ours", Some("IoError"))
    );
    assert!(merged.advice.solutions.len() > 1 && merged.place.source_code.is_some());
    assert_eq!(merged.unknown["newField"], json!([1]));
    assert!(merged.advice.advice_source.unwrap().starts_with("team.json, "));
}

#[test]
fn one_clouds_advice_stays_with_that_cloud_when_its_file_moves() {
    let entry = json!({"errorMessage": "error raising the ladder: %s", "solution": "x",
        "filePath": "pkg/old/awsup/steps.go", "lineNumber": 3});
    let file = "upup/pkg/fi/cloudup/awstasks/ladder.go";
    assert_eq!(advised(&sample_catalog(entry)), [format!("{file}:7"), format!("{file}:14")]);
}

#[test]
fn a_message_and_a_solution_attach_to_every_site_with_that_text() {
    let catalog =
        sample_catalog(json!({"message": "name the wall to work on", "solution": "Name it."}));
    assert_eq!(advised(&catalog), ["cmd/kops/paint_wall.go:11", "cmd/kops/sand_wall.go:11"]);
}

#[test]
fn a_weak_messages_advice_stays_in_its_package() {
    let entry =
        json!({"errorMessage": "%s does not exist", "solution": "x", "filePath": "pkg/other/a.go"});
    assert_eq!(advised(&sample_catalog(entry)), ["pkg/other/a.go"]);
}

#[test]
fn line_snippet_and_permalink_come_from_the_index_together() {
    let id = sample_catalog(json!([])).find("drying-timed-out-after-d-coats")[0].id().to_owned();
    let stale = json!({"id": id, "errorMessage": "drying timed out after %d coats", "lineNumber": 2,
        "sourceCode": "old", "githubUrl": "https://example.com/old", "analyzedSha": "0ld"});
    let place = record(&sample_catalog(stale), &id).place;
    assert_eq!((place.line_number, place.source_code_start), (Some(36), Some(18)));
    assert!(
        place.github_url.ends_with(&format!("/blob/{}/pkg/paint/mixer.go#L18-L51", "c".repeat(40)))
    );
}

#[test]
fn a_supplied_id_that_no_index_has_is_kept() {
    let catalog =
        sample_catalog(json!({"id": "team-1", "errorMessage": "name the wall to work on"}));
    assert!(
        catalog.find("team-1").iter().any(|entry| entry.id() == "team-1"
            && entry.site().is_some_and(|site| site.index().is_none()))
    );
}

#[test]
fn built_in_slugs_are_reserved_and_other_clashes_get_the_suffix() {
    let source =
        "package a\nimport \"fmt\"\nvar e = fmt.Errorf(\"Reading expected user data, %w\")";
    let catalog =
        Catalog::new(Layers { indexes: vec![index_of(&[("a.go", source)])], ..Layers::built_in() });
    let newcomer = catalog.entry(0);
    assert_eq!(newcomer.slug(), format!("{SEED}-{}", &newcomer.id()[..6]));
    assert_eq!(record(&catalog, SEED).error_message, "reading expected user-data: %w");
    let sample = sample_catalog(json!([]));
    assert!(sample.entries().all(|entry| entry.slug() != "name-the-wall-to-work-on"));
}
