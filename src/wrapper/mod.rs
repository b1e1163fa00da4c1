//! Running a command as if nothing stood in between, while keeping what it says. It knows nothing
//! of errors, and nothing is decoded on the way from the command to its reader.
//!
//! The command shares this process's input, terminal and process group, so prompts and the
//! terminal's signals reach it directly. Only the streams that may hold a failure are relayed.

mod invocation;
mod relay;
mod signals;
mod transcript;

use std::io::{self, IsTerminal};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

pub use invocation::Invocation;
use invocation::Printed;
use relay::{Relay, Stream};
use signals::Supervisor;
pub use signals::{end_by, signal_of};
pub use transcript::Tap;

/// How long a reader that has stalled may delay the end that a signal asked for.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Running {
    child: std::process::Child,
    supervisor: Supervisor,
    output: Option<Relay>,
    errors: Relay,
}

pub struct Ended {
    pub status: ExitStatus,
    /// Standard output where it was read, then standard error. Not masked.
    pub text: String,
    /// Standard error stands in the middle of a line.
    pub is_line_open: bool,
    /// Why some of the command's standard output did not arrive, such as a full disk.
    pub lost_output: Option<io::Error>,
}

impl Running {
    pub fn start(invocation: &Invocation) -> io::Result<Self> {
        let reads_output = match invocation.printed() {
            Printed::Failures => true,
            Printed::Data => false,
            // An editor needs the terminal itself.
            Printed::Anything => !io::stdout().is_terminal(),
        };
        let mut command = Command::new(invocation.program());
        command.args(invocation.arguments());
        // Two streams with one destination share a pipe, which keeps their order.
        let is_joined =
            relay::have_one_destination() && (reads_output || !io::stdout().is_terminal());
        let (errors, pipe) = Relay::start(if is_joined { Stream::Both } else { Stream::Errors })?;
        let mut output = None;
        if is_joined {
            command.stdout(pipe.try_clone()?);
        } else if reads_output {
            let (relay, pipe) = Relay::start(Stream::Output)?;
            command.stdout(pipe);
            output = Some(relay);
        }
        command.stderr(pipe);
        let supervisor = Supervisor::prepare()?;
        Ok(Self { child: command.spawn()?, supervisor, output, errors })
    }

    /// Standard error, as it goes by.
    pub fn tap(&self) -> Tap {
        self.errors.tap()
    }

    pub fn wait(mut self) -> io::Result<Ended> {
        let (status, was_signalled) = self.supervisor.wait(&mut self.child)?;
        self.output.iter_mut().chain([&mut self.errors]).for_each(Relay::wind_up);
        let deadline =
            signal_of(status).filter(|_| was_signalled).map(|_| Instant::now() + PATIENCE);
        let mut ended =
            Ended { status, text: String::new(), is_line_open: false, lost_output: None };
        let mut kept = String::new();
        for relay in self.output.into_iter().chain([self.errors]) {
            let Some(relayed) = relay.finish(deadline) else { return Ok(ended) };
            kept += &relayed.text;
            ended.is_line_open = !relayed.text.is_empty() && !relayed.text.ends_with('\n');
            if ended.is_line_open {
                kept.push('\n');
            }
            ended.lost_output = ended.lost_output.or(relayed.fault);
        }
        Ok(Ended { text: kept, ..ended })
    }
}
