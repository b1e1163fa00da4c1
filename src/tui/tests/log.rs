//! The log beside the fix.

use super::*;

const FAILURE: &str = "Error: error creating VPC: VpcLimitExceeded: no more room";

/// Far longer than what is read at once, with the failure at lines 2,000 and 5,000.
fn long_log() -> String {
    let line = |number| match number {
        2_000 | 5_000 => format!("{FAILURE}\n"),
        7 | 4_000 => "I1226 07:00:00.000001    11 task.go:1] a rare thing\n".into(),
        _ => format!("I1226 07:00:00.000001    11 task.go:1] step {number}\n"),
    };
    (1..=7_000).map(line).collect()
}

fn move_about(mut browser: Browser) {
    browser.assert_shows("▶2000 Error: error creating VPC");
    browser.assert_shows("step 1999");
    for (key, line) in [("]", 5_000), ("]", 2_000), ("[", 5_000), ("[", 2_000)] {
        browser.type_text(key);
        browser.assert_shows(&format!("▶{line} Error"));
    }
    browser.type_text("/rare");
    browser.press(KeyCode::Enter);
    for (key, line) in [("", 4_000), ("n", 7), ("N", 4_000), ("N", 7)] {
        browser.type_text(key);
        assert_eq!(browser.state.log.line, Some(line));
        browser.assert_shows("a rare thing");
    }
    browser.press(KeyCode::End);
    browser.assert_shows("step 7000");
    browser.press(KeyCode::Home);
    browser.assert_shows("step 1 ");
    for _ in 0..70 {
        browser.press(KeyCode::PageDown);
        browser.assert_shows("step");
    }
    assert!(browser.state.log.scroll.shown.top > 1_500);
    browser.type_text("/absent");
    browser.press(KeyCode::Enter);
    browser.assert_shows("No line of this log has that.");
}

#[test]
fn a_paste_is_shown_at_the_finding_and_searched() {
    let mut browser = Browser::on(BUILT_IN.clone());
    browser.paste(&long_log());
    move_about(browser);
}

#[test]
fn so_is_a_file_of_which_only_a_part_is_at_hand() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("run.log"), long_log()).unwrap();
    move_about(Browser::opening(&folder.path().join("run.log")));
}

#[test]
fn a_retry_and_the_last_words_are_occurrences_of_one_error() {
    let mut browser = Browser::on(BUILT_IN.clone());
    browser.paste(include_str!("../../../tests/fixtures/denied-run.log"));
    let lines = [0; 6].map(|_| {
        browser.type_text("]");
        browser.state.log.line.unwrap()
    });
    assert!([3, 6, 9, 11, 13, 15].iter().all(|line| lines.contains(line)), "{lines:?}");
}

#[test]
fn a_key_is_masked_even_where_its_first_line_is_out_of_view() {
    let body = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQCmadeUpForTest\n".repeat(50);
    let mut browser = Browser::new();
    browser.paste(&format!(
        "-----BEGIN PRIVATE KEY-----\n{body}-----END PRIVATE KEY-----\ntoken=s3cr3tvalue\n{CHAIN}"
    ));
    browser.assert_shows("token=[masked]");
    browser.assert_hides("madeUp");
}
