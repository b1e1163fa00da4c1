//! What a call reads: its words as text, or paths, of which `-` is standard input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::sources::is_standard_input;

pub enum Input {
    Text(String),
    Paths(Vec<PathBuf>),
}

impl Input {
    /// Words that all name existing files or folders are paths; no words are standard input.
    pub fn of(words: &[OsString], files: &[PathBuf]) -> Self {
        let is_path = |word: &OsString| word == "-" || Path::new(word).exists();
        match (words, files) {
            ([], []) => Self::Paths(vec!["-".into()]),
            ([], _) => Self::Paths(files.to_vec()),
            _ if words.iter().all(is_path) => Self::Paths(words.iter().map(Into::into).collect()),
            _ => Self::Text(joined(words)),
        }
    }

    pub fn has_standard_input(&self) -> bool {
        matches!(self, Self::Paths(paths) if paths.iter().any(|path| is_standard_input(path)))
    }
}

pub fn joined(words: &[OsString]) -> String {
    words.join(" ".as_ref()).to_string_lossy().into()
}
