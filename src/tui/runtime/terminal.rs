//! Taking over the terminal, and giving it back on every way out.

use std::io::{self, stdout};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub fn take(has_mouse: bool) -> io::Result<()> {
    // After an outside stop the shell has reset the modes that crossterm believes are still set.
    give_back();
    enable_raw_mode()?;
    IS_TAKEN.store(true, Ordering::SeqCst);
    execute!(stdout(), EnterAlternateScreen, cursor::Hide)?;
    // Some terminals have no bracketed paste; a paste then arrives as keys, which works too.
    let _ = execute!(stdout(), EnableBracketedPaste);
    capture_mouse(has_mouse)
}

pub fn is_taken() -> bool {
    IS_TAKEN.load(Ordering::SeqCst)
}

pub fn capture_mouse(is_on: bool) -> io::Result<()> {
    if is_on {
        execute!(stdout(), EnableMouseCapture)
    } else {
        execute!(stdout(), DisableMouseCapture)
    }
}

/// Safe to call twice. Errors are ignored: they mean that the terminal is gone.
pub fn give_back() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        let _ = execute!(stdout(), DisableBracketedPaste);
        let _ = execute!(stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
        let _ = disable_raw_mode();
    }
}

/// Has a panic on any thread give the terminal back before its message is printed.
pub fn on_panic(then: impl Fn() + Send + Sync + 'static) {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        give_back();
        print(panic);
        then();
    }));
}
