//! Choosing among the sites that share a text.

use super::*;

/// The innermost hop's file name and line, and how many alternatives it has.
#[track_caller]
fn site(text: &str) -> (String, usize) {
    let hop = first(text).chain.pop().unwrap();
    let path: Vec<_> = hop.file_path.rsplit('/').collect();
    (format!("{}/{}:{}", path[1], path[0], hop.line_number.unwrap()), hop.alternatives.len())
}

#[test]
fn the_outer_hops_failing_call_decides() {
    assert_eq!(
        site(r#"preparing wall "a": the bucket lid is stuck: x"#),
        ("paint/mixer.go:14".into(), 1)
    );
    assert_eq!(
        site("rinsing the sanded wall: the bucket lid is stuck: x"),
        ("paint/mixer.go:24".into(), 1)
    );
}

#[test]
fn the_tasks_type_decides() {
    let text = |task: &str| {
        format!(r#"error running task "{task}/a" (1m left to dry): error raising the ladder: x"#)
    };
    assert_eq!(site(&text("Scaffold")).0, "awstasks/ladder.go:14");
    assert_eq!(site(&text("Ladder")).0, "awstasks/ladder.go:7");
}

#[test]
fn the_cloud_in_the_rest_of_the_paste_decides() {
    let text = "Using swift://state/a\nError: error raising the ladder: too short";
    assert_eq!(site(text), ("openstacktasks/ladder.go:7".into(), 2));
}

#[test]
fn the_subcommand_in_usage_text_decides() {
    for verb in ["paint", "sand"] {
        let text = format!(
            "Error: name the wall to work on\nUsage:\n  kops {verb} wall [flags]\n\nFlags:\n  \
             -h, --help"
        );
        assert_eq!(site(&text).0, format!("kops/{verb}_wall.go:11"));
    }
}

#[test]
fn other_line_numbers_suggest_another_version() {
    let notes =
        |place| explain(&warning(place, r#"error running task "A/b" (1m left to dry): x"#)).notes;
    assert_eq!(notes("mixer.go:33"), [""; 0]);
    assert!(notes("mixer.go:80")[0].contains("`kopsdex index VERSION`"));
}
