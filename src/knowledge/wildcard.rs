//! The patterns of the knowledge files: plain text with at most two `*`.

/// Whether `pattern` describes the whole of `text`.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, later)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = later.rsplit_once('*').unwrap_or(("", later));
    let inside = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    inside.is_some_and(|inside| inside.contains(middle))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_text() {
        assert!(fits("ip-*.log", "ip-link.log") && fits("*-audit*.log", "api-audit-1.log"));
        assert!(!fits("ip-*.log", "ip-link.txt") && !fits("hosts", "etchosts"));
    }
}
