//! What reaches the state, and what the state asks of the world.

use std::sync::Arc;
use std::time::Instant;

use super::library::Library;
use super::log::lines::SharedLines;
use super::log::view::{Seek, Window};
use super::team::Draft;
use crate::decode::Report;
use crate::history::Releases;
use crate::{sources, store};

pub enum Event {
    /// Terminal events that arrived together, and when.
    Input(Vec<crossterm::event::Event>, Instant),
    /// Text that the command line gave, as if it had been pasted.
    Recalled(String),
    PasteDecoded(Arc<Library>, Report, SharedLines),
    RunDecoded {
        library: Arc<Library>,
        report: Report,
        has_ended: bool,
    },
    Reading(sources::Progress),
    /// With a warning for each file that was not read to its end.
    FilesDecoded(Arc<Library>, Result<(Report, Vec<String>), String>),
    LogRead(Window, Result<SharedLines, String>),
    LogSought(Seek, Result<Option<u64>, String>),
    /// The indexed versions, each with a description.
    Versions(Vec<(String, String)>),
    /// Of the job with this number.
    Progress(u64, store::Progress),
    JobEnded(u64, Result<Arc<Library>, String>),
    /// With what to tell the user.
    Reloaded(Arc<Library>, String),
    /// The form as the user left it, and why it was not saved.
    FixRefused(Draft, String, String),
    Notice(String),
    Failure(String),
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
    Edit(Edited),
    CaptureMouse(bool),
    RememberQuery(String),
    /// Decode what is now pasted.
    DecodePaste,
    /// The library has changed.
    DecodeRunAgain,
    DecodeFiles,
    /// With the windows that the next key is likely to want.
    ReadLog(Window, Vec<Window>),
    SeekInFile(String, Seek),
    ListVersions,
    /// Use a stored index that fits these releases better, if there is one.
    FitIndex(Releases),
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

/// What is opened in the user's editor.
#[derive(Debug, PartialEq)]
pub enum Edited {
    /// Changes to it are not kept.
    Copy {
        name: String,
        text: String,
        line: u64,
    },
    File {
        path: String,
        line: u64,
    },
    /// With the form of an earlier attempt.
    Fix(Draft, Option<String>),
}
