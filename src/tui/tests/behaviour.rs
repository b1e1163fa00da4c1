use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};

use super::*;
use crate::catalog::tests::records;
use crate::catalog::{Catalog, Layers};
use crate::tui::state::{Focus, View};

fn copied(effects: Vec<Effect>) -> String {
    match &effects[..] {
        [Effect::Copy(text)] => text.clone(),
        other => panic!("{other:?}"),
    }
}

fn mouse(kind: MouseEventKind, column: u16, row: u16) -> [Input; 1] {
    [Input::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })]
}

#[test]
fn a_paste_lands_in_the_paste_box_from_any_pane_and_esc_returns() {
    for tabs in 0..4 {
        let mut browser = Browser::new();
        (0..tabs).for_each(|_| drop(browser.press(KeyCode::Tab)));
        browser.paste(CHAIN);
        assert_eq!(browser.state.detail.title, "the bucket lid is stuck: %v");
        browser.press(KeyCode::Esc);
        assert_eq!((browser.state.view, browser.state.paste_text().as_str()), (View::Browse, ""));
    }
}

#[test]
fn a_short_word_pasted_into_the_search_box_stays_a_search() {
    let mut browser = Browser::new();
    browser.paste("rusted-tin\n");
    assert_eq!(
        (browser.state.view, browser.state.detail.title.as_str()),
        (View::Browse, "A tin has rusted")
    );
}

#[test]
fn a_paste_that_arrives_as_keys_is_a_paste_and_its_controls_do_nothing() {
    let mut browser = Browser::new();
    let key = |letter| match letter {
        '\r' => KeyCode::Enter.into(),
        '\u{11}' => KeyEvent::new(KeyCode::Char('q'), KeyModifiers::CONTROL),
        _ => KeyCode::Char(letter).into(),
    };
    let effects = browser.input(format!("why?\r{CHAIN}\u{11}\r").chars().map(key).map(Input::Key));
    assert_eq!(
        (effects, browser.state.paste_text()),
        (vec![Effect::DecodePaste], format!("why?\n{CHAIN}\n"))
    );
}

#[test]
fn the_paste_is_matched_again_on_every_edit() {
    let mut browser = Browser::new();
    browser.paste("Error: the bucket lid is stuck: tin a is ruste");
    assert!(!browser.screen(120, 40).contains("root cause"));
    browser.type_text("d");
    browser.assert_shows("root cause");
}

#[test]
fn a_paste_too_large_to_edit_is_still_decoded() {
    let mut browser = Browser::new();
    browser.paste(&format!("{}{CHAIN}", "ok\r".repeat(30_000)));
    browser.assert_shows("too large to edit");
    browser.assert_shows("line 30,001");
}

#[test]
fn a_hash_offers_the_tags_with_counts() {
    let mut browser = Browser::new();
    browser.type_text("#bu");
    browser.assert_shows("#bucket  2");
    browser.press(KeyCode::Enter);
    assert_eq!((browser.state.query_text(), browser.state.hits.len()), ("#bucket ", 2));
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
fn copies_commands_in_turn_and_a_masked_report() {
    let mut browser = Browser::new();
    browser.paste("Error: the bucket lid is stuck: tin $(x) is rusted, token=s3cr3tvalue");
    assert_eq!(copied(browser.control('k')), "grep '$(x)' shelf.txt");
    let report = copied(browser.control('y'));
    assert!(report.starts_with("## error: A tin has rusted") && report.contains("token=[masked]"));
}

#[test]
fn a_copy_is_claimed_only_if_a_clipboard_took_it() {
    let mut browser = Browser::new();
    browser.control('y');
    browser.assert_shows("Copied as Markdown.");
    browser.receive(Event::NoSystemClipboard);
    browser.assert_shows("Asked the terminal (OSC 52) to copy as Markdown.");
}

#[test]
fn characters_made_with_alt_gr_are_typed() {
    let mut browser = Browser::new();
    let held = KeyModifiers::CONTROL | KeyModifiers::ALT;
    browser
        .input("@ąx#".chars().map(|typed| Input::Key(KeyEvent::new(KeyCode::Char(typed), held))));
    assert_eq!(browser.state.query_text(), "@ą#");
}

#[test]
fn only_web_links_are_opened() {
    let mut browser = Browser::new();
    let effects = browser.control('o');
    assert!(matches!(&effects[..], [Effect::Open(url)] if url.starts_with("https://github.com/")));
    browser.type_text("hostile");
    assert_eq!(browser.control('o'), []);
    browser.assert_shows("Only plain http and https");
}

#[test]
fn either_right_pane_zooms_and_scrolls() {
    let mut browser = Browser::new();
    for code in [KeyCode::Tab, KeyCode::Tab, KeyCode::Enter] {
        browser.press(code);
    }
    assert!(!browser.screen(80, 24).contains("Search"));
    browser.press(KeyCode::End);
    assert!(browser.screen(80, 24).contains("  32 "));
    browser.press(KeyCode::Tab);
    browser.assert_shows("Solutions");
}

#[test]
fn the_mouse_selects_scrolls_focuses_and_can_be_turned_off() {
    let mut browser = Browser::new();
    browser.input(mouse(MouseEventKind::Down(MouseButton::Left), 5, 7));
    browser.input(mouse(MouseEventKind::ScrollDown, 5, 7));
    assert_eq!(browser.state.selected_hit, 3);
    browser.input(mouse(MouseEventKind::Down(MouseButton::Left), 60, 3));
    assert_eq!(browser.state.focus, Focus::Advice);
    assert_eq!(browser.control('t'), [Effect::CaptureMouse(false)]);
}

#[test]
fn new_findings_move_the_selection_only_until_the_user_chooses() {
    let mut browser = Browser::on(LIBRARY.clone(), Some(SharedLog::default()));
    browser.follow("Error: name the wall to work on\n");
    browser.follow(&format!("{CHAIN}\n"));
    assert_eq!(browser.state.detail.title, "the bucket lid is stuck: %v");
    browser.press(KeyCode::Up);
    browser.follow("Error: rinsing the sanded wall: tin b is rusted\n");
    assert_eq!(browser.state.detail.title, "preparing wall %q: %w");
    browser.control('l');
    browser.assert_shows("1 Error: name the wall to work on");
}

fn without_index() -> Browser {
    let user = records(
        json!([{"message": "the bucket lid is stuck: %v", "filePath": "a.go"}, {"tags": 1}]),
    );
    Browser::on(Library::new(Catalog::new(Layers { user, ..Layers::default() })), None)
}

#[test]
fn a_bad_record_is_named_inside_the_browser() {
    let mut browser = without_index();
    browser.assert_shows("1 warning (^X shows): team.json:1:");
    browser.control('x');
    browser.assert_shows("`tags` must be a list".replace('`', "").as_str());
}

#[test]
fn a_download_is_announced_and_refreshes_the_paste_in_place() {
    let mut browser = without_index();
    browser.paste(CHAIN);
    browser.assert_shows("No source yet: ^G");
    browser.control('g');
    browser.assert_shows("https://example.com/kops");
    assert_eq!(browser.press(KeyCode::Enter), [Effect::Download { job: 1, version: None }]);
    browser.receive(Event::JobEnded(1, Ok(LIBRARY.clone())));
    browser.assert_shows("preparing wall %q: %w");
    browser.assert_shows("kops v1.99.0");
}

#[test]
fn a_cancelled_download_changes_nothing() {
    let mut browser = without_index();
    browser.control('g');
    browser.type_text("1.30.4");
    assert_eq!(
        browser.press(KeyCode::Enter),
        [Effect::Download { job: 1, version: Some("1.30.4".into()) }]
    );
    assert_eq!(browser.control('g'), [Effect::CancelJob]);
    browser.receive(Event::JobEnded(1, Ok(LIBRARY.clone())));
    browser.assert_shows("no index");
}
