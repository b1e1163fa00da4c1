//! Everything that the browser shows.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use ratatui_textarea::TextArea;

use super::detail::Detail;
use super::drawn::Drawn;
use super::findings::Findings;
use super::hits::Hits;
use super::library::Library;
use super::log::view::LogView;
use super::overlay::Overlay;
use super::scroll::Scroll;
use super::source::Spot;
use super::team::Draft;
use super::text_box::text_box;
use super::theme::Theme;
use crate::catalog::steps::Values;
use crate::decode::Finding;
use crate::history::Release;
use crate::text::counted;
use crate::{sources, store};

/// What the left pane lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Browse,
    Paste,
    /// The findings of the piped command.
    Run,
    Files,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Focus {
    /// With the box above it.
    #[default]
    List,
    Advice,
    Source,
    Log,
    Paste,
}

pub struct Run {
    pub findings: Findings,
    pub has_ended: bool,
}

#[derive(Default)]
pub struct Files {
    /// The paths, in a few words.
    pub name: String,
    pub findings: Findings,
    /// `Some` while they are being read.
    pub progress: Option<sources::Progress>,
    pub warnings: Vec<String>,
    pub fault: Option<String>,
}

impl Files {
    pub fn of(paths: &[PathBuf]) -> Self {
        let name = match paths {
            [path] => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into(),
            _ => counted(paths.len(), "path"),
        };
        Self { name, progress: Some(sources::Progress::default()), ..Self::default() }
    }
}

pub struct Paste {
    pub editor: TextArea<'static>,
    /// A paste too large to edit.
    pub held: Option<String>,
    /// `None` until it is first decoded.
    pub findings: Option<Findings>,
}

impl Default for Paste {
    fn default() -> Self {
        Self { editor: text_box(""), held: None, findings: None }
    }
}

impl Paste {
    pub fn text(&self) -> String {
        self.held.clone().unwrap_or_else(|| self.editor.lines().join("\n"))
    }
}

/// An index being downloaded or opened.
pub struct Job {
    pub number: u64,
    pub title: String,
    pub download: Option<store::Progress>,
    pub files: usize,
}

/// What the user may want again. Each list has the latest first.
#[derive(Default)]
pub struct Memory {
    pub queries: Vec<String>,
    /// Never written to disk.
    pub pastes: Vec<String>,
    /// What was typed for commands' blanks.
    pub answers: Values,
    pub refused_fix: Option<(Draft, String)>,
    /// What was last copied, in words.
    pub copied: String,
}

#[derive(Default)]
pub struct State {
    pub library: Arc<Library>,
    pub theme: Theme,
    /// Where a download would come from.
    pub download_host: String,
    pub view: View,
    pub focus: Focus,
    pub is_zoomed: bool,
    pub is_mouse_off: bool,
    pub overlay: Option<Overlay>,
    pub hits: Hits,
    pub paste: Paste,
    /// When a piece of an unbracketed paste last arrived.
    pub last_burst: Option<Instant>,
    pub run: Option<Run>,
    pub files: Option<Files>,
    /// An index has been looked for that fits the input's release.
    pub is_index_fitted: bool,
    pub detail: Detail,
    pub is_unfolded: bool,
    /// Which of the selected hop's sites is shown.
    pub site: usize,
    /// The places in the source that the user has stepped to; the last is shown.
    pub trail: Vec<Spot>,
    pub log: LogView,
    pub advice_scroll: Scroll,
    pub source_scroll: Scroll,
    pub overlay_scroll: Scroll,
    pub job: Option<Job>,
    pub jobs_started: u64,
    /// Shown until the next key.
    pub notice: Option<String>,
    pub memory: Memory,
    pub drawn: Drawn,
}

impl State {
    pub fn new(library: Arc<Library>, theme: Theme, download_host: String) -> Self {
        Self { library, theme, download_host, ..Self::default() }
    }

    pub fn remember(&mut self, drawn: Drawn) {
        self.advice_scroll.shown = drawn.advice;
        self.source_scroll.shown = drawn.source;
        self.log.scroll.shown = drawn.log;
        self.overlay_scroll.shown = drawn.overlay;
        self.drawn = drawn;
    }

    /// The findings that the left pane lists, if it lists any.
    pub fn findings(&self) -> Option<&Findings> {
        match self.view {
            View::Browse => None,
            View::Paste => self.paste.findings.as_ref(),
            View::Run => self.run.as_ref().map(|run| &run.findings),
            View::Files => self.files.as_ref().map(|files| &files.findings),
        }
    }

    pub fn findings_mut(&mut self) -> Option<&mut Findings> {
        match self.view {
            View::Browse => None,
            View::Paste => self.paste.findings.as_mut(),
            View::Run => self.run.as_mut().map(|run| &mut run.findings),
            View::Files => self.files.as_mut().map(|files| &mut files.findings),
        }
    }

    pub fn finding(&self) -> Option<&Finding> {
        Some(self.findings()?.selection()?.0)
    }

    /// The selected item of the left pane, and how many it has.
    pub fn list_position(&self) -> (usize, usize) {
        match self.findings() {
            Some(findings) => (findings.selected, findings.items.len()),
            None if self.view == View::Browse => self.hits.position(),
            None => (0, 0),
        }
    }

    /// Whether the findings have a box above them, which typing goes to.
    pub fn has_filter(&self) -> bool {
        self.view == View::Files || self.findings().is_some_and(|it| !it.filter.is_empty())
    }

    pub fn spot(&self) -> Option<&Spot> {
        self.trail.last().or(self.detail.spot.as_ref())
    }

    pub fn has_code(&self) -> bool {
        self.spot().is_some_and(|spot| spot.code.is_some())
    }

    pub fn has_log(&self) -> bool {
        self.findings().is_some() && (self.view != View::Files || self.log.file.is_some())
    }

    /// The newest release that can have printed the input.
    pub fn release_to_get(&self) -> Option<Release> {
        let releases = self.findings()?.printed_by()?;
        releases.last_stable().or(releases.last())
    }

    /// About the input that is shown.
    pub fn notes(&self) -> &[String] {
        self.findings().map_or(&[], |findings| &findings.report.notes)
    }

    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        let of_files = self.files.iter().flat_map(|files| &files.warnings);
        of_files.chain(&self.library.catalog.warnings)
    }
}
