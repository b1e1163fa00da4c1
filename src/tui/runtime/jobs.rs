//! Background work that the user starts: getting or switching an index, and opening a link.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::desktop;
use super::message::Message;
use crate::store::layers::CatalogRequest;
use crate::store::{Progress, indexes, indexing, now};
use crate::text::{age, counted};
use crate::tui::event::Event;
use crate::tui::library::Library;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

#[derive(Clone)]
pub struct Jobs {
    request: CatalogRequest,
    messages: Sender<Message>,
    /// The job that is still wanted; zero for none.
    current: Arc<AtomicU64>,
}

impl Jobs {
    pub fn new(request: CatalogRequest, messages: Sender<Message>) -> Self {
        Self { request, messages, current: Arc::default() }
    }

    fn send(&self, event: Event) {
        // The browser may have closed meanwhile.
        let _ = self.messages.send(Message::Event(event));
    }

    pub fn cancel(&self) {
        self.current.store(0, Ordering::SeqCst);
    }

    pub fn list_versions(&self) {
        let described = indexes::list(&self.request.folder).into_iter().map(|stored| {
            let about = stored.about().map(|about| {
                format!(
                    "{}, {} old",
                    counted(about.sites, "site"),
                    age(now().saturating_sub(about.built_at))
                )
            });
            (stored.version, about.unwrap_or_else(|_| "unreadable".into()))
        });
        self.send(Event::Versions(described.collect()));
    }

    pub fn download(&self, job: u64, version: Option<String>) {
        self.start(job, move |jobs| {
            // When a download's, and a parser's, progress was last passed on.
            let last_sent: Mutex<[Option<Instant>; 2]> = Mutex::default();
            let watcher = |progress: Progress| {
                ensure!(jobs.current.load(Ordering::SeqCst) == job, "cancelled");
                let mut last_sent = last_sent.lock().unwrap_or_else(PoisonError::into_inner);
                let last = &mut last_sent[usize::from(matches!(progress, Progress::Parsed { .. }))];
                if last.is_none_or(|last| last.elapsed() >= PROGRESS_INTERVAL) {
                    *last = Some(Instant::now());
                    jobs.send(Event::Progress(job, progress));
                }
                Ok(())
            };
            jobs.load(
                indexing::run(&jobs.request.folder, version.as_deref(), None, &watcher)?.0.version,
            )
        });
    }

    pub fn switch(&self, job: u64, version: String) {
        self.start(job, move |jobs| {
            let library = jobs.load(version.clone())?;
            // In a read-only data folder the choice still holds until the browser closes.
            let _ = indexes::select(&jobs.request.folder, &version);
            Ok(library)
        });
    }

    fn load(&self, version: String) -> Result<Arc<Library>> {
        let catalog = self.request.with_index(version).load()?;
        if catalog.index().is_none() {
            bail!("{}", catalog.warnings.join("\n"));
        }
        Ok(Library::new(catalog))
    }

    fn start(&self, job: u64, work: impl FnOnce(&Self) -> Result<Arc<Library>> + Send + 'static) {
        self.current.store(job, Ordering::SeqCst);
        let jobs = self.clone();
        std::thread::spawn(move || {
            jobs.send(Event::JobEnded(job, work(&jobs).map_err(|fault| format!("{fault:#}"))))
        });
    }

    pub fn open(&self, url: String) {
        let jobs = self.clone();
        std::thread::spawn(move || {
            if !desktop::open(&url) {
                jobs.send(Event::OpenFailed(url));
            }
        });
    }
}
