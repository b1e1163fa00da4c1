//! One clean error as a chain of templates.

use serde_json::json;

use super::*;
use crate::catalog::tests::sample_catalog;

#[test]
fn reads_hops_outermost_first_with_their_values() {
    let finding = first(r#"Error: preparing wall "north \"a\"": the bucket lid is stuck: rust"#);
    assert_eq!(messages(&finding), [WALL, LID]);
    assert_eq!(finding.chain[0].values, [r#""north \"a\"""#, "the bucket lid is stuck: rust"]);
    assert_eq!(finding.chain[1].values, ["rust"]);
}

#[test]
fn knows_gos_whole_verb_grammar() {
    assert_eq!(
        first("bucket b-1 holds 30 litres, over 100% of the mixer").chain[0].values,
        ["b-1", "30"]
    );
    assert_eq!(
        first("brush *paint.Flat (&{Width:3 Wet:true}) cannot hold oil paint").chain[0].values,
        ["*paint.Flat", "&{Width:3 Wet:true}", "oil"]
    );
    assert_eq!(first(r#"preparing wall "": the bucket lid is stuck: "#).chain[1].values, [""]);
}

#[test]
fn finds_a_chain_escaped_inside_a_quoted_value() {
    let text = concat!(
        r#"the supplier answered "preparing wall \"a\": "#,
        r#"the bucket lid is stuck: rust" to our order"#
    );
    assert_eq!(chain(text), ["the supplier answered %q to our order", WALL, LID]);
}

#[test]
fn finds_a_hop_inside_a_librarys_text() {
    let text = concat!(
        r#"Error: preparing wall "a": template: w:1:2: executing "w": "#,
        "error calling Mix: the bucket lid is stuck: x"
    );
    assert_eq!(chain(text), [WALL, LID]);
}

#[test]
fn a_template_of_several_lines_can_be_nested() {
    let text = "Error: preparing wall \"a\": the supplier sent nothing.\nOrder teal again,\nor \
        choose another shade\n";
    let report = explain(text);
    assert_eq!(
        (report.findings.len(), &report.findings[0].chain[1].values[..]),
        (1, &["teal".to_owned()][..])
    );
}

#[test]
fn each_member_of_an_aggregate_is_a_finding_under_the_outer_hops() {
    let report = explain(
        "Error: preparing wall \"a\": [spec.gloss: Forbidden: choose gloss, matt [or satin], not \
         several, spec.coats: Invalid value: 0: a wall needs at least one coat, \
         spec.tins[1].hue: Duplicate value: \"a, b\"]",
    );
    let chains: Vec<_> = report.findings.iter().map(messages).collect();
    let inner = [
        "choose gloss, matt [or satin], not several",
        "a wall needs at least one coat",
        "%s.hue: Duplicate value: %v",
    ];
    assert_eq!(chains, inner.map(|inner| [WALL, inner]));
}

#[test]
fn a_field_error_without_kopss_wording_names_the_yaml_field() {
    let text = concat!(
        r#"Error: spec.networking.subnets[0].type: Unsupported value: "x": "#,
        r#"supported values: "Public""#
    );
    let cause = first(text).cause.unwrap();
    assert!(cause.solutions.concat().contains("`spec.subnets[0].type`"), "{:?}", cause.solutions);
}

#[test]
fn a_field_errors_head_may_run_past_the_value_that_it_begins_in() {
    assert_eq!(chain("brush a (spec.x: Invalid value) cannot hold oil paint").len(), 1);
}

#[test]
fn the_cause_is_filled_in_from_the_paste() {
    let finding = first(
        "Error: error raising the ladder: operation error IAM: CreateRole, api error \
         AccessDenied: User: \
         arn:aws:iam::123456789012:user/op is not authorized to perform: iam:CreateRole",
    );
    let cause = finding.cause.unwrap();
    assert!(cause.text.starts_with("operation error IAM"));
    let steps = cause.solutions.concat();
    assert!(steps.contains("iam:CreateRole") && steps.contains("123456789012:user/op"), "{steps}");
}

#[test]
fn a_weak_template_in_foreign_text_is_no_exact_hop() {
    for text in
        ["Error: loading chart: directory ./web does not exist", "E: the role does not exist"]
    {
        let report = explain(text);
        assert!(
            report.findings.iter().flat_map(messages).all(|hop| hop.starts_with('~')),
            "{text}"
        );
    }
}

#[test]
fn a_reworded_or_cut_message_is_approximate() {
    let expected = ["~bucket %s holds %d litres, over 100%% of the mixer"];
    assert_eq!(chain("Error: bucket b-1 holds 30 litres, more than 100% of the mixer"), expected);
    assert_eq!(
        chain("Error: choose gloss, matt [or satin], no"),
        ["~choose gloss, matt [or satin], not several"]
    );
}

#[test]
fn text_without_an_error_has_no_finding() {
    for text in ["", "\n\n", "We painted the wall today, and the bucket is clean.", "Error:"] {
        assert!(explain(text).findings.is_empty(), "{text}");
    }
}

#[test]
fn a_teams_pattern_and_cause_are_used() {
    let decoder = Decoder::new(
        sample_catalog(json!([
            {"message": "gate refused", "messagePattern": r"gate (\d+) (?:refused|shut)",
                "solution": "Knock."},
            {"slug": "vpn", "pattern": r"via (?<host>\S+) is down",
                "solution": "Run `ping {{host}}`."},
        ]))
        .into(),
    );
    let finding = &decoder
        .explain("Error: the bucket lid is stuck: gate 7 shut: route via a;b is down")
        .findings[0];
    assert_eq!(messages(finding), [LID, "gate refused"]);
    assert_eq!(finding.cause.as_ref().unwrap().solutions, ["Run `ping 'a;b'`."]);
}

#[test]
fn secrets_are_masked_everywhere_in_a_finding() {
    let report = explain(
        r#"Error: preparing wall "a": the bucket lid is stuck: GET https://op:hunter22@proxy: EOF"#,
    );
    let json = serde_json::to_string(&report).unwrap();
    assert!(json.contains("op:[masked]@proxy") && !json.contains("hunter22"));
}

#[test]
fn errors_joined_without_brackets_are_members_not_nested() {
    let text = "rinsing the sanded wall: the bucket lid is stuck: red rust; the bucket lid is \
        stuck: old glue";
    let lids: Vec<_> =
        explain(text).findings.iter().map(|finding| finding.chain[1].values.concat()).collect();
    assert_eq!(lids, ["red rust", "old glue"]);
}

#[test]
fn of_two_templates_with_nearly_one_wording_the_better_fit_wins() {
    let pairs = [
        ("cannot lift the tin %s/%s: %v", "cannot lift the tin a/b: x"),
        ("cannot lift the tin %q: %v", "cannot lift the tin \"a/b\": x"),
        ("no such shade: %s", "no such shade: a"),
        ("no such shade: %s %q", "no such shade: a \"b\""),
        ("cannot wash %d old brushes: %v", "cannot wash 3 old brushes: x"),
        ("cannot wash old brushes: %v", "cannot wash old brushes: x"),
        ("cannot find the step ladder: %v", "cannot find the step ladder: x"),
        ("cannot find the stepladder: %v", "cannot find the stepladder: x"),
    ];
    let records = pairs.iter().map(|(wording, _)| json!({"message": wording})).collect();
    let decoder = Decoder::new(sample_catalog(records).into());
    for (wording, text) in pairs {
        assert_eq!(messages(&decoder.explain(text).findings[0]), [wording]);
    }
}

#[test]
fn a_message_typed_with_smart_quotes_matches_either_spelling() {
    let message = "the roller\u{a0}isn’t “wet” enough";
    let decoder = Decoder::new(sample_catalog(json!({"message": message})).into());
    for text in [message, "the roller isn't \"wet\" enough"] {
        assert_eq!(messages(&decoder.explain(text).findings[0]), [message]);
    }
}
