use serde_json::{Value, json};

use super::Check;
use crate::catalog::tests::{records, sample_catalog};
use crate::catalog::{Catalog, Layer, Layers};
use crate::decode::Decoder;

fn faults(catalog: Catalog, layer: Layer) -> Vec<String> {
    let decoder = Decoder::new(catalog.into());
    let catalog = &**decoder.catalog();
    let verdict = Check { catalog, layers: &[layer], judge: &decoder, commits: None }.run();
    [catalog.warnings.clone(), verdict.faults].concat()
}

/// Of a team's record with these fields, and no index.
fn faults_of(mut record: Value) -> Vec<String> {
    record["message"] = "the wall is wet".into();
    faults(Catalog::new(Layers { user: records(record), ..Layers::default() }), Layer::User)
}

#[track_caller]
fn assert_only(found: &[String], expected: &str) {
    assert!(found.len() == 1 && found[0].contains(expected), "{expected}: {found:?}");
}

#[test]
fn the_built_in_set_is_sound_and_each_cause_wins_its_example() {
    assert_eq!(faults(Catalog::new(Layers::built_in()), Layer::BuiltIn).join("\n"), "");
}

#[test]
fn names_each_fault_of_a_place_or_a_pattern() {
    let wall = |more: Value| {
        let mut entry =
            json!({"errorMessage": "preparing wall %q: %w", "filePath": "cmd/kops/paint_wall.go"});
        entry.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        entry
    };
    for (entry, expected) in [
        (wall(json!({"lineNumber": 3})), "has this message at line 14"),
        (wall(json!({"filePath": "pkg/a.go"})), "has no such message"),
        (wall(json!({"valueNames": ["wall"]})), "1 names for 2 verbs"),
        (wall(json!({"solution": "See {{door}}"})), "nothing fills the placeholder {{door}}"),
        (json!({"pattern": "wet|", "example": "wet"}), "matches any text"),
        (json!({"pattern": "wet", "example": "dry"}), "`example` does not match"),
        (json!({"pattern": "wet("}), "not a valid regex"),
    ] {
        assert_only(&faults(sample_catalog(entry), Layer::User), expected);
    }
}

#[test]
fn a_destructive_command_needs_its_own_preview_however_it_is_spelled() {
    for step in [
        "`kops delete cluster --name x -y`",
        "kops delete cluster --name x -y",
        "`kops --name x rolling-update cluster --yes=true`",
        "`kops delete instance i-1`, then `kops delete cluster x --yes`",
    ] {
        assert_only(&faults_of(json!({"solution": step})), "its preview without");
    }
    let previewed = "`kops delete cluster x`, then `kops delete cluster x -y`";
    assert_eq!(faults_of(json!({"solutions": [previewed, "`kops update cluster -y`"]})), [""; 0]);
}

#[test]
fn advice_is_held_against_its_own_release() {
    let of =
        |version: &str, step: &str| faults_of(json!({"kopsVersion": version, "solution": step}));
    assert_only(&of("v1.20.0", "`kops get all`"), "kops 1.20.0 lacks the command `kops get all`");
    assert_only(&of("v1.16.0", "`kops validate cluster --count 3`"), "lacks the flag `--count`");
    assert_only(&of("v1.18.0", "Set `spec.warmPool`."), "lacks the field `spec.warmPool`");
    assert_only(&of("", "`kops update cluster --dry-run`"), "no kops release has the flag");
    assert_eq!(of("v1.30.4", "`kops get all`"), [""; 0]);
    assert_eq!(of("v1.99.0", "`kops paint`"), [""; 0]);
}

#[test]
fn a_step_may_name_the_releases_that_it_is_for() {
    let of = |step: &str| faults_of(json!({"kopsVersion": "v1.25.0", "solution": step}));
    assert_eq!(of("Since kops 1.31, run `kops reconcile cluster`."), [""; 0]);
    for wrong in ["kops 1.27", "Kubernetes 1.31"] {
        assert_only(&of(&format!("Since {wrong}, run `kops reconcile cluster`.")), "lacks");
    }
}

#[test]
fn a_path_must_be_v1alpha2s_unless_the_step_says_whose_it_is() {
    let of = |step: &str| faults_of(json!({"solution": step}));
    for step in ["Set `spec.providerID`.", "Set `spec.networking.subnets`."] {
        assert_only(&of(step), "no kops release has the field");
    }
    for step in [
        "The Node lacks `spec.providerID`.",
        "`spec.networking.subnets` is `spec.subnets` in YAML.",
        "Set `spec.cloudConfig.openstack.blockStorage.override-volume-az`.",
    ] {
        assert_eq!(of(step), [""; 0]);
    }
}

#[test]
fn links_into_the_manual_must_lead_somewhere() {
    let gone = "https://kops.sigs.k8s.io/painting/";
    assert_only(&faults_of(json!({"docsUrl": gone})), "has no page");
    assert_only(&faults_of(json!({"solution": format!("See {gone}.")})), "has no page");
    let sound =
        json!({"docsUrl": "https://kops.sigs.k8s.io/state/", "solution": "https://a.example"});
    assert_eq!(faults_of(sound), [""; 0]);
}

#[test]
fn a_case_is_checked_with_its_own_groups_and_releases() {
    let of = |condition: &str, value: Value, step: &str| {
        faults_of(json!({"cases": [{condition: value, "solutions": [step]}]}))
    };
    assert_eq!(of("when", "(?<wall>north)".into(), "Dry {{wall}}."), [""; 0]);
    for (condition, value, step, expected) in [
        ("when", json!("north"), "Dry {{wall}}.", "case 1: nothing fills"),
        ("when", json!("north("), "Dry it.", "`when` is not a valid regex"),
        ("releases", json!("<1.30"), "`kops reconcile cluster`", "lacks the command"),
        ("releases", json!("old"), "Dry it.", "is not a range"),
        ("cloud", json!("AWS"), "Dry it.", "no cloud is called"),
        ("command", json!("paint"), "Dry it.", "`kops paint`"),
        ("programs", json!(["brush"]), "Dry it.", "no program is called"),
        ("title", json!("Wet"), "Dry it.", "no condition"),
    ] {
        assert_only(&of(condition, value, step), expected);
    }
}
