//! The one key table. The footer and the help screen are made from it.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use super::state::{Focus, State, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Forwards if true.
    Focus(bool),
    Move(isize),
    Select(isize),
    Page(isize),
    Edge(isize),
    ScrollAdvice(isize),
    Sideways(isize),
    Enter,
    Back,
    CopyReport,
    CopyCommand,
    OpenSource,
    OpenDocs,
    GetVersion,
    SwitchVersion,
    ToggleRun,
    RawOutput,
    Warnings,
    ToggleMouse,
    Help,
    Suspend,
    Quit,
    Interrupt,
}

type Key = (KeyCode, KeyModifiers);

pub struct Binding {
    keys: &'static [(Key, Action)],
    /// The keys as the footer, and then as the help screen, writes them.
    pub labels: (&'static str, &'static str),
    pub help: &'static str,
    /// Its word in the footer, if it is worth a place there now. Earlier rows get room first.
    pub footer: fn(&State) -> Option<&'static str>,
}

const fn plain(code: KeyCode) -> Key {
    (code, KeyModifiers::NONE)
}

const fn shift(code: KeyCode) -> Key {
    (code, KeyModifiers::SHIFT)
}

const fn ctrl(letter: char) -> Key {
    (KeyCode::Char(letter), KeyModifiers::CONTROL)
}

fn never(_: &State) -> Option<&'static str> {
    None
}

pub const TABLE: &[Binding] = &[
    Binding {
        // Terminals send Ctrl-/ as either of these.
        keys: &[
            (plain(KeyCode::F(1)), Action::Help),
            (plain(KeyCode::Char('?')), Action::Help),
            (ctrl('7'), Action::Help),
            (ctrl('/'), Action::Help),
        ],
        labels: ("F1", "F1  ?  Ctrl-/"),
        help: "This help (? while no text is being typed)",
        footer: |_| Some("help"),
    },
    Binding {
        keys: &[(ctrl('q'), Action::Quit)],
        labels: ("^Q", "Ctrl-Q"),
        help: "Quit; a piped command goes on running",
        footer: |_| Some("quit"),
    },
    Binding {
        keys: &[(plain(KeyCode::Esc), Action::Back)],
        labels: ("Esc", "Esc"),
        help: "Close, unzoom, return to browsing, or clear the search",
        footer: |state| {
            (state.is_zoomed || state.view != View::Browse || state.overlay.is_some())
                .then_some("back")
        },
    },
    Binding {
        keys: &[(ctrl('k'), Action::CopyCommand)],
        labels: ("^K", "Ctrl-K"),
        help: "Copy the advice's command; again for the next. Nothing is run",
        footer: |state| {
            (state.view != View::Browse && !state.detail.commands.is_empty()).then_some("command")
        },
    },
    Binding {
        keys: &[(ctrl('l'), Action::RawOutput)],
        labels: ("^L", "Ctrl-L"),
        help: "The piped command's raw output",
        footer: |state| state.run.is_some().then_some("output"),
    },
    Binding {
        keys: &[(ctrl('f'), Action::ToggleRun)],
        labels: ("^F", "Ctrl-F"),
        help: "Between a piped command's findings and browsing",
        footer: |state| (state.run.is_some() && state.view != View::Run).then_some("findings"),
    },
    Binding {
        keys: &[
            (plain(KeyCode::Tab), Action::Focus(true)),
            (shift(KeyCode::BackTab), Action::Focus(false)),
            (plain(KeyCode::BackTab), Action::Focus(false)),
        ],
        labels: ("Tab", "Tab  Shift-Tab"),
        help: "Next or previous pane",
        footer: |_| Some("focus"),
    },
    Binding {
        keys: &[(plain(KeyCode::Up), Action::Move(-1)), (plain(KeyCode::Down), Action::Move(1))],
        labels: ("↑↓", "↑ ↓"),
        help: "Select, or scroll the focused pane",
        footer: |state| {
            (state.focus != Focus::Paste).then_some(if state.focus == Focus::List {
                "select"
            } else {
                "scroll"
            })
        },
    },
    Binding {
        keys: &[(ctrl('y'), Action::CopyReport)],
        labels: ("^Y", "Ctrl-Y"),
        help: "Copy the record or finding as Markdown, secrets masked",
        footer: |_| Some("copy"),
    },
    Binding {
        keys: &[
            (plain(KeyCode::Left), Action::Sideways(-1)),
            (plain(KeyCode::Right), Action::Sideways(1)),
        ],
        labels: ("←→", "← →"),
        help: "A hop's other possible sites; in the source, scroll sideways",
        footer: |state| (state.detail.sites > 1 && state.focus == Focus::List).then_some("sites"),
    },
    Binding {
        keys: &[(ctrl('o'), Action::OpenSource)],
        labels: ("^O", "Ctrl-O"),
        help: "Open the permalink",
        footer: |_| Some("open"),
    },
    Binding {
        keys: &[(plain(KeyCode::Enter), Action::Enter)],
        labels: ("Enter", "Enter"),
        help: "Zoom the advice or the source; take an offered tag",
        footer: |state| (state.focus != Focus::Paste).then_some("zoom"),
    },
    Binding {
        keys: &[(ctrl('s'), Action::SwitchVersion)],
        labels: ("^S", "Ctrl-S"),
        help: "Switch between indexed kops versions",
        footer: |_| Some("version"),
    },
    Binding {
        keys: &[(ctrl('g'), Action::GetVersion)],
        labels: ("^G", "Ctrl-G"),
        help: "Get a kops version's source and index it, or cancel that",
        footer: |_| Some("get source"),
    },
    Binding {
        keys: &[(ctrl('d'), Action::OpenDocs)],
        labels: ("^D", "Ctrl-D"),
        help: "Open the page of kops's docs",
        footer: |state| state.detail.docs_url.is_some().then_some("docs"),
    },
    Binding {
        keys: &[(ctrl('p'), Action::Select(-1)), (ctrl('n'), Action::Select(1))],
        labels: ("", "Ctrl-P  Ctrl-N"),
        help: "Select, from any pane",
        footer: never,
    },
    Binding {
        keys: &[
            (shift(KeyCode::Up), Action::ScrollAdvice(-1)),
            (shift(KeyCode::Down), Action::ScrollAdvice(1)),
        ],
        labels: ("", "Shift-↑ Shift-↓"),
        help: "Scroll the advice, from any pane",
        footer: never,
    },
    Binding {
        keys: &[
            (plain(KeyCode::PageUp), Action::Page(-1)),
            (plain(KeyCode::PageDown), Action::Page(1)),
            (plain(KeyCode::Home), Action::Edge(-1)),
            (plain(KeyCode::End), Action::Edge(1)),
        ],
        labels: ("", "PgUp PgDn Home End"),
        help: "Move by a page, or to either end",
        footer: never,
    },
    Binding {
        keys: &[(ctrl('x'), Action::Warnings)],
        labels: ("^X", "Ctrl-X"),
        help: "Warnings about record files and indexes",
        footer: never,
    },
    Binding {
        keys: &[(ctrl('t'), Action::ToggleMouse)],
        labels: ("^T", "Ctrl-T"),
        help: "Mouse on or off; off, the terminal selects text",
        footer: never,
    },
    Binding {
        keys: &[(ctrl('z'), Action::Suspend)],
        labels: ("", "Ctrl-Z"),
        help: "Suspend",
        footer: never,
    },
    Binding {
        keys: &[(ctrl('c'), Action::Interrupt)],
        labels: ("", "Ctrl-C"),
        help: "Interrupt, a piped command included",
        footer: never,
    },
];

/// Windows reports AltGr as Ctrl and Alt, with the character that it made. Those keys with a plain
/// letter, digit or space are a chord on every system.
pub fn undo_alt_gr(event: &mut Event) {
    let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
    if let Event::Key(KeyEvent { code: KeyCode::Char(typed), modifiers, .. }) = event
        && modifiers.contains(alt_gr)
        && !(typed.is_ascii_alphanumeric() || *typed == ' ')
    {
        *modifiers -= alt_gr;
    }
}

pub fn action_of(key: KeyEvent) -> Option<Action> {
    // The character already says whether Shift was held.
    let modifiers = if matches!(key.code, KeyCode::Char(_)) {
        key.modifiers - KeyModifiers::SHIFT
    } else {
        key.modifiers
    };
    TABLE
        .iter()
        .flat_map(|binding| binding.keys)
        .find(|(known, _)| *known == (key.code, modifiers))
        .map(|(_, action)| *action)
}

/// The short name of the key for an action, for hints.
pub fn label(action: Action) -> &'static str {
    TABLE
        .iter()
        .find(|binding| binding.keys.iter().any(|(_, own)| *own == action))
        .map_or("", |binding| binding.labels.0)
}
