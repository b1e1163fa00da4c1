//! Everything that the browser shows.

use std::sync::Arc;
use std::time::Instant;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui_textarea::TextArea;

use super::detail::Detail;
use super::findings::Findings;
use super::library::Library;
use super::raw_log::SharedLog;
use super::theme::Theme;
use crate::store::Progress;

/// What the left pane lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Browse,
    Paste,
    /// The findings of the piped command.
    Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    /// With the search box.
    List,
    Advice,
    Source,
    Paste,
}

pub enum Overlay {
    Help,
    Warnings,
    RawOutput,
    AskVersion(Box<TextArea<'static>>),
    Versions { versions: Vec<(String, String)>, selected: usize },
    Failure(String),
}

/// The part of a document that a pane showed.
#[derive(Clone, Copy, Default)]
pub struct Viewport {
    pub top: usize,
    /// The `top` at which the document's end is in view.
    last_top: usize,
}

/// What drawing found out, and the next key or click needs.
#[derive(Clone, Copy, Default)]
pub struct Drawn {
    pub area: Rect,
    pub list_top: usize,
    pub advice: Viewport,
    pub source: Viewport,
    pub overlay: Viewport,
}

/// A position in something whose length is known only once it is drawn.
#[derive(Default)]
pub struct Scroll {
    /// `None` until the user scrolls: the pane then chooses.
    pub wanted: Option<usize>,
    shown: Viewport,
}

impl Scroll {
    pub fn viewport(&self, default_top: usize, lines: usize, height: usize) -> Viewport {
        let last_top = lines.saturating_sub(height);
        Viewport { top: self.wanted.unwrap_or(default_top).min(last_top), last_top }
    }

    pub fn move_by(&mut self, lines: isize) {
        self.shown.top = self.shown.top.saturating_add_signed(lines).min(self.shown.last_top);
        self.wanted = Some(self.shown.top);
    }

    pub fn is_at_end(&self) -> bool {
        self.shown.top >= self.shown.last_top
    }
}

pub struct Run {
    pub findings: Findings,
    pub log: SharedLog,
    pub has_ended: bool,
}

/// An index being downloaded or opened.
pub struct Job {
    pub number: u64,
    pub title: String,
    pub download: Option<Progress>,
    pub files: usize,
}

pub struct State {
    pub library: Arc<Library>,
    pub theme: Theme,
    /// Where a download would come from.
    pub download_host: String,
    pub view: View,
    pub focus: Focus,
    pub is_zoomed: bool,
    pub has_mouse: bool,
    pub overlay: Option<Overlay>,
    pub query: TextArea<'static>,
    /// Catalog rows.
    pub hits: Vec<usize>,
    /// Why each of `hits` matched.
    pub found: crate::search::Results,
    pub selected_hit: usize,
    /// Tags offered for the `#word` being typed, with their counts.
    pub offered_tags: Vec<(String, usize)>,
    pub selected_tag: usize,
    pub paste: TextArea<'static>,
    /// A paste too large to edit.
    pub held_paste: Option<String>,
    /// When a piece of an unbracketed paste last arrived.
    pub last_burst: Option<Instant>,
    /// `None` until the paste is first decoded.
    pub pasted: Option<Findings>,
    pub run: Option<Run>,
    pub detail: Detail,
    /// Which of the selected hop's sites is shown.
    pub site: usize,
    pub next_command: usize,
    pub advice_scroll: Scroll,
    pub source_scroll: Scroll,
    pub source_column: usize,
    pub overlay_scroll: Scroll,
    pub job: Option<Job>,
    pub jobs_started: u64,
    /// Shown until the next key.
    pub notice: Option<String>,
    /// What was last copied, in words.
    pub copied: String,
    /// The screen as last drawn, and the list's first item in it.
    pub area: Rect,
    pub list_top: usize,
}

pub fn text_box(text: &str) -> TextArea<'static> {
    let mut area = TextArea::default();
    area.set_cursor_line_style(Style::new());
    area.set_max_histories(0);
    area.insert_str(text);
    area
}

impl State {
    pub fn new(
        library: Arc<Library>,
        theme: Theme,
        query: &str,
        log: Option<SharedLog>,
        download_host: String,
    ) -> Self {
        let mut state = Self {
            library,
            theme,
            download_host,
            view: if log.is_some() && query.is_empty() { View::Run } else { View::Browse },
            focus: Focus::List,
            is_zoomed: false,
            has_mouse: true,
            overlay: None,
            query: text_box(&crate::text::one_line(query)),
            hits: Vec::new(),
            found: <_>::default(),
            selected_hit: 0,
            offered_tags: Vec::new(),
            selected_tag: 0,
            paste: text_box(""),
            held_paste: None,
            last_burst: None,
            pasted: None,
            run: log.map(|log| Run { findings: Findings::default(), log, has_ended: false }),
            detail: Detail::default(),
            site: 0,
            next_command: 0,
            advice_scroll: Scroll::default(),
            source_scroll: Scroll::default(),
            source_column: 0,
            overlay_scroll: Scroll::default(),
            job: None,
            jobs_started: 0,
            notice: None,
            copied: String::new(),
            area: Rect::default(),
            list_top: 0,
        };
        state.search();
        state
    }

    pub fn remember(&mut self, drawn: Drawn) {
        (self.area, self.list_top) = (drawn.area, drawn.list_top);
        self.advice_scroll.shown = drawn.advice;
        self.source_scroll.shown = drawn.source;
        self.overlay_scroll.shown = drawn.overlay;
    }

    pub fn query_text(&self) -> &str {
        self.query.lines().first().map_or("", String::as_str)
    }

    pub fn paste_text(&self) -> String {
        self.held_paste.clone().unwrap_or_else(|| self.paste.lines().join("\n"))
    }

    /// The findings that the left pane lists, if it lists any.
    pub fn findings(&self) -> Option<&Findings> {
        match self.view {
            View::Browse => None,
            View::Paste => self.pasted.as_ref(),
            View::Run => self.run.as_ref().map(|run| &run.findings),
        }
    }

    /// The selected item of the left pane, and how many it has.
    pub fn list_position(&self) -> (usize, usize) {
        match self.view {
            View::Browse if self.offered_tags.is_empty() => (self.selected_hit, self.hits.len()),
            View::Browse => (self.selected_tag, self.offered_tags.len()),
            _ => {
                self.findings().map_or((0, 0), |findings| (findings.selected, findings.items.len()))
            }
        }
    }

    pub fn select(&mut self, item: usize) {
        let item = item.min(self.list_position().1.saturating_sub(1));
        let findings = match self.view {
            View::Browse if !self.offered_tags.is_empty() => return self.selected_tag = item,
            View::Browse => {
                self.selected_hit = item;
                None
            }
            View::Paste => self.pasted.as_mut(),
            View::Run => self.run.as_mut().map(|run| &mut run.findings),
        };
        if let Some(findings) = findings {
            (findings.selected, findings.is_chosen) = (item, !findings.items.is_empty());
        }
        self.show_selection();
    }

    pub fn search(&mut self) {
        let searcher = &self.library.searcher;
        let last_word = self.query_text().rsplit(' ').next().unwrap_or_default();
        let typed_tag = last_word.trim_start_matches('!').strip_prefix('#');
        // Once a whole tag is typed, its records matter more than longer tags.
        let unfinished = typed_tag
            .filter(|typed| !searcher.tags(typed).any(|(tag, _)| tag.eq_ignore_ascii_case(typed)));
        self.offered_tags = unfinished
            .into_iter()
            .flat_map(|typed| searcher.tags(typed))
            .map(|(tag, count)| (tag.into(), count))
            .collect();
        self.found = searcher.search(self.query_text());
        self.hits = std::mem::take(&mut self.found.rows);
        (self.selected_hit, self.selected_tag) = (0, 0);
        self.show_selection();
    }

    pub fn show(&mut self, view: View) {
        self.view = view;
        self.show_selection();
    }

    /// Shows a new selection from its top.
    pub fn show_selection(&mut self) {
        (self.site, self.next_command, self.source_column) = (0, 0, 0);
        (self.advice_scroll.wanted, self.source_scroll.wanted) = (None, None);
        self.refresh_detail();
    }

    pub fn refresh_detail(&mut self) {
        let catalog = &self.library.catalog;
        let detail = match self.findings() {
            Some(findings) => findings
                .selection()
                .map(|(finding, part)| Detail::of_finding(catalog, finding, part, self.site)),
            None if self.view == View::Browse => self
                .hits
                .get(self.selected_hit)
                .map(|row| Detail::of_record(catalog.entry(*row).record())),
            None => None,
        };
        self.detail = detail.unwrap_or_default();
    }
}
