//! The one key table. The menu and the footer's labels are made from it.

use crossterm::event::KeyCode::{self, Char, F};
use crossterm::event::KeyModifiers;

use crate::tui::action::Action::{self, *};

type Key = (KeyCode, KeyModifiers);

pub struct Binding {
    /// The menu runs the first.
    pub keys: &'static [(Key, Action)],
    /// The keys as the footer, and then as the menu, writes them.
    pub labels: (&'static str, &'static str),
    pub help: &'static str,
}

const fn bind(
    keys: &'static [(Key, Action)],
    labels: (&'static str, &'static str),
    help: &'static str,
) -> Binding {
    Binding { keys, labels, help }
}

const fn plain(code: KeyCode) -> Key {
    (code, KeyModifiers::NONE)
}

const fn shift(code: KeyCode) -> Key {
    (code, KeyModifiers::SHIFT)
}

const fn ctrl(letter: char) -> Key {
    (Char(letter), KeyModifiers::CONTROL)
}

pub const TABLE: &[Binding] = &[
    bind(
        &[(ctrl('k'), CopyCommand)],
        ("^K", "Ctrl-K"),
        "Copy a command of the fix; nothing is run",
    ),
    bind(&[(ctrl('y'), CopyReport)], ("^Y", "Ctrl-Y"), "Copy a Markdown report, secrets masked"),
    bind(&[(plain(F(2)), SaveFix)], ("F2", "F2"), "Save what fixed it for us as a team record"),
    bind(
        &[(plain(F(3)), Narrow)],
        ("F3", "F3"),
        "Browse by topic; filter by node, program, severity",
    ),
    bind(
        &[(plain(F(4)), Relatives)],
        ("F4", "F4"),
        "Step to callers, or to the function's other errors",
    ),
    bind(&[(ctrl('r'), Recall)], ("^R", "Ctrl-R"), "Recall an earlier search or paste"),
    bind(&[(plain(Char(' ')), Fold)], ("Space", "Space"), "Fold or unfold: ▸ other possibilities"),
    bind(&[(ctrl('l'), ZoomLog)], ("^L", "Ctrl-L"), "The log on the whole screen"),
    bind(&[(plain(Char('/')), SearchLog)], ("/", "/"), "Search the log"),
    bind(
        &[(plain(Char('n')), NextMatch(1)), (plain(Char('N')), NextMatch(-1))],
        ("n N", "n  N"),
        "In the log: next or previous match",
    ),
    bind(
        &[(plain(Char(']')), Neighbour(1)), (plain(Char('[')), Neighbour(-1))],
        ("] [", "]  ["),
        "Next or previous occurrence; in the source, error",
    ),
    bind(&[(ctrl('e'), Edit)], ("^E", "Ctrl-E"), "Open the source or the log in your editor"),
    bind(&[(ctrl('o'), OpenSource)], ("^O", "Ctrl-O"), "Open the source's permalink"),
    bind(&[(ctrl('d'), OpenDocs)], ("^D", "Ctrl-D"), "Open the docs, or a bug's pull request"),
    bind(
        &[(ctrl('g'), GetVersion)],
        ("^G", "Ctrl-G"),
        "Get a kops release's source, or cancel that",
    ),
    bind(&[(ctrl('s'), SwitchVersion)], ("^S", "Ctrl-S"), "Switch between indexed kops versions"),
    bind(&[(ctrl('f'), ToggleFindings)], ("^F", "Ctrl-F"), "Between the findings and browsing"),
    bind(&[(ctrl('x'), Warnings)], ("^X", "Ctrl-X"), "Show all notes and warnings"),
    bind(&[(plain(KeyCode::Enter), Enter)], ("Enter", "Enter"), "Zoom the pane; open a fold"),
    bind(&[(plain(KeyCode::Esc), Back)], ("Esc", "Esc"), "Back: close, unzoom, clear, or browse"),
    bind(
        &[(plain(KeyCode::Tab), Focus(1)), (plain(KeyCode::BackTab), Focus(-1))],
        ("Tab", "Tab  Shift-Tab"),
        "Next or previous pane",
    ),
    bind(
        &[(plain(KeyCode::Down), Move(1)), (plain(KeyCode::Up), Move(-1))],
        ("↑↓", "↓  ↑"),
        "Select, or scroll the focused pane",
    ),
    bind(
        &[(plain(KeyCode::Right), Sideways(1)), (plain(KeyCode::Left), Sideways(-1))],
        ("←→", "→  ←"),
        "A hop's other sites; scroll source or log sideways",
    ),
    bind(
        &[(ctrl('n'), Select(1)), (ctrl('p'), Select(-1))],
        ("", "Ctrl-N  Ctrl-P"),
        "Select, from any pane",
    ),
    bind(
        &[(shift(KeyCode::Down), ScrollAdvice(1)), (shift(KeyCode::Up), ScrollAdvice(-1))],
        ("", "Shift-↓  Shift-↑"),
        "Scroll the advice, from any pane",
    ),
    bind(
        &[(plain(KeyCode::PageDown), Page(1)), (plain(KeyCode::PageUp), Page(-1))],
        ("", "PgDn  PgUp"),
        "Move by a page",
    ),
    bind(
        &[(plain(KeyCode::End), Edge(1)), (plain(KeyCode::Home), Edge(-1))],
        ("", "End  Home"),
        "Move to either end",
    ),
    bind(
        &[(ctrl('t'), ToggleMouse)],
        ("^T", "Ctrl-T"),
        "Mouse on or off; off, you can select text",
    ),
    bind(
        // Terminals send Ctrl-/ as either of the last two.
        &[(plain(F(1)), Menu), (plain(Char('?')), Menu), (ctrl('7'), Menu), (ctrl('/'), Menu)],
        ("F1", "F1  ?  Ctrl-/"),
        "This help",
    ),
    bind(&[(ctrl('z'), Suspend)], ("", "Ctrl-Z"), "Suspend"),
    bind(&[(ctrl('c'), Interrupt)], ("", "Ctrl-C"), "Interrupt, a piped command included"),
    bind(&[(ctrl('q'), Quit)], ("^Q", "Ctrl-Q"), "Quit; a piped command goes on running"),
];
