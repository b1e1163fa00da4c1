//! What the other threads tell the browser's loop.

use crate::tui::event::Event;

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
