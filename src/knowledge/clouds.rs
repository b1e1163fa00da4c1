//! The clouds, and what in a path or a text is evidence of one.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::prefilter::Prefilter;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Cloud {
    name: String,
    /// The words that name it in a source path.
    path_words: Vec<String>,
    /// Whole tokens, in any case. `*` leaves an end open, and `?` allows a zone's number and
    /// letter.
    marks: Vec<String>,
}

static CLOUDS: LazyLock<Vec<Cloud>> = super::asset!("clouds.json");
/// What `?` may stand for.
const MAX_ZONE_BYTES: usize = 2;

pub fn names() -> impl Iterator<Item = &'static str> {
    CLOUDS.iter().map(|cloud| cloud.name.as_str())
}

pub fn of_path_word(word: &str) -> Option<&'static str> {
    let is_named = |cloud: &&Cloud| cloud.path_words.iter().any(|own| own == word);
    CLOUDS.iter().find(is_named).map(|cloud| cloud.name.as_str())
}

/// The cloud with the most marks in `text`, if one leads.
pub fn shown_by(text: &str) -> Option<&'static str> {
    /// Each with its cloud's position.
    type Marks = Vec<(usize, &'static str)>;
    static MARKS: LazyLock<(Marks, Prefilter<3>)> = LazyLock::new(|| {
        let clouds = CLOUDS.iter().enumerate();
        let marks: Marks = clouds
            .flat_map(|(number, cloud)| cloud.marks.iter().map(move |mark| (number, &**mark)))
            .collect();
        let prefilter = Prefilter::new(marks.iter().map(|(_, mark)| [wording(mark)].into_iter()));
        (marks, prefilter)
    });
    let ((marks, prefilter), lower) = (&*MARKS, text.to_ascii_lowercase());
    let mut counts = vec![0usize; CLOUDS.len()];
    for (cloud, mark) in prefilter.candidates(text).into_iter().map(|number| marks[number]) {
        for (at, found) in lower.match_indices(&wording(mark).to_ascii_lowercase()) {
            counts[cloud] += usize::from(is_whole(mark, &text[..at], &text[at + found.len()..]));
        }
    }
    let most = counts.iter().max().filter(|most| **most > 0)?;
    let mut leaders = names().zip(&counts).filter(|(_, count)| *count == most);
    leaders.next().filter(|_| leaders.next().is_none()).map(|(name, _)| name)
}

fn wording(mark: &str) -> &str {
    mark.trim_matches(['*', '?'])
}

/// Whether a mark is a token of its own, not part of a name that someone chose.
fn is_whole(mark: &str, before: &str, after: &str) -> bool {
    let is_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.' | '/');
    let rest = after[..after.find(|c| !is_name(c)).unwrap_or(after.len())].trim_end_matches('.');
    let is_quoted_word = before.ends_with('"')
        && after.starts_with('"')
        && mark.bytes().all(|byte| byte.is_ascii_alphabetic());
    let ends_well = match mark.as_bytes().last() {
        Some(b'*') => true,
        Some(b'?') => rest.len() <= MAX_ZONE_BYTES,
        _ => rest.is_empty(),
    };
    ends_well && !is_quoted_word && (mark.starts_with('*') || !before.ends_with(is_name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_no_evidence_of_a_cloud() {
        for text in ["seizure.example.com", "VPC/azure-migration.example.com", "group \"azure\""] {
            assert_eq!(shown_by(text), None, "{text}");
        }
        assert_eq!(shown_by("us-east-1.example.com: googleapi: Error 403"), Some("gce"));
        assert_eq!(shown_by("no Azure credentials."), Some("azure"));
        assert_eq!(shown_by("--zones=eu-west-1a"), Some("aws"));
    }
}
