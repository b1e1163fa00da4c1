//! What a key, or an entry of the menu, asks for. A number is a direction, or a count of steps.

/// More steps than any list has.
pub const TO_THE_END: isize = isize::MAX / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Focus(isize),
    Move(isize),
    Select(isize),
    Page(isize),
    Edge(isize),
    ScrollAdvice(isize),
    Sideways(isize),
    Enter,
    Back,
    Fold,
    Narrow,
    Recall,
    CopyReport,
    CopyCommand,
    SaveFix,
    OpenSource,
    OpenDocs,
    Edit,
    Relatives,
    /// To another occurrence in the log, or another error in the source.
    Neighbour(isize),
    SearchLog,
    NextMatch(isize),
    ZoomLog,
    GetVersion,
    SwitchVersion,
    ToggleFindings,
    Warnings,
    ToggleMouse,
    Menu,
    Suspend,
    Quit,
    Interrupt,
}
