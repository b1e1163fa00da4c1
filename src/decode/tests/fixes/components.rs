//! Options that a component refuses.

use super::*;

fn failed(reason: &str) -> String {
    format!(r#"E0102 03:04:05.000006    4102 run.go:72] "command failed" err="{reason}""#)
}

#[test]
fn a_kubelet_flag_leads_to_its_field() {
    let error =
        failed("failed to parse kubelet flag: unknown flag: --image-pull-progress-deadline");
    assert_steps(&error, &["`spec.kubelet.imagePullProgressDeadline`", "upgrade kops"]);
}

#[test]
fn a_flag_without_a_field_is_kopss_own() {
    let error = failed("failed to parse kubelet flag: unknown flag: --paint-walls");
    assert_steps(&error, &["no field of `spec.kubelet` sets `--paint-walls`"]);
}

#[test]
fn the_flag_tells_the_component_and_the_command_line_does_not_answer() {
    let error = "Error: unknown flag: --experimental-encryption-provider-config";
    assert_steps(error, &["`spec.kubeAPIServer.experimentalEncryptionProviderConfig`"]);
    for error in [error, "Error: unknown flag: --basic-auth-file"] {
        let found = finding(error);
        assert_eq!(found.program.as_deref(), Some("kube-apiserver"));
        assert!(!serde_json::to_string(&found).unwrap().contains("--help"), "{found:#?}");
    }
    assert_unsaid(&format!("$ kops update cluster\n{error}"), "spec.kubeAPIServer");
}

#[test]
fn a_gate_of_an_unknown_component_names_every_list() {
    let error = failed("unrecognized feature gate: WallPainting");
    assert_steps(&error, &["`spec.kubeAPIServer.featureGates`"]);
    assert_steps(&error, &["`spec.kubelet.featureGates`"]);
    let locked = failed("cannot set feature gate WallPainting to false, feature is locked");
    assert_steps(&locked, &["Remove `WallPainting`"]);
}

#[test]
fn an_admission_plugin_leads_to_the_list_that_has_it() {
    let error = r#"Error: disable-admission-plugins plugin "WallPainter" is unknown"#;
    assert_steps(error, &["`WallPainter` from `spec.kubeAPIServer.disableAdmissionPlugins`"]);
}

#[test]
fn a_flag_that_people_try_on_kops_is_not_put_down_to_a_component() {
    for flag in ["--cluster-name", "--log-level", "--master"] {
        assert_unsaid(&format!("Error: unknown flag: {flag}"), "that is what sets");
    }
}
