use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::store::Progress;
use crate::text::is_hidden;

#[derive(Clone, Debug)]
enum Move {
    Input(Input),
    Follow(String),
    Versions,
    Progress(u64, Option<u64>),
    JobEnded(Option<String>),
}

fn texts() -> impl Strategy<Value = String> + Clone {
    let pieces = [
        CHAIN,
        "\r",
        "\n",
        "\t",
        " ",
        "世界",
        "e\u{301}",
        "👩‍🔧",
        "\u{202e}",
        "\u{1b}[2J",
        "`",
        "#",
        "hostile",
    ];
    prop::collection::vec(select(pieces.to_vec()), 0..8).prop_map(|pieces| pieces.concat())
}

fn moves() -> impl Strategy<Value = Move> {
    use KeyCode::*;
    let key = |code, modifiers| Move::Input(Input::Key(KeyEvent::new(code, modifiers)));
    let plain = [
        Tab,
        BackTab,
        Enter,
        Esc,
        Up,
        Down,
        Left,
        Right,
        Home,
        End,
        PageUp,
        PageDown,
        Backspace,
        Delete,
        F(1),
        F(2),
        F(3),
        F(4),
    ];
    let kinds = [
        MouseEventKind::ScrollUp,
        MouseEventKind::ScrollDown,
        MouseEventKind::Down(MouseButton::Left),
    ];
    prop_oneof![
        8 => select(plain.to_vec()).prop_map(move |code| key(code, KeyModifiers::NONE)),
        6 => select(vec!['w', '#', '!', ' ', '/', '[', ']', 'n', 'N', '世', '\u{301}'])
            .prop_map(move |c| key(Char(c), KeyModifiers::NONE)),
        4 => prop::char::range('a', 'z').prop_map(move |c| key(Char(c), KeyModifiers::CONTROL)),
        3 => texts().prop_map(|text| Move::Input(Input::Paste(text))),
        2 => (select(kinds.to_vec()), 0..90u16, 0..30u16).prop_map(|(kind, column, row)| {
            let modifiers = KeyModifiers::NONE;
            Move::Input(Input::Mouse(MouseEvent { kind, column, row, modifiers }))
        }),
        1 => texts().prop_map(Move::Follow),
        1 => Just(Move::Versions),
        1 => (0..1u64 << 30, any::<Option<u64>>())
            .prop_map(|(bytes, total)| Move::Progress(bytes, total)),
        1 => prop::option::of(texts()).prop_map(Move::JobEnded),
    ]
}

fn sizes() -> impl Strategy<Value = (u16, u16)> {
    prop_oneof![(1..8u16, 1..8u16), (1..90u16, 1..30u16), (1..220u16, 1..70u16)]
}

proptest! {
    #![proptest_config(crate::seeded(120))]

    #[test]
    fn any_state_draws_cleanly_at_any_size(
        steps in prop::collection::vec((moves(), sizes()), 1..30),
        is_piped: bool,
    ) {
        let mut browser = if is_piped { Browser::piped() } else { Browser::new() };
        for (step, (width, height)) in steps {
            let job = browser.state.jobs_started;
            match step {
                Move::Input(input) => drop(browser.input([input])),
                Move::Follow(text) if is_piped => browser.follow(&text),
                Move::Follow(_) => {}
                Move::Versions => {
                    let event = Event::Versions(vec![("v1.2.3".into(), "old".into())]);
                    browser.receive(event);
                }
                Move::Progress(bytes, total) => {
                    let event = Event::Progress(job, Progress::Downloaded { bytes, total });
                    browser.receive(event);
                }
                Move::JobEnded(fault) => {
                    let event = Event::JobEnded(job, fault.map_or(Ok(LIBRARY.clone()), Err));
                    browser.receive(event);
                }
            }
            let drawn = browser.drawn(width, height);
            let text: String = drawn.buffer().content().iter().map(|cell| cell.symbol()).collect();
            prop_assert!(!text.contains(is_hidden) && !text.contains("[2J"), "{}", drawn);
        }
    }
}
