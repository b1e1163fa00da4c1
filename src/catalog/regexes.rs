//! Regexes that come from record files, and their limits.

use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::ast::parse::Parser;

use super::steps::Values;

const MAX_PATTERN_BYTES: usize = 4096;
const MAX_COMPILED_BYTES: usize = 2 << 20;

/// The fault reads on from the field's name. Compiling is slow, and only braces make a short
/// pattern large.
pub fn check(pattern: &str) -> Result<(), String> {
    check_length(pattern)?;
    if pattern.contains('{') { compile(pattern).map(drop) } else { check_syntax(pattern) }
}

fn check_length(pattern: &str) -> Result<(), String> {
    match pattern.len() {
        ..=MAX_PATTERN_BYTES => Ok(()),
        _ => Err(format!("is over the limit of {MAX_PATTERN_BYTES} bytes")),
    }
}

fn check_syntax(pattern: &str) -> Result<(), String> {
    Parser::new()
        .parse(pattern)
        .map(drop)
        .map_err(|error| format!("is not a valid regex: {}", error.kind()))
}

pub fn compile(pattern: &str) -> Result<Regex, String> {
    check_length(pattern)?;
    // Unicode classes make compiling many times slower, so they are used only where needed.
    let build = |unicode: bool| {
        RegexBuilder::new(pattern).unicode(unicode).size_limit(MAX_COMPILED_BYTES).build()
    };
    build(false).or_else(|_| build(true)).map_err(|error| match error {
        regex::Error::CompiledTooBig(_) => "is over the limit of 2 MiB when compiled".into(),
        other => {
            let report = other.to_string();
            let reason = report.lines().last().unwrap_or_default();
            format!("is not a valid regex: {}", reason.trim_start_matches("error: "))
        }
    })
}

/// Where `regex` matches, and what its named groups hold there.
pub fn named_groups(regex: &Regex, text: &str) -> Option<(Range<usize>, Values)> {
    let captures = regex.captures(text.as_bytes())?;
    let values = regex.capture_names().flatten().filter_map(|name| {
        Some((name.into(), String::from_utf8_lossy(captures.name(name)?.as_bytes()).into()))
    });
    Some((captures.get(0)?.range(), values.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_what_is_over_the_limits() {
        assert!(compile(&"a".repeat(5000)).unwrap_err().contains("4096 bytes"));
        assert!(check("((a{1000}){1000}){1000}").unwrap_err().contains("2 MiB"));
        assert!(compile(r"\p{Greek}").unwrap().is_match("α".as_bytes()));
    }
}
