//! Signals, and the keys that raw mode keeps from becoming signals.

pub const HANGUP: u8 = 1;
pub const INTERRUPT: u8 = 2;
pub const QUIT: u8 = 3;

pub use platform::*;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::sync::mpsc::Sender;

    use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};
    use signal_hook::consts::{
        SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP, SIGWINCH,
    };
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::raise;

    use crate::tui::runtime::message::Message;

    pub fn listen(messages: Sender<Message>) -> io::Result<()> {
        let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT])?;
        std::thread::spawn(move || {
            for signal in signals.forever() {
                let message = match signal {
                    SIGTSTP if !has_job_control() => continue,
                    SIGTSTP => Message::Stop,
                    SIGCONT => Message::Resumed,
                    _ => Message::Signal(signal as u8),
                };
                // The browser may have closed while a pipe is still passed through.
                if messages.send(message).is_err() && signal == SIGTSTP {
                    stop();
                }
            }
        });
        Ok(())
    }

    pub fn interrupt_group() {
        let _ = kill_current_process_group(Signal::INT);
    }

    /// A session's first job, as under `ssh -t`, has no shell that could resume it.
    pub fn has_job_control() -> bool {
        getsid(None) != Ok(getpgrp())
    }

    pub fn is_in_foreground() -> bool {
        !rustix::termios::tcgetpgrp(io::stdout()).is_ok_and(|group| group != getpgrp())
    }

    /// Returns when the process is resumed.
    pub fn stop() {
        let _ = raise(SIGSTOP);
    }

    /// Ends crossterm's wait for a key.
    pub fn announce_resize() {
        let _ = raise(SIGWINCH);
    }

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

    pub fn has_job_control() -> bool {
        false
    }

    pub fn is_in_foreground() -> bool {
        true
    }

    pub fn stop() {}

    pub fn announce_resize() {}

    pub fn suspend_group() {}
}
