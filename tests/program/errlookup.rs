//! `kopsdex sync`

use std::io::Read;

use serde_json::json;

use crate::support::Machine;
use crate::support::server::Reply;

const RECORDS: &str = "/data/repos/kubernetes/kops.json";
const SLUG: &str = "the-roller-is-dry-w";

fn publish_manifest(machine: &Machine, schema: u32, dataset: &str) {
    let manifest = json!({"schemaVersion": schema, "datasetVersion": dataset, "addedLater": true});
    machine.server.serve("/data/manifest.json", [Reply::ok(manifest.to_string())]);
}

fn records(solution: &str) -> String {
    let record = json!({"id": "00000000000000aa", "slug": SLUG,
        "errorMessage": "the roller is dry: %w",
        "messagePattern": "the roller is dry: %w", "filePath": "pkg/roller.go", "lineNumber": null,
        "triggerScenarios": "See trigger scenarios.", "solutions": [solution],
        "addedLater": {"a": 1}});
    json!([record]).to_string()
}

fn synced() -> Machine {
    let machine = Machine::new();
    publish_manifest(&machine, 2, "one");
    machine.server.serve(RECORDS, [Reply::ok(records("Wet it."))]);
    assert!(machine.run(&["sync"]).ok().starts_with("Synced 1 record"));
    machine
}

#[test]
fn synced_records_match_real_output_and_keep_unknown_fields() {
    let machine = synced();
    let hop = &machine.run(&["explain", "--json", "the roller is dry: again"]).json()["findings"]
        [0]["chain"][0];
    assert_eq!((&hop["id"], &hop["solutions"]), (&json!("00000000000000aa"), &json!(["Wet it."])));
    let shown = machine.run(&["show", SLUG]).ok();
    assert!(shown.contains("ErrLookup (model-written)") && !shown.contains("See trigger"));
    assert!(machine.run(&["export"]).ok().contains(r#""addedLater":{"a":1}"#));
}

/// Enough of them for a digest, of every kind.
fn synced_many() -> Machine {
    let mut records: Vec<_> = (0..80)
        .map(|n| {
            json!({"id": format!("{n:016x}"), "errorMessage": format!("roller {n} is dry: %w"),
                "errorCode": format!("E{n}"), "filePath": "pkg/röller.go", "lineNumber": n + 1,
                "sourceCode": "é".repeat(500), "solutions": [format!("Wet number {n}.")],
                "severity": "warning", "tags": ["a", "b"], "addedLater": n})
        })
        .collect();
    records.extend([
        json!({"errorMessage": "no tray", "messagePattern": "tray \\d+ is gone"}),
        json!({"id": format!("{:016x}", 7), "documentation": "Changed."}),
        json!({"slug": "tray", "pattern": "tray fell", "solution": "Pick it up."}),
    ]);
    let machine = Machine::new();
    publish_manifest(&machine, 2, "one");
    machine.server.serve(RECORDS, [Reply::ok(format!("{:#}", json!({"records": records})))]);
    machine.run(&["sync"]).ok();
    machine
}

#[test]
fn the_digest_changes_no_answer_and_is_made_again_when_it_is_of_no_use() {
    let machine = synced_many();
    let digest = || std::fs::read(machine.path("home/errlookup.digest")).unwrap();
    let whole = digest();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    let text = "Error: roller 7 is dry: tray fell\nError: tray 3 is gone";
    for (command, useless) in
        [(&["export"][..], &b"kopsdex-digest 2\n"[..]), (&["explain", "--json", text], &flipped)]
    {
        let through_digest = machine.run(command).ok();
        machine.write("home/errlookup.digest", useless);
        assert!(machine.run(command).ok() == through_digest && digest() == whole);
        assert!(through_digest.contains("Wet number 7."));
    }
    machine.run(&["sources", "remove", "errlookup"]).ok();
    assert!(machine.files("home").is_empty());
}

#[test]
fn a_digest_hides_no_damage_to_the_records() {
    let machine = synced_many();
    let path = machine.path("home/errlookup.jsonl");
    let synced_at = path.metadata().unwrap().modified().unwrap();
    let damaged = std::fs::read_to_string(&path).unwrap().replace("number 7.", "number 8.");
    machine.write("home/errlookup.jsonl", damaged);
    assert!(machine.run(&["show", "e7"]).err.contains("are corrupt"));
    std::fs::File::options().write(true).open(&path).unwrap().set_modified(synced_at).unwrap();
    assert!(!machine.run(&["show", "e7"]).ok().contains("Wet number"));
    assert!(machine.run(&["sync"]).ok().starts_with("Synced 83 records"));
    assert!(machine.run(&["show", "e7"]).ok().contains("Wet number 7."));
}

#[test]
fn gzip_is_asked_for_and_its_unpacked_size_is_limited() {
    let gzip = |text: String| {
        let mut body = Vec::new();
        flate2::read::GzEncoder::new(text.as_bytes(), <_>::default())
            .read_to_end(&mut body)
            .unwrap();
        [Reply::new(200, "Content-Encoding: gzip\r\n", body)]
    };
    let machine = Machine::new();
    publish_manifest(&machine, 2, "one");
    machine.server.serve(RECORDS, gzip(records("Wet it.")));
    assert!(machine.run(&["sync"]).ok().starts_with("Synced 1 record"));
    assert!(machine.server.last_head().contains("accept-encoding: gzip"));
    machine.server.serve("/data/manifest.json", gzip(" ".repeat(17 << 20)));
    machine.run(&["sync"]).fails_with("over the limit of 16 MiB");
}

#[test]
fn only_a_new_dataset_or_a_damaged_copy_is_downloaded() {
    let machine = synced();
    let downloads = || machine.server.requests().iter().filter(|path| *path == RECORDS).count();
    assert!(machine.run(&["sync"]).ok().starts_with("Already up to date"));
    assert_eq!(downloads(), 1);
    machine.write("home/errlookup.jsonl", "{}");
    assert!(
        machine
            .run(&["search", "roller"])
            .err
            .contains("are corrupt; fetch them again with `kopsdex sync`")
    );
    machine.run(&["sync"]).ok();
    publish_manifest(&machine, 2, "two");
    machine.server.serve(RECORDS, [Reply::ok(records("Soak it."))]);
    machine.run(&["sync"]).ok();
    assert_eq!(
        (downloads(), &machine.run(&["show", SLUG, "--json"]).json()["solutions"]),
        (3, &json!(["Soak it."]))
    );
    machine.run(&["sources", "remove", "errlookup"]).ok();
    assert_eq!(machine.run(&["show", SLUG]).code, 1);
}

#[test]
fn each_failure_names_its_cause_and_leaves_the_earlier_copy() {
    let machine = synced();
    let before = machine.files("home");
    publish_manifest(&machine, 2, "two");
    for (reply, cause) in [
        (Reply::new(404, "", ""), "404 Not Found"),
        (Reply::new(503, "Retry-After: 0\r\n", ""), "503"),
        (Reply::ok("<!doctype html>"), "such as a login page"),
        (Reply::ok(records("x").trim_end_matches(']')), "cut short"),
        (Reply::ok("[]"), "no usable records"),
        (Reply::ok(r#"{"error": "rate limited"}"#), "no usable records"),
        (Reply::ok(r#"{"message": "Not signed in"}"#), "no usable records"),
    ] {
        machine.server.serve(RECORDS, [reply]);
        machine.run(&["sync"]).fails_with(cause);
    }
    publish_manifest(&machine, 3, "three");
    machine.run(&["sync"]).fails_with("schemaVersion 3");
    assert!(machine.files("home") == before);
}
