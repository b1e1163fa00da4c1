//! Whose failure a consequence points to.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::marks::Words;
use super::programs::Program;
use super::wildcard;

/// For each program or group, the slugs of the advice that points to it.
static SUSPECTS: LazyLock<BTreeMap<String, Words>> = super::asset!("suspects.json");

/// One program, or all of a group; none if the advice points to nobody in particular.
pub fn of(slug: &str) -> Vec<&'static Program> {
    let points = |slugs: &Words| slugs.iter().any(|pattern| wildcard::fits(pattern, slug));
    let Some((name, _)) = SUSPECTS.iter().find(|(_, slugs)| points(slugs)) else {
        return Vec::new();
    };
    Program::all().iter().filter(|program| program.is(name)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_suspect_has_a_profile() {
        for name in SUSPECTS.keys() {
            assert!(Program::all().iter().any(|program| program.is(name)), "{name}");
        }
    }
}
