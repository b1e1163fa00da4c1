//! `--github`

use std::fs;

use crate::support::Machine;
use crate::wrapper::{ADVICE, FAILURE, stand_in};

const EXPLAIN: &str = r#"GITHUB_STEP_SUMMARY=summary "$KOPSDEX" explain --github"#;

fn is_obeyed(line: &&str) -> bool {
    line.trim_start().starts_with("::") || line.contains("##[")
}

#[test]
fn a_finding_is_annotated_and_appended_to_the_summary() {
    let machine = Machine::new();
    machine.write("run.log", format!("{FAILURE} token=hidden-1234567890\n"));
    machine.write("summary", "earlier");
    let out = machine.shell(&format!("{EXPLAIN} --file run.log")).ok();
    assert!(out.starts_with("::error title=") && out.lines().count() == 1, "{out}");
    assert!(out.contains(ADVICE) && out.contains("%0Arun.log:1%0A"), "{out}");
    let summary = fs::read_to_string(machine.path("summary")).unwrap();
    assert!(summary.starts_with("earlier\n\n") && summary.contains(ADVICE), "{summary}");
    assert!(!(out + &summary).contains("hidden"));
}

#[test]
fn run_annotates_on_standard_error_and_on_a_line_of_its_own() {
    let machine = Machine::new();
    stand_in(&machine, &format!("echo data; printf '{FAILURE}' >&2; exit $1"));
    let run = |status| machine.run(&["run", "--github", "--", "./kops", status]);
    assert_eq!(run("0").err, FAILURE);
    let outcome = run("3");
    assert_eq!((outcome.code, &*outcome.out), (3, "data\n"));
    let lines: Vec<&str> = outcome.err.lines().collect();
    assert!(
        matches!(lines[..], [FAILURE, last] if last.starts_with("::error title=")),
        "{lines:?}"
    );
}

#[test]
fn log_text_is_never_a_workflow_command() {
    let machine = Machine::new();
    machine.write("logs/a.log", format!("{FAILURE} ##[group]x %0A\n  ::add-mask::x\n"));
    machine.write("logs/##[group]b.log.gz", b"\x1f\x8b\x08 cut short, and broken");
    let outcome = machine.shell(&format!("{EXPLAIN} --file logs"));
    assert!(outcome.err.contains("b.log.gz") && outcome.out.contains("%250A"), "{outcome:?}");
    let all = outcome.out + &outcome.err;
    let obeyed: Vec<&str> = all.lines().filter(is_obeyed).collect();
    assert!(matches!(obeyed[..], [only] if only.starts_with("::error ") && !only.contains("##[")));

    let outcome = machine.shell(&format!("cat logs/a.log | {EXPLAIN} --data missing"));
    assert_eq!(outcome.out, "");
    outcome.fails_with("missing");
}

#[test]
fn githubs_limits_are_kept() {
    let machine = Machine::new();
    let records: String = ('a'..='l')
        .map(|letter| {
            let message = format!("the {letter}{letter}{letter} kiln has gone cold again");
            format!(r#"{{"errorMessage":"{message}","filePath":"k.go","solutions":["{letter}"]}}"#)
                + "\n"
        })
        .collect();
    machine.write("home/records/kilns.jsonl", records);
    let error = |letter| format!("Error: the {letter}{letter}{letter} kiln has gone cold again\n");
    machine.write("run.log", ('a'..='l').map(error).collect::<String>());
    machine.write("summary", " ".repeat((1 << 20) - 900));
    let out = machine.shell(&format!("{EXPLAIN} --file run.log")).ok();
    assert_eq!(out.matches("::error ").count(), 10, "{out}");
    assert!(out.ends_with("::notice title=kopsdex::2 more causes not annotated.\n"), "{out}");
    let summary = fs::read_to_string(machine.path("summary")).unwrap();
    assert!(summary.len() <= 1 << 20 && summary.ends_with("fit in a step's summary.\n"));
}

#[test]
fn a_summary_that_cannot_be_written_costs_no_annotation() {
    let outcome = Machine::new().shell(&format!("mkdir summary; {EXPLAIN} '{FAILURE}'"));
    assert!(outcome.code == 0 && outcome.out.starts_with("::error "), "{outcome:?}");
    assert!(outcome.err.contains("GITHUB_STEP_SUMMARY"));
}
