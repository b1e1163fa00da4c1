//! The command line's contract: JSON fields, exit codes and clean output.

use serde_json::{Value, json};

use crate::support::{FIXTURES, INDEXED_SLUG, Machine, SEED_CHAIN};

#[test]
fn explain_prints_the_contracts_json() {
    let report = Machine::indexed()
        .run(&["explain", "--json", "Error: preparing wall \"a\": name the wall to work on"])
        .json();
    let finding = &report["findings"][0];
    let expected = json!({"line": 1, "count": 1, "severity": "error", "cause": null, "related": [],
        "text": "preparing wall \"a\": name the wall to work on"});
    let hop = json!({"slug": "preparing-wall-q-w", "errorMessage": "preparing wall %q: %w",
        "match": "exact", "filePath": "cmd/kops/paint_wall.go", "lineNumber": 14,
        "values": ["\"a\"", "name the wall to work on"],
        "alternatives": [], "solutions": []});
    for (found, expected) in [(finding, expected), (&finding["chain"][0], hop)] {
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(found.get(key), Some(value), "{key}"));
    }
    let other = &finding["chain"][1]["alternatives"][0];
    assert_eq!(
        (&other["filePath"], &other["lineNumber"]),
        (&json!("cmd/kops/sand_wall.go"), &json!(11))
    );
    assert_eq!(other["id"].as_str().unwrap().len(), 16);
}

#[test]
fn a_fresh_install_answers_a_whole_run_without_the_network_or_a_data_folder() {
    let machine = Machine::new();
    let report =
        machine.run(&["explain", "--json", "--file", &format!("{FIXTURES}/denied-run.log")]).json();
    let failure = &report["findings"][0];
    assert_eq!((&failure["line"], failure["chain"].as_array().unwrap().len()), (&json!(15), 3));
    assert!(failure["cause"]["solutions"].to_string().contains("Allow `iam:CreateRole`"));
    assert_eq!(failure["related"][0]["count"], 5);
    assert!(machine.server.requests().is_empty() && !machine.path("home").exists());
}

#[test]
fn text_a_file_and_any_pipe_give_the_same_answer() {
    let machine = Machine::new();
    let expected = machine.run(&["explain", SEED_CHAIN]).ok();
    assert!(expected.contains("└ reading expected user-data: %w"));
    let utf16: Vec<u8> =
        format!("\u{feff}{SEED_CHAIN}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    machine.write("saved.log", &utf16);
    assert_eq!(machine.run(&["explain", "--file", "saved.log"]).ok(), expected);
    assert_eq!(machine.pipe(&utf16, &["explain"]).ok(), expected);
    assert_eq!(machine.pipe(SEED_CHAIN.as_bytes(), &[]).ok(), expected);
}

#[test]
fn nothing_found_is_1_and_an_error_is_2() {
    let machine = Machine::new();
    let none = machine.run(&["explain", "--json", "all is well"]);
    assert_eq!(
        (none.code, &serde_json::from_str::<Value>(&none.out).unwrap()["findings"]),
        (1, &json!([]))
    );
    let none = machine.run(&["search", "--json", "'zzzzzz"]);
    assert_eq!((none.code, none.out.trim()), (1, "[]"));
    assert_eq!(machine.run(&["show", "no-such-slug"]).code, 1);
    machine.run(&["explain", "--file", "gone.log"]).fails_with("cannot read gone.log");
    machine.run(&["search", "--kops", "1.2.3"]).fails_with("`kopsdex index v1.2.3`");
    machine.run(&["search", "--data", "gone"]).fails_with("cannot read records from gone");
}

#[test]
fn search_show_and_export_agree_on_a_record() {
    let machine = Machine::indexed();
    let record = machine.run(&["show", INDEXED_SLUG, "--json"]).json();
    assert_eq!(
        machine.run(&["search", "drying coats", "--json", "--limit", "1"]).json(),
        json!([record])
    );
    assert_eq!(
        machine.run(&["show", &format!("{}:36", record["id"].as_str().unwrap()), "--json"]).json(),
        record
    );
    assert!(
        machine
            .run(&["export"])
            .ok()
            .lines()
            .any(|line| serde_json::from_str::<Value>(line).unwrap() == record)
    );
    let seed: Value =
        serde_json::from_str(include_str!("../../assets/seeds/000_29f661684af48a5b.txt")).unwrap();
    assert!(seed["record"].as_object().unwrap().keys().all(|field| record.get(field).is_some()));
    let line = machine.run(&["search", INDEXED_SLUG]).ok();
    assert_eq!(
        line,
        format!("{INDEXED_SLUG}\tdrying timed out after %d coats\tpkg/paint/mixer.go:36\n")
    );
}

#[test]
fn a_site_without_advice_shows_facts_and_source_only() {
    let shown = Machine::indexed().run(&["show", "preparing-wall-q-w"]).ok();
    assert!(
        shown.contains("failed call  paint.Mix(wall)") && shown.contains(">    14  "),
        "{shown}"
    );
    assert!(!shown.contains("Solutions"));
}

#[test]
fn no_format_passes_on_escapes_and_reports_mask_secrets() {
    let machine = Machine::new();
    let text = format!(
        "{SEED_CHAIN} \x1b]52;c;AAAA\x07\u{9b}2J\u{202e} AWS_SECRET_ACCESS_KEY=wJalrXUtnFEMI"
    );
    for format in [&["explain"][..], &["explain", "--json"], &["explain", "--markdown"]] {
        let out = machine.pipe(text.as_bytes(), format).ok();
        assert!(
            out.contains("=[masked]")
                && !out.contains("wJalr")
                && !out.contains(['\x1b', '\u{9b}', '\u{202e}'])
        );
    }
    assert!(machine.run(&["explain", SEED_CHAIN, "--color", "always"]).ok().contains("\x1b[1m"));
}

#[test]
fn help_completions_and_the_manual_name_the_commands() {
    let machine = Machine::new();
    assert!(machine.run(&["--help"]).ok().contains("Examples:"));
    assert!(machine.run(&["completions", "bash"]).ok().contains("--markdown"));
    let page = machine.run(&["man"]).ok();
    assert!(page.contains(".SS explain") && !page.contains(".SS history"));
}

#[test]
fn a_listed_cause_shows_its_placeholders_as_words() {
    let rows = Machine::new().run(&["search", "#cause"]).ok();
    assert!(rows.contains("<flag>") && !rows.contains("{{"));
}

#[cfg(unix)]
#[test]
fn a_reader_that_stops_early_is_no_error() {
    let outcome = Machine::new().shell(r#"{ "$KOPSDEX" export; echo "exit $?" >&2; } | head -n 1"#);
    assert_eq!((outcome.out.lines().count(), outcome.err.as_str()), (1, "exit 0\n"));
}
