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
