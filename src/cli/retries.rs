//! Saying once, while the wrapped command still runs, that its retries cannot succeed.

use std::thread;
use std::time::Duration;

use crate::catalog::Retry;
use crate::decode::{Decoder, Report, Session};
use crate::knowledge::marks::MARKS;
use crate::message::Role;
use crate::store::layers::CatalogRequest;
use crate::text::one_line;
use crate::wrapper::Tap;

/// Most commands have ended by then, and never pay for loading the catalog.
const INTERVAL: Duration = Duration::from_secs(1);

/// Nothing waits for the thread, so it may be slow, fail or crash.
pub fn watch(mut tap: Tap, request: CatalogRequest, command: String) {
    let _ = thread::Builder::new().spawn(move || {
        let mut news = next_news(&mut tap);
        let Ok(catalog) = request.load() else { return };
        let decoder = Decoder::new(catalog.into());
        let mut session = Session::new(&decoder);
        debug_assert!(std::env::var_os("KOPSDEX_TEST_PANIC").is_none(), "asked to panic");
        session.note_command(&command);
        loop {
            session.push(&news);
            if remark(&session.report()).is_some_and(|remark| tap.interject(&remark)) {
                return;
            }
            news = next_news(&mut tap);
        }
    });
}

fn next_news(tap: &mut Tap) -> String {
    loop {
        thread::sleep(INTERVAL);
        let news = tap.news();
        if !news.is_empty() {
            return news;
        }
    }
}

fn remark(report: &Report) -> Option<String> {
    let repeated = report.findings.iter().filter(|finding| {
        let is_retried = MARKS.retrying.iter().any(|mark| finding.text.contains(mark));
        is_retried && finding.count > 1 && finding.role != Role::Noise
    });
    let mut fixes = repeated.filter_map(|finding| finding.fix.as_ref());
    let fix = fixes.find(|fix| fix.retry == Some(Retry::No) && !fix.is_harmless)?;
    let (title, step) = (one_line(&fix.title), one_line(fix.steps.first()?));
    Some(format!("kopsdex: waiting will not cure this: {title}\nkopsdex: {step}\n"))
}
