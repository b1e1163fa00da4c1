//! The thread that reads keys, pastes and the mouse.

use std::io::{self, IsTerminal};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use crossterm::event::KeyCode::{Down, PageDown, PageUp, Up};
use crossterm::event::{self, Event as TerminalEvent, KeyEvent, MouseEventKind};

use super::message::Message;
use super::signals::{self, HANGUP};
use super::terminal;
use crate::tui::event::Event;

/// crossterm spins on a closed terminal until its wait is over, so the wait is never endless.
const WAIT: Duration = Duration::from_secs(1);
/// With `use-dev-tty` a shorter poll reads nothing.
const GATHER: Duration = Duration::from_millis(1);
const MAX_BATCH: usize = 16 * 1024;
const WHILE_AWAY: Duration = Duration::from_millis(20);

static READING: Mutex<()> = Mutex::new(());

/// Gives the terminal back and waits until it is no longer read: a read from the background
/// would stop the whole job.
pub fn leave_terminal() {
    terminal::give_back();
    signals::announce_resize();
    drop(READING.lock());
}

/// Reads for as long as the returned token lives.
pub fn spawn(messages: Sender<Message>) -> Arc<()> {
    let token = Arc::new(());
    let wanted: Weak<()> = Arc::downgrade(&token);
    std::thread::spawn(move || {
        while wanted.strong_count() > 0 {
            let reading = READING.lock();
            if !terminal::is_taken() {
                drop(reading);
                std::thread::sleep(WHILE_AWAY);
                continue;
            }
            let message = match batch() {
                Ok(events) if !events.is_empty() => {
                    Message::Event(Event::Input(events, Instant::now()))
                }
                Ok(_) if io::stdout().is_terminal() => continue,
                _ => return drop(messages.send(Message::Signal(HANGUP))),
            };
            let _ = messages.send(message);
        }
    });
    token
}

/// The events that arrive together, less bare pointer movement.
fn batch() -> io::Result<Vec<TerminalEvent>> {
    let mut events = Vec::new();
    while events.len() < MAX_BATCH && event::poll(if events.is_empty() { WAIT } else { GATHER })? {
        match event::read()? {
            TerminalEvent::Mouse(mouse)
                if matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_)) => {}
            // A bracketed paste is whole, so nothing is gained by waiting for more.
            event @ TerminalEvent::Paste(_) if events.is_empty() => return Ok(vec![event]),
            // Nor does an unbracketed one begin with an arrow.
            event @ TerminalEvent::Key(KeyEvent { code: Up | Down | PageUp | PageDown, .. })
                if events.is_empty() =>
            {
                return Ok(vec![event]);
            }
            event => events.push(event),
        }
    }
    Ok(events)
}
