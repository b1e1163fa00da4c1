//! Signals, and the keys that raw mode keeps from becoming signals.

pub const HANGUP: u8 = 1;
pub const INTERRUPT: u8 = 2;

pub use platform::{interrupt_group, listen, suspend_group};

#[cfg(unix)]
mod platform {
    use std::io;
    use std::sync::mpsc::Sender;

    use rustix::process::{Signal, kill_current_process_group};
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;

    use crate::tui::runtime::message::Message;

    pub fn listen(messages: Sender<Message>) -> io::Result<()> {
        let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGCONT])?;
        std::thread::spawn(move || {
            for signal in signals.forever() {
                let message = if signal == SIGCONT {
                    Message::Resumed
                } else {
                    Message::Signal(signal as u8)
                };
                // Once the browser has closed, a signal does what it would have done anyway.
                if messages.send(message).is_err() && signal != SIGCONT {
                    std::process::exit(128 + signal);
                }
            }
        });
        Ok(())
    }

    pub fn interrupt_group() {
        let _ = kill_current_process_group(Signal::INT);
    }

    /// Returns when the job is resumed.
    pub fn suspend_group() {
        let _ = kill_current_process_group(Signal::TSTP);
    }
}

#[cfg(not(unix))]
mod platform {
    use crate::tui::runtime::message::Message;

    pub fn listen(_: std::sync::mpsc::Sender<Message>) -> std::io::Result<()> {
        Ok(())
    }

    pub fn interrupt_group() {}

    pub fn suspend_group() {}
}
