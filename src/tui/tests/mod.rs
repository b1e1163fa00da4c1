//! The browser without a terminal: events in, screens and effects out.

mod behaviour;
mod properties;
mod screens;

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use crossterm::event::{Event as Input, KeyCode, KeyEvent, KeyModifiers};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use serde_json::json;

use super::event::{Effect, Event};
use super::library::Library;
use super::raw_log::SharedLog;
use super::state::State;
use super::theme::Theme;
use super::{panes, update};
use crate::catalog::tests::sample_catalog;

const CHAIN: &str =
    "Error: preparing wall \"north\": the bucket lid is stuck: tin t-7 is rusted shut";

static LIBRARY: LazyLock<Arc<Library>> = LazyLock::new(|| {
    Library::new(sample_catalog(json!([
        {
            "message": "the bucket lid is stuck: %v", "tags": ["bucket", "lid"], "retry": "depends",
            "documentation": "The mixer could not open the paint, so nothing was mixed.",
            "solutions": ["Lever it with `kops paint --hue teal`.", "Take a new bucket."],
        },
        {
            "slug": "rusted-tin", "title": "A tin has rusted",
            "pattern": "tin (?<tin>\\S+) is rusted",
            "solution": "Find it with `grep {{tin}} shelf.txt`.",
            "retry": "no", "example": "tin a is rusted",
        },
        {
            "message": "世界 e\u{301}\u{202e}\u{1b}[31m wide\tand\nhostile",
            "tags": ["\u{1b}]0;x\u{7}世"],
            "filePath": "世/界.go", "lineNumber": 4_000_000_000u32,
            "sourceCode": "/*/ '世 \"é\\\n`\u{1b}[2J",
            "solution": "世".repeat(300), "githubUrl": "file:///etc/passwd",
        },
    ])))
});

struct Browser {
    state: State,
    clock: Instant,
}

impl Browser {
    fn new() -> Self {
        Self::on(LIBRARY.clone(), None)
    }

    fn on(library: Arc<Library>, log: Option<SharedLog>) -> Self {
        let state =
            State::new(library, Theme::new(true), "", log, "https://example.com/kops".into());
        let mut browser = Self { state, clock: Instant::now() };
        browser.screen(80, 24);
        browser
    }

    /// Decodes at once what the runtime would decode on a thread.
    fn receive(&mut self, event: Event) -> Vec<Effect> {
        let effects = update::update(&mut self.state, event);
        if effects.contains(&Effect::DecodePaste) {
            let library = self.state.library.clone();
            let report = library.decoder().explain(&self.state.paste_text());
            update::update(&mut self.state, Event::PasteDecoded(library, report));
        }
        effects
    }

    fn input(&mut self, events: impl IntoIterator<Item = Input>) -> Vec<Effect> {
        self.clock += Duration::from_secs(1);
        self.receive(Event::Input(events.into_iter().collect(), self.clock))
    }

    fn press(&mut self, code: KeyCode) -> Vec<Effect> {
        self.input([Input::Key(code.into())])
    }

    fn control(&mut self, letter: char) -> Vec<Effect> {
        self.input([Input::Key(KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL))])
    }

    fn type_text(&mut self, text: &str) {
        text.chars().for_each(|letter| drop(self.press(KeyCode::Char(letter))));
    }

    fn paste(&mut self, text: &str) {
        self.input([Input::Paste(text.into())]);
    }

    /// More output of the piped command.
    fn follow(&mut self, text: &str) {
        let (library, log) =
            (self.state.library.clone(), self.state.run.as_ref().unwrap().log.clone());
        log.lock().push(text);
        let report = library.decoder().explain(&log.lock().replay().1);
        self.receive(Event::RunDecoded { library, report, has_ended: false });
    }

    fn drawn(&mut self, width: u16, height: u16) -> TestBackend {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| self.state.remember(panes::draw(frame, &self.state))).unwrap();
        terminal.backend().clone()
    }

    fn screen(&mut self, width: u16, height: u16) -> String {
        self.drawn(width, height).to_string()
    }

    #[track_caller]
    fn assert_shows(&mut self, text: &str) {
        let screen = self.screen(120, 40);
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
    }
}
