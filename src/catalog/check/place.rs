//! Whether a record stands where it says, by an index.

use crate::catalog::records::Record;
use crate::catalog::supplied::Supplied;
use crate::index::Index;
use crate::message::version;

/// Whether the record claims to describe the indexed version.
pub fn is_about(item: &Supplied, index: &Index) -> bool {
    let place = &item.body.record().place;
    match &place.kops_version {
        _ if item.is_override => false,
        Some(own) => version::canonical(own) == index.about.version,
        None if place.analyzed_sha.is_empty() => !place.file_path.is_empty(),
        None => index.about.commit.as_ref() == Some(&place.analyzed_sha),
    }
}

pub fn misplaced(record: &Record, index: &Index) -> Option<String> {
    let place = &record.place;
    let in_file = || {
        index
            .sites()
            .filter(|site| place.file_path.is_empty() || site.file_path() == place.file_path)
    };
    let same_text: Vec<_> =
        in_file().filter(|site| site.message() == record.error_message).collect();
    let at_line =
        same_text.iter().find(|site| place.line_number.is_none_or(|line| line == site.line()));
    let version = &index.about.version;
    match (at_line, same_text.first()) {
        (Some(site), _) => {
            place.function.as_ref().filter(|function| *function != site.function()).map(
                |function| {
                    format!("the site is in function {:?}, not {function:?}", site.function())
                },
            )
        }
        (None, Some(site)) => Some(format!(
            "{version} has this message at line {}, not at {}",
            site.line(),
            place.label()
        )),
        (None, None) => Some(match in_file().find(|site| Some(site.line()) == place.line_number) {
            Some(site) => {
                format!("{version} words the message at {} as {:?}", place.label(), site.message())
            }
            None => format!("{version} has no such message in {}", place.label()),
        }),
    }
}
