//! How a finding reads.

use super::*;
use crate::catalog::KnownBug;

#[test]
fn a_row_has_the_users_values_set_off_by_colour() {
    let mut browser = Browser::new();
    browser.paste(CHAIN);
    let (drawn, value) = (browser.drawn(120, 40), browser.state.theme.value.fg);
    let list = browser.state.drawn.list.area.positions().map(|cell| &drawn.buffer()[cell]);
    let values: String = list.filter(|cell| Some(cell.fg) == value).map(|it| it.symbol()).collect();
    assert_eq!(values, "\"north\"");
}

#[test]
fn the_fix_comes_once_and_other_possibilities_unfold() {
    let mut browser = Browser::new();
    browser.paste(CHAIN);
    for _ in 0..4 {
        assert_eq!(browser.screen(200, 60).matches("grep t-7 shelf.txt").count(), 1);
        browser.assert_hides("Lever it");
        browser.press(KeyCode::Down);
    }
    browser.press(KeyCode::Char(' '));
    browser.assert_shows("▾ 1 other possibility");
    browser.assert_shows("Lever it");
}

#[test]
fn a_panic_shows_its_frames_and_each_has_its_source() {
    let mut browser = Browser::new();
    browser.paste(
        "panic: runtime error: index out of range [1] with length 1\n\ngoroutine 1 [running]:\n\
         k8s.io/kops/pkg/paint.Mix({0x0, 0x0})\n\tk8s.io/kops/pkg/paint/mixer.go:16 +0x1d\n\
         main.RunPaintWall({0x0, 0x0})\n\tk8s.io/kops/cmd/kops/paint_wall.go:13 +0x2e\n",
    );
    browser.assert_shows("▶16   if bucket.Litres");
    browser.press(KeyCode::End);
    browser.assert_shows("RunPaintWall");
    browser.assert_shows("▶13   if err := paint.Mix(wall)");
}

#[test]
fn a_known_bug_shows_the_releases_that_have_it_and_fix_it() {
    let mut browser = Browser::on(BUILT_IN.clone());
    let leads = |bug: &&KnownBug| {
        let report = BUILT_IN.decoder().explain(&bug.facts().example);
        report
            .findings
            .first()
            .and_then(|it| it.fix.as_ref())
            .is_some_and(|it| it.slug == bug.slug())
    };
    let facts = KnownBug::built_in().iter().rev().find(leads).unwrap().facts();
    browser.paste(&facts.example);
    browser.assert_shows("bug is in");
    browser.assert_shows(&format!("fixed in    {}", facts.fixed_in[0].trim_start_matches('v')));
}

#[test]
fn advice_for_another_clouds_site_is_withheld_as_in_explain() {
    let user = records(json!([{
        "message": "error creating ladder: %v", "documentation": "Nova refused the ladder.",
        "filePath": "upup/pkg/fi/cloudup/openstacktasks/ladder.go", "solution": "Ask Nova.",
        "triggerScenarios": "Nova is down.", "docsUrl": "https://example.com/nova",
    }]));
    let mut browser = Browser::on(Library::new(Catalog::new(Layers { user, ..Layers::default() })));
    browser
        .paste("Error: error creating ladder: operation error EC2: CreateLadder, api error Tall");
    assert!(browser.state.finding().unwrap().chain[0].solutions.is_empty());
    for _ in ["the heading", "the hop"] {
        assert!(!browser.screen(200, 60).to_lowercase().contains("nova"));
        assert_eq!(browser.state.detail.docs_url, None);
        browser.press(KeyCode::Down);
    }
}

#[test]
fn a_long_note_is_not_cut_off() {
    let mut browser = Browser::new();
    browser.paste(CHAIN);
    let note = format!("{}to its very end.", "A note that goes on and on, ".repeat(6));
    browser.state.findings_mut().unwrap().report.notes = vec![note];
    assert!(browser.screen(80, 24).contains("its very end."));
}

#[test]
fn new_findings_move_the_selection_only_until_the_user_chooses() {
    let mut browser = Browser::piped();
    browser.follow("Error: name the wall to work on\n");
    browser.follow(&format!("{CHAIN}\n"));
    assert_eq!(browser.state.detail.title, "A tin has rusted");
    browser.press(KeyCode::Down);
    let chosen = browser.state.findings().unwrap().selected_key();
    browser.follow("Error: rinsing the sanded wall: tin b is rusted\n");
    assert_eq!(browser.state.findings().unwrap().selected_key(), chosen);
    browser.control('l');
    browser.assert_shows("▶2 Error: preparing wall");
}
