//! A progress bar on standard error, drawn only if that is a terminal.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

use crate::sources;
use crate::store::{Progress, Watcher};
use crate::text::counted;

/// Quicker work shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

pub fn while_reading<T>(is_shown: bool, work: impl FnOnce(&dyn Fn(sources::Progress)) -> T) -> T {
    let (bar, started) = (ProgressBar::new_spinner(), Instant::now());
    let result = work(&|progress| {
        if is_shown && started.elapsed() > PATIENCE {
            let files = counted(progress.sources, "file");
            bar.set_message(format!("{} of {files} read", HumanBytes(progress.bytes)));
        }
    });
    bar.finish_and_clear();
    result
}

pub fn with_bar<T>(work: impl FnOnce(Watcher) -> Result<T>) -> Result<T> {
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{spinner} {msg}")?);
    let with_length = ProgressStyle::with_template("{bar:30} {bytes} of {total_bytes}  {msg}")?;
    let without_length = ProgressStyle::with_template("{spinner} {bytes} downloaded  {msg}")?;
    let result = work(&|progress| {
        match progress {
            Progress::Downloaded { bytes, total } => {
                if bar.position() == 0 || total != bar.length() {
                    bar.set_style(
                        if total.is_some() { &with_length } else { &without_length }.clone(),
                    );
                    total.map_or_else(|| bar.unset_length(), |total| bar.set_length(total));
                }
                bar.set_position(bytes);
            }
            Progress::Parsed { files } => {
                bar.set_message(format!("{} read", counted(files, "file")))
            }
            Progress::Saving => bar.set_message("saving"),
        }
        Ok(())
    });
    bar.finish_and_clear();
    result
}
