//! The thread that reads a file's lines again for the log pane, and searches whole files.

use std::collections::VecDeque;
use std::num::NonZero;
use std::path::Path;
use std::sync::mpsc::{self, Sender};

use anyhow::{Context, Result};

use super::message::Message;
use crate::sources::{Reading, Source, excerpt};
use crate::tui::event::Event;
use crate::tui::log::lines::{Lines, SharedLines};
use crate::tui::log::view::{Seek, Window};

const MAX_KEPT_BYTES: usize = 32 << 20;
/// The rest of a longer line is not searched.
const MAX_LINE_BYTES: usize = 64 * 1024;

/// The window to show, and those that the next key is likely to want.
pub type Request = (Window, Vec<Window>);

pub fn spawn(messages: Sender<Message>) -> Sender<Request> {
    let (sender, requests) = mpsc::channel::<Request>();
    std::thread::spawn(move || {
        let (mut kept, mut ahead) = (Kept::default(), Vec::new());
        loop {
            let request = match requests.try_iter().last() {
                Some(latest) => latest,
                None if let Some(window) = ahead.pop() => {
                    let _ = kept.get(&window);
                    continue;
                }
                None => match requests.recv() {
                    Ok(request) => request,
                    Err(_) => return,
                },
            };
            let window;
            (window, ahead) = request;
            // Reading an archive ahead could keep the next request waiting for seconds.
            ahead.retain(|window| Path::new(&window.file).is_file());
            let lines = kept.get(&window).map_err(|fault| format!("{fault:#}"));
            let _ = messages.send(Message::Event(Event::LogRead(window, lines)));
        }
    });
    sender
}

/// The latest last.
#[derive(Default)]
struct Kept(VecDeque<(Window, SharedLines, usize)>);

impl Kept {
    fn get(&mut self, window: &Window) -> Result<SharedLines> {
        if let Some((_, lines, _)) = self.0.iter().find(|(kept, ..)| kept == window) {
            return Ok(lines.clone());
        }
        let lines = read(window)?;
        let (bytes, lines) = (lines.bytes(), SharedLines::from(lines));
        self.0.push_back((window.clone(), lines.clone(), bytes));
        while self.0.iter().map(|(.., bytes)| bytes).sum::<usize>() > MAX_KEPT_BYTES {
            self.0.pop_front();
        }
        Ok(lines)
    }
}

pub fn read(window: &Window) -> Result<Lines> {
    let (first, last) = window.lines().into_inner();
    // One line too many tells whether the file goes on.
    let mut numbered = excerpt::read(&window.file, first..=last.saturating_add(1))?;
    let has_more = numbered.pop_if(|(number, _)| *number > last).is_some();
    Ok(Lines::of_file(numbered, has_more))
}

pub fn seek(file: String, seek: Seek, messages: Sender<Message>) {
    std::thread::spawn(move || {
        let found = find(&file, &seek).map_err(|fault| format!("{fault:#}"));
        let _ = messages.send(Message::Event(Event::LogSought(seek, found)));
    });
}

pub fn find(name: &str, seek: &Seek) -> Result<Option<u64>> {
    let file = Path::new(name).ancestors().find(|path| path.is_file());
    let paths = [file.with_context(|| format!("cannot read {name} again"))?.into()];
    let (workers, mut found) = (NonZero::<usize>::MIN, None);
    let reading =
        Reading { paths: &paths, standard_input: &mut std::io::empty(), workers, progress: &drop };
    let each = |source: Source| (source.name == name).then(|| nearest(source, seek)).flatten();
    reading.run(each, |line| found = found.or(line))?;
    Ok(found)
}

fn nearest(pieces: impl Iterator<Item = String>, seek: &Seek) -> Option<u64> {
    let (mut line, mut number, mut found) = (String::new(), 1, None);
    for piece in pieces {
        for part in piece.split_inclusive('\n') {
            if seek.covers(number) {
                line += &part[..part.floor_char_boundary(MAX_LINE_BYTES - line.len())];
                found = if seek.needle.is_in(&line) { Some(number) } else { found };
            }
            let is_settled = if seek.is_forwards { found.is_some() } else { !seek.covers(number) };
            if is_settled {
                return found;
            }
            if part.ends_with('\n') {
                number += 1;
                line.clear();
            }
        }
    }
    found
}
