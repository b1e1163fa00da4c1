//! Typing and pasting into the search, the filter and the paste box.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::step::Step;
use crate::text::{is_hidden, sanitize};
use crate::tui::event::Effect;
use crate::tui::keys::is_character;
use crate::tui::overlay::Overlay;
use crate::tui::state::{Focus, View};
use crate::tui::text_box::LineBox;

const MAX_SEARCH_WORD: usize = 64;
/// The editor's cost for each key grows with its text, so more is held without it.
const MAX_EDITABLE_BYTES: usize = 60_000;
const MAX_PASTE_BYTES: usize = 64 << 20;
const MAX_EARLIER_PASTES: usize = 20;

impl Step<'_> {
    /// The box above the list.
    fn list_box(&mut self) -> Option<&mut LineBox> {
        match self.state.view {
            View::Browse => Some(&mut self.state.hits.query),
            _ if self.state.has_filter() => self.state.findings_mut().map(|it| &mut it.filter),
            _ => None,
        }
    }

    /// Typing in a pane that takes no text goes to the box that made its list.
    pub(super) fn type_key(&mut self, mut key: KeyEvent) {
        let is_text = is_character(key) || key == KeyCode::Backspace.into();
        if is_text && self.state.focus != Focus::Paste {
            let has_box = self.list_box().is_some();
            let is_edit = self.state.view == View::Paste && !has_box;
            self.state.is_zoomed = false;
            self.state.focus = if is_edit { Focus::Paste } else { Focus::List };
            if self.state.view == View::Run && !has_box {
                self.show(View::Browse);
            }
        }
        if (key.code, key.modifiers) == (KeyCode::Char('j'), KeyModifiers::CONTROL) {
            key = KeyCode::Enter.into();
        }
        let is_editable = self.state.paste.held.is_none();
        match (self.state.focus, key.code, key.modifiers) {
            (Focus::List, ..) => {
                self.is_list_changed |= self.list_box().is_some_and(|line| line.type_key(key));
            }
            (Focus::Paste, KeyCode::Char('u'), KeyModifiers::CONTROL) => {
                self.put_paste_away();
                self.paste_changed();
            }
            (Focus::Paste, KeyCode::Char(typed), _) if is_hidden(typed) => {}
            (Focus::Paste, ..) if is_editable && self.state.paste.editor.input(key) => {
                self.paste_changed();
            }
            _ => {}
        }
    }

    /// From outside the paste box a paste replaces its text, unless it is more of the last one.
    pub(super) fn paste(&mut self, text: &str, appends: bool) {
        self.state.notice = None;
        if !appends && self.paste_into_line(text.trim()) {
            return;
        }
        (self.state.overlay, self.state.log.typing_from) = (None, None);
        if !appends && self.state.focus != Focus::Paste {
            self.put_paste_away();
            (self.state.focus, self.state.is_zoomed) = (Focus::List, false);
        }
        self.add_to_paste(text);
    }

    /// A word is meant for the box that has the cursor, and so is a line if that box asked for it.
    fn paste_into_line(&mut self, text: &str) -> bool {
        let is_word = text.len() <= MAX_SEARCH_WORD && !text.contains(char::is_whitespace);
        let is_line = !text.contains(['\r', '\n']);
        match &mut self.state.overlay {
            Some(Overlay::AskBlank(typed, _)) if is_line => _ = typed.insert(text),
            Some(Overlay::AskVersion(typed, _)) if is_word => _ = typed.insert(text),
            Some(Overlay::Picker(picker)) if is_word => {
                picker.typed.insert(text);
                picker.narrow();
            }
            None if is_line && self.state.log.typing_from.is_some() => {
                self.state.log.search.insert(text);
                self.log_search_changed();
            }
            None if is_word && self.state.focus == Focus::List => match self.list_box() {
                Some(line) => self.is_list_changed |= line.insert(text),
                None => return false,
            },
            _ => return false,
        }
        true
    }

    pub(super) fn add_to_paste(&mut self, text: &str) {
        let paste = &mut self.state.paste;
        let edited: usize = paste.editor.lines().iter().map(|line| line.len() + 1).sum();
        if paste.held.as_ref().map_or(edited, String::len) + text.len() > MAX_PASTE_BYTES {
            self.say("That paste is over the limit of 64 MiB. Save it, and run `kopsdex FILE`.");
        } else if paste.held.is_some() || edited + text.len() > MAX_EDITABLE_BYTES {
            paste.held.get_or_insert_with(|| paste.editor.lines().join("\n")).push_str(text);
        } else {
            paste.editor.insert_str(sanitize(&text.replace("\r\n", "\n").replace('\r', "\n")));
        }
        self.paste_changed();
    }

    fn paste_changed(&mut self) {
        let paste = &mut self.state.paste;
        if paste.held.is_none() && paste.editor.lines().iter().all(|line| line.trim().is_empty()) {
            paste.findings = None;
            return self.show(View::Browse);
        }
        if paste.findings.is_none() || self.state.view != View::Paste {
            self.show(View::Paste);
        }
        if !self.effects.contains(&Effect::DecodePaste) {
            self.effects.push(Effect::DecodePaste);
        }
    }

    /// Empties the paste box. Its text can be recalled.
    pub(super) fn put_paste_away(&mut self) {
        let text = std::mem::take(&mut self.state.paste).text();
        let earlier = &mut self.state.memory.pastes;
        if !text.trim().is_empty() {
            earlier.retain(|other| *other != text);
            earlier.insert(0, text);
        }
        let mut bytes = 0;
        earlier.truncate(MAX_EARLIER_PASTES);
        earlier.retain(|text| {
            bytes += text.len();
            bytes <= 2 * MAX_PASTE_BYTES
        });
        self.state.is_index_fitted = false;
    }
}
