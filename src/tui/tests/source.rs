//! Moving about in the source.

use super::*;
use crate::tui::event::Edited;

fn in_source() -> Browser {
    let mut browser = Browser::new();
    browser.paste(CHAIN);
    browser.focus(Focus::Source);
    browser
}

#[test]
fn arrows_step_through_a_hops_sites() {
    let mut browser = Browser::new();
    browser.paste(CHAIN);
    for place in ["mixer.go:24 ", "mixer.go:14 "] {
        browser.press(KeyCode::Right);
        browser.assert_shows(&format!("pkg/paint/{place}"));
    }
}

#[test]
fn the_whole_file_scrolls_and_so_do_its_lines() {
    let mut browser = in_source();
    browser.press(KeyCode::Enter);
    browser.screen(80, 24);
    browser.press(KeyCode::End);
    assert!(browser.screen(80, 24).contains("does not exist"));
    browser.press(KeyCode::Home);
    let screen = browser.screen(80, 24);
    assert!(screen.contains("1 package paint") && !screen.contains("bucket.Litres)"));
    (0..2).for_each(|_| drop(browser.press(KeyCode::Right)));
    assert!(browser.screen(80, 24).contains("bucket.Litres)"));
}

#[test]
fn callers_and_the_functions_other_errors_are_a_step_away_and_esc_steps_back() {
    let mut browser = in_source();
    browser.press(KeyCode::F(4));
    browser.assert_shows("here    bucket %s holds");
    browser.assert_shows("caller  preparing wall %q: %w");
    browser.press(KeyCode::Enter);
    browser.assert_shows("cmd/kops/paint_wall.go:14 ");
    browser.press(KeyCode::Esc);
    browser.type_text("]]");
    browser.assert_shows("pkg/paint/mixer.go:19 ");
    browser.press(KeyCode::Esc);
    browser.assert_shows("pkg/paint/mixer.go:14 ");
}

#[test]
fn a_title_loses_its_folders_before_its_line_number() {
    let mut browser = in_source();
    browser.press(KeyCode::F(4));
    browser.press(KeyCode::Enter);
    for width in 32..48 {
        let screen = browser.screen(width, 40);
        assert!(screen.contains("paint_wall.go:14 ─"), "{screen}");
    }
}

#[test]
fn the_editor_gets_the_whole_file_at_the_line() {
    let text = include_str!("../../../tests/fixtures/source/pkg/paint/mixer.go").into();
    let edited = Edited::Copy { name: "mixer.go".into(), text, line: 14 };
    assert_eq!(in_source().control('e'), [Effect::Edit(edited)]);
}
