//! What is newer than the binary, or was removed.

use super::*;

#[test]
fn a_newer_command_names_its_release_and_the_way_round() {
    let error = r#"Error: unknown command "reconcile" for "kops""#;
    assert_steps(error, &["1.31.0 or later, if `kops version`", "`kops update cluster"]);
    assert_steps(&on("1.29.2", error), &["yours is 1.29.2"]);
    assert_unsaid(&on("1.32.0", error), "came with");
}

#[test]
fn a_removed_command_names_its_successor() {
    assert_steps(
        r#"Error: unknown command "set" for "kops""#,
        &["removed in kops 1.22.0", "--set"],
    );
    let typed = "$ kops create secret sshpublickey admin -i key.pub --name demo.example.com\n\
                 Error: unknown shorthand flag: 'i' in -i";
    assert_steps(typed, &["removed in kops 1.22.0", "kops create sshpublickey demo.example.com"]);
}

#[test]
fn a_renamed_flag_is_given_in_the_users_spelling() {
    let typed = "$ kops create cluster --control-plane-size t3.large\n\
                 Error: unknown flag: --control-plane-size";
    assert_steps(typed, &["1.26.0", "`--master-size`"]);
}

#[test]
fn a_flag_without_its_command_names_the_command_and_the_release() {
    let error = "Error: unknown flag: --discovery-store";
    assert_steps(error, &["upgrade kops to 1.22.2"]);
    assert_steps("Error: unknown flag: --admin", &["1.19.0", "without being asked"]);
    assert_steps(&on("1.30.1", error), &["belongs to `kops create cluster`"]);
}

#[test]
fn a_newer_zone_can_do_with_the_clouds_name() {
    let typed = "$ kops create cluster --zones eu-north-1a demo.example.com\n\
                 unable to infer CloudProvider from Zones (is there a typo in --zones?)";
    let all = finding(&on("1.11.1", typed));
    let mut fixes = all.fix.iter().chain(&all.other_possibilities);
    assert!(
        fixes.any(|it| it.title == "Your kops is too old for the zone eu-north-1a"),
        "{all:#?}"
    );
}

#[test]
fn a_machine_type_is_too_new_only_for_a_release_that_lacks_it() {
    let error = r#"error building tasks: instance type not handled: "m5.large""#;
    assert_steps(&on("1.7.1", error), &["1.8.0"]);
    assert_unsaid(&on("1.16.0", error), "came with");
}

#[test]
fn a_field_to_set_is_too_new_only_for_a_known_release() {
    let error = "Error: field spec.karpenter not found in *Cluster";
    assert_steps(&on("1.22.2", error), &["1.24.0", "take `spec.karpenter` out"]);
    assert_unsaid(error, "came with");
}

#[test]
fn a_feature_flag_that_is_gone_is_harmless() {
    let line = concat!(
        "I0102 03:04:05.000006    4102 featureflag.go:178] ",
        r#"Unknown FeatureFlag "SpecOverrideFlag""#
    );
    assert_steps(line, &["removed in kops 1.27.0", "KOPS_FEATURE_FLAGS"]);
    assert!(fix(line).is_harmless);
}

#[test]
fn a_kubernetes_version_names_the_kops_that_runs_it() {
    let too_new = "$ kops create cluster --kubernetes-version 1.33.2\n\
                   This version of kubernetes is not yet supported; upgrading kops is required\n\
                   Error: kops upgrade is required";
    assert_steps(too_new, &["Upgrade kops to 1.33 or later"]);
    let too_old = "This version of Kubernetes is no longer supported; upgrading Kubernetes is \
                   required\nError: kubernetes upgrade is required";
    assert_eq!(fix(&on("1.30.1", too_old)).title, "Your kops 1.30 needs Kubernetes 1.25 or later");
    let asked = format!("$ kops create cluster --kubernetes-version=v1.24.3\n{too_old}");
    assert_eq!(fix(&asked).title, "kops 1.30 dropped Kubernetes 1.24");
}
