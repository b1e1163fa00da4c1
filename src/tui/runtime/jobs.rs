//! Background work: reading files, getting or switching an index, and other programs.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::message::Message;
use super::team_fix::{self, Outcome};
use super::{desktop, editor};
use crate::decode::read_paths;
use crate::history::{Release, Releases};
use crate::store::layers::CatalogRequest;
use crate::store::{DataFolder, Progress, indexes, indexing, now};
use crate::text::{age, counted};
use crate::tui::event::{Edited, Event};
use crate::tui::library::Library;
use crate::tui::team::Draft;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

#[derive(Clone)]
pub struct Jobs {
    folder: DataFolder,
    /// With the index that the user last chose.
    request: Arc<Mutex<CatalogRequest>>,
    messages: Sender<Message>,
    /// The job that is still wanted; zero for none.
    current: Arc<AtomicU64>,
}

fn in_words(fault: anyhow::Error) -> String {
    format!("{fault:#}")
}

impl Jobs {
    pub fn new(request: CatalogRequest, messages: Sender<Message>) -> Self {
        let (folder, request) = (request.folder.clone(), Arc::new(Mutex::new(request)));
        Self { folder, request, messages, current: Arc::default() }
    }

    fn request(&self) -> MutexGuard<'_, CatalogRequest> {
        self.request.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send(&self, event: Event) {
        // The browser may have closed meanwhile.
        let _ = self.messages.send(Message::Event(event));
    }

    fn spawn(&self, work: impl FnOnce(&Self) -> Option<Event> + Send + 'static) {
        let jobs = self.clone();
        std::thread::spawn(move || work(&jobs).map(|event| jobs.send(event)));
    }

    pub fn decode_files(&self, library: Arc<Library>, paths: Vec<PathBuf>) {
        self.spawn(move |jobs| {
            let last_sent = Cell::new(Instant::now());
            let progress = |progress| {
                if last_sent.get().elapsed() >= PROGRESS_INTERVAL {
                    last_sent.set(Instant::now());
                    jobs.send(Event::Reading(progress));
                }
            };
            let read =
                read_paths(library.decoder(), &paths, &mut std::io::empty(), None, &progress);
            Some(Event::FilesDecoded(library, read.map_err(in_words)))
        });
    }

    pub fn cancel(&self) {
        self.current.store(0, Ordering::SeqCst);
    }

    pub fn list_versions(&self) {
        let described = indexes::list(&self.folder).into_iter().map(|stored| {
            let about = stored.about().map(|about| {
                let age = age(now().saturating_sub(about.built_at));
                format!("{}, {age} old", counted(about.sites, "site"))
            });
            (stored.version, about.unwrap_or_else(|_| "unreadable".into()))
        });
        self.send(Event::Versions(described.collect()));
    }

    pub fn download(&self, job: u64, version: Option<String>) {
        self.start(job, move |jobs| {
            // A release never changes, so its index need not be built twice.
            let release = version.as_deref().and_then(Release::named);
            let stored = release.and_then(|it| indexes::find(&jobs.folder, it.tag()).ok());
            if let Some(stored) = stored.filter(|stored| stored.open().is_ok()) {
                return Ok(stored.version);
            }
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
            Ok(indexing::run(&jobs.folder, version.as_deref(), None, &watcher)?.0.version)
        });
    }

    pub fn switch(&self, job: u64, version: String) {
        self.start(job, move |_| Ok(version));
    }

    /// `get` gives the version of a stored index, which is then used.
    fn start(&self, job: u64, get: impl FnOnce(&Self) -> Result<String> + Send + 'static) {
        self.current.store(job, Ordering::SeqCst);
        self.spawn(move |jobs| {
            let library = get(jobs).and_then(|version| {
                let request = jobs.request().with_index(version.clone());
                let library = load(&request)?;
                ensure!(library.version().is_some(), "{}", library.catalog.warnings.join("\n"));
                ensure!(jobs.current.load(Ordering::SeqCst) == job, "cancelled");
                // In a read-only data folder the choice still holds until the browser closes.
                let _ = indexes::select(&jobs.folder, &version);
                *jobs.request() = request;
                Ok(library)
            });
            Some(Event::JobEnded(job, library.map_err(in_words)))
        });
    }

    pub fn fit_index(&self, releases: Releases, in_use: Option<String>) {
        self.spawn(move |jobs| {
            let usual = jobs.request().clone();
            let request = usual.with_index_for(&releases).unwrap_or(usual);
            let wanted = request.kops_index().ok()??.version;
            let library = (Some(&wanted) != in_use.as_ref()).then(|| load(&request).ok())??;
            let notice = format!("Using the index of kops {}.", library.version()?);
            Some(Event::Reloaded(library, notice))
        });
    }

    pub fn open(&self, url: String) {
        self.spawn(move |_| (!desktop::open(&url)).then_some(Event::OpenFailed(url)));
    }

    /// The terminal must have been given back.
    pub fn edit(&self, edited: Edited, in_use: Option<String>) {
        self.spawn(move |jobs| {
            let event = match edited {
                Edited::File { path, line } => editor::open(Path::new(&path), line).map(|()| None),
                Edited::Copy { name, text, line } => {
                    editor::open_copy(&name, &text, line).map(|after| {
                        let is_changed = after.trim() != text.trim();
                        is_changed
                            .then(|| Event::Notice("That was a copy; changes are not kept.".into()))
                    })
                }
                Edited::Fix(draft, form) => jobs.save_fix(draft, form, in_use).map(Some),
            };
            let _ = jobs.messages.send(Message::EditorEnded);
            event.unwrap_or_else(|fault| Some(Event::Failure(in_words(fault))))
        });
    }

    fn save_fix(
        &self,
        draft: Draft,
        form: Option<String>,
        in_use: Option<String>,
    ) -> Result<Event> {
        Ok(match team_fix::write(&self.folder, draft.clone(), form)? {
            Outcome::Abandoned => {
                Event::Notice("Nothing new was written, so nothing was saved.".into())
            }
            Outcome::Refused(form, fault) => Event::FixRefused(draft, form, in_words(fault)),
            Outcome::Saved(path) => {
                let usual = self.request().clone();
                let request = in_use.map_or(usual.clone(), |version| usual.with_index(version));
                Event::Reloaded(load(&request)?, format!("Saved as {}", path.display()))
            }
        })
    }
}

fn load(request: &CatalogRequest) -> Result<Arc<Library>> {
    let library = Library::new(request.load()?);
    library.searcher.prepare();
    library.searcher.prepare_quotes();
    Ok(library)
}
