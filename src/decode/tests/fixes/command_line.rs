//! Slips that the pasted command line shows.

use super::*;

const NO_CLOUD: &str = "Error: unable to infer cloud provider from zones. pass in the cloud \
                        provider explicitly using --cloud";

#[test]
fn a_mistyped_subcommand_is_named_whatever_kops_printed() {
    for (typed, error, meant) in [
        ("create clsuter --zones us-east-1a", "unknown flag: --zones", "create cluster"),
        ("create clustr", r#"required flag(s) "filename" not set"#, "create cluster"),
        ("cluster update", r#"unknown command "cluster" for "kops""#, "update cluster"),
        (
            "rolling update cluster",
            r#"unknown command "rolling" for "kops""#,
            "rolling-update cluster",
        ),
    ] {
        assert_steps(&format!("$ kops {typed}\nError: {error}"), &[&format!("`kops {meant}`")]);
    }
    assert_steps(r#"Error: unknown command "valdate" for "kops""#, &["`kops validate`"]);
}

#[test]
fn a_later_command_does_not_explain_an_earlier_error() {
    assert_unsaid(&format!("{NO_CLOUD}\n$ kops get clustrs\n"), "kops get clusters");
}

#[test]
fn a_flag_that_is_mistyped_or_misplaced_is_named() {
    assert_steps("Error: unknown flag: --node-cuont", &["write `--node-count`"]);
    assert_steps("$ kops create cluster --zone a\nError: unknown flag: --zone", &["`--zones`"]);
    assert_steps("Error: unknown shorthand flag: 'n' in -name", &["`--name` with two dashes"]);
    let misplaced = "$ kops update cluster --node-size t3.large\nError: unknown flag: --node-size";
    assert_eq!(fix(misplaced).title, "kops update cluster does not take --node-size");
}

#[test]
fn a_space_in_a_list_is_named() {
    let typed = "$ kops create cluster --name demo.example.com --zones us-east-1a, us-east-1b\n\
                 Error: cannot specify cluster via --name and positional argument";
    assert_steps(typed, &["`--zones` with commas and no spaces"]);
}

#[test]
fn a_region_or_a_dns_name_is_no_zone() {
    for (zones, step) in [
        ("--zones=eu-west-2", "`eu-west-2a`"),
        ("--zones europe-west4", "`europe-west4-b`"),
        ("--zones eu-west-2a --zones demo.example.com", "Take `demo.example.com` out"),
    ] {
        assert_steps(&format!("$ kops create cluster {zones}\n{NO_CLOUD}"), &[step]);
    }
}
