//! Following a piped command. Its pipe is read to the end whatever becomes of the browser, since
//! a kops that cannot write dies in the middle of changing a cluster.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::message::Message;
use crate::decode::Session;
use crate::decode::input::read_text;
use crate::text::sanitize;
use crate::tui::event::Event;
use crate::tui::library::Library;
use crate::tui::raw_log::SharedLog;

const QUEUED_PIECES: usize = 8;
const REPORT_INTERVAL: Duration = Duration::from_millis(50);
/// Left on the screen at the end, since the browser's own screen vanishes.
const PARTING_LINES: usize = 10;

enum Feed {
    Text(String),
    Ended,
    Library(Arc<Library>),
}

pub struct Pipe {
    pub log: SharedLog,
    feed: SyncSender<Feed>,
    reader: JoinHandle<()>,
    /// Held while output is passed on, so that the parting lines come first.
    passes_through: Arc<Mutex<bool>>,
    has_ended: Arc<AtomicBool>,
}

impl Pipe {
    pub fn follow(library: Arc<Library>, messages: Sender<Message>) -> Self {
        let (feed, fed) = mpsc::sync_channel(QUEUED_PIECES);
        let (log, passes_through, has_ended) =
            (SharedLog::default(), Arc::new(Mutex::new(false)), Arc::new(AtomicBool::new(false)));
        let follower = Follower { fed, log: log.clone(), messages, has_ended: false };
        std::thread::spawn(move || follower.run(library));
        let reader = std::thread::spawn({
            let (feed, passes_through, has_ended) =
                (feed.clone(), passes_through.clone(), has_ended.clone());
            move || {
                // A pipe that cannot be read has ended, as far as anyone can tell.
                let _ = read_text(io::stdin().lock(), |text| {
                    if *passes_through.lock().unwrap_or_else(PoisonError::into_inner) {
                        print(text);
                    } else {
                        let _ = feed.send(Feed::Text(text.into()));
                    }
                });
                has_ended.store(true, Ordering::SeqCst);
                let _ = feed.send(Feed::Ended);
            }
        });
        Self { log, feed, reader, passes_through, has_ended }
    }

    pub fn decode_again(&self, library: Arc<Library>) {
        let _ = self.feed.send(Feed::Library(library));
    }

    /// Call once the terminal is restored. Returns when the command has ended.
    pub fn pass_rest_through(self) {
        {
            let mut passes_through =
                self.passes_through.lock().unwrap_or_else(PoisonError::into_inner);
            *passes_through = true;
            self.log
                .lock()
                .last_lines(PARTING_LINES)
                .for_each(|(_, line)| print(&format!("{line}\n")));
            if !self.has_ended.load(Ordering::SeqCst) {
                print(
                    "kopsdex: the piped command is still running; its output follows. Ctrl-C interrupts it.\n",
                );
            }
        }
        let _ = self.reader.join();
    }
}

/// With the terminal gone the text is dropped, but the pipe is still drained.
fn print(text: &str) {
    let mut out = io::stdout().lock();
    let _ = out.write_all(sanitize(text).as_bytes()).and_then(|()| out.flush());
}

struct Follower {
    fed: Receiver<Feed>,
    log: SharedLog,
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
                Ok(Feed::Text(text)) => {
                    self.log.lock().push(&text);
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
