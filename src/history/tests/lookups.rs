//! Known facts, asked of the shipped table.

use super::release;
use crate::history::vocabulary::*;
use crate::history::{Release, Releases, nearest_command, place_in, places, releases_with};

#[test]
fn names_releases() {
    assert_eq!(release("1.28").name(), "v1.28.7");
    assert_eq!(release("v1.28.3"), release("1.28.3"));
    assert_eq!((release("v1.8.1").tag(), release("1.17.0").tag()), ("1.8.1", "v1.17.0"));
    assert!(release("1.9.2") < release("1.10.0-alpha.1") && !release("1.10.0-alpha.1").is_stable());
    assert_eq!(release("1.30.4").commit().len(), 40);
    for unknown in ["1.28.99", "2.0", "1", "master", ""] {
        assert_eq!(Release::named(unknown), None, "{unknown}");
    }
}

#[test]
fn labels_sets() {
    let between =
        |from, to| Releases::all().filter(|it| (release(from)..=release(to)).contains(&it));
    assert_eq!(between("1.30.2", "1.30.4").label(), "1.30.2–1.30.4");
    assert_eq!(between("1.27.0-beta.1", "1.30.0-alpha.1").label(), "1.27–1.29");
    assert_eq!((between("1.21.0", "1.21") | release("1.23.1").into()).label(), "1.21, 1.23.1");
    assert_eq!(between("1.19.0-alpha.5", "1.19.0-alpha.5").label(), "1.19.0-alpha.5");
    assert_eq!(between("1.27.0", "1.28").gone_since(), Some(release("1.29.0")));
}

#[test]
fn places_a_message_in_each_release() {
    let retry = "error running task %q (%v remaining to succeed): %v";
    let executor = "upup/pkg/fi/executor.go";
    assert_eq!(place_in(retry, executor, release("1.15.0")), Some((executor, 130)));
    let other_verbs = places("error running task %s  (%s remaining to succeed): %w");
    assert_eq!(other_verbs, places(retry));
    assert!(releases_with(retry).contains(release("1.30.4")));
    assert!(releases_with("the paint is still wet").is_empty());
}

#[test]
fn follows_a_moved_file() {
    let (message, now) = ("unknown networking mode %q", "upup/pkg/fi/cloudup/new_cluster.go");
    assert_eq!(place_in(message, now, release("1.15.0")).unwrap().0, "cmd/kops/create_cluster.go");
    assert_eq!(place_in(message, now, release("1.20.0")).unwrap().0, now);
}

#[test]
fn knows_when_a_name_came_and_went() {
    let first = |releases: Releases| releases.first_stable().unwrap().name();
    assert_eq!(first(command("kops reconcile cluster")), "v1.31.0");
    assert_eq!(command("kops set cluster").gone_since(), Some(release("1.22.0")));
    assert_eq!(first(flag("kops export kubecfg", "--admin")), "v1.19.0");
    assert!(flag("kops create cluster", "--master-zones").contains(release("1.36.2")));
    assert_eq!(first(field("spec.kubelet.featureGates.AnyGate")), "v1.6.0");
    assert!(cluster_field("spec.subnets[0].cidr").contains(release("1.30.4")));
    assert!(cluster_field("spec.machineType").is_empty() && !field("spec.machineType").is_empty());
    assert!(field("spec.kubelet.maxPods.more").is_empty());
    assert!(fields_named("maxPods").iter().any(|(path, _)| *path == "spec.kubelet.maxPods"));
    assert_eq!(
        component_flag("kubelet", "--network-plugin")[0].0,
        "spec.kubelet.networkPluginName"
    );
    assert_eq!(first(zone("eu-north-1")), "v1.12.0");
    assert!(zone("eu-north-1").contains(release("1.30.4")) && zone("eu-north").is_empty());
    assert_eq!(first(machine_type("m5.large")), "v1.8.0");
    assert_eq!(listing_machine_types().gone_since(), Some(release("1.19.0")));
    assert_eq!(first(feature_flag("Spotinst")), "v1.11.0");
    assert!(iam_grants("s3:GetBucketTagging").iter().any(|it| it.1.contains(release("1.30.4"))));
    assert!(iam_grants("ec2:PaintWall").is_empty());
}

#[test]
fn knows_the_manuals_pages() {
    assert!(has_docs_page("https://kops.sigs.k8s.io/operations/troubleshoot/#nodeup"));
    assert!(has_docs_page("https://kops.sigs.k8s.io/") && has_docs_page("https://example.com/a"));
    assert!(!has_docs_page("https://kops.sigs.k8s.io/operations/painting/"));
}

#[test]
fn finds_the_command_that_was_meant() {
    let nearest = |line: &str| nearest_command(&Vec::from_iter(line.split(' ')));
    assert_eq!(nearest("kops updtae clsuter a.example.com --yes").unwrap(), "kops update cluster");
    assert_eq!(nearest("kops --name a cluster update").unwrap(), "kops update cluster");
    assert_eq!(nearest("kops rollingupdate cluster").unwrap(), "kops rolling-update cluster");
    assert_eq!(nearest("kops get cluster"), None);
    assert_eq!(nearest("kops paint wall"), None);
}
