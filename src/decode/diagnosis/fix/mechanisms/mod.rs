//! Advice that is worked out from the history and the text, where an entry could only be general.
//! Each mechanism answers only where the facts bear it out.

mod commands;
mod components;
mod crash;
mod flags;
mod iam;
mod kubernetes;
mod signs;
mod skew;
mod spec;
mod typed;
mod zones;

use signs::Signs;

use super::candidate::Candidate;
use super::situation::Situation;

type Mechanism = fn(Situation, &Signs) -> Option<Candidate>;

/// A slip in the subcommand comes first, since every later complaint follows from it.
const FOR_THE_COMMAND_LINE: [Mechanism; 9] = [
    commands::mistyped,
    commands::skewed,
    flags::refused,
    flags::split_list,
    zones::refused,
    spec::field,
    spec::machine_type,
    spec::feature_flag,
    kubernetes::unsupported,
];

pub fn candidate(situation: Situation) -> Option<Candidate> {
    let signs = Signs::of(situation.whole);
    let of_command_line = || FOR_THE_COMMAND_LINE.iter().find_map(|it| it(situation, &signs));
    crash::candidate(situation)
        .or_else(|| components::candidate(situation, &signs))
        .or_else(|| iam::candidate(situation, &signs))
        .or_else(|| situation.may_be_command_line().then(of_command_line)?)
}
