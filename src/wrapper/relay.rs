//! Copying one of the command's streams to where it would have gone.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::transcript::{Shared, Tap};
pub use platform::have_one_destination;

const BUFFER_BYTES: usize = 128 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Output,
    Errors,
    Both,
}

pub struct Relay {
    transcript: Shared,
    /// Closed when the command has ended.
    while_running: Option<PipeWriter>,
    done: Receiver<Option<io::Error>>,
}

pub struct Relayed {
    pub text: String,
    /// Why standard output could not be written.
    pub fault: Option<io::Error>,
}

impl Relay {
    /// Also returns the end that the command writes to.
    pub fn start(stream: Stream) -> io::Result<(Self, PipeWriter)> {
        let (source, pipe) = io::pipe()?;
        let (ending, while_running) = io::pipe()?;
        let (transcript, (finished, done)) = (Shared::default(), mpsc::channel());
        let destination = platform::destination(stream == Stream::Errors)?;
        let copier = Copier { source, destination, transcript: transcript.clone(), fault: None };
        std::thread::Builder::new().spawn(move || {
            let fault = copier.run(&ending);
            finished.send(fault.filter(|_| stream != Stream::Errors))
        })?;
        Ok((Self { transcript, while_running: Some(while_running), done }, pipe))
    }

    pub fn tap(&self) -> Tap {
        Tap::new(self.transcript.clone())
    }

    /// Says that the command has ended.
    pub fn wind_up(&mut self) {
        self.while_running = None;
    }

    /// Waits until all that the command wrote is passed on; `None` if the deadline came first.
    pub fn finish(self, deadline: Option<Instant>) -> Option<Relayed> {
        let wait =
            deadline.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
        let fault = self.done.recv_timeout(wait).ok()?;
        let mut transcript = std::mem::take(&mut *self.transcript.lock());
        Some(Relayed { text: transcript.text(), fault })
    }
}

struct Copier {
    source: PipeReader,
    destination: File,
    transcript: Shared,
    fault: Option<io::Error>,
}

impl Copier {
    fn run(mut self, ending: &PipeReader) -> Option<io::Error> {
        let mut buffer = vec![0; BUFFER_BYTES];
        while platform::await_bytes(&self.source, ending) {
            if self.copy_once(&mut buffer).is_none() {
                return self.fault;
            }
        }
        // What comes after these bytes is from a process that the command left running.
        let mut left = platform::waiting_bytes(&self.source);
        while left > 0 {
            let Some(length) = self.copy_once(&mut buffer) else { return self.fault };
            left = left.saturating_sub(length);
        }
        platform::hand_over(self.source, self.destination);
        self.fault
    }

    /// `None` at the end, and when the reader has gone: closing the pipe tells the command so.
    /// After any other fault it is still read, as a closed pipe would kill it.
    fn copy_once(&mut self, buffer: &mut [u8]) -> Option<usize> {
        let length = match self.source.read(buffer) {
            Err(fault) if fault.kind() == ErrorKind::Interrupted => return Some(0),
            read => read.ok().filter(|length| *length > 0)?,
        };
        let mut rest = &buffer[..length];
        let mut transcript = self.transcript.lock();
        transcript.push(rest);
        while !rest.is_empty() {
            match self.destination.write(rest) {
                Ok(0) => break,
                Ok(written) => rest = &rest[written..],
                Err(fault) => match fault.kind() {
                    ErrorKind::Interrupted => {}
                    ErrorKind::WouldBlock => platform::await_room(&self.destination),
                    ErrorKind::BrokenPipe | ErrorKind::ConnectionReset => return None,
                    _ => {
                        self.fault.get_or_insert(fault);
                        break;
                    }
                },
            }
        }
        Some(length)
    }
}

#[cfg(unix)]
mod platform {
    use std::fs::File;
    use std::io::{self, PipeReader};
    use std::os::fd::AsFd;
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::fstat;

    /// Unbuffered, unlike `io::stdout()`.
    pub fn destination(is_errors: bool) -> io::Result<File> {
        let (output, errors) = (io::stdout(), io::stderr());
        Ok(if is_errors { errors.as_fd() } else { output.as_fd() }.try_clone_to_owned()?.into())
    }

    pub fn have_one_destination() -> bool {
        matches!((fstat(io::stdout()), fstat(io::stderr())), (Ok(output), Ok(errors))
            if (output.st_dev, output.st_ino) == (errors.st_dev, errors.st_ino))
    }

    /// False once `ending` is closed.
    pub fn await_bytes(source: &PipeReader, ending: &PipeReader) -> bool {
        let mut both = [source, ending].map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let _ = rustix::io::retry_on_intr(|| poll(&mut both, None));
        both[1].revents().is_empty()
    }

    pub fn await_room(destination: &File) {
        let _ = poll(&mut [PollFd::new(destination, PollFlags::OUT)], None);
    }

    pub fn waiting_bytes(source: &PipeReader) -> usize {
        rustix::io::ioctl_fionread(source).map_or(0, |bytes| bytes as usize)
    }

    /// A process that outlives the command, such as a shared SSH connection, must neither be
    /// waited for nor lose its output.
    pub fn hand_over(source: PipeReader, destination: File) {
        let mut state = [PollFd::new(&source, PollFlags::IN)];
        let _ = poll(&mut state, Some(&Timespec::default()));
        if !state[0].revents().contains(PollFlags::HUP) || waiting_bytes(&source) > 0 {
            let mut cat = Command::new("cat");
            cat.stdin(source).stdout(destination).stderr(Stdio::null()).process_group(0);
            let _ = cat.spawn();
        }
    }
}

/// Here a stream is simply read until its last writer closes it.
#[cfg(windows)]
mod platform {
    use std::fs::File;
    use std::io::{self, PipeReader};
    use std::os::windows::io::AsHandle;

    pub fn destination(is_errors: bool) -> io::Result<File> {
        let (output, errors) = (io::stdout(), io::stderr());
        let handle = if is_errors { errors.as_handle() } else { output.as_handle() };
        Ok(handle.try_clone_to_owned()?.into())
    }

    pub fn have_one_destination() -> bool {
        false
    }

    pub fn await_bytes(_: &PipeReader, _: &PipeReader) -> bool {
        true
    }

    pub fn await_room(_: &File) {}

    pub fn waiting_bytes(_: &PipeReader) -> usize {
        0
    }

    pub fn hand_over(_: PipeReader, _: File) {}
}
