//! What the other threads tell the browser's loop.

use crate::tui::event::Event;

#[expect(clippy::large_enum_variant, reason = "nearly every message is an event")]
pub enum Message {
    Event(Event),
    Signal(u8),
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix stops processes"))]
    Stop,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix stops processes"))]
    Resumed,
    EditorEnded,
    Panicked,
}
