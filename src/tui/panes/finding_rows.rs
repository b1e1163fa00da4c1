//! The rows of findings: the diagnosis, and beneath it the words that were printed.

use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::spans::{Spans, apart, blank, fit, hanging, styled, width_of, wrap};
use super::timeline;
use crate::catalog::place_label;
use crate::decode::{Finding, MatchKind};
use crate::message::Role;
use crate::message::scope::file_name_of;
use crate::present::finding::span;
use crate::text::{counted, grouped, one_line, shortened};
use crate::tui::findings::{Findings, Fold, Item, Part, wording};
use crate::tui::state::{State, View};
use crate::tui::theme::Theme;

const MAX_TEXT_CHARS: usize = 600;
/// In a narrower pane the places are left to the source pane, and the chain is indented less.
const WIDE: usize = 50;
const MAX_TIMELINE_CELLS: usize = 24;
const MAX_CAUSE_ROWS: usize = 5;
const MAX_NODE_CHARS: usize = 16;

struct Rows<'a> {
    theme: &'a Theme,
    width: usize,
    /// Of the selection, or plain.
    style: Style,
}

pub fn lines(
    state: &State,
    findings: &Findings,
    item: usize,
    width: usize,
    style: Style,
) -> Vec<Spans> {
    let theme = &state.theme;
    let (position, part, is_nested) = match &findings.items[item] {
        Item::Finding { position, part, is_nested } => (*position, *part, *is_nested),
        Item::Fold(fold, inside) => {
            let sign = if findings.is_open(*fold) { '▾' } else { '▸' };
            let (indent, text) = match fold {
                Fold::Consequences(_) => (2, wording::consequences(inside.len())),
                Fold::Noise => (0, wording::noise(inside.len())),
            };
            let row =
                vec![blank(indent), styled(format!("{sign} {text}"), theme.accent.patch(style))];
            let gap = (*fold == Fold::Noise && item > 0).then(Vec::new);
            return gap.into_iter().chain([fit(row, width)]).collect();
        }
    };
    let (finding, indent) = (&findings.report.findings[position], 2 * usize::from(is_nested));
    let rows = Rows { theme, width: width.saturating_sub(indent), style };
    let lines = match part {
        Part::Heading => rows.heading(findings, finding, state.view == View::Files, is_nested),
        Part::Hop(depth) => rows.hop(finding, depth),
        Part::Cause => {
            let text = finding.cause.as_ref().map_or("", |cause| &cause.text);
            let text = ending(text, width.saturating_sub(8) * (MAX_CAUSE_ROWS - 1));
            let printed = rows.printed(&text, theme.error);
            rows.branch(finding.chain.len(), printed, "root cause", MAX_CAUSE_ROWS)
        }
        Part::Frame(depth) => {
            let frame = &finding.frames[depth];
            let place = place_label(file_name_of(&frame.file_path), Some(frame.line_number));
            let lead = if depth == 0 { "in " } else { "from " };
            let text = vec![styled(lead, theme.faint), styled(one_line(&frame.function), style)];
            vec![apart([vec![blank(4)], text].concat(), vec![rows.note(&place)], rows.width)]
        }
    };
    // A blank line parts the findings.
    let gap = (part == Part::Heading && item > 0 && !is_nested).then(Vec::new);
    gap.into_iter()
        .chain(lines.into_iter().map(|row| [vec![blank(indent)], row].concat()))
        .collect()
}

impl Rows<'_> {
    fn note(&self, text: &str) -> ratatui::text::Span<'static> {
        styled(one_line(text), self.theme.faint)
    }

    fn printed(&self, text: &str, style: Style) -> Spans {
        vec![styled(one_line(&shortened(text, MAX_TEXT_CHARS)), style.patch(self.style))]
    }

    fn heading(
        &self,
        findings: &Findings,
        finding: &Finding,
        is_file: bool,
        is_nested: bool,
    ) -> Vec<Spans> {
        let (theme, room) = (self.theme, self.width.saturating_sub(2));
        let (dot, color, weight) = match finding.role {
            Role::Root => ("● ", theme.severity(finding.severity), theme.strong),
            Role::Symptom => ("○ ", theme.severity(finding.severity), self.style),
            Role::Noise => ("○ ", theme.faint, self.style),
        };
        let title =
            wrap(&[styled(wording::title(finding), weight)], room, if is_nested { 1 } else { 3 });
        let mut rows: Vec<Spans> = hanging(styled(dot, color), title).collect();
        let bars =
            timeline::bars(findings, finding, (room / 4).min(MAX_TIMELINE_CELLS), color, theme);
        let about = about(finding, is_file, room.saturating_sub(width_of(&bars) + 2));
        rows.push([vec![blank(2)], apart(vec![self.note(&about)], bars, room)].concat());
        let has_parts = !finding.chain.is_empty() && finding.frames.is_empty();
        if !has_parts && finding.fix.is_some() {
            let text = self.printed(finding.text.trim_start_matches("Error: "), Style::new());
            rows.extend(self.branch(0, text, "", if is_nested { 1 } else { 3 }));
        }
        rows
    }

    fn hop(&self, finding: &Finding, depth: usize) -> Vec<Spans> {
        let (theme, hop) = (self.theme, &finding.chain[depth]);
        let doubt = (hop.match_kind == MatchKind::Approximate).then(|| styled("≈ ", theme.warning));
        let message = wording::message(finding, depth).into_iter().map(|(text, is_value)| {
            styled(text, if is_value { theme.value.patch(self.style) } else { self.style })
        });
        let place = place_label(file_name_of(&hop.file_path), hop.line_number);
        self.branch(depth, doubt.into_iter().chain(message).collect(), &place, 4)
    }

    /// One link of the chain, with `note` at the right edge.
    fn branch(&self, depth: usize, text: Spans, note: &str, max_rows: usize) -> Vec<Spans> {
        let is_wide = self.width >= WIDE;
        let indent = if is_wide { 2 + depth.min(self.width / 10) } else { 0 };
        let note = if is_wide && !note.is_empty() { vec![self.note(note)] } else { Vec::new() };
        let lead = styled(format!("{:indent$}└ ", ""), self.theme.faint);
        let room = self.width.saturating_sub(indent + 2);
        let mut rows: Vec<Spans> = hanging(lead, wrap(&text, room, max_rows)).collect();
        if !note.is_empty() {
            let last = rows.pop_if(|last| width_of(last) + width_of(&note) + 2 <= self.width);
            rows.push(apart(last.unwrap_or_default(), note, self.width));
        }
        rows
    }
}

/// An error's reason stands at its end, so the beginning gives way.
fn ending(text: &str, bytes: usize) -> String {
    let Some(excess @ 1..) = text.len().checked_sub(bytes) else { return text.into() };
    let tail = &text[text.ceil_char_boundary(excess)..];
    format!("…{}", tail.find(' ').map_or(tail, |space| &tail[space..]))
}

/// `kubelet · i-0f9e…0001 · ×3 · 07:05:40–07:08:30`, or as much of that as fits.
fn about(finding: &Finding, is_file: bool, width: usize) -> String {
    let mut nodes: Vec<&str> = finding.places.iter().filter_map(|it| it.node.as_deref()).collect();
    nodes.sort_unstable();
    nodes.dedup();
    let program = finding.program.clone().filter(|program| is_file || program != "kops");
    let spread = finding.spread.clone().filter(|spread| spread.len() * 2 < width);
    let place = match (&nodes[..], finding.places.first().filter(|_| is_file)) {
        ([node], _) => node_label(node),
        ([_, ..], _) => spread.unwrap_or_else(|| counted(nodes.len(), "node")),
        ([], Some(place)) => format!("{}:{}", file_name_of(&place.file), place.line),
        ([], None) => format!("line {}", grouped(finding.line as usize)),
    };
    let count = (finding.count > 1).then(|| format!("×{}", grouped(finding.count as usize)));
    let mut about = program.unwrap_or_else(|| finding.severity.to_string());
    for part in [Some(place), count, span(finding)].into_iter().flatten() {
        if about.width() + 3 + part.width() <= width {
            about.extend([" · ", &part]);
        }
    }
    about
}

/// Instances' ids differ at both ends.
fn node_label(node: &str) -> String {
    let characters: Vec<char> = node.chars().collect();
    match characters.len() {
        ..=MAX_NODE_CHARS => node.into(),
        length => characters[..6].iter().chain(&['…']).chain(&characters[length - 4..]).collect(),
    }
}
