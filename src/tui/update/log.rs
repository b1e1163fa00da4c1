//! Moving about in the log: scrolling, searching, and a finding's occurrences.

use crossterm::event::KeyEvent;

use super::step::Step;
use crate::tui::action::{Action, TO_THE_END};
use crate::tui::event::Effect;
use crate::tui::findings::wording;
use crate::tui::log::lines::SharedLines;
use crate::tui::log::needle::Needle;
use crate::tui::log::view::{Seek, Window};
use crate::tui::state::{Focus, View};
use crate::tui::text_box::LineBox;

impl Step<'_> {
    /// Shows one of the selected finding's places.
    pub(super) fn show_place(&mut self, position: usize) {
        let state = &mut *self.state;
        let finding = state.findings().and_then(|findings| findings.finding_at(findings.selected));
        let place = finding.and_then(|finding| finding.places.get(position));
        let (file, line) = match place.filter(|_| state.view == View::Files) {
            Some(place) => (Some(place.file.clone()), Some(place.line)),
            None => (None, finding.map(|finding| finding.line)),
        };
        let lines = state.findings().map(|findings| findings.lines.clone()).unwrap_or_default();
        state.log.show(file.as_deref(), &lines, line);
        state.log.place = position;
    }

    pub(super) fn read_missing_window(&mut self) {
        let Some(window) = self.state.log.missing_window() else { return };
        let neighbours = self.state.findings().into_iter().flat_map(|it| it.neighbours());
        let own = self.state.finding().and_then(|it| it.places.get(self.state.log.place + 1));
        let places = neighbours.filter_map(|finding| finding.places.first()).chain(own);
        let ahead = places.map(|place| Window::around(&place.file, place.line)).collect();
        self.state.log.window = Some(window.clone());
        self.effects.push(Effect::ReadLog(window, ahead));
    }

    pub(super) fn window_read(&mut self, window: &Window, lines: Result<SharedLines, String>) {
        let log = &mut self.state.log;
        match lines {
            _ if log.window.as_ref() != Some(window) => {}
            Ok(lines) => {
                log.lines = lines;
                log.note_first_occurrence();
            }
            Err(fault) => log.fault = Some(fault),
        }
    }

    pub(super) fn scroll_log(&mut self, steps: isize) {
        let log = &mut self.state.log;
        log.scroll.move_by(steps);
        // Scrolling back to the end follows the output again.
        if self.state.view == View::Run && steps > 0 && log.scroll.is_at_end() {
            log.scroll.wanted = Some(usize::MAX);
        }
    }

    pub(super) fn go_to_log_edge(&mut self, direction: isize) {
        let has_more = self.state.log.lines.lock().has_more;
        match Needle::any_line().filter(|_| direction > 0 && has_more) {
            Some(needle) => {
                self.seek(Seek {
                    needle,
                    from: u64::MAX,
                    is_forwards: false,
                    is_occurrence: false,
                });
            }
            None => self.scroll_log(direction * TO_THE_END),
        }
    }

    pub(super) fn zoom_log(&mut self) {
        if !self.state.has_log() {
            self.leave_for(View::Run);
        }
        let state = &mut *self.state;
        state.is_zoomed = !(state.is_zoomed && state.focus == Focus::Log);
        state.focus = if state.is_zoomed { Focus::Log } else { Focus::List };
        // A finding that the user chose is shown in its place; otherwise the end is followed.
        let follows = state.view == View::Run && state.findings().is_some_and(|it| !it.is_chosen);
        state.log.scroll.wanted = (follows && state.is_zoomed).then_some(usize::MAX);
    }

    pub(super) fn start_log_search(&mut self) {
        if self.state.has_log() {
            let log = &mut self.state.log;
            (log.search, log.needle, log.typing_from) = (LineBox::default(), None, Some(log.line));
            self.state.focus = Focus::Log;
        }
    }

    pub(super) fn log_search_key(&mut self, key: KeyEvent, action: Option<Action>) {
        let log = &mut self.state.log;
        match action {
            Some(Action::Back) => {
                let line = log.typing_from.take().flatten();
                (log.search, log.needle) = (LineBox::default(), None);
                log.mark(line);
            }
            Some(Action::Enter) => {
                let from = log.typing_from.take().flatten().unwrap_or(0).saturating_sub(1);
                if let Some(needle) = log.needle.clone() {
                    self.seek(Seek { needle, from, is_forwards: true, is_occurrence: false });
                }
            }
            _ if log.search.type_key(key) => self.log_search_changed(),
            _ => {}
        }
    }

    /// While it is typed, only the lines at hand are searched.
    pub(super) fn log_search_changed(&mut self) {
        let log = &mut self.state.log;
        let before = log.typing_from.flatten();
        log.needle = Needle::of_text(log.search.text());
        let first_after = |from| {
            let needle = log.needle.clone()?;
            log.answer(&Seek { needle, from, is_forwards: true, is_occurrence: false })?
        };
        let found = first_after(before.unwrap_or(0).saturating_sub(1)).or_else(|| first_after(0));
        log.mark(found.or(before));
    }

    pub(super) fn go_to_match(&mut self, is_forwards: bool) {
        let log = &self.state.log;
        let Some(needle) = log.needle.clone() else { return self.go_to_occurrence(is_forwards) };
        let from = log.line.unwrap_or(Seek::start(is_forwards));
        self.seek(Seek { needle, from, is_forwards, is_occurrence: false });
    }

    pub(super) fn go_to_occurrence(&mut self, is_forwards: bool) {
        let log = &self.state.log;
        // Other lines may wrap the error differently, and one may hold only a part of it.
        let own = self.state.finding().map(wording::core);
        let needle = log
            .first_occurrence
            .as_deref()
            .and_then(|it| Needle::like(own.into_iter().chain([it])));
        match (needle, log.line) {
            (Some(needle), Some(from)) => {
                self.seek(Seek { needle, from, is_forwards, is_occurrence: true });
            }
            _ => self.go_to_other_place(is_forwards),
        }
    }

    fn go_to_other_place(&mut self, is_forwards: bool) {
        let places = self.state.finding().map_or(0, |finding| finding.places.len()).max(1);
        let step = if is_forwards { 1 } else { places - 1 };
        self.show_place((self.state.log.place + step) % places);
    }

    fn seek(&mut self, seek: Seek) {
        let log = &mut self.state.log;
        match (log.answer(&seek), log.file.clone()) {
            (None, Some(file)) => {
                log.seek = Some(seek.clone());
                self.effects.push(Effect::SeekInFile(file, seek));
            }
            (found, _) => self.sought(seek, found.flatten()),
        }
    }

    pub(super) fn file_sought(&mut self, seek: Seek, found: Result<Option<u64>, String>) {
        match self.state.log.seek.take_if(|wanted| *wanted == seek).map(|_| found) {
            Some(Ok(found)) => self.sought(seek, found),
            Some(Err(fault)) => self.say(fault),
            None => {}
        }
    }

    fn sought(&mut self, seek: Seek, found: Option<u64>) {
        let start = Seek::start(seek.is_forwards);
        let has_other_places = self.state.finding().is_some_and(|it| it.places.len() > 1);
        if found.is_some() {
            self.state.log.mark(found);
        } else if seek.is_occurrence && has_other_places {
            self.go_to_other_place(seek.is_forwards);
        } else if seek.from == start {
            self.say("No line of this log has that.");
        } else {
            let end = if seek.is_forwards { "beginning" } else { "end" };
            self.say(format!("No more; going on from the {end}."));
            self.seek(Seek { from: start, ..seek });
        }
    }
}
