//! Starting and ending the browser, with the terminal and a piped command left as they must be.

mod browser;
mod desktop;
mod editor;
mod input;
mod jobs;
pub(super) mod log_reader;
mod message;
mod paste_worker;
mod pipe;
mod query_writer;
mod signals;
mod team_fix;
mod terminal;

use std::io::{self, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::{Context, Result, bail};

use super::event::Event;
use super::findings::Findings;
use super::library::Library;
use super::state::{Files, Run, State, View};
use super::text_box::LineBox;
use super::theme::Theme;
use crate::store::indexing::download_host;
use crate::store::layers::CatalogRequest;
use crate::store::queries;
use browser::{Browser, Ending};
use message::Message;
use pipe::Pipe;

pub struct Options<'a> {
    pub request: CatalogRequest,
    pub query: &'a str,
    /// Text to open on, as if it had been pasted.
    pub paste: Option<String>,
    /// Files, folders and archives to open on.
    pub paths: Vec<PathBuf>,
    pub has_color: bool,
    /// Standard input is a command's output, not the keyboard.
    pub is_piped_into: bool,
    /// A signal that was caught before the browser listened for any.
    pub earlier_signal: &'a dyn Fn() -> Option<u8>,
}

/// Returns the signal that ended the browser, if one did.
pub fn run(options: Options) -> Result<Option<u8>> {
    let library = Library::new(options.request.load()?);
    let (sender, messages) = mpsc::channel();
    let pipe = options.is_piped_into.then(|| Pipe::follow(library.clone(), sender.clone()));
    let state = first_state(library, &options, pipe.as_ref());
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

fn first_state(library: Arc<Library>, options: &Options, pipe: Option<&Pipe>) -> State {
    let mut state = State::new(library, Theme::new(options.has_color), download_host());
    state.hits.query = LineBox::new(options.query.trim());
    state.memory.queries = queries::load(&options.request.folder);
    if let Some(pipe) = pipe {
        state.run = Some(Run { findings: Findings::of_lines(pipe.log.clone()), has_ended: false });
        state.view = if options.query.is_empty() { View::Run } else { View::Browse };
    }
    if !options.paths.is_empty() {
        (state.files, state.view) = (Some(Files::of(&options.paths)), View::Files);
    }
    state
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
    terminal::take(!state.is_mouse_off)?;
    if let Some(text) = options.paste {
        let _ = sender.send(Message::Event(Event::Recalled(text)));
    }
    let _reading = input::spawn(sender.clone());
    Browser::new(state, options.request, (pipe, options.paths), sender)?.run(messages)
}
