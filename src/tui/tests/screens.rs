use insta::assert_snapshot;
use ratatui::style::Color;

use super::*;

#[test]
fn searching() {
    let mut browser = Browser::new();
    browser.type_text("bckt");
    assert_snapshot!(browser.screen(80, 24));
}

#[test]
fn a_decoded_chain() {
    let mut browser = Browser::new();
    browser.paste(CHAIN);
    assert_snapshot!("chain_80x24", browser.screen(80, 24));
    assert_snapshot!("chain_200x60", browser.screen(200, 60));
    assert_snapshot!("chain_narrow", browser.screen(50, 32));
}

#[test]
fn with_no_source_a_tall_screen_gives_the_log_its_whole_width() {
    let mut browser = Browser::on(BUILT_IN.clone());
    browser.paste("Error: error creating VPC: boom");
    let log_width = |height| {
        browser.screen(200, height);
        browser.state.drawn.panes.log.width
    };
    assert_eq!([40, 60].map(log_width), [96, 200]);
}

#[test]
fn no_match() {
    let mut browser = Browser::new();
    browser.paste("all is well today");
    assert_snapshot!(browser.screen(80, 24));
}

#[test]
fn help() {
    let mut browser = Browser::new();
    browser.press(KeyCode::Char('?'));
    assert_snapshot!(browser.screen(100, 48));
}

#[test]
fn matched_characters_are_highlighted() {
    let mut browser = Browser::new();
    browser.type_text("'faded");
    let (drawn, matched) = (browser.drawn(80, 24), browser.state.theme.matched.fg);
    let cells = drawn.buffer().content().iter().filter(|cell| Some(cell.fg) == matched);
    assert_eq!(cells.map(|cell| cell.symbol()).collect::<String>(), "faded");
}

#[test]
fn without_colours_no_cell_has_one() {
    let mut browser = Browser::new();
    browser.state.theme = Theme::new(false);
    browser.paste(CHAIN);
    let drawn = browser.drawn(120, 40);
    assert!(
        drawn
            .buffer()
            .content()
            .iter()
            .all(|cell| (cell.fg, cell.bg) == (Color::Reset, Color::Reset))
    );
    browser.assert_shows("`grep t-7 shelf.txt`");
}
