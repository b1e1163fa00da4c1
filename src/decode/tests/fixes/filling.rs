//! Names from the rest of the input, and the steps of known bugs.

use super::*;
use crate::catalog::KnownBug;

#[test]
fn the_cluster_is_read_from_its_apis_address() {
    let error = "Error: error listing nodes: Get \"https://api.demo.example.com/api/v1/nodes\": \
                 dial tcp 192.0.2.1:443: i/o timeout";
    assert_unsaid(error, "<cluster>");
    assert_unsaid(&error.replace("demo.example.com", "hetzner.cloud"), "cluster hetzner.cloud");
}

#[test]
fn an_empty_value_is_neither_a_blank_in_the_title_nor_filled_from_elsewhere() {
    let text = "Using a bucket in eu-west-2\nError: Region is not a recognized EC2 region: \"\" \
                (check you have specified valid zones?)";
    let title = fix(text).title;
    assert!(!title.contains('<') && !title.contains("eu-west-2"), "{title}");
}

#[test]
fn the_aws_command_line_is_not_offered_for_another_store() {
    let error = "Error: error reading do://demo-state/demo.example.com/config: unexpected EOF";
    assert_unsaid(error, "aws s3 cp do://");
}

#[test]
fn a_blank_for_one_kind_of_arn_is_not_filled_with_the_callers() {
    let error = "Error: error creating NLB listener: CertificateNotFound: Certificate not found, \
                 asked by arn:aws:iam::111122223333:role/deploy";
    assert_unsaid(error, "-arn arn:aws:iam");
}

#[test]
fn a_crashs_file_does_not_fill_a_workarounds_blank() {
    let has_blank = |bug: &&KnownBug| bug.facts().workaround.join(" ").contains("-f <file>");
    let crashes = KnownBug::built_in().iter().filter(|bug| bug.frames().next().is_some());
    let examples = Vec::from_iter(crashes.filter(has_blank).map(|bug| bug.facts().example));
    assert!(!examples.is_empty());
    examples.iter().for_each(|example| assert_unsaid(example, ".go`"));
}

#[test]
fn a_harmless_bug_begins_by_saying_so() {
    let harmless = KnownBug::built_in().iter().filter(|bug| bug.facts().harmless).take(10);
    let led = harmless.filter_map(|bug| {
        let mut fixes = BUILT_IN.explain(&bug.facts().example).findings.into_iter();
        fixes.find_map(|it| it.fix.filter(|fix| fix.slug == bug.slug()))
    });
    let openings = Vec::from_iter(led.map(|fix| fix.steps[0].starts_with("Ignore the message")));
    assert!(!openings.is_empty() && !openings.contains(&false));
}
