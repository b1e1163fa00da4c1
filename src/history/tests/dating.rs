use super::release;
use crate::history::Clues;

const RETRY: &str = "error running task \"Paint/wall\" (9m59s remaining to succeed): wet";

fn label(clues: &Clues) -> Option<String> {
    clues.printed_by().map(|printed| printed.releases.label())
}

fn of_text(text: &str) -> Clues {
    let mut clues = Clues::default();
    text.lines().for_each(|line| clues.text(line));
    clues
}

fn of_header(file: &str, line: u32, text: &str) -> Clues {
    let mut clues = Clues::default();
    clues.header(file, line, text);
    clues
}

#[test]
fn a_header_counts_only_with_its_calls_wording() {
    let printed = of_header("executor.go", 130, RETRY).printed_by().unwrap();
    assert_eq!(printed.releases.label(), "1.10–1.15");
    assert_eq!(printed.because, "the log line at executor.go:130");
    assert!(printed.with_prereleases.contains(release("1.12.0-beta.1")));
    assert!(!printed.releases.contains(release("1.12.0-beta.1")));
    assert_eq!(label(&of_header("executor.go", 130, "Painting the wall")), None);
    assert_eq!(label(&of_header("executor.go", 900, RETRY)), None);
}

#[test]
fn a_foreign_line_does_not_hide_a_later_one_of_kops() {
    let mut clues = of_header("executor.go", 130, "Painting the wall");
    clues.header("executor.go", 130, RETRY);
    assert_eq!(label(&clues).unwrap(), "1.10–1.15");
}

#[test]
fn reads_each_way_to_spell_a_version() {
    for line in [
        "Jan 2 host nodeup[7]: nodeup version 1.30.4 (git-v1.30.4)",
        "Version 1.30.4 (git-0a1b2c3)",
        "Client version: 1.30.4",
        "kOps version: v1.30.4.",
        "by the older version 1.30.4, run with",
        "https://example.com/binaries/kops/1.30.4/linux/amd64/nodeup",
        "https://example.com/kubernetes/kops/releases/download/v1.30.4/nodeup",
        "image: example.com/kops/kops-controller:1.30.4@sha256:0a",
    ] {
        assert_eq!(label(&of_text(line)).as_deref(), Some("1.30.4"), "{line}");
    }
    let between_tags = of_text("https://example.com/kops/1.33.0-alpha.2+v1.33.0-alpha.1-9-g0a1b");
    assert_eq!(label(&between_tags).unwrap(), "1.33.0-alpha.1–1.33.0-beta.1");
}

#[test]
fn other_versions_date_nothing() {
    for line in [
        "A new kops version is available: 1.30.4",
        "The cluster was last updated by kops version 1.30.4",
        "Client Version: v1.30.4",
        "Kubernetes Version 1.30.4 is old",
        "https://example.com/release/v1.30.4/bin/kubelet",
        "this was fixed in kops version 1.30.4",
    ] {
        assert_eq!(label(&of_text(line)), None, "{line}");
    }
}

#[test]
fn an_offered_upgrade_is_an_upper_bound() {
    let mut clues = of_header("executor.go", 130, RETRY);
    clues.merge(&of_text("A new kops version is available: 1.12.0"));
    assert_eq!(label(&clues).unwrap(), "1.10–1.11");
}

#[test]
fn clues_that_disagree_say_nothing() {
    let mut clues = of_header("executor.go", 130, RETRY);
    clues.merge(&of_header("executor.go", 109, RETRY));
    assert_eq!(label(&clues), None);
    assert_eq!(label(&of_text("nodeup version 1.30.4\nnodeup version 1.29.2")), None);
}

#[test]
fn a_release_newer_than_the_history_is_not_taken_for_an_old_one() {
    let mut clues = of_text("nodeup version 1.99.0");
    clues.header("executor.go", 130, RETRY);
    assert_eq!(label(&clues), None);
}

#[test]
fn a_frame_counts_only_inside_its_function() {
    let of_frame = |path: &str, function: &str| {
        let mut clues = Clues::default();
        clues.frame(path, function, 339);
        clues.printed_by().map(|printed| printed.releases)
    };
    let path = "k8s.io/kops/upup/pkg/fi/cloudup/awstasks/securitygroup.go";
    let function = "k8s.io/kops/upup/pkg/fi/cloudup/awstasks.(*SecurityGroup).FindDeletions";
    let releases = of_frame(path, function).unwrap();
    assert!(releases.contains(release("1.32.0")) && !releases.contains(release("1.5.0")));
    let closure = format!("{function}.func1({{0x1, 0x2}}, ...)");
    assert_eq!(of_frame(&format!("/home/a/go/src/{path}"), &closure), Some(releases));
    assert_eq!(of_frame(path, "awstasks.Paint"), None);
    assert_eq!(of_frame(&format!("example.com/other/vendor/{path}"), function), None);
}

#[test]
fn wording_alone_counts_only_where_it_narrows() {
    let of_wording = |template: &str| {
        let mut clues = Clues::default();
        clues.wording(template);
        clues.printed_by().map(|printed| printed.releases)
    };
    assert_eq!(of_wording("error running task %q (%v remaining to succeed): %v"), None);
    let gone = of_wording("unable to infer CloudProvider from Zones (is there a typo in --zones?)");
    assert!(gone.is_some_and(|it| it.contains(release("1.15")) && !it.contains(release("1.36"))));
}
