//! The thread that decodes pastes, so that a large one never holds up the keys.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::message::Message;
use crate::decode::Session;
use crate::tui::event::Event;
use crate::tui::library::Library;
use crate::tui::log::lines::Lines;

/// Between pieces of this size, a newer paste takes over.
const PIECE_BYTES: usize = 128 * 1024;
/// All of the largest paste, unless it is mostly line breaks.
const KEPT_BYTES: usize = 128 << 20;

pub type Request = (Arc<Library>, String);

pub fn spawn(first: Arc<Library>, messages: Sender<Message>) -> Sender<Request> {
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        // Warmed up before the first key or paste, which then need not wait.
        first.searcher.prepare();
        first.decoder().warm_up();
        first.searcher.prepare_quotes();
        drop(first);
        let mut next = requests.recv().ok();
        while let Some(request) = next {
            next = decode(request, &requests, &messages).or_else(|| requests.recv().ok());
        }
    });
    sender
}

/// Returns the newer request that it gave way to, if any.
fn decode(
    (library, text): Request,
    requests: &Receiver<Request>,
    messages: &Sender<Message>,
) -> Option<Request> {
    let mut session = Session::new(library.decoder());
    let mut lines = Lines::default();
    let mut rest = text.as_str();
    while !rest.is_empty() {
        if let Some(newer) = requests.try_iter().last() {
            return Some(newer);
        }
        let (piece, later) = rest.split_at(rest.ceil_char_boundary(PIECE_BYTES));
        session.push(piece);
        lines.push(piece);
        lines.keep_last(KEPT_BYTES);
        rest = later;
    }
    let event = Event::PasteDecoded(library.clone(), session.into_report(), lines.into());
    let _ = messages.send(Message::Event(event));
    None
}
