//! Event in; a changed state and effects out.

mod actions;
mod editing;
mod mouse;
mod overlays;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossterm::event::{Event as TerminalEvent, KeyEvent};

use super::burst::{self, Piece};
use super::event::{Effect, Event};
use super::findings::Findings;
use super::keys::{self, Action};
use super::library::Library;
use super::state::{Overlay, State, View};
use crate::store::Progress;
use crate::text::counted;

/// Keys that follow a pasted piece this closely are more of that paste.
const BURST_GAP: Duration = Duration::from_millis(60);

pub fn update(state: &mut State, event: Event) -> Vec<Effect> {
    let mut step = Step { state, effects: Vec::new(), is_query_changed: false };
    match event {
        Event::Input(events, time) => step.input(events, time),
        // A report's rows mean nothing in any library but its own.
        Event::PasteDecoded(library, report)
            if Arc::ptr_eq(&library, &step.state.library) && step.state.view == View::Paste =>
        {
            let mut findings = Findings::default();
            findings.replace(report);
            step.state.pasted = Some(findings);
            step.state.show_selection();
        }
        Event::RunDecoded { library, report, has_ended }
            if Arc::ptr_eq(&library, &step.state.library) =>
        {
            step.run_decoded(report, has_ended)
        }
        Event::PasteDecoded(..) | Event::RunDecoded { .. } => {}
        Event::Versions(versions) => step.offer_versions(versions),
        Event::Progress(number, progress) => {
            match (step.state.job.as_mut().filter(|job| job.number == number), progress) {
                (Some(job), Progress::Downloaded { .. }) => job.download = Some(progress),
                (Some(job), Progress::Parsed { files }) => job.files = files,
                _ => {}
            }
        }
        Event::JobEnded(number, result) => {
            match step.state.job.take_if(|job| job.number == number).map(|_| result) {
                Some(Ok(library)) => step.adopt(library),
                Some(Err(fault)) => step.open(Overlay::Failure(fault)),
                None => {}
            }
        }
        Event::OpenFailed(url) => step.copy(url, "the link, as no browser opened."),
        Event::NoSystemClipboard => {
            step.state.notice =
                Some(format!("Asked the terminal (OSC 52) to copy {}", step.state.copied));
        }
    }
    step.finish_search();
    step.effects
}

/// One call of [`update`].
struct Step<'a> {
    state: &'a mut State,
    effects: Vec<Effect>,
    /// Keys that arrive together cause one search.
    is_query_changed: bool,
}

impl Step<'_> {
    fn input(&mut self, mut events: Vec<TerminalEvent>, time: Instant) {
        let continues_paste =
            self.state.last_burst.is_some_and(|last| time.duration_since(last) < BURST_GAP);
        let mut appends = continues_paste;
        events.iter_mut().for_each(keys::undo_alt_gr);
        for piece in burst::split(events, continues_paste) {
            match piece {
                Piece::Pasted(text) => {
                    self.paste(&text, std::mem::replace(&mut appends, true));
                    self.state.last_burst = Some(time);
                }
                Piece::Event(TerminalEvent::Paste(text)) => self.paste(&text, false),
                // Control characters in an unbracketed paste must not act as keys.
                Piece::Event(TerminalEvent::Key(_)) if self.state.last_burst == Some(time) => {}
                Piece::Event(TerminalEvent::Key(key)) => self.key(key),
                Piece::Event(TerminalEvent::Mouse(event)) => self.mouse(event),
                Piece::Event(_) => {}
            }
        }
    }

    fn key(&mut self, key: KeyEvent) {
        self.state.notice = None;
        let action = keys::action_of(key);
        if self.state.overlay.is_some()
            && !matches!(
                action,
                Some(Action::Quit | Action::Interrupt | Action::Suspend | Action::ToggleMouse)
            )
        {
            return self.overlay_key(key, action);
        }
        match action.filter(|action| !self.is_for_text_box(key, *action)) {
            Some(action) => {
                self.finish_search();
                self.act(action);
            }
            None => self.type_key(key),
        }
    }

    fn finish_search(&mut self) {
        if std::mem::take(&mut self.is_query_changed) {
            self.state.search();
        }
    }

    fn run_decoded(&mut self, report: crate::decode::Report, has_ended: bool) {
        let Some(run) = &mut self.state.run else { return };
        let selection =
            |findings: &Findings| findings.selection().map(|(finding, part)| (finding.key, part));
        let before = selection(&run.findings);
        run.has_ended = has_ended;
        // Reading on in the advice is a choice of it, too.
        run.findings.is_chosen |= self.state.view == View::Run
            && before.is_some()
            && (self.state.advice_scroll.wanted.is_some()
                || self.state.site > 0
                || self.state.is_zoomed);
        run.findings.replace(report);
        match (self.state.view, selection(&run.findings) == before) {
            (View::Run, true) => self.state.refresh_detail(),
            (View::Run, false) => self.state.show_selection(),
            _ => {}
        }
    }

    /// Takes a new library into use, with the same search, selection and paste.
    fn adopt(&mut self, library: Arc<Library>) {
        let state = &mut *self.state;
        let old = std::mem::replace(&mut state.library, library);
        let selected = state.hits.get(state.selected_hit).map(|row| old.catalog.entry(*row));
        state.pasted = None;
        if let Some(run) = &mut state.run {
            run.findings = Findings::default();
            self.effects.push(Effect::DecodeRunAgain);
        }
        state.search();
        let catalog = &state.library.catalog;
        let namesakes = selected.map(|entry| catalog.find(entry.id())).unwrap_or_default();
        state.selected_hit = state
            .hits
            .iter()
            .position(|row| namesakes.iter().any(|entry| entry.row == *row))
            .unwrap_or(0);
        state.notice = catalog.index().map(|index| {
            format!(
                "Using kops {}: {}.",
                index.about.version,
                counted(index.about.sites, "error site")
            )
        });
        state.show_selection();
        self.effects.extend((state.view == View::Paste).then_some(Effect::DecodePaste));
    }

    fn copy(&mut self, text: String, what: &str) {
        self.effects.push(Effect::Copy(text));
        self.state.notice = Some(format!("Copied {what}"));
        self.state.copied = what.into();
    }
}
