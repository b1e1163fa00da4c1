//! Regexes, the examples that they must win, and the names of programs and clouds beside them.

use regex::bytes::Regex;

use crate::catalog::records::Record;
use crate::catalog::regexes;
use crate::history::Release;
use crate::knowledge::clouds;
use crate::knowledge::programs::Program;

/// Decodes an example as a line of the first of `programs`, and gives the slug that wins it.
pub trait Judge {
    /// Among the causes.
    fn cause_of(&self, example: &str, programs: &[String]) -> Option<String>;
    /// Among all advice, where `release` printed it.
    fn fix_of(&self, example: &str, programs: &[String], release: Release) -> Option<String>;
}

/// `field` is the one that holds the pattern.
pub fn compile(field: &str, pattern: &str, faults: &mut Vec<String>) -> Option<Regex> {
    let regex = regexes::compile(pattern);
    let regex = regex.map_err(|fault| faults.push(format!("`{field}` {fault}"))).ok()?;
    if regex.is_match(b"") {
        faults.push(format!("`{field}` matches any text"));
    }
    Some(regex)
}

pub fn group_names(regex: Option<&Regex>) -> Vec<String> {
    regex.into_iter().flat_map(Regex::capture_names).flatten().map(String::from).collect()
}

/// Returns the names of the pattern's groups.
pub fn check_cause(
    record: &Record,
    slug: &str,
    judge: &dyn Judge,
    faults: &mut Vec<String>,
) -> Vec<String> {
    let cause = &record.cause;
    let regex = compile("pattern", cause.pattern.as_deref().unwrap_or_default(), faults);
    match cause
        .example
        .as_ref()
        .filter(|_| regex.is_some())
        .map(|it| judge.cause_of(it, &cause.programs))
    {
        Some(None) => faults.push("`example` does not match `pattern`".into()),
        Some(Some(other)) if other != slug && other != record.slug => {
            faults.push(format!("`example` is won by the cause {other}"))
        }
        _ => {}
    }
    group_names(regex.as_ref())
}

pub fn check_names(programs: &[String], cloud: Option<&str>, faults: &mut Vec<String>) {
    let is_unknown = |name: &&String| !Program::all().iter().any(|program| program.is(name));
    let unknown = programs.iter().filter(is_unknown);
    faults.extend(unknown.map(|name| format!("no program is called {name:?}")));
    if let Some(name) = cloud.filter(|name| clouds::names().all(|known| known != *name)) {
        let known = Vec::from_iter(clouds::names()).join(", ");
        faults.push(format!("no cloud is called {name:?}; there are {known}"));
    }
}
