//! Whether an error is one that its program also prints when all is well.

use std::sync::{LazyLock, OnceLock};

use crate::catalog::Signature;
use crate::decode::matching::Occurrence;
use crate::knowledge::programs::Program;
use crate::prefilter::Prefilter;
use crate::text::collapse_spaces;

/// How a health report marks a check that failed.
const FAILED_CHECK: &str = "[-]";

struct Harmless {
    signatures: Vec<Signature>,
    prefilter: Prefilter<6>,
}

impl Harmless {
    /// With those of the programs whose lines stand in its log.
    fn of(program: &'static Program) -> &'static Self {
        static ALL: LazyLock<Vec<OnceLock<Harmless>>> =
            LazyLock::new(|| Program::all().iter().map(|_| OnceLock::new()).collect());
        let position = Program::all().iter().position(|own| own == program).unwrap_or(0);
        ALL[position].get_or_init(|| {
            let patterns =
                [program].into_iter().chain(program.guests()).flat_map(|it| it.harmless.iter());
            let signatures = Vec::from_iter(patterns.map(|it| Signature::new(it, &[], false)));
            let prefilter = Prefilter::new(signatures.iter().map(Signature::literals));
            Self { signatures, prefilter }
        })
    }

    fn fits(&self, text: &str) -> bool {
        let text = collapse_spaces(text);
        self.prefilter.candidates(&text).into_iter().any(|it| self.signatures[it].is_in(&text))
    }
}

/// Of a health report, every failed check must be.
pub fn is_routine(program: &'static Program, found: &Occurrence) -> bool {
    let whole = found.whole();
    let mut failed = whole.lines().filter(|line| line.contains(FAILED_CHECK)).peekable();
    match failed.peek() {
        _ if found.is_fatal() => false,
        Some(_) => failed.all(|check| Harmless::of(program).fits(check)),
        None => Harmless::of(program).fits(&whole),
    }
}
