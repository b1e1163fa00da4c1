//! The thread that reads keys, pastes and the mouse.

use std::io::{self, IsTerminal};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event as TerminalEvent, MouseEventKind};

use super::message::Message;
use super::signals::{self, HANGUP};
use super::terminal;
use crate::tui::event::Event;

/// crossterm spins on a closed terminal until its wait is over, so the wait is never endless.
const WAIT: Duration = Duration::from_secs(1);
/// For more of an unbracketed paste.
const GATHER: Duration = Duration::from_millis(1);
/// For a key that was written together with the first. With `use-dev-tty` a poll that is over
/// before it has begun reads nothing, so this is tried a few times.
const GLANCE: Duration = Duration::from_micros(30);
const GLANCES: usize = 3;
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

fn has_next(so_far: usize) -> io::Result<bool> {
    match so_far {
        0 => event::poll(WAIT),
        1 => (0..GLANCES).try_fold(false, |has, _| Ok(has || event::poll(GLANCE)?)),
        _ => event::poll(GATHER),
    }
}

/// The events that arrive together, less bare pointer movement.
fn batch() -> io::Result<Vec<TerminalEvent>> {
    let mut events = Vec::new();
    while events.len() < MAX_BATCH && has_next(events.len())? {
        match event::read()? {
            TerminalEvent::Mouse(mouse)
                if matches!(mouse.kind, MouseEventKind::Moved | MouseEventKind::Drag(_)) => {}
            event => events.push(event),
        }
    }
    Ok(events)
}
