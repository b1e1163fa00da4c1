//! A folder of several nodes' logs.

use tempfile::TempDir;

use super::*;

const DUMP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/dump");

#[test]
fn roots_come_first_and_the_rest_is_folded_beneath() {
    let mut browser = Browser::opening(DUMP.as_ref());
    browser.assert_shows("3 nodes");
    browser.assert_shows("● ");
    browser.assert_hides("○ ");
    assert!(browser.state.finding().unwrap().text.contains("database space exceeded"));
    while !browser.state.findings().unwrap().is_on_fold() {
        browser.press(KeyCode::Down);
    }
    browser.press(KeyCode::Enter);
    browser.press(KeyCode::Down);
    browser.assert_shows("○ ");
    browser.assert_shows("Mend this first");
}

#[test]
fn findings_are_filtered_by_text_node_program_and_severity() {
    let mut browser = Browser::opening(DUMP.as_ref());
    let all = browser.state.findings().unwrap().kept;
    for filter in
        ["space exceeded", "node:0b22", "program:kubelet", "severity:warn", "!program:etcd"]
    {
        browser.type_text(filter);
        assert!((1..all).contains(&browser.state.findings().unwrap().kept), "{filter}");
        browser.press(KeyCode::Esc);
    }
    browser.press(KeyCode::F(3));
    browser.type_text("kubelet");
    browser.press(KeyCode::Enter);
    assert_eq!(browser.state.finding().unwrap().program.as_deref(), Some("kubelet"));
}

#[test]
fn occurrences_go_on_in_the_next_nodes_log() {
    let mut browser = Browser::opening(DUMP.as_ref());
    browser.type_text("register");
    browser.focus(Focus::Log);
    let (count, mut seen) = (browser.state.finding().unwrap().count, Vec::new());
    for _ in 0..=count {
        seen.push((browser.state.log.file.clone().unwrap(), browser.state.log.line));
        browser.type_text("]");
    }
    assert_eq!(seen.pop().as_ref(), seen.first());
    assert_ne!(seen[0].0, seen[seen.len() - 1].0);
}

#[test]
fn the_files_come_back_though_standard_input_is_no_terminal() {
    let mut browser = Browser::opening(DUMP.as_ref());
    browser.state.run = Some(Run { findings: Findings::default(), has_ended: true });
    browser.press(KeyCode::Esc);
    browser.assert_shows("^F brings the findings back.");
    browser.control('f');
    assert_eq!(browser.state.view, View::Files);
}

#[test]
fn a_timeline_shows_when_each_finding_occurred() {
    let mut browser = Browser::opening(DUMP.as_ref());
    browser.assert_shows("07:00:02 → 07:09:30");
    browser.assert_shows("····▃▃");
}

#[test]
fn logs_with_no_error_and_files_that_are_no_logs_say_so() {
    let folder = TempDir::new().unwrap();
    let (calm, binary) = (folder.path().join("kubelet.log"), folder.path().join("a.bin"));
    std::fs::write(&calm, "I1226 07:00:00.000001 11 a.go:1] all is well\n").unwrap();
    std::fs::write(&binary, [0; 64]).unwrap();
    Browser::opening(&calm).assert_shows("Nothing seems wrong");
    Browser::opening(&binary).assert_shows("Nothing could be read");
}
