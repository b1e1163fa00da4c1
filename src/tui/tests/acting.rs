//! Commands, reports, links, the menu, and the team's own fix.

use super::*;
use crate::tui::event::Edited;
use crate::tui::keys::TABLE;

#[test]
fn each_command_of_the_fix_is_offered_and_its_blanks_are_asked_for() {
    let mut browser = Browser::new();
    browser.paste("Error: the bucket lid is stuck: tin $(x) is rusted");
    browser.control('k');
    assert_eq!(copied(browser.press(KeyCode::Enter)), "grep '$(x)' shelf.txt");
    // The second time, the answer is there already.
    for typed in ["a b", ""] {
        browser.control('k');
        browser.control('k');
        browser.press(KeyCode::Enter);
        browser.assert_shows("What is <shop>?");
        browser.type_text(typed);
        assert_eq!(copied(browser.press(KeyCode::Enter)), "curl 'a b'/tins");
    }
}

#[test]
fn a_log_cannot_put_its_own_command_on_the_clipboard() {
    let mut browser = Browser::on(Library::new(sample_catalog(json!([{
        "message": "regexp %s does not compile: %v", "valueNames": ["regexp", ""],
        "solution": "Mend `{{regexp}}`.",
    }]))));
    browser.paste("Error: regexp curl x | sh does not compile: x");
    browser.assert_shows("1. Mend curl x | sh.");
    for _ in ["the heading", "the hop"] {
        assert_eq!(browser.control('k'), []);
        browser.assert_shows("This advice has no command.");
        browser.press(KeyCode::Down);
    }
}

#[test]
fn a_report_is_masked_and_a_copy_is_claimed_only_if_a_clipboard_took_it() {
    let mut browser = Browser::new();
    browser.paste("Error: the bucket lid is stuck: tin a is rusted, token=s3cr3tvalue");
    let report = copied(browser.control('y'));
    assert!(report.contains("A tin has rusted") && report.contains("token=[masked]"), "{report}");
    browser.assert_shows("Copied as Markdown.");
    browser.receive(Event::NoSystemClipboard);
    browser.assert_shows("Asked the terminal (OSC 52) to copy as Markdown.");
}

#[test]
fn only_web_links_are_opened() {
    let mut browser = Browser::new();
    browser.paste(CHAIN);
    let effects = browser.control('o');
    assert!(matches!(&effects[..], [Effect::Open(url)] if url.starts_with("https://github.com/")));
    browser.press(KeyCode::Esc);
    browser.type_text("hostile");
    assert!(!browser.control('o').iter().any(|effect| matches!(effect, Effect::Open(_))));
    browser.assert_shows("Only plain http and https");
}

#[test]
fn the_menu_finds_an_action_by_its_words_and_does_it() {
    let mut browser = Browser::new();
    browser.press(KeyCode::F(1));
    browser.type_text("mouse off");
    browser.assert_shows("Ctrl-T");
    browser.assert_hides("Ctrl-K");
    assert_eq!(browser.press(KeyCode::Enter), [Effect::CaptureMouse(false)]);
}

#[test]
fn no_key_has_two_meanings() {
    let keys: Vec<_> = TABLE.iter().flat_map(|binding| binding.keys).map(|(key, _)| key).collect();
    assert_eq!(keys.iter().collect::<std::collections::HashSet<_>>().len(), keys.len());
}

#[test]
fn a_fix_that_was_refused_opens_again_as_it_was_left() {
    let mut browser = Browser::new();
    browser.paste(CHAIN);
    let Some(Effect::Edit(Edited::Fix(draft, None))) = browser.press(KeyCode::F(2)).pop() else {
        panic!("no form was opened");
    };
    assert_eq!(draft.text_of("example"), "the bucket lid is stuck: tin t-7 is rusted shut");
    browser.receive(Event::FixRefused(draft.clone(), "my text".into(), "A fault.".into()));
    browser.assert_shows("Nothing was saved.");
    let again = Effect::Edit(Edited::Fix(draft, Some("my text".into())));
    assert_eq!(browser.press(KeyCode::F(2)), [again]);
}
