//! Handing sources to worker threads, and their results back in order.

use std::collections::VecDeque;
use std::io::Read;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail, ensure};

use super::folders::{self, is_standard_input};
use super::limits::{Budget, LIMITS, Limits};
use super::unpack::{Sink, Unpacker};

/// How far reading may run ahead of one worker: about 4 MiB.
const QUEUED_PIECES: usize = 16;
/// Results that may wait for an earlier one, for each worker.
const WAITING_RESULTS: usize = 8;

/// One stream of text, as an iterator over large pieces that may end in the middle of a line.
/// Dropping it early spares the reading of the rest.
pub struct Source {
    /// The path as the user would open it, with a member after its archive's name.
    pub name: String,
    pieces: Receiver<String>,
}

impl Iterator for Source {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        self.pieces.recv().ok()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub sources: usize,
    /// Of text.
    pub bytes: u64,
}

pub struct Reading<'a> {
    /// Files, folders and archives; `-` is `standard_input`.
    pub paths: &'a [PathBuf],
    pub standard_input: &'a mut dyn Read,
    /// With one, the sources are taken strictly in turn.
    pub workers: NonZero<usize>,
    pub progress: &'a dyn Fn(Progress),
}

type Job<T> = (Source, SyncSender<T>);

impl Reading<'_> {
    /// Calls `each` with every source, on the workers, and `fold` with each result, on this
    /// thread, in a fixed order: paths as given, folders and zips by name, tars as stored.
    ///
    /// Returns what was not read, or not to its end; names in that are foreign text.
    /// Fails if a path does not exist, past a limit, and if nothing at all could be read.
    pub fn run<T: Send>(
        self,
        each: impl Fn(Source) -> T + Sync,
        mut fold: impl FnMut(T),
    ) -> Result<Vec<String>> {
        let Self { paths, standard_input, workers, progress } = self;
        let mut done = Progress::default();
        let warnings = std::thread::scope(|scope| {
            let (jobs, queue) = mpsc::sync_channel::<Job<T>>(1);
            // Only workers hold the queue, so sending fails rather than waits if all have panicked.
            for queue in std::iter::repeat_n(Arc::new(Mutex::new(queue)), workers.get()) {
                let each = &each;
                scope.spawn(move || {
                    while let Some((source, result)) = next_job(&queue) {
                        let _ = result.send(each(source));
                    }
                });
            }
            let mut results = VecDeque::new();
            let warnings = in_turn(paths, standard_input, LIMITS, None, &mut |name, text| {
                let (feed, pieces) = mpsc::sync_channel(QUEUED_PIECES);
                let (result, awaited) = mpsc::sync_channel(1);
                let _ = jobs.send((Source { name: name.into(), pieces }, result));
                results.push_back(awaited);
                done.sources += 1;
                for piece in text {
                    done.bytes += piece.len() as u64;
                    progress(done);
                    if feed.send(piece).is_err() {
                        break;
                    }
                }
                drop(feed);
                let excess = results.len().saturating_sub(WAITING_RESULTS * workers.get());
                results.drain(..excess).flatten().for_each(&mut fold);
            });
            results.into_iter().flatten().for_each(&mut fold);
            warnings
        })?;
        if done.sources == 0 {
            ensure!(!warnings.is_empty(), "found no text there; name a log, or a folder of logs");
            bail!("nothing could be read: {}", warnings[0]);
        }
        Ok(warnings)
    }
}

fn next_job<T>(queue: &Mutex<Receiver<Job<T>>>) -> Option<Job<T>> {
    queue.lock().ok()?.recv().ok()
}

/// Gives every source, or `only` one, to `sink` on this thread. Returns the warnings.
pub(super) fn in_turn(
    paths: &[PathBuf],
    standard_input: &mut dyn Read,
    limits: Limits,
    only: Option<&str>,
    sink: Sink,
) -> Result<Vec<String>> {
    let (budget, mut warnings) = (Budget::new(limits), Vec::new());
    let files = folders::list(paths, &budget, &mut warnings)?;
    let mut unpacker = Unpacker { budget: &budget, sink, only, warnings: &mut warnings };
    for file in files {
        if is_standard_input(&file.path) {
            unpacker.standard_input(standard_input);
        } else {
            unpacker.file(&file.path, file.is_named);
        }
        if let Some(reason) = budget.refusal() {
            bail!("stopped reading {}: {reason}", file.path.display());
        }
    }
    Ok(warnings)
}
