//! Triage of a whole run.

use super::*;
use crate::Severity;
use crate::decode::Session;
use crate::decode::diagnosis::MAX_FINDINGS;

fn retry(task: &str, turn: usize) -> String {
    let reason = format!(
        "error raising the ladder: api error Throttling: Rate exceeded, RequestID: r-{turn}x"
    );
    let progress = format!("I0102 03:04:05.000006    4102 mixer.go:31] Drying coat {turn}\n");
    progress
        + &warning(
            "mixer.go:33",
            &format!(r#"error running task "{task}" ({turn}m5s left to dry): {reason}"#),
        )
}

fn retries() -> String {
    (1..=12).map(|turn| retry("Ladder/a", turn)).collect()
}

#[test]
fn the_failure_comes_first_with_the_folded_retries_as_its_reason() {
    let report = explain(&(retries() + "Error: drying timed out after 12 coats\n"));
    let [failure, reason] = &report.findings[..] else { panic!("{report:#?}") };
    assert_eq!((failure.line, failure.severity), (25, Severity::Error));
    assert_eq!(
        (reason.line, reason.count, messages(reason)),
        (2, 12, vec![TASK.into(), LADDER.into()])
    );
    assert_eq!(failure.related[0].text, reason.text);
}

#[test]
fn different_resources_are_not_folded() {
    assert_eq!(explain(&(retry("Ladder/a", 1) + &retry("Ladder/b", 1))).findings.len(), 2);
}

#[test]
fn a_successful_run_has_nothing_above_warning() {
    let error = "E0102 03:04:05.000006 1 mixer.go:9] the bucket lid is stuck: rust\n";
    let report =
        explain(&(retries() + error + "\nCluster changes have been applied to the cloud.\n"));
    assert_eq!(
        report.findings.iter().map(|finding| finding.severity).collect::<Vec<_>>(),
        [Severity::Warning; 2]
    );
}

#[test]
fn usage_text_and_dumps_are_no_findings() {
    let usage = "Usage:\n  kops paint wall [flags]\n\nFlags:\n      --lid   the bucket lid is \
        stuck: say so\n";
    let dump = "I0102 03:04:05.000006 1 mixer.go:31] Config: {\n  \"note\": \"name the wall to \
        work on\"\n}\n";
    assert!(explain(usage).findings.is_empty() && explain(dump).findings.is_empty());
}

#[test]
fn a_report_is_there_after_the_first_try_and_does_not_depend_on_how_input_is_cut() {
    let (log, mut session) = (retries(), Session::new(&DECODER));
    session.push(&retry("Ladder/a", 0));
    assert!(session.report().findings[0].cause.is_some());
    let mut session = Session::new(&DECODER);
    log.as_bytes().chunks(7).for_each(|piece| session.push(str::from_utf8(piece).unwrap()));
    assert_eq!(serde_json::json!(session.report()), serde_json::json!(explain(&log)));
}

#[test]
fn errors_past_the_limit_are_counted_and_the_failure_is_kept() {
    let flood: String = (0..1_500).map(|task| retry(&format!("Ladder/n{task}"), 1)).collect();
    let report = explain(&format!("Error: drying timed out after 2 coats\n{flood}"));
    assert!(report.findings.len() <= MAX_FINDINGS);
    assert_eq!(
        (report.findings.len() as u64 + report.dropped, report.findings[0].line),
        (1_501, 1)
    );
}

#[test]
fn a_template_repeated_thousands_deep_is_answered() {
    let finding = first(&format!("Error: {}rust", "the bucket lid is stuck: ".repeat(10_000)));
    assert!(finding.chain.len() > 1 && finding.chain.iter().all(|hop| hop.error_message == LID));
}

#[test]
fn a_large_piece_decodes_as_its_lines_do() {
    let log = retries().repeat(40);
    let (mut by_line, mut by_half) = (Session::new(&DECODER), Session::new(&DECODER));
    log.split_inclusive('\n').for_each(|line| by_line.push(line));
    <[&str; 2]>::from(log.split_at(log.len() / 2)).iter().for_each(|half| by_half.push(half));
    assert_eq!(by_half.report().findings[0].count, 480);
    assert_eq!(serde_json::json!(by_half.report()), serde_json::json!(by_line.report()));
}

#[test]
fn one_line_of_the_same_error_is_one_finding() {
    for mark in ["Error: ", ""] {
        let report = explain(&format!("{mark}the bucket lid is stuck: rust ").repeat(2_000));
        assert_eq!(Vec::from_iter(report.findings.iter().map(|it| it.count)), [2_000], "{mark}");
    }
}

#[test]
fn a_member_of_a_long_aggregate_keeps_only_its_own_text() {
    let members = (0..90).map(|n| {
        format!("spec.walls[{n}].coats: Invalid value: 0: a wall needs at least one coat")
    });
    let report =
        explain(&format!("Error: preparing wall \"a\": [{}]", Vec::from_iter(members).join(", ")));
    let longest = |it: &Finding| it.chain[0].values.iter().chain([&it.text]).map(String::len).max();
    assert_eq!(report.findings.len(), 90);
    assert!(report.findings.iter().all(|finding| longest(finding) < Some(200)));
}

#[test]
fn what_a_program_mentions_for_a_moment_while_it_starts_is_no_symptom() {
    let roles = |seconds_apart: usize| {
        let line = |turn: usize| {
            let (minute, second) = (turn * seconds_apart / 60, turn * seconds_apart % 60);
            format!(
                "I0102 03:{minute:02}:{second:02}.000006 1 schedule_one.go:9] Unable to schedule \
                 pod; no nodes are registered to the cluster; waiting\n"
            )
        };
        let findings = BUILT_IN.explain(&String::from_iter((0..60).map(line))).findings;
        Vec::from_iter(findings.iter().map(|finding| finding.role))
    };
    assert_eq!((roles(1), roles(10)), (vec![], vec![crate::Role::Symptom]));
}
