//! `--data`, `records/` and `check`

use serde_json::json;

use crate::support::{Machine, SEED_CHAIN};

#[test]
fn a_message_and_a_solution_make_a_record_and_data_overrides_the_folder() {
    let machine = Machine::new();
    let record = |solution: &str| {
        json!({"message": "reading expected user-data: %v", "solution": solution}).to_string()
    };
    machine.write("home/records/deep/ours.txt", record("Ask the platform team."));
    machine.write("mine", record("Ask me."));
    let solutions = |more: &[&str]| {
        let report = machine.run(&[&["explain", "--json", SEED_CHAIN], more].concat()).json();
        report["findings"][0]["chain"][1]["solutions"].clone()
    };
    assert_eq!(
        [solutions(&[]), solutions(&["--data", "mine"])],
        [json!(["Ask the platform team."]), json!(["Ask me."])]
    );
}

#[test]
fn a_bad_record_is_a_warning_when_used_and_a_fault_when_checked() {
    let machine = Machine::new();
    machine.write(
        "team.json",
        "{\"message\": \"a\", \"lineNumber\": []}\n{\"message\": \"the roller is dry\"}",
    );
    let fault = "team.json:1:1: record skipped: `lineNumber` must be a whole number";
    let shown = machine.run(&["show", "the-roller-is-dry", "--data", "team.json"]);
    assert_eq!((shown.code, shown.err), (0, format!("kopsdex: warning: {fault}\n")));
    let checked = machine.run(&["check", "team.json"]);
    assert!(checked.code == 2 && checked.out.starts_with(fault));
}

#[test]
fn records_and_causes_survive_export_then_data_whole() {
    let (machine, other) = (Machine::indexed(), Machine::new());
    let team = json!([
        {"message": "the roller is dry", "messagePattern": "roller \\d+ dry",
            "solution": "Wet it.", "owner": {"team": "paint"}},
        {"message": "name the wall to work on", "solution": "Name it."},
        {"slug": "vpn", "pattern": "via (?<host>\\S+) is down",
            "solution": "Ping {{host}}.", "retry": true},
    ]);
    machine.write("home/records/team.json", team.to_string());
    for export in [&["export"][..], &["export", "--causes"]] {
        let first = machine.run(export).ok();
        other.write("exported", &first);
        let second = other.run(&[export, &["--data", "exported"]].concat()).ok();
        let kept: std::collections::HashSet<&str> = second.lines().collect();
        assert_eq!(first.lines().find(|line| !kept.contains(line)), None);
        assert_eq!(first.lines().count(), second.lines().count());
    }
}
