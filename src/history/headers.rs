//! Which releases log a given text under a given klog header.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use foldhash::HashMap;

use super::facts::{self, FileVersion, LogCall, Mark};
use super::places::path_of;
use super::releases::Releases;
use super::table::{Kind, SHIPPED};
use super::weighing::Fit;
use crate::message::strength::is_stock_word;

/// A shorter opening could be any program's, as could one stock word.
const MIN_TELLING_OPENING: usize = 5;

type Versions = Arc<[FileVersion<LogCall>]>;

/// `None` if no release has such a call in a file of that name.
pub fn fit(file_name: &str, line: u32, text: &str) -> Option<Fit> {
    let versions = versions_of(file_name)?;
    let opening = facts::opening(text);
    let marks: Vec<Mark> = (0..=opening.len()).map(|end| Mark::of(&opening[..end])).collect();
    let (mut worded, mut wordless, mut distances) =
        (Releases::default(), Releases::default(), Vec::new());
    for version in versions.iter() {
        for (first, call) in version.items() {
            if marks.get(usize::from(call.opening_length)) != Some(&call.opening) {
                continue;
            }
            let distance = line.abs_diff(line.clamp(first, first + call.further_lines));
            match (is_telling(&opening[..usize::from(call.opening_length)]), distance) {
                (true, 0) => worded |= version.releases,
                (true, _) => distances.push((distance, version.releases)),
                (false, 0) => wordless |= version.releases,
                (false, _) => {}
            }
        }
    }
    if !worded.is_empty() {
        Some(Fit::Exact(worded))
    } else if !distances.is_empty() {
        Some(Fit::drifted(&distances))
    } else {
        (!wordless.is_empty()).then_some(Fit::Hint(wordless))
    }
}

/// Whether some release logs this text from this place, or from close by.
pub fn has_log_call(file_name: &str, line: u32, text: &str) -> bool {
    matches!(fit(file_name, line, text), Some(Fit::Exact(_) | Fit::Drifted(_)))
}

/// Whether some release logs from a file of this name.
pub fn logs_from(file_name: &str) -> bool {
    SHIPPED.get::<Vec<u16>>(Kind::FileName, file_name).is_some()
}

fn is_telling(opening: &[u8]) -> bool {
    const LONGEST_STOCK_WORD: usize = 11;
    opening.len() > LONGEST_STOCK_WORD
        || (opening.len() >= MIN_TELLING_OPENING
            && !str::from_utf8(opening).is_ok_and(is_stock_word))
}

/// Of every file with that name. Each is unpacked once.
fn versions_of(file_name: &str) -> Option<Versions> {
    static UNPACKED: LazyLock<Mutex<HashMap<String, Versions>>> = LazyLock::new(Mutex::default);
    let numbers: Vec<u16> = SHIPPED.get(Kind::FileName, file_name)?;
    let unpack = |number| SHIPPED.get_packed::<Vec<_>>(Kind::LogCalls, path_of(number)?);
    let mut unpacked = UNPACKED.lock().unwrap_or_else(PoisonError::into_inner);
    let versions = unpacked
        .entry(file_name.into())
        .or_insert_with(|| numbers.into_iter().filter_map(unpack).flatten().collect());
    Some(versions.clone())
}
