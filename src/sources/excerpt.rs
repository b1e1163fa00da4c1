//! Reading a few lines of a source again, by its name.

use std::io;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result};

use super::limits::LIMITS;
use super::workers::in_turn;

const MAX_LINE_BYTES: usize = 16 * 1024;

/// The wanted lines, numbered as `grep -n` does, and neither masked nor sanitised. The
/// source is read from its start and a tar to its end, so keep this off the thread that draws.
pub fn read(name: &str, wanted: RangeInclusive<u64>) -> Result<Vec<(u64, String)>> {
    let gone = || format!("cannot read {name} again; it was a pipe, or has been moved");
    let file = Path::new(name).ancestors().find(|path| path.is_file()).with_context(gone)?;
    let mut lines = None;
    in_turn(&[file.into()], &mut io::empty(), LIMITS, Some(name), &mut |found, pieces| {
        if found == name {
            lines.get_or_insert_with(|| pick(pieces, &wanted));
        }
    })?;
    lines.with_context(gone)
}

fn pick(pieces: impl Iterator<Item = String>, wanted: &RangeInclusive<u64>) -> Vec<(u64, String)> {
    let (mut lines, mut number) = (Vec::<(u64, String)>::new(), 1);
    for piece in pieces {
        for part in piece.split_inclusive('\n') {
            if wanted.contains(&number) {
                let mut line =
                    lines.pop_if(|last| last.0 == number).map_or_else(String::new, |last| last.1);
                let part = part.trim_end_matches(['\r', '\n']);
                line += &part[..part.floor_char_boundary(MAX_LINE_BYTES - line.len())];
                lines.push((number, line));
            }
            number += u64::from(part.ends_with('\n'));
        }
        if number > *wanted.end() {
            break;
        }
    }
    lines
}
