//! One error as people really paste it.

use super::*;

const ERROR: &str = concat!(
    r#"preparing wall "north-wing": the bucket lid is stuck: error raising the ladder: "#,
    "dial tcp 10.0.0.1:443: connect: connection refused"
);

#[track_caller]
fn assert_read_whole(text: &str) {
    let finding = first(text);
    assert_eq!(messages(&finding), [WALL, LID, LADDER], "{text}");
    assert!(finding.cause.is_some_and(|cause| cause.text.ends_with("refused")), "{text}");
}

#[test]
fn reads_structured_lines() {
    let quoted = serde_json::to_string(ERROR).unwrap();
    for text in [
        format!(r#"{{"level":"error","ts":1.5,"msg":"Reconciler error","error":{quoted}}}"#),
        format!(
            r#"E0102 03:04:05.000006 1 controller.go:316] "Reconciler error" err={quoted} name="a""#
        ),
        format!(r#"time=2026-01-02T03:04:05Z level=error msg={quoted}"#),
        format!(r#"fatal: [localhost]: FAILED! => {{"changed": true, "stderr": {quoted}}}"#),
    ] {
        assert_read_whole(&text);
    }
}

#[test]
fn undoes_what_editors_and_terminals_do() {
    for text in [
        ERROR.replacen('"', "“", 1).replacen('"', "”", 1),
        ERROR.replace(' ', "\u{a0}"),
        format!("\u{feff}\u{1b}[31mError:\u{1b}[0m {ERROR}\r\n"),
        format!("`{}`", warning("mixer.go:9", ERROR).trim_end()),
        format!("╷\n│ Error: {ERROR}\n╵"),
        format!("deploy step 4 of 9 (retry) Error: {ERROR}"),
    ] {
        assert_read_whole(&text);
    }
}

#[test]
fn joins_lines_wrapped_at_any_width() {
    let line = format!("Error: {ERROR}");
    for width in 40..120 {
        assert_read_whole(&textwrap::fill(&line, width));
        let pieces: Vec<_> = line.as_bytes().chunks(width).map(String::from_utf8_lossy).collect();
        assert_read_whole(&pieces.join("\n"));
    }
}

#[test]
fn an_sdks_later_lines_belong_to_the_error() {
    let report = explain(
        "Error: error raising the ladder: RequestError: send request failed\n\
         caused by: Post \"https://ec2.example\": dial tcp: lookup ec2.example: no such host\n\
         \tstatus code: 400, request id: 1",
    );
    assert_eq!(report.findings.len(), 1);
    assert!(report.findings[0].cause.as_ref().unwrap().text.contains("no such host"));
}

#[test]
fn a_cut_off_start_leaves_the_rest() {
    assert_eq!(chain(&ERROR[19..]), [LID, LADDER]);
}

#[test]
fn reads_the_rows_of_a_validation_table() {
    let text = "VALIDATION ERRORS\nKIND\tNAME\tMESSAGE\nNode\thall\troom \"hall\" still smells \
        of solvent\n";
    for text in [text, &text.replace('\t', " ")] {
        assert_eq!(first(text).chain[0].values, ["\"hall\""]);
    }
}

#[test]
fn a_panic_names_its_first_kops_frame() {
    let finding = first(
        "panic: runtime error: index out of range [0] with length 0\n\ngoroutine 1 [running]:\n\
         strings.Cut(...)\n\t/usr/lib/go/src/strings/strings.go:7\n\
         k8s.io/kops/pkg/paint.Mix({0xc000, 0x5})\n\tk8s.io/kops/pkg/paint/mixer.go:16 +0x3c\n",
    );
    assert!(finding.text.ends_with("in paint.Mix at pkg/paint/mixer.go:16"), "{}", finding.text);
    assert_eq!((finding.severity, finding.cause.is_some()), (crate::Severity::Critical, true));
}

#[test]
fn a_wrap_inside_a_hops_opening_words_starts_no_other_message() {
    let wordings =
        ["error lifting the tin %s: %v", "lifting the tin %s: %v", "the handle of %s broke off"];
    let records = wordings.iter().map(|wording| serde_json::json!({"message": wording})).collect();
    let decoder = Decoder::new(crate::catalog::tests::sample_catalog(records).into());
    let text = "Error: preparing wall \"north-wing-hall\": error\nlifting the tin a: the handle \
        of\nthe-tin-on-the-top-shelf broke off";
    assert_eq!(messages(&decoder.explain(text).findings[0]), [WALL, wordings[0], wordings[2]]);
}
