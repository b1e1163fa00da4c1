//! When a finding occurred, on the one axis that all findings share.

use ratatui::style::Style;

use super::spans::{Spans, styled};
use crate::decode::{Finding, Time};
use crate::tui::findings::Findings;
use crate::tui::theme::Theme;

const BARS: [&str; 4] = ["▂", "▃", "▅", "▆"];
const DAY_SECONDS: i32 = 24 * 60 * 60;

fn span(findings: &Findings) -> Option<(Time, Time)> {
    findings.span.filter(|(first, last)| last.since(*first) > 0)
}

/// The times of its two ends.
pub fn axis(findings: &Findings) -> Option<String> {
    let (first, last) = span(findings)?;
    let is_long = last.since(first) >= DAY_SECONDS;
    Some(if is_long { format!("{first} → {last}") } else { format!("{first:#} → {last:#}") })
}

/// Empty if there is nothing to show.
pub fn bars(
    findings: &Findings,
    finding: &Finding,
    cells: usize,
    style: Style,
    theme: &Theme,
) -> Spans {
    let Some((first, last)) = span(findings).filter(|_| !finding.times.is_empty() && cells > 0)
    else {
        return Spans::new();
    };
    let mut counts = vec![0usize; cells];
    for time in &finding.times {
        let cell = time.since(first).max(0) as usize * cells / last.since(first) as usize;
        counts[cell.min(cells - 1)] += 1;
    }
    let cell = |count: usize| match count.checked_ilog2() {
        Some(height) => styled(BARS[(height as usize).min(BARS.len() - 1)], style),
        None => styled("·", theme.faint),
    };
    counts.into_iter().map(cell).collect()
}
