//! What the notice line says.

use ratatui::style::Style;

use super::keys::{Action, label};
use super::state::{Job, State};
use crate::store::Progress;
use crate::text::counted;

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
