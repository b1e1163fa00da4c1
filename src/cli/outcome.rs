//! What a command hands back, which becomes the exit status.

/// How a command that did not fail ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Found,
    NothingFound,
    /// It was ended by this signal.
    Signalled(u8),
    /// The wrapped command ended with this status.
    Relayed(u8),
}

impl Outcome {
    pub fn of(has_found: bool) -> Self {
        if has_found { Self::Found } else { Self::NothingFound }
    }
}
