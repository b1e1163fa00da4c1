//! The notice line and the footer.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::{draw_lines, fitted};
use crate::store::Progress;
use crate::text::{counted, one_line};
use crate::tui::keys::{Action, TABLE, label};
use crate::tui::state::{Job, State};

const BAR_CELLS: u64 = 16;

/// The one thing most worth saying now.
pub fn notice(state: &State) -> Option<(String, Style)> {
    let (theme, catalog) = (&state.theme, &state.library.catalog);
    let note = state.findings().and_then(|findings| findings.report.notes.first());
    Some(match (&state.notice, &state.job, catalog.warnings.first(), note) {
        (Some(notice), ..) => (notice.replace('`', ""), theme.accent),
        (_, Some(job), ..) => {
            (format!("{}  {} cancels", progress(job), label(Action::GetVersion)), theme.accent)
        }
        (.., Some(note)) => (note.replace('`', ""), theme.warning),
        (_, _, Some(first), _) => (
            format!(
                "{} ({} shows): {first}",
                counted(catalog.warnings.len(), "warning"),
                label(Action::Warnings)
            ),
            theme.warning,
        ),
        _ if catalog.index().is_none() => (
            format!(
                "Built-in records only. {} gets every error of your kops, with its source.",
                label(Action::GetVersion)
            ),
            theme.faint,
        ),
        _ => return None,
    })
}

fn progress(job: &Job) -> String {
    let Some(Progress::Downloaded { bytes, total }) = job.download else {
        return format!("{}…", job.title);
    };
    let bar = total.filter(|total| *total > 0).map(|total| {
        let done = bytes.min(total) * BAR_CELLS / total;
        (0..BAR_CELLS)
            .map(|cell| if cell < done { '█' } else { '░' })
            .chain([' '])
            .collect::<String>()
    });
    format!(
        "{} {}{:.1} MB, {}",
        job.title,
        bar.unwrap_or_default(),
        bytes as f64 / 1e6,
        counted(job.files, "file")
    )
}

pub fn draw(frame: &mut Frame, state: &State, notice_area: Rect, footer: Rect) {
    let theme = &state.theme;
    if let Some((text, style)) = notice(state).filter(|_| state.overlay.is_none()) {
        let text = fitted(&one_line(&text), usize::from(notice_area.width.saturating_sub(1)));
        draw_lines(frame, notice_area, [Line::styled(format!(" {text}"), style)]);
    }
    let version = state
        .library
        .catalog
        .index()
        .map_or("no index".into(), |index| format!("kops {}", one_line(&index.about.version)));
    let mut room = usize::from(footer.width).saturating_sub(version.len() + 2);
    let mut spans = Vec::new();
    for (keys, word) in
        TABLE.iter().filter_map(|binding| Some((binding.labels.0, (binding.footer)(state)?)))
    {
        let hint = [
            Span::styled(format!(" {keys}"), theme.accent.bold()),
            Span::styled(format!(" {word} "), theme.faint),
        ];
        let Some(left) = room.checked_sub(hint.iter().map(Span::width).sum()) else { break };
        room = left;
        spans.extend(hint);
    }
    spans.extend([Span::raw(" ".repeat(room + 1)), Span::styled(version, theme.strong)]);
    draw_lines(frame, footer, [Line::from(spans)]);
}
