use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::decode::Session;

/// Each template, and how it is printed around a name and an inner error.
const WRAPPERS: [(&str, &str); 5] = [
    (WALL, "preparing wall \"NAME\": INNER"),
    (LID, "the bucket lid is stuck: INNER"),
    (LADDER, "error raising the ladder: INNER"),
    ("rinsing the sanded wall: %w", "rinsing the sanded wall: INNER"),
    ("the supplier answered %q to our order", "the supplier answered QUOTED to our order"),
];
const LEAVES: [(&str, &str); 4] = [
    ("name the wall to work on", "name the wall to work on"),
    (
        "bucket %s holds %d litres, over 100%% of the mixer",
        "bucket NAME holds 21 litres, over 100% of the mixer",
    ),
    (
        "a wall needs at least one coat",
        "spec.coats: Invalid value: \"NAME\": a wall needs at least one coat",
    ),
    (LID, "the bucket lid is stuck: NAME"),
];
const PREFIXES: [&str; 11] = [
    "> ",
    "# ",
    "│ ",
    "  12\t",
    "\u{1b}[0;31m",
    "2026-01-02T03:04:05.678Z ",
    "[2026-01-02 03:04:05] ",
    "Jan 02 03:04:05 ip-10-0-0-1 nodeup[812]: ",
    "[   12.345678] cloud-init[901]: ",
    "[pod/kops-controller-x2/kops-controller] ",
    "##[error]",
];
const MARKS: [&str; 3] = ["", "Error: ", "F0102 03:04:05.000006     812 mixer.go:9] "];
/// What the decoder's rules look for, so that random text gets past its first checks.
const FRAGMENTS: [&str; 26] = [
    "the bucket lid is stuck: ",
    "preparing wall ",
    "the supplier answered ",
    " to our order",
    "Error: ",
    "spec.a",
    ": Invalid value",
    ": Forbidden: ",
    "W0102 03:04:05.1 1 a.go:3] ",
    "panic: ",
    "Usage:",
    "{\"msg\":\"",
    " does not exist",
    "token=",
    "\"",
    "\\",
    "[",
    "]",
    ", ",
    ": ",
    "\n",
    "\t",
    " ",
    "}",
    "é世",
    "\u{1b}[",
];

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn any_chain_under_any_prefixes_decodes_to_itself(
        wrappers in prop::collection::vec(select(&WRAPPERS[..]), 0..5),
        leaf in select(&LEAVES[..]),
        name in "[a-z][a-z0-9./-]{0,20}",
        prefixes in prop::collection::vec(select(&PREFIXES[..]), 0..4),
        mark in select(&MARKS[..]),
        ending in select(&["", "\n", "\r", "\r\n"][..]),
    ) {
        let error = wrappers.iter().rev().fold(leaf.1.to_owned(), |inner, (_, printed)| {
            printed.replace("INNER", &inner).replace("QUOTED", &format!("{inner:?}"))
        });
        let text = format!("{}{mark}{}{ending}", prefixes.concat(), error.replace("NAME", &name));
        let expected: Vec<_> =
            wrappers.iter().chain([&leaf]).map(|(template, _)| *template).collect();
        prop_assert_eq!(chain(&text), expected, "{}", text);
    }

    #[test]
    fn any_bytes_decode_to_clean_text(
        pieces in prop::collection::vec(
            prop_oneof![
                6 => select(&FRAGMENTS[..]).prop_map(|text| text.as_bytes().to_vec()),
                1 => prop::collection::vec(any::<u8>(), 0..8),
            ],
            0..60,
        ),
    ) {
        let mut session = Session::new(&DECODER);
        crate::sources::follow(&pieces.concat()[..], |text| session.push(text)).unwrap();
        for finding in session.report().findings {
            prop_assert!(!finding.text.contains(crate::text::is_hidden) && finding.line > 0);
        }
    }
}
