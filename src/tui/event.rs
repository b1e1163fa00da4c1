//! What reaches the state, and what the state asks of the world.

use std::sync::Arc;
use std::time::Instant;

use super::library::Library;
use crate::decode::Report;
use crate::store::Progress;

pub enum Event {
    /// Terminal events that arrived together, and when.
    Input(Vec<crossterm::event::Event>, Instant),
    PasteDecoded(Arc<Library>, Report),
    RunDecoded {
        library: Arc<Library>,
        report: Report,
        has_ended: bool,
    },
    /// The indexed versions, each with a description.
    Versions(Vec<(String, String)>),
    /// Of the job with this number.
    Progress(u64, Progress),
    JobEnded(u64, Result<Arc<Library>, String>),
    /// No program could open this link.
    OpenFailed(String),
    /// Only the terminal was asked to copy, and it does not say whether it did.
    NoSystemClipboard,
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    Quit,
    /// Ctrl-C
    Interrupt,
    /// Ctrl-Z
    Suspend,
    Copy(String),
    Open(String),
    CaptureMouse(bool),
    /// Decode what is now pasted.
    DecodePaste,
    /// The library has changed.
    DecodeRunAgain,
    ListVersions,
    /// `version` is `None` for the latest release.
    Download {
        job: u64,
        version: Option<String>,
    },
    Switch {
        job: u64,
        version: String,
    },
    CancelJob,
}
