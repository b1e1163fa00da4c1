//! Keys while a window lies over the main screen.

use crossterm::event::KeyEvent;

use super::Step;
use super::editing::type_into_line;
use crate::tui::event::Effect;
use crate::tui::keys::Action;
use crate::tui::state::{Job, Overlay, Scroll, text_box};

impl Step<'_> {
    pub(super) fn open(&mut self, overlay: Overlay) {
        let state = &mut *self.state;
        state.overlay_scroll = Scroll::default();
        if let (Overlay::RawOutput, Some(run)) = (&overlay, &state.run) {
            // A finding that the user chose is shown in its place; otherwise the end is followed.
            let chosen = run.findings.selection().filter(|_| run.findings.is_chosen);
            state.overlay_scroll.wanted = chosen
                .map(|(finding, _)| run.log.lock().position_of(finding.line).saturating_sub(2));
        }
        state.overlay = Some(overlay);
    }

    pub(super) fn offer_versions(&mut self, versions: Vec<(String, String)>) {
        let in_use = self.state.library.catalog.index().map(|index| &index.about.version);
        let selected =
            versions.iter().position(|(version, _)| Some(version) == in_use).unwrap_or(0);
        self.open(if versions.is_empty() {
            Overlay::AskVersion(text_box("").into())
        } else {
            Overlay::Versions { versions, selected }
        });
    }

    pub(super) fn overlay_key(&mut self, key: KeyEvent, action: Option<Action>) {
        let page = self.state.area.height.saturating_sub(4).max(1) as isize;
        match (&mut self.state.overlay, action) {
            (Some(Overlay::AskVersion(typed)), Some(Action::Enter)) => {
                let version =
                    Some(typed.lines()[0].trim().to_owned()).filter(|version| !version.is_empty());
                let job = self.start_job(format!(
                    "Getting kops {}",
                    version.as_deref().unwrap_or("(latest release)")
                ));
                self.effects.push(Effect::Download { job, version });
            }
            (Some(Overlay::Versions { versions, selected }), Some(Action::Enter)) => {
                let version = versions[*selected].0.clone();
                let job = self.start_job(format!("Opening kops {version}"));
                self.effects.push(Effect::Switch { job, version });
            }
            (Some(Overlay::AskVersion(typed)), action) if action != Some(Action::Back) => {
                _ = type_into_line(typed, key)
            }
            (_, Some(Action::GetVersion)) => self.open(Overlay::AskVersion(text_box("").into())),
            (_, Some(Action::Move(steps) | Action::Select(steps))) => self.scroll_overlay(steps),
            (_, Some(Action::Page(direction))) => self.scroll_overlay(direction * page),
            (_, Some(Action::Edge(direction))) => self.scroll_overlay(direction * (isize::MAX / 2)),
            (Some(Overlay::RawOutput), Some(Action::Sideways(step))) => {
                self.state.source_column = self.state.source_column.saturating_add_signed(step * 24)
            }
            (_, Some(_)) => (self.state.overlay, self.state.source_column) = (None, 0),
            (_, None) => {}
        }
    }

    pub(super) fn scroll_overlay(&mut self, steps: isize) {
        let scroll = &mut self.state.overlay_scroll;
        scroll.move_by(steps);
        match &mut self.state.overlay {
            Some(Overlay::Versions { versions, selected }) => {
                *selected = selected.saturating_add_signed(steps).min(versions.len() - 1)
            }
            // Scrolling back to the end follows the output again.
            Some(Overlay::RawOutput) if steps > 0 && scroll.is_at_end() => scroll.wanted = None,
            _ => {}
        }
    }

    fn start_job(&mut self, title: String) -> u64 {
        let state = &mut *self.state;
        state.jobs_started += 1;
        (state.job, state.overlay) =
            (Some(Job { number: state.jobs_started, title, download: None, files: 0 }), None);
        state.jobs_started
    }
}
