//! From keys to actions.

mod table;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use super::action::Action;
pub use table::TABLE;

/// Windows reports AltGr as Ctrl and Alt, with the character that it made. Those keys with a plain
/// letter, digit or space are a chord on every system.
pub fn undo_alt_gr(event: &mut Event) {
    let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
    if let Event::Key(KeyEvent { code: KeyCode::Char(typed), modifiers, .. }) = event
        && modifiers.contains(alt_gr)
        && !(typed.is_ascii_alphanumeric() || *typed == ' ')
    {
        *modifiers -= alt_gr;
    }
}

pub fn action_of(key: KeyEvent) -> Option<Action> {
    // The character already says whether Shift was held.
    let modifiers = match key.code {
        KeyCode::Char(_) | KeyCode::BackTab => key.modifiers - KeyModifiers::SHIFT,
        _ => key.modifiers,
    };
    let mut keys = TABLE.iter().flat_map(|binding| binding.keys);
    keys.find(|(known, _)| *known == (key.code, modifiers)).map(|(_, action)| *action)
}

/// Whether a box that has the focus would take it as a character.
pub fn is_character(key: KeyEvent) -> bool {
    matches!(key.code, KeyCode::Char(_)) && (key.modifiers - KeyModifiers::SHIFT).is_empty()
}

/// The short name of the key for an action, for hints.
pub fn label(action: Action) -> &'static str {
    let binding = TABLE.iter().find(|binding| binding.keys.iter().any(|(_, own)| *own == action));
    binding.map_or("", |binding| binding.labels.0)
}
