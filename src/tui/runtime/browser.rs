//! The one loop: wait for a message, update, carry out the effects, draw.

use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::jobs::Jobs;
use super::message::Message;
use super::pipe::Pipe;
use super::query_writer::QueryWriter;
use super::{desktop, input, log_reader, paste_worker, signals, terminal};
use crate::store::layers::CatalogRequest;

use crate::tui::drawn::Drawn;
use crate::tui::event::{Effect, Event};
use crate::tui::state::State;
use crate::tui::{panes, update};

/// Messages taken between two frames, so that a flood of them cannot freeze the screen.
const MESSAGES_PER_FRAME: usize = 64;
/// Most pastes are decoded, and most logs read, within this, which spares a frame that lacks them.
const GRACE: Duration = Duration::from_millis(10);
/// `fg` sends no signal to a job that is already running.
const BACKGROUND_POLL: Duration = Duration::from_millis(100);

pub enum Ending {
    Quit,
    /// By Ctrl-C.
    Interrupted,
    Signalled(u8),
    Panicked,
}

#[derive(PartialEq)]
enum Presence {
    Shown,
    /// Ctrl-Z has sent its signal, which has not come back yet.
    Stopping,
    /// Touching the terminal now would stop the job, even on its way out after `kill %1`.
    Background,
    /// The editor has the terminal.
    Editing,
}

pub struct Browser<'a> {
    presence: Presence,
    screen: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    state: State,
    messages: Sender<Message>,
    pastes: Sender<paste_worker::Request>,
    logs: Sender<log_reader::Request>,
    /// A paste that arrives in many pieces is copied for the worker once a frame.
    is_paste_changed: bool,
    is_log_awaited: bool,
    queries: QueryWriter,
    jobs: Jobs,
    pipe: Option<&'a Pipe>,
    paths: Vec<PathBuf>,
}

impl<'a> Browser<'a> {
    /// The terminal must have been taken.
    pub fn new(
        state: State,
        request: CatalogRequest,
        (pipe, paths): (Option<&'a Pipe>, Vec<PathBuf>),
        messages: Sender<Message>,
    ) -> io::Result<Self> {
        let backend = CrosstermBackend::new(BufWriter::with_capacity(64 * 1024, io::stdout()));
        Ok(Self {
            // Dropping it writes to a terminal that may be gone, and panics if it cannot say so.
            screen: ManuallyDrop::new(Terminal::new(backend)?),
            pastes: paste_worker::spawn(state.library.clone(), messages.clone()),
            logs: log_reader::spawn(messages.clone()),
            is_paste_changed: false,
            is_log_awaited: false,
            queries: QueryWriter::new(request.folder.clone()),
            jobs: Jobs::new(request, messages.clone()),
            presence: Presence::Shown,
            messages,
            pipe,
            paths,
            state,
        })
    }

    pub fn run(mut self, messages: &Receiver<Message>) -> io::Result<Ending> {
        for effect in update::start(&mut self.state) {
            let _ = self.carry_out(effect)?;
        }
        let mut is_waiting = false;
        loop {
            if self.presence == Presence::Background && signals::is_in_foreground() {
                self.resume()?;
            }
            let first = if self.presence != Presence::Shown {
                messages.recv_timeout(BACKGROUND_POLL).ok()
            } else if is_waiting {
                messages.recv_timeout(GRACE).ok()
            } else {
                self.draw()?;
                messages.recv().ok()
            };
            for message in first.into_iter().chain(messages.try_iter()).take(MESSAGES_PER_FRAME) {
                if let Break(ending) = self.receive(message)? {
                    return Ok(ending);
                }
            }
            let is_log_awaited = std::mem::take(&mut self.is_log_awaited);
            is_waiting = (self.is_paste_changed || is_log_awaited) && !is_waiting;
            if std::mem::take(&mut self.is_paste_changed) {
                let _ = self.pastes.send((self.state.library.clone(), self.state.paste.text()));
            }
        }
    }

    fn draw(&mut self) -> io::Result<()> {
        let mut drawn = Drawn::default();
        self.screen.draw(|frame| drawn = panes::draw(frame, &self.state))?;
        self.state.remember(drawn);
        // Only a debug build can be made to crash, for the test that the terminal survives that.
        debug_assert!(std::env::var_os("KOPSDEX_TEST_PANIC").is_none(), "asked to panic");
        Ok(())
    }

    fn receive(&mut self, message: Message) -> io::Result<ControlFlow<Ending>> {
        let is_editing = self.presence == Presence::Editing;
        match message {
            // Those keys were meant for the editor.
            Message::Signal(signals::INTERRUPT | signals::QUIT) | Message::Resumed
                if is_editing => {}
            Message::Stop if is_editing => signals::stop(),
            Message::Signal(signal) => return Ok(Break(Ending::Signalled(signal))),
            Message::Panicked => return Ok(Break(Ending::Panicked)),
            Message::Stop => {
                input::leave_terminal();
                signals::stop();
                self.presence = Presence::Background;
            }
            Message::Resumed | Message::EditorEnded => self.presence = Presence::Background,
            Message::Event(event) => {
                for effect in update::update(&mut self.state, event) {
                    if let Break(ending) = self.carry_out(effect)? {
                        return Ok(Break(ending));
                    }
                }
            }
        }
        Ok(Continue(()))
    }

    fn carry_out(&mut self, effect: Effect) -> io::Result<ControlFlow<Ending>> {
        let library = self.state.library.clone();
        let in_use = || library.version().map(String::from);
        match effect {
            Effect::Quit => return Ok(Break(Ending::Quit)),
            Effect::Interrupt => return Ok(Break(Ending::Interrupted)),
            // Keys that were read before the terminal was left must not touch it.
            Effect::Suspend | Effect::Edit(_) | Effect::CaptureMouse(_) | Effect::Copy(_)
                if self.presence == Presence::Editing => {}
            Effect::Suspend if signals::has_job_control() => {
                input::leave_terminal();
                signals::suspend_group();
                self.presence = Presence::Stopping;
            }
            Effect::Suspend => {}
            Effect::Copy(text) => {
                if !desktop::copy(text)? {
                    return self.receive(Message::Event(Event::NoSystemClipboard));
                }
            }
            Effect::Open(url) => self.jobs.open(url),
            Effect::Edit(edited) => {
                input::leave_terminal();
                self.presence = Presence::Editing;
                self.jobs.edit(edited, in_use());
            }
            Effect::CaptureMouse(is_on) => terminal::capture_mouse(is_on)?,
            Effect::RememberQuery(query) => self.queries.add(query),
            Effect::DecodePaste => self.is_paste_changed = true,
            Effect::DecodeRunAgain => {
                self.pipe.iter().for_each(|it| it.decode_again(library.clone()))
            }
            Effect::DecodeFiles => self.jobs.decode_files(library, self.paths.clone()),
            Effect::ReadLog(window, ahead) => {
                self.is_log_awaited = self.logs.send((window, ahead)).is_ok()
            }
            Effect::SeekInFile(file, seek) => log_reader::seek(file, seek, self.messages.clone()),
            Effect::ListVersions => self.jobs.list_versions(),
            Effect::FitIndex(releases) => self.jobs.fit_index(releases, in_use()),
            Effect::Download { job, version } => self.jobs.download(job, version),
            Effect::Switch { job, version } => self.jobs.switch(job, version),
            Effect::CancelJob => self.jobs.cancel(),
        }
        Ok(Continue(()))
    }

    fn resume(&mut self) -> io::Result<()> {
        terminal::take(!self.state.is_mouse_off)?;
        self.presence = Presence::Shown;
        // Clears the screen and what ratatui remembers of it, without asking where the cursor is.
        self.screen.resize(self.state.drawn.area)
    }
}
