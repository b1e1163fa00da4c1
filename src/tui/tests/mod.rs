//! The browser without a terminal: events in, screens and effects out.

mod acting;
mod behaviour;
mod dump;
mod findings;
mod log;
mod properties;
mod screens;
mod source;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use crossterm::event::{Event as Input, KeyCode, KeyEvent, KeyModifiers};
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use serde_json::json;

use super::event::{Effect, Event};
use super::findings::Findings;
use super::library::Library;
use super::log::lines::Lines;
use super::runtime::log_reader;
use super::state::{Files, Focus, Run, State, View};
use super::theme::Theme;
use super::{panes, update};
use crate::catalog::tests::{records, sample_catalog};
use crate::catalog::{Catalog, Layers};
use crate::decode::read_paths;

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
            "solutions": [
                "Find it with `grep {{tin}} shelf.txt`.", "Order more: `curl <shop>/tins`.",
            ],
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

static BUILT_IN: LazyLock<Arc<Library>> =
    LazyLock::new(|| Library::new(Catalog::new(Layers::built_in())));

fn copied(effects: Vec<Effect>) -> String {
    let text = |effect| if let Effect::Copy(text) = effect { Some(text) } else { None };
    effects.into_iter().find_map(text).expect("nothing was copied")
}

struct Browser {
    state: State,
    clock: Instant,
    paths: Vec<PathBuf>,
}

impl Browser {
    fn new() -> Self {
        Self::on(LIBRARY.clone())
    }

    fn on(library: Arc<Library>) -> Self {
        Self::started(library, Vec::new())
    }

    fn piped() -> Self {
        let mut browser = Self::new();
        browser.state.run = Some(Run { findings: Findings::default(), has_ended: false });
        browser.control('f');
        browser
    }

    fn opening(path: &Path) -> Self {
        Self::started(BUILT_IN.clone(), vec![path.into()])
    }

    fn started(library: Arc<Library>, paths: Vec<PathBuf>) -> Self {
        let mut state = State::new(library, Theme::new(true), "https://example.com/kops".into());
        if !paths.is_empty() {
            (state.files, state.view) = (Some(Files::of(&paths)), View::Files);
        }
        let effects = update::start(&mut state);
        let mut browser = Self { state, clock: Instant::now(), paths };
        browser.carry_out(&effects);
        browser.screen(80, 24);
        browser
    }

    fn receive(&mut self, event: Event) -> Vec<Effect> {
        let effects = update::update(&mut self.state, event);
        self.carry_out(&effects);
        effects
    }

    /// Does at once what the runtime would do on a thread.
    fn carry_out(&mut self, effects: &[Effect]) {
        for effect in effects {
            let library = self.state.library.clone();
            let event = match effect {
                Effect::DecodePaste => {
                    let (text, mut lines) = (self.state.paste.text(), Lines::default());
                    lines.push(&text);
                    let report = library.decoder().explain(&text);
                    Event::PasteDecoded(library, report, lines.into())
                }
                Effect::DecodeFiles => {
                    let nothing = &mut std::io::empty();
                    let read = read_paths(library.decoder(), &self.paths, nothing, None, &drop);
                    Event::FilesDecoded(library, read.map_err(|fault| fault.to_string()))
                }
                Effect::ReadLog(window, _) => {
                    let lines = log_reader::read(window).map_err(|fault| fault.to_string());
                    Event::LogRead(window.clone(), lines.map(Into::into))
                }
                Effect::SeekInFile(file, seek) => {
                    Event::LogSought(seek.clone(), Ok(log_reader::find(file, seek).unwrap()))
                }
                _ => continue,
            };
            self.receive(event);
        }
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        self.input([Input::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })]);
    }

    fn focus(&mut self, pane: Focus) {
        (0..5).for_each(|_| drop((self.state.focus != pane).then(|| self.press(KeyCode::Tab))));
        assert_eq!(self.state.focus, pane);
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
            (self.state.library.clone(), self.state.run.as_ref().unwrap().findings.lines.clone());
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

    #[track_caller]
    fn assert_hides(&mut self, text: &str) {
        let screen = self.screen(120, 40);
        assert!(!screen.contains(text), "{text:?} in\n{screen}");
    }
}
