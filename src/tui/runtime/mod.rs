//! The one loop: wait for a message, update, carry out the effects, draw.

mod desktop;
mod input;
mod jobs;
mod message;
mod paste_worker;
mod pipe;
mod signals;
mod terminal;

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::ops::ControlFlow::{self, Break, Continue};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::event::{Effect, Event};
use super::library::Library;
use super::state::{Drawn, State};
use super::theme::Theme;
use super::{panes, update};
use crate::store::indexing::download_host;
use crate::store::layers::CatalogRequest;
use jobs::Jobs;
use message::Message;
use pipe::Pipe;

/// Messages taken between two frames, so that a flood of them cannot freeze the screen.
const MESSAGES_PER_FRAME: usize = 64;
/// Most pastes are decoded within this, which spares them a frame that says "Decoding".
const FINDINGS_GRACE: Duration = Duration::from_millis(10);

/// `fg` sends no signal to a job that is already running.
const BACKGROUND_POLL: Duration = Duration::from_millis(100);

pub struct Options<'a> {
    pub request: CatalogRequest,
    pub query: &'a str,
    /// Text to open on, as if it had been pasted.
    pub paste: Option<String>,
    pub has_color: bool,
    /// Standard input is a command's output, not the keyboard.
    pub is_piped_into: bool,
    /// A signal that was caught before the browser listened for any.
    pub earlier_signal: &'a dyn Fn() -> Option<u8>,
}

enum Ending {
    Quit,
    /// By Ctrl-C.
    Interrupted,
    Signalled(u8),
    Panicked,
}

/// Returns the signal that ended the browser, if one did.
pub fn run(options: Options) -> Result<Option<u8>> {
    let library = Library::new(options.request.load()?);
    let (sender, messages) = mpsc::channel();
    let pipe = options.is_piped_into.then(|| Pipe::follow(library.clone(), sender.clone()));
    let log = pipe.as_ref().map(|pipe| pipe.log.clone());
    let state =
        State::new(library, Theme::new(options.has_color), options.query, log, download_host());
    crossterm::style::force_color_output(options.has_color);
    let ending =
        catch_unwind(AssertUnwindSafe(|| browse(state, options, pipe.as_ref(), sender, &messages)));
    terminal::give_back();
    let ending = match ending.unwrap_or(Ok(Ending::Panicked)) {
        Err(_) if !io::stdout().is_terminal() => Ok(Ending::Signalled(signals::HANGUP)),
        other => other,
    };
    drop(messages);
    if matches!(ending, Ok(Ending::Interrupted)) {
        signals::interrupt_group();
    }
    drop(pipe);
    Ok(match ending.context("the terminal cannot be used; `kopsdex explain` needs none")? {
        Ending::Quit => None,
        Ending::Interrupted => Some(signals::INTERRUPT),
        Ending::Signalled(signal) => Some(signal),
        Ending::Panicked => bail!("the browser crashed; please report the message above"),
    })
}

fn browse(
    state: State,
    options: Options,
    pipe: Option<&Pipe>,
    sender: Sender<Message>,
    messages: &Receiver<Message>,
) -> io::Result<Ending> {
    signals::listen(sender.clone())?;
    if let Some(signal) = (options.earlier_signal)() {
        return Ok(Ending::Signalled(signal));
    }
    let on_panic = sender.clone();
    terminal::on_panic(move || drop(on_panic.send(Message::Panicked)));
    terminal::take(state.has_mouse)?;
    if let Some(text) = options.paste {
        let paste = vec![crossterm::event::Event::Paste(text)];
        let _ = sender.send(Message::Event(Event::Input(paste, std::time::Instant::now())));
    }
    let _reading = input::spawn(sender.clone());
    let backend = CrosstermBackend::new(BufWriter::with_capacity(64 * 1024, io::stdout()));
    let mut browser = Browser {
        // Dropping it writes to a terminal that may be gone, and panics if it cannot say so.
        screen: ManuallyDrop::new(Terminal::new(backend)?),
        pastes: paste_worker::spawn(state.library.clone(), sender.clone()),
        is_paste_changed: false,
        jobs: Jobs::new(options.request, sender),
        pipe,
        presence: Presence::Shown,
        state,
    };
    let mut awaits_findings = false;
    loop {
        if browser.presence == Presence::Background && signals::is_in_foreground() {
            browser.resume()?;
        }
        let first = if browser.presence != Presence::Shown {
            messages.recv_timeout(BACKGROUND_POLL).ok()
        } else if awaits_findings {
            messages.recv_timeout(FINDINGS_GRACE).ok()
        } else {
            let mut drawn = Drawn::default();
            browser.screen.draw(|frame| drawn = panes::draw(frame, &browser.state))?;
            browser.state.remember(drawn);
            // Only a debug build can be made to crash, for the test that the terminal
            // survives that.
            debug_assert!(std::env::var_os("KOPSDEX_TEST_PANIC").is_none(), "asked to panic");
            messages.recv().ok()
        };
        for message in first.into_iter().chain(messages.try_iter()).take(MESSAGES_PER_FRAME) {
            if let Break(ending) = browser.receive(message)? {
                return Ok(ending);
            }
        }
        awaits_findings = browser.is_paste_changed && !awaits_findings;
        if std::mem::take(&mut browser.is_paste_changed) {
            let _ =
                browser.pastes.send((browser.state.library.clone(), browser.state.paste_text()));
        }
    }
}

#[derive(PartialEq)]
enum Presence {
    Shown,
    /// Ctrl-Z has sent its signal, which has not come back yet.
    Stopping,
    /// Touching the terminal now would stop the job, even on its way out after `kill %1`.
    Background,
}

struct Browser<'a> {
    presence: Presence,
    screen: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    state: State,
    pastes: Sender<paste_worker::Request>,
    /// A paste that arrives in many pieces is copied for the worker once a frame.
    is_paste_changed: bool,
    jobs: Jobs,
    pipe: Option<&'a Pipe>,
}

impl Browser<'_> {
    fn receive(&mut self, message: Message) -> io::Result<ControlFlow<Ending>> {
        match message {
            Message::Signal(signal) => return Ok(Break(Ending::Signalled(signal))),
            Message::Panicked => return Ok(Break(Ending::Panicked)),
            Message::Stop => {
                input::leave_terminal();
                signals::stop();
                self.presence = Presence::Background;
            }
            Message::Resumed => self.presence = Presence::Background,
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
        match effect {
            Effect::Quit => return Ok(Break(Ending::Quit)),
            Effect::Interrupt => return Ok(Break(Ending::Interrupted)),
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
            Effect::CaptureMouse(is_on) => terminal::capture_mouse(is_on)?,
            Effect::DecodePaste => self.is_paste_changed = true,
            Effect::DecodeRunAgain => {
                self.pipe.iter().for_each(|pipe| pipe.decode_again(self.state.library.clone()))
            }
            Effect::ListVersions => self.jobs.list_versions(),
            Effect::Download { job, version } => self.jobs.download(job, version),
            Effect::Switch { job, version } => self.jobs.switch(job, version),
            Effect::CancelJob => self.jobs.cancel(),
        }
        Ok(Continue(()))
    }

    fn resume(&mut self) -> io::Result<()> {
        terminal::take(self.state.has_mouse)?;
        self.presence = Presence::Shown;
        // Clears the screen and what ratatui remembers of it, without asking where the cursor is.
        self.screen.resize(self.state.area)
    }
}
