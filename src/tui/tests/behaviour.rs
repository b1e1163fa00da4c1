//! Searching, pasting, and getting a version.

use super::*;

#[test]
fn a_paste_lands_in_the_paste_box_from_any_pane_and_esc_returns() {
    for tabs in 0..4 {
        let mut browser = Browser::new();
        (0..tabs).for_each(|_| drop(browser.press(KeyCode::Tab)));
        browser.paste(CHAIN);
        assert_eq!(browser.state.detail.title, "A tin has rusted");
        browser.press(KeyCode::Esc);
        assert_eq!((browser.state.view, browser.state.paste.text().as_str()), (View::Browse, ""));
    }
}

#[test]
fn a_paste_that_was_left_or_replaced_can_be_brought_back() {
    let mut browser = Browser::new();
    browser.paste(CHAIN);
    browser.press(KeyCode::Esc);
    browser.assert_shows("^F brings the paste back.");
    browser.control('f');
    assert_eq!(browser.state.paste.text(), CHAIN);
    browser.paste("Error: name the wall to work on");
    browser.control('r');
    browser.press(KeyCode::Enter);
    assert_eq!(browser.state.detail.title, "A tin has rusted");
}

#[test]
fn a_search_that_was_used_is_recalled_unless_it_holds_a_secret() {
    let mut browser = Browser::new();
    browser.type_text("bucket");
    assert_eq!(browser.press(KeyCode::Esc), [Effect::RememberQuery("bucket".into())]);
    browser.type_text("bucket lid token=s3cr3tvalue");
    assert_eq!(browser.press(KeyCode::Esc), []);
    browser.control('r');
    browser.press(KeyCode::Enter);
    assert_eq!(browser.state.hits.query.text(), "bucket");
}

#[test]
fn a_short_word_pasted_into_the_search_box_stays_a_search() {
    let mut browser = Browser::new();
    browser.paste("rusted-tin\n");
    assert_eq!(
        (browser.state.view, &*browser.state.detail.title),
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
    assert_eq!(effects, [Effect::DecodePaste]);
    assert_eq!(browser.state.paste.text(), format!("why?\n{CHAIN}\n"));
}

#[test]
fn the_paste_is_matched_again_on_every_edit() {
    let mut browser = Browser::new();
    browser.paste("Error: the bucket lid is stuck: tin a is ruste");
    browser.assert_hides("root cause");
    browser.type_text("d");
    browser.assert_shows("root cause");
}

#[test]
fn a_paste_too_large_to_edit_is_still_decoded() {
    let mut browser = Browser::new();
    browser.paste(&format!("{}{CHAIN}", "ok\r".repeat(30_000)));
    browser.assert_shows("too large to edit");
    browser.assert_shows("▶30001 Error: preparing wall");
}

#[test]
fn a_hash_offers_the_tags_with_counts() {
    let mut browser = Browser::new();
    browser.type_text("#bu");
    browser.assert_shows("#bucket  2");
    browser.press(KeyCode::Enter);
    let hits = &browser.state.hits;
    assert_eq!((hits.query.text(), hits.results.rows.len()), ("#bucket ", 2));
}

#[test]
fn a_topic_lists_its_failures() {
    let mut browser = Browser::on(BUILT_IN.clone());
    browser.press(KeyCode::F(3));
    browser.type_text("do not join");
    browser.press(KeyCode::Enter);
    assert_eq!(browser.state.hits.query.text(), "topic:join ");
    assert!((1..50).contains(&browser.state.hits.results.rows.len()));
}

#[test]
fn keys_that_are_actions_elsewhere_are_text_in_a_search() {
    let mut browser = Browser::new();
    browser.type_text("nN a/b [c]?");
    assert_eq!(browser.state.hits.query.text(), "nN a/b [c]?");
}

#[test]
fn characters_made_with_alt_gr_are_typed() {
    let mut browser = Browser::new();
    let held = KeyModifiers::CONTROL | KeyModifiers::ALT;
    browser
        .input("@ąx#".chars().map(|typed| Input::Key(KeyEvent::new(KeyCode::Char(typed), held))));
    assert_eq!(browser.state.hits.query.text(), "@ą#");
}

#[test]
fn the_mouse_selects_scrolls_focuses_and_can_be_turned_off() {
    let mut browser = Browser::new();
    browser.mouse(MouseEventKind::Down(MouseButton::Left), 5, 7);
    browser.mouse(MouseEventKind::ScrollDown, 5, 7);
    assert_eq!(browser.state.hits.selected, 3);
    browser.mouse(MouseEventKind::Down(MouseButton::Left), 60, 3);
    assert_eq!(browser.state.focus, Focus::Advice);
    assert_eq!(browser.control('t'), [Effect::CaptureMouse(false)]);
}

fn without_index() -> Browser {
    let user = json!([{"message": "the bucket lid is stuck: %v", "filePath": "a.go"}, {"tags": 1}]);
    Browser::on(Library::new(Catalog::new(Layers { user: records(user), ..Layers::default() })))
}

#[test]
fn a_bad_record_is_named_inside_the_browser() {
    let mut browser = without_index();
    browser.assert_shows("1 warning (^X shows): team.json:1:");
    browser.control('x');
    browser.assert_shows("tags must be a list");
}

#[test]
fn a_download_is_announced_and_refreshes_the_paste_in_place() {
    let mut browser = without_index();
    browser.paste(CHAIN);
    browser.assert_shows("a.go  ^G gets the source");
    assert_eq!(browser.state.drawn.panes.source.height, 1);
    browser.control('g');
    browser.assert_shows("https://example.com/kops");
    assert_eq!(browser.press(KeyCode::Enter), [Effect::Download { job: 1, version: None }]);
    browser.receive(Event::JobEnded(1, Ok(LIBRARY.clone())));
    browser.assert_shows("└ preparing wall \"north\":");
    browser.assert_shows("index v1.99.0");
}

#[test]
fn the_release_that_printed_the_paste_is_named_and_offered() {
    let mut browser = Browser::on(BUILT_IN.clone());
    browser.paste(
        "$ kops version\nClient version: 1.30.4 (git-v1.30.4)\nError: error creating VPC: boom",
    );
    browser.assert_shows(" kops 1.30.4 ╮");
    browser.assert_shows("^G gets 1.30.4's source");
    browser.control('g');
    let download = Effect::Download { job: 1, version: Some("v1.30.4".into()) };
    assert_eq!(browser.press(KeyCode::Enter), [download]);
}

#[test]
fn a_cancelled_download_changes_nothing() {
    let mut browser = without_index();
    browser.control('g');
    browser.type_text("1.30.4");
    let download = Effect::Download { job: 1, version: Some("1.30.4".into()) };
    assert_eq!(browser.press(KeyCode::Enter), [download]);
    assert_eq!(browser.control('g'), [Effect::CancelJob]);
    browser.receive(Event::JobEnded(1, Ok(LIBRARY.clone())));
    browser.assert_shows("no index");
}
