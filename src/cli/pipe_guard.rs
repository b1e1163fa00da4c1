//! Whatever goes wrong, a command that is piped in is read to its end: a kops that cannot write
//! dies in the middle of changing a cluster.

use std::io::{self, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::output::say;
use crate::sources;
use crate::text::sanitize;

/// Standard input. Dropping it passes through what is left of a pipe.
#[derive(Default)]
pub struct PipeGuard {
    is_guarding: bool,
    /// Once the input itself is refused, printing it would help nobody.
    is_muted: bool,
    /// The signal that has come, or zero.
    signal: Arc<AtomicUsize>,
    /// Said again after the pipe's text, which pushes it off the screen.
    last_words: Option<String>,
}

impl PipeGuard {
    /// Does nothing unless the command `reads_input` and that is a pipe.
    pub fn take(reads_input: bool) -> Self {
        let mut guard = Self::default();
        guard.is_guarding = reads_input && platform::is_input_a_pipe();
        if guard.is_guarding {
            platform::outlive_one_signal(&guard.signal);
        }
        guard
    }

    pub fn signal(&self) -> Option<u8> {
        Some(self.signal.load(Ordering::SeqCst) as u8).filter(|signal| *signal > 0)
    }

    pub fn mute(&mut self) {
        self.is_muted = true;
    }

    pub fn repeat_at_end(&mut self, remark: String) {
        self.last_words = Some(remark);
    }

    /// `start` is what has been taken from the pipe but not used.
    fn pass_through(&mut self, start: &[u8]) {
        // Waits for the browser's reader, which passes the pipe through by itself.
        let mut input = start.chain(io::stdin().lock());
        let mut first = Vec::new();
        let _ = input.by_ref().take(1).read_to_end(&mut first);
        if !first.is_empty() && !self.is_muted {
            say("the piped command's output follows, so that it can finish; Ctrl-C interrupts it");
            let (input, mut out) = (&mut first.chain(&mut input), io::stdout());
            let _ = if out.is_terminal() {
                sources::follow(input, |text| {
                    let _ = out.write_all(sanitize(text).as_bytes()).and_then(|()| out.flush());
                })
            } else {
                io::copy(input, &mut out).and_then(|_| out.flush())
            };
            self.last_words.take().inspect(|remark| say(remark));
        }
        // With nowhere left to write, the pipe is still drained.
        let _ = io::copy(&mut input, &mut io::sink());
    }
}

impl Read for PipeGuard {
    /// After a signal the input seems to end, once the rest has been passed through.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = io::stdin().read(buffer)?;
        if self.signal().is_none() {
            return Ok(length);
        }
        if length > 0 {
            say("stopped by a signal; a second one ends kopsdex at once");
            self.pass_through(&buffer[..length]);
        }
        Ok(0)
    }
}

impl Drop for PipeGuard {
    fn drop(&mut self) {
        if self.is_guarding {
            self.pass_through(&[]);
        }
    }
}

/// Whether a shell made the pipe for this process, as in `kops | kopsdex`. If the parent reads it
/// too or writes to it, it may never end. Only Linux tells.
pub fn is_own_pipeline() -> bool {
    platform::parent_shares_input() == Some(false)
}

#[cfg(unix)]
mod platform {
    use std::fs;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, AtomicUsize};

    use rustix::fs::FileType;
    use signal_hook::consts::{SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::flag;

    /// ksh makes its pipelines of sockets.
    pub fn is_input_a_pipe() -> bool {
        rustix::fs::fstat(std::io::stdin()).is_ok_and(|about| {
            matches!(FileType::from_raw_mode(about.st_mode), FileType::Fifo | FileType::Socket)
        })
    }

    /// SIGHUP is left alone, as a handler would undo `nohup`.
    pub fn outlive_one_signal(received: &Arc<AtomicUsize>) {
        let has_come = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGQUIT, SIGTERM] {
            // They run in this order, and fail only for signals that cannot be caught.
            let _ = flag::register_conditional_shutdown(signal, 128 + signal, has_come.clone());
            let _ = flag::register(signal, has_come.clone());
            let _ = flag::register_usize(signal, received.clone(), signal as usize);
        }
    }

    pub fn parent_shares_input() -> Option<bool> {
        let input = fs::read_link("/proc/self/fd/0").ok()?;
        input.to_str()?.strip_prefix("pipe:")?;
        let parent = std::os::unix::process::parent_id();
        let mut held = fs::read_dir(format!("/proc/{parent}/fd")).ok()?.flatten();
        Some(held.any(|descriptor| {
            // A shell may not yet have closed the reading end that it made for this process.
            let writes = descriptor.metadata().is_ok_and(|link| !link.permissions().readonly());
            fs::read_link(descriptor.path()).is_ok_and(|target| target == input)
                && (writes || descriptor.file_name() == "0")
        }))
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io::IsTerminal;

    pub fn is_input_a_pipe() -> bool {
        !std::io::stdin().is_terminal()
    }

    pub fn outlive_one_signal(_: &std::sync::Arc<std::sync::atomic::AtomicUsize>) {}

    pub fn parent_shares_input() -> Option<bool> {
        None
    }
}
