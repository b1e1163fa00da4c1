//! Advice for a panic in kops that is no known bug.

use url::Url;

use crate::catalog::Retry;
use crate::decode::diagnosis::fix::candidate::{Basis, Candidate};
use crate::decode::diagnosis::fix::situation::Situation;
use crate::decode::diagnosis::fix::weights;
use crate::history::Release;
use crate::message::identity::REPO;
use crate::message::scope::file_name_of;

pub fn candidate(situation: Situation) -> Option<Candidate> {
    let occurrence = &situation.error.occurrence;
    let frame = occurrence.frames.as_ref()?.first()?;
    // A panic with a message of its own was put there on purpose, and has its own advice.
    let is_accident = occurrence.links.is_empty() && !occurrence.text.contains("memory")
        || occurrence.text.contains("runtime error");
    let place = format!("{}:{}", frame.file_path, frame.line_number);
    let title = [("title", format!("panic in {}", frame.function))];
    let report =
        Url::parse_with_params(&format!("https://github.com/{REPO}/issues/new"), title).ok()?;
    let values = [
        ("function", frame.function.clone()),
        ("source_file", file_name_of(&frame.file_path).into()),
        ("place", place),
        ("newest", Release::newest().to_string()),
        ("report", report.to_string()),
    ];
    let mut candidate = Candidate::of_wording("crash", values);
    candidate.score = if is_accident { weights::CRASH } else { weights::GENERIC_BELOW };
    (candidate.basis, candidate.fix.retry) = (Basis::General, Some(Retry::No));
    candidate.fix.url = Some(report.into());
    Some(candidate)
}
