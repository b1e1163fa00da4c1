//! Typing and pasting into the search box and the paste box.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui_textarea::TextArea;

use super::Step;
use crate::text::{is_hidden, one_line, sanitize};
use crate::tui::event::Effect;
use crate::tui::keys::Action;
use crate::tui::state::{Focus, Overlay, View, text_box};

const MAX_SEARCH_WORD: usize = 64;
const MAX_QUERY_BYTES: usize = 500;
/// The editor's cost for each key grows with its text, so more is held without it.
const MAX_EDITABLE_BYTES: usize = 60_000;
const MAX_PASTE_BYTES: usize = 64 << 20;

/// Gives a key to a one-line box; true if its text changed.
pub fn type_into_line(line: &mut TextArea, key: KeyEvent) -> bool {
    let is_full = line.lines()[0].len() >= MAX_QUERY_BYTES;
    match (key.code, key.modifiers) {
        (KeyCode::Enter | KeyCode::Tab, _) | (KeyCode::Char('m' | 'j'), KeyModifiers::CONTROL) => {
            false
        }
        (KeyCode::Char('u'), KeyModifiers::CONTROL) => line.delete_line_by_head(),
        (KeyCode::Char(typed), KeyModifiers::NONE | KeyModifiers::SHIFT)
            if is_full || is_hidden(typed) =>
        {
            false
        }
        _ => line.input(key),
    }
}

impl Step<'_> {
    /// Keys that move a cursor or are text stay with the box that has the focus.
    pub(super) fn is_for_text_box(&self, key: KeyEvent, action: Action) -> bool {
        let state = &*self.state;
        let is_searching =
            state.focus == Focus::List && state.view == View::Browse && !state.query.is_empty();
        let is_editing = state.focus == Focus::Paste && state.held_paste.is_none();
        match action {
            Action::Help => key.code == KeyCode::Char('?') && (is_searching || is_editing),
            Action::Sideways(_) | Action::Edge(_) => is_searching || is_editing,
            Action::Move(_) | Action::Page(_) | Action::Enter => is_editing,
            _ => false,
        }
    }

    /// Typing in a pane that takes no text goes to the box that made its list.
    pub(super) fn type_key(&mut self, mut key: KeyEvent) {
        let state = &mut *self.state;
        let is_text = matches!(key.code, KeyCode::Char(_) | KeyCode::Backspace)
            && (key.modifiers - KeyModifiers::SHIFT).is_empty();
        if is_text && state.focus != Focus::Paste {
            state.is_zoomed = false;
            state.focus = if state.view == View::Paste { Focus::Paste } else { Focus::List };
            if state.view == View::Run {
                state.show(View::Browse);
            }
        }
        if (key.code, key.modifiers) == (KeyCode::Char('j'), KeyModifiers::CONTROL) {
            key = KeyCode::Enter.into();
        }
        match state.focus {
            Focus::List if state.view == View::Browse => {
                self.is_query_changed |= type_into_line(&mut state.query, key)
            }
            Focus::Paste
                if state.held_paste.is_none()
                    && !matches!(key.code, KeyCode::Char(typed) if is_hidden(typed)) =>
            {
                let is_clear =
                    (key.code, key.modifiers) == (KeyCode::Char('u'), KeyModifiers::CONTROL);
                if if is_clear { state.paste.clear() } else { state.paste.input(key) } {
                    self.paste_changed();
                }
            }
            _ => {}
        }
    }

    /// From outside the paste box a paste replaces its text, unless it is more of the last one.
    pub(super) fn paste(&mut self, text: &str, appends: bool) {
        let state = &mut *self.state;
        let word = text.trim();
        let is_word =
            !appends && word.len() <= MAX_SEARCH_WORD && !word.contains(char::is_whitespace);
        state.notice = None;
        match &mut state.overlay {
            Some(Overlay::AskVersion(version)) if is_word => {
                version.insert_str(one_line(word));
                return;
            }
            _ => state.overlay = None,
        }
        if is_word && state.view == View::Browse && state.focus == Focus::List {
            return self.is_query_changed |= state.query_text().len() < MAX_QUERY_BYTES
                && state.query.insert_str(one_line(word));
        }
        if !appends && state.focus != Focus::Paste {
            (state.paste, state.held_paste, state.pasted) = (text_box(""), None, None);
            (state.focus, state.is_zoomed) = (Focus::List, false);
        }
        let edited: usize = state.paste.lines().iter().map(|line| line.len() + 1).sum();
        if state.held_paste.as_ref().map_or(edited, String::len) + text.len() > MAX_PASTE_BYTES {
            state.notice = Some(
                "That paste is over the limit of 64 MiB. Save it, and run `kopsdex \
                 explain --file`."
                    .into(),
            );
        } else if state.held_paste.is_some() || edited + text.len() > MAX_EDITABLE_BYTES {
            let held = state.held_paste.get_or_insert_with(|| state.paste.lines().join("\n"));
            held.push_str(text);
        } else {
            state.paste.insert_str(sanitize(&text.replace("\r\n", "\n").replace('\r', "\n")));
        }
        self.paste_changed();
    }

    fn paste_changed(&mut self) {
        let state = &mut *self.state;
        if state.held_paste.is_none()
            && state.paste.lines().iter().all(|line| line.trim().is_empty())
        {
            state.pasted = None;
            return state.show(View::Browse);
        }
        if state.view != View::Paste || state.pasted.is_none() {
            state.show(View::Paste);
        }
        if !self.effects.contains(&Effect::DecodePaste) {
            self.effects.push(Effect::DecodePaste);
        }
    }

    pub(super) fn leave_paste(&mut self, view: View) {
        let state = &mut *self.state;
        (state.paste, state.held_paste, state.pasted) = (text_box(""), None, None);
        (state.focus, state.is_zoomed) = (Focus::List, false);
        state.show(view);
    }

    /// Completes the `#word` being typed with the selected tag.
    pub(super) fn take_tag(&mut self) {
        let state = &mut *self.state;
        let Some((tag, _)) = state.offered_tags.get(state.selected_tag) else { return };
        let typed = state.query_text();
        state.query = text_box(&format!(
            "{}#{} ",
            typed.rsplit_once('#').map_or("", |(before, _)| before),
            one_line(tag)
        ));
        state.search();
    }
}
