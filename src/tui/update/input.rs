//! Telling pastes, actions and typing apart.

use std::time::{Duration, Instant};

use crossterm::event::{Event as Input, KeyCode, KeyEvent};

use super::step::Step;
use crate::tui::action::Action;
use crate::tui::burst::{self, Piece};
use crate::tui::keys;
use crate::tui::state::{Focus, View};

/// Keys that follow a pasted piece this closely are more of that paste.
const BURST_GAP: Duration = Duration::from_millis(60);

impl Step<'_> {
    pub(super) fn input(&mut self, mut events: Vec<Input>, time: Instant) {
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
                Piece::Event(Input::Paste(text)) => self.paste(&text, false),
                // Control characters in an unbracketed paste must not act as keys.
                Piece::Event(Input::Key(_)) if self.state.last_burst == Some(time) => {}
                Piece::Event(Input::Key(key)) => self.key(key),
                Piece::Event(Input::Mouse(event)) => self.mouse(event),
                Piece::Event(_) => {}
            }
        }
    }

    fn key(&mut self, key: KeyEvent) {
        use Action::{Interrupt, Quit, Suspend, ToggleMouse};
        self.state.notice = None;
        match keys::action_of(key) {
            Some(action @ (Quit | Interrupt | Suspend | ToggleMouse)) => self.act(action),
            action if self.state.overlay.is_some() => self.overlay_key(key, action),
            action if self.state.log.typing_from.is_some() => self.log_search_key(key, action),
            Some(action) if !self.is_typing(key, action) => {
                self.finish_typing();
                self.act(action);
            }
            _ => self.type_key(key),
        }
    }

    /// Keys that move a cursor or are text stay with the box that has the focus.
    fn is_typing(&self, key: KeyEvent, action: Action) -> bool {
        let state = &*self.state;
        let line = match state.findings() {
            _ if state.focus != Focus::List => None,
            Some(findings) => Some(&findings.filter),
            None => Some(&state.hits.query).filter(|_| state.view == View::Browse),
        };
        let is_editing = state.focus == Focus::Paste && state.paste.held.is_none();
        let editor = Some(&state.paste.editor).filter(|_| is_editing);
        let text = line.filter(|line| !line.is_empty()).map(|line| &*line.0).or(editor);
        match action {
            Action::NextMatch(_) => state.focus != Focus::Log,
            _ if keys::is_character(key) => text.is_some(),
            Action::Sideways(_) | Action::Edge(_) => text.is_some(),
            Action::Move(_) | Action::Page(_) | Action::Enter => is_editing,
            // Ctrl-E first goes to the end of the line, as in a shell.
            Action::Edit if key.code == KeyCode::Char('e') => text.is_some_and(|text| {
                let cursor = text.cursor();
                cursor.1 < text.lines()[cursor.0].chars().count()
            }),
            _ => false,
        }
    }
}
