//! What background work has come to.

use std::sync::Arc;

use super::step::Step;
use crate::decode::Report;
use crate::store::Progress;
use crate::text::counted;
use crate::tui::action::Action;
use crate::tui::event::{Effect, Event};
use crate::tui::findings::Findings;
use crate::tui::keys::label;
use crate::tui::library::Library;
use crate::tui::overlay::Overlay;
use crate::tui::state::{Focus, View};

impl Step<'_> {
    pub(super) fn receive(&mut self, event: Event) {
        let state = &mut *self.state;
        match event {
            Event::Input(events, time) => self.input(events, time),
            Event::Recalled(text) => self.add_to_paste(&text),
            // A report's rows mean nothing in any library but its own.
            Event::PasteDecoded(library, ..)
            | Event::RunDecoded { library, .. }
            | Event::FilesDecoded(library, _)
                if !Arc::ptr_eq(&library, &state.library) => {}
            Event::PasteDecoded(..) if state.view != View::Paste => {}
            Event::PasteDecoded(_, report, lines) => {
                let findings = state.paste.findings.get_or_insert_default();
                findings.lines = lines;
                findings.replace(report);
                self.show_selection();
                self.fit_index();
            }
            Event::RunDecoded { report, has_ended, .. } => self.run_decoded(report, has_ended),
            Event::Reading(progress) => {
                let shown = state.files.as_mut().and_then(|files| files.progress.as_mut());
                shown.into_iter().for_each(|shown| *shown = progress);
            }
            Event::FilesDecoded(_, result) => self.files_decoded(result),
            Event::LogRead(window, lines) => self.window_read(&window, lines),
            Event::LogSought(seek, found) => self.file_sought(seek, found),
            Event::Versions(versions) => self.offer_versions(&versions),
            Event::Progress(number, progress) => {
                match (state.job.as_mut().filter(|job| job.number == number), progress) {
                    (Some(job), Progress::Downloaded { .. }) => job.download = Some(progress),
                    (Some(job), Progress::Parsed { files }) => job.files = files,
                    _ => {}
                }
            }
            Event::JobEnded(number, result) => {
                match state.job.take_if(|job| job.number == number).map(|_| result) {
                    Some(Ok(library)) => {
                        state.notice = library.catalog.index().map(|index| {
                            let sites = counted(index.about.sites, "error site");
                            format!("Using kops {}: {sites}.", index.about.version)
                        });
                        self.adopt(library);
                    }
                    Some(Err(fault)) => self.open(Overlay::Failure(fault)),
                    None => {}
                }
            }
            Event::Reloaded(library, notice) => {
                self.say(notice);
                self.adopt(library);
            }
            Event::FixRefused(draft, form, fault) => {
                state.memory.refused_fix = Some((draft, form));
                let again = label(Action::SaveFix);
                let text = format!("{fault}\nNothing was saved. {again} opens your text again.");
                self.open(Overlay::Failure(text));
            }
            Event::Notice(notice) => self.say(notice),
            Event::Failure(fault) => self.open(Overlay::Failure(fault)),
            Event::OpenFailed(url) => self.copy(url, "the link, as no browser opened."),
            Event::NoSystemClipboard => {
                state.notice =
                    Some(format!("Asked the terminal (OSC 52) to copy {}", state.memory.copied));
            }
        }
    }

    fn run_decoded(&mut self, report: Report, has_ended: bool) {
        let state = &mut *self.state;
        let Some(run) = &mut state.run else { return };
        let before = run.findings.selected_key();
        run.has_ended = has_ended;
        // Reading on in another pane is a choice of the finding, too.
        let is_reading = state.advice_scroll.wanted.is_some()
            || state.site > 0
            || state.is_unfolded
            || state.overlay.is_some()
            || state.focus != Focus::List;
        run.findings.is_chosen |= state.view == View::Run && before.is_some() && is_reading;
        run.findings.replace(report);
        let is_same = run.findings.selected_key() == before;
        match state.view {
            View::Run if is_same => self.refresh_detail(),
            // The log stays where the user is reading it.
            View::Run if state.focus == Focus::Log && state.log.scroll.wanted.is_some() => {
                self.refresh_detail();
            }
            View::Run => self.show_selection(),
            _ => return,
        }
        self.fit_index();
    }

    fn files_decoded(&mut self, result: Result<(Report, Vec<String>), String>) {
        let Some(files) = &mut self.state.files else { return };
        files.progress = None;
        match result {
            Ok((report, warnings)) => {
                files.findings.replace(report);
                (files.warnings, files.fault) = (warnings, None);
            }
            Err(fault) => files.fault = Some(fault),
        }
        if self.state.view == View::Files {
            self.show_selection();
            self.fit_index();
        }
    }

    /// Once for an input, since another index could tell another release.
    fn fit_index(&mut self) {
        let releases = self.state.findings().and_then(Findings::printed_by);
        if let Some(releases) = releases.filter(|_| !self.state.is_index_fitted) {
            self.state.is_index_fitted = true;
            self.effects.push(Effect::FitIndex(releases));
        }
    }

    /// Takes a new library into use, with the same search, selection and input.
    fn adopt(&mut self, library: Arc<Library>) {
        let state = &mut *self.state;
        let old = std::mem::replace(&mut state.library, library);
        let selected = state.hits.row().map(|row| old.catalog.entry(row));
        // A choice among sites would be one of the old library's.
        state.overlay.take_if(|overlay| matches!(overlay, Overlay::Picker(_)));
        state.paste.findings.iter_mut().for_each(Findings::await_report);
        self.effects.extend((state.view == View::Paste).then_some(Effect::DecodePaste));
        if let Some(run) = &mut state.run {
            run.findings.await_report();
            self.effects.push(Effect::DecodeRunAgain);
        }
        if let Some(files) = &mut state.files {
            files.findings.await_report();
            files.progress = Some(Default::default());
            self.effects.push(Effect::DecodeFiles);
        }
        state.hits.search(&state.library.searcher);
        let namesakes = selected.map(|entry| state.library.catalog.find(entry.id()));
        let is_same = |row: &usize| namesakes.iter().flatten().any(|entry| entry.row == *row);
        state.hits.selected = state.hits.results.rows.iter().position(is_same).unwrap_or(0);
        self.show_selection();
    }
}
