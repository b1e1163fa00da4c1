//! What the notice line says.

use ratatui::style::Style;

use super::action::Action;
use super::keys::label;
use super::state::{Job, State, View};
use crate::store::Progress;
use crate::text::counted;

const BAR_CELLS: u64 = 16;

/// The one thing most worth saying now.
pub fn notice(state: &State) -> Option<(String, Style)> {
    let theme = &state.theme;
    if let Some(notice) = &state.notice {
        return Some((notice.clone(), theme.accent));
    }
    if let Some(job) = &state.job {
        let text = format!("{}  {} cancels", progress(job), label(Action::GetVersion));
        return Some((text, theme.accent));
    }
    let of_query = state.hits.results.note.iter().filter(|_| state.view == View::Browse);
    let is_typing = state.view == View::Browse && !state.hits.completions.is_empty();
    let mut sentences: Vec<String> =
        of_query.filter(|_| !is_typing).chain(state.notes()).cloned().collect();
    sentences.extend(state.warnings().next().map(|first| {
        let count = counted(state.warnings().count(), "warning");
        format!("{count} ({} shows): {first}", label(Action::Warnings))
    }));
    (!sentences.is_empty()).then(|| (sentences.join(" "), theme.warning))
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
