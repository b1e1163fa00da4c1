//! Standing in for the command: its signals reach it, and it stops and ends as it would have.

pub use platform::*;

#[cfg(unix)]
mod platform {
    use std::fs::File;
    use std::io;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, ExitStatus};
    use std::sync::Arc;

    use rustix::process::{
        Pid, Resource, Rlimit, Signal, WaitOptions, getpgrp, getsid, kill_process, setrlimit,
        waitpid,
    };
    use signal_hook::consts::{
        SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2,
    };
    use signal_hook::iterator::SignalsInfo;
    use signal_hook::iterator::exfiltrator::WithOrigin;
    use signal_hook::low_level::siginfo::Origin;
    use signal_hook::low_level::{emulate_default_handler, raise};

    const FORWARDED: [i32; 8] =
        [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGTSTP];

    pub struct Supervisor(SignalsInfo<WithOrigin>);

    impl Supervisor {
        /// To be called before the command starts. A handler would keep it from inheriting that a
        /// signal is ignored, as under `nohup`, so signals that may be ignored are caught later.
        pub fn prepare() -> io::Result<Self> {
            let ignored = ignored_signals().unwrap_or(u64::MAX);
            let early = FORWARDED.into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
            SignalsInfo::new(early.chain([SIGCHLD])).map(Self)
        }

        /// Also returns whether this process was sent a signal meanwhile.
        pub fn wait(&mut self, child: &mut Child) -> io::Result<(ExitStatus, bool)> {
            for signal in FORWARDED {
                // It fails only for signals that cannot be caught.
                let _ = self.0.add_signal(signal);
            }
            let child = Pid::from_child(child);
            let (mut was_signalled, mut is_stop_asked) = (false, false);
            let status = loop {
                for origin in self.0.wait().filter(|origin| origin.signal != SIGCHLD) {
                    is_stop_asked |= origin.signal == SIGTSTP;
                    was_signalled |= origin.signal != SIGTSTP;
                    forward(&origin, child);
                }
                match waitpid(Some(child), WaitOptions::NOHANG | WaitOptions::UNTRACED)? {
                    Some((_, status)) if !status.stopped() => break status,
                    // Otherwise whoever stopped the command will resume it alone.
                    Some(_) if std::mem::take(&mut is_stop_asked) || is_foreground_job() => {
                        let _ = raise(SIGSTOP);
                        let _ = kill_process(child, Signal::CONT);
                    }
                    _ => {}
                }
            };
            was_signalled |= self.0.pending().any(|origin| origin.signal != SIGCHLD);
            for signal in [SIGINT, SIGQUIT, SIGTERM, SIGTSTP] {
                let _ =
                    signal_hook::flag::register_conditional_default(signal, Arc::new(true.into()));
            }
            Ok((ExitStatus::from_raw(status.as_raw()), was_signalled))
        }
    }

    /// The terminal signals the whole job itself, and a second interrupt makes Terraform quit
    /// without saving its state. A hang-up, though, may come to the session's leader alone.
    fn forward(origin: &Origin, child: Pid) {
        let is_news = origin.process.is_some_and(|sender| sender.pid != child.as_raw_pid());
        if let Some(signal) = Signal::from_named_raw(origin.signal)
            && (is_news || matches!(origin.signal, SIGHUP | SIGALRM))
        {
            let _ = kill_process(child, signal);
        }
    }

    /// A bit a signal. Only Linux tells.
    fn ignored_signals() -> Option<u64> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u64::from_str_radix(mask.trim(), 16).ok()
    }

    /// Whether a shell waits to take the terminal back when this job stops.
    fn is_foreground_job() -> bool {
        getsid(None) != Ok(getpgrp())
            && File::open("/dev/tty")
                .is_ok_and(|terminal| rustix::termios::tcgetpgrp(terminal) == Ok(getpgrp()))
    }

    pub fn signal_of(status: ExitStatus) -> Option<i32> {
        status.signal()
    }

    /// A shell leaves a loop only if the command died of the interrupt, not if it exited with 130.
    /// Returns if the signal is an unusual one.
    pub fn end_by(signal: i32) {
        // A core dump of this process would replace the command's.
        let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        let _ = emulate_default_handler(signal);
    }
}

#[cfg(windows)]
mod platform {
    use std::io;
    use std::process::{Child, ExitStatus};
    use std::sync::Arc;

    pub struct Supervisor;

    impl Supervisor {
        /// The console sends Ctrl-C to the command too, which decides what comes of it.
        pub fn prepare() -> io::Result<Self> {
            signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::default()).map(|_| Self)
        }

        pub fn wait(&mut self, child: &mut Child) -> io::Result<(ExitStatus, bool)> {
            Ok((child.wait()?, false))
        }
    }

    pub fn signal_of(_: ExitStatus) -> Option<i32> {
        None
    }

    pub fn end_by(_: i32) {}
}
