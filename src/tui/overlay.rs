//! The windows that can lie over the main screen.

use super::command::Command;
use super::picker::Picker;
use super::text_box::LineBox;

pub enum Overlay {
    Picker(Picker),
    Warnings,
    /// With the release that Enter alone gets; `None` for the latest.
    AskVersion(LineBox, Option<String>),
    /// For the command's next blank.
    AskBlank(LineBox, Command),
    Failure(String),
}

impl Overlay {
    pub fn line_box(&mut self) -> Option<&mut LineBox> {
        match self {
            Self::Picker(picker) => Some(&mut picker.typed),
            Self::AskVersion(typed, _) | Self::AskBlank(typed, _) => Some(typed),
            Self::Warnings | Self::Failure(_) => None,
        }
    }
}
