//! The rows of a search: a title, and why it is in the list.

use std::ops::Range;

use ratatui::style::Style;

use super::spans::{Spans, apart, fit, highlighted, overlaid, styled};
use crate::catalog::{Entry, Layer, Subject, place_label};
use crate::message::scope::file_name_of;
use crate::message::verbs::{self, Part};
use crate::text::{one_line, shortened};
use crate::tui::state::State;

const MAX_SHOWN_CHARS: usize = 300;
/// A narrower row has no room for a note at its end.
const NOTE_WIDTH: usize = 44;

/// Tags that only say what kind of record it is.
const KINDS: [&str; 3] = ["cause", "bug", "kops"];

pub fn lines(state: &State, item: usize, width: usize, style: Style) -> Vec<Spans> {
    let (theme, hits) = (&state.theme, &state.hits);
    if let Some(completion) = hits.completions.get(item) {
        let detail = styled(format!("  {}", one_line(&completion.detail)), theme.faint);
        return vec![fit(vec![styled(one_line(&completion.word), style), detail], width)];
    }
    let entry = state.library.catalog.entry(hits.results.rows[item]);
    let title = one_line(&shortened(&entry.title().replace('`', ""), MAX_SHOWN_CHARS));
    let matched = highlighted(&title, &hits.results.highlights(&title), style, theme.matched);
    let title = match hits.query.is_empty() {
        true => overlaid(matched, open_values(&title), theme.value),
        false => matched,
    };
    let mut second = vec![styled(if entry.has_advice() { "✓ " } else { "  " }, theme.string)];
    let note = match hits.results.reason(entry) {
        Some(reason) => {
            second.push(styled(format!("{}: ", reason.field.label()), theme.faint.italic()));
            second.extend(highlighted(
                &reason.excerpt,
                &reason.positions,
                theme.faint,
                theme.matched,
            ));
            Vec::new()
        }
        None => {
            let mut tags = state.library.searcher.telling_tags(entry);
            tags.retain(|tag| !KINDS.contains(tag));
            second.push(styled(one_line(&tags.join(" · ")), theme.faint));
            let is_only_place = entry.site().is_some() && !entry.has_layer(Layer::User);
            if is_only_place && width < NOTE_WIDTH && !tags.is_empty() {
                Vec::new()
            } else {
                kind(state, entry)
            }
        }
    };
    vec![fit(title, width), apart(second, note, width)]
}

/// Where a title has a `<name>` or a verb in place of the user's value.
fn open_values(title: &str) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    title.match_indices(['<', '%']).filter_map(move |(start, sign)| {
        let rest = &title[start + 1..];
        let length = match sign {
            "<" => {
                rest.find(|c: char| !c.is_ascii_lowercase() && c != '-')
                    .filter(|at| rest[*at..].starts_with('>'))?
                    + 2
            }
            _ => match verbs::parts(&title[start..]).next()? {
                Part::Verb(verb) => verb.source.len(),
                Part::Text(_) => return None,
            },
        };
        (start >= std::mem::replace(&mut done, start + length)).then_some(start..start + length)
    })
}

fn kind(state: &State, entry: Entry) -> Spans {
    let theme = &state.theme;
    match entry.subject {
        _ if entry.has_layer(Layer::User) => vec![styled("our record", theme.string)],
        Subject::Bug(_) => vec![styled("known bug", theme.warning)],
        Subject::Cause(_) => Vec::new(),
        Subject::Site(site) => {
            let place = place_label(file_name_of(site.file_path()), site.line());
            vec![styled(one_line(&place), theme.faint)]
        }
    }
}
