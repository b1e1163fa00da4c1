//! Which releases can show a given frame in a stack trace.

use super::facts::{FileVersion, Function, Mark};
use super::releases::Releases;
use super::table::{Kind, SHIPPED};
use super::weighing::Fit;

/// `path` and `function` are as Go prints them. `None` for a frame that is not kops's own.
pub fn fit(path: &str, function: &str, line: u32) -> Option<Fit> {
    let is_library = path.contains("vendor/") || (path.contains('@') && !path.contains("kops@"));
    let versions: Vec<FileVersion<Function>> = tails(path)
        .filter(|_| !is_library)
        .find_map(|tail| SHIPPED.get_packed(Kind::Functions, tail))?;
    let names = declared_names(function);
    let (mut exact, mut distances) = (Releases::default(), Vec::new());
    for version in &versions {
        for (first, function) in version.items().filter(|(_, it)| names.contains(&it.name)) {
            if line.checked_sub(first).is_some_and(|offset| function.is_live(offset)) {
                exact |= version.releases;
            }
            let distance = line.abs_diff(line.clamp(first, first + function.line_count()));
            distances.push((distance, version.releases));
        }
    }
    if exact.is_empty() {
        (!distances.is_empty()).then(|| Fit::drifted(&distances))
    } else {
        Some(Fit::Exact(exact))
    }
}

/// The path from each of its steps on, since a build may have happened in any folder.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    const MAX_STEPS: usize = 16;
    let later = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
    [path].into_iter().chain(later).take(MAX_STEPS)
}

/// What the source may call the function: `a/b.(*T[...]).Run.func1` is `T.Run`. An inlined
/// closure has its callers' names first, so only the last two names count.
fn declared_names(function: &str) -> Vec<Mark> {
    let function = function.rsplit('/').next().unwrap_or_default().replace("[...]", "");
    let is_closure = |step: &&str| {
        let stem = step.trim_end_matches(|c: char| c.is_ascii_digit());
        stem.len() < step.len() && matches!(stem, "" | "func" | "gowrap" | "deferwrap")
    };
    let function = function.replace("(*", "").replace(").", ".");
    let function = function.split(['(', '-', ' ']).next().unwrap_or_default();
    let mut steps = function.rsplit('.').filter(|step| !is_closure(step));
    let name = steps.next().unwrap_or_default();
    vec![Mark::of(name), Mark::of(format!("{}.{name}", steps.next().unwrap_or_default()))]
}
