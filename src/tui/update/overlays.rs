//! Keys while a window lies over the main screen.

use crossterm::event::KeyEvent;

use super::step::Step;
use crate::tui::action::{Action, TO_THE_END};
use crate::tui::event::Effect;
use crate::tui::keys::is_character;
use crate::tui::overlay::Overlay;
use crate::tui::picker::Choice;

impl Step<'_> {
    pub(super) fn overlay_key(&mut self, key: KeyEvent, action: Option<Action>) {
        let page = self.state.drawn.area.height.saturating_sub(6).max(1) as isize;
        let Some(overlay) = &mut self.state.overlay else { return };
        let takes_text = overlay.line_box().is_some();
        let is_picker = matches!(overlay, Overlay::Picker(_));
        match action.filter(|_| !(takes_text && is_character(key))) {
            Some(Action::Enter) => self.accept(),
            Some(Action::Move(steps) | Action::Select(steps) | Action::Focus(steps)) => {
                self.scroll_overlay(steps);
            }
            Some(Action::Page(direction)) => self.scroll_overlay(direction * page),
            Some(Action::Edge(direction)) if is_picker || !takes_text => {
                self.scroll_overlay(direction * TO_THE_END);
            }
            // The key that opened the list goes on through it.
            Some(action @ (Action::CopyCommand | Action::Recall))
                if let Overlay::Picker(picker) = overlay
                    && picker.choice().is_some_and(|choice| is_offered_by(choice, action)) =>
            {
                picker.selected = (picker.selected + 1) % picker.shown.len();
            }
            Some(Action::Sideways(_) | Action::Edge(_) | Action::Edit) | None => {
                let is_changed = overlay.line_box().is_some_and(|line| line.type_key(key));
                if let (Overlay::Picker(picker), true) = (overlay, is_changed) {
                    picker.narrow();
                }
            }
            Some(Action::Back | Action::Menu | Action::Warnings) => self.state.overlay = None,
            Some(action) => {
                self.state.overlay = None;
                self.act(action);
            }
        }
    }

    pub(super) fn accept(&mut self) {
        match self.state.overlay.take() {
            Some(Overlay::Picker(picker)) => match picker.choice() {
                Some(choice) => self.choose(choice.clone()),
                None => self.state.overlay = Some(Overlay::Picker(picker)),
            },
            Some(Overlay::AskVersion(typed, offered)) => {
                let version = match typed.text().trim() {
                    "" => offered,
                    "latest" => None,
                    version => Some(version.into()),
                };
                let name = version.as_deref().unwrap_or("(latest release)");
                let job = self.start_job(format!("Getting kops {name}"));
                self.effects.push(Effect::Download { job, version });
            }
            Some(Overlay::AskBlank(typed, mut command)) => {
                let answer = command.open.first().map(|name| (name.clone(), typed.text().into()));
                self.state.memory.answers.splice(0..0, answer);
                command.answer(typed.text());
                self.complete(command);
            }
            Some(Overlay::Warnings | Overlay::Failure(_)) | None => {}
        }
    }

    pub(super) fn scroll_overlay(&mut self, steps: isize) {
        match &mut self.state.overlay {
            Some(Overlay::Picker(picker)) => picker.move_by(steps),
            _ => self.state.overlay_scroll.move_by(steps),
        }
    }
}

fn is_offered_by(choice: &Choice, action: Action) -> bool {
    match choice {
        Choice::Command(_) => action == Action::CopyCommand,
        Choice::Paste(_) | Choice::Query(_) => action == Action::Recall,
        _ => false,
    }
}
