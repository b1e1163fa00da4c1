//! Following a piped command. Its pipe is read to the end whatever becomes of the browser, since
//! a kops that cannot write dies in the middle of changing a cluster.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::message::Message;
use crate::decode::Session;
use crate::sources;
use crate::text::sanitize;
use crate::tui::event::Event;
use crate::tui::library::Library;
use crate::tui::log::lines::SharedLines;

const KEPT_BYTES: usize = 16 << 20;
const QUEUED_PIECES: usize = 8;
const REPORT_INTERVAL: Duration = Duration::from_millis(50);
/// Left on the screen at the end, since the browser's own screen vanishes.
const PARTING_LINES: usize = 10;

enum Feed {
    /// One more is in the backlog.
    Piece,
    Ended,
    Library(Arc<Library>),
}

/// Text that has been read. It is always either here, in the log, or printed.
#[derive(Default)]
struct Backlog {
    pieces: VecDeque<String>,
    passes_through: bool,
    has_ended: bool,
}

fn lock(backlog: &Mutex<Backlog>) -> MutexGuard<'_, Backlog> {
    backlog.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Drop it once the terminal is restored: the rest is then passed through. Standard input stays
/// locked until that is done.
pub struct Pipe {
    pub log: SharedLines,
    feed: SyncSender<Feed>,
    backlog: Arc<Mutex<Backlog>>,
}

impl Pipe {
    pub fn follow(library: Arc<Library>, messages: Sender<Message>) -> Self {
        let (feed, fed) = mpsc::sync_channel(QUEUED_PIECES);
        let pipe =
            Self { log: SharedLines::default(), feed: feed.clone(), backlog: Arc::default() };
        let (log, backlog) = (pipe.log.clone(), pipe.backlog.clone());
        let follower = Follower { fed, backlog: backlog.clone(), log, messages, has_ended: false };
        std::thread::spawn(move || follower.run(library));
        std::thread::spawn(move || read(&backlog, &feed));
        pipe
    }

    pub fn decode_again(&self, library: Arc<Library>) {
        let _ = self.feed.send(Feed::Library(library));
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        let mut backlog = lock(&self.backlog);
        backlog.passes_through = true;
        if !backlog.has_ended {
            print("kopsdex: the piped command is still running; its output follows. ");
            print("Ctrl-C interrupts it.\n");
        }
        let mut parting = self.log.lock().text_of_last(PARTING_LINES);
        parting.extend(backlog.pieces.drain(..));
        if backlog.has_ended && !parting.is_empty() && !parting.ends_with('\n') {
            parting.push('\n');
        }
        print(&parting);
    }
}

fn read(backlog: &Mutex<Backlog>, feed: &SyncSender<Feed>) {
    let mut input = io::stdin().lock();
    // A pipe that cannot be read has ended, as far as anyone can tell.
    let _ = sources::follow(&mut input, |text| {
        let mut backlog = lock(backlog);
        if backlog.passes_through {
            return print(text);
        }
        backlog.pieces.push_back(text.into());
        drop(backlog);
        let _ = feed.send(Feed::Piece);
    });
    // After a fault in gzip there is more, and the command must not be left waiting.
    let _ = io::copy(&mut input, &mut io::sink());
    lock(backlog).has_ended = true;
    let _ = feed.send(Feed::Ended);
}

/// With the terminal gone the text is dropped, but the pipe is still drained.
fn print(text: &str) {
    let mut out = io::stdout().lock();
    let _ = out.write_all(sanitize(text).as_bytes()).and_then(|()| out.flush());
}

struct Follower {
    fed: Receiver<Feed>,
    backlog: Arc<Mutex<Backlog>>,
    log: SharedLines,
    messages: Sender<Message>,
    has_ended: bool,
}

impl Follower {
    fn run(mut self, library: Arc<Library>) {
        let mut next = Some(library);
        while let Some(library) = next {
            next = self.decode_with(&library);
        }
    }

    /// Returns the library to go on with.
    fn decode_with(&mut self, library: &Arc<Library>) -> Option<Arc<Library>> {
        let (gone, kept) = self.log.lock().replay();
        let mut session = Session::after(gone, library.decoder());
        session.push(&kept);
        drop(kept);
        let (mut is_reported, mut due) = (false, Instant::now());
        loop {
            if !is_reported && Instant::now() >= due {
                let started = Instant::now();
                let event = Event::RunDecoded {
                    library: library.clone(),
                    report: session.report(),
                    has_ended: self.has_ended,
                };
                self.messages.send(Message::Event(event)).ok()?;
                // A flood of errors makes reports slow; most of the time must still go to reading.
                (is_reported, due) =
                    (true, Instant::now() + REPORT_INTERVAL.max(4 * started.elapsed()));
            }
            let wait = if is_reported {
                Duration::MAX
            } else {
                due.saturating_duration_since(Instant::now())
            };
            match self.fed.recv_timeout(wait) {
                Ok(Feed::Piece) => {
                    let mut backlog = lock(&self.backlog);
                    let text = backlog.pieces.pop_front()?;
                    self.log.lock().push(&text);
                    self.log.lock().keep_last(KEPT_BYTES);
                    drop(backlog);
                    session.push(&text);
                }
                Ok(Feed::Ended) => self.has_ended = true,
                Ok(Feed::Library(library)) => return Some(library),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return None,
            }
            is_reported = false;
        }
    }
}
