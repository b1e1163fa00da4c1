//! The headers that name a source line: klog's and Calico's.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::line::Header;
use super::time::Time;
use crate::knowledge::marks::Level;
use crate::message::scope::file_name_of;

pub struct Found<'a> {
    pub span: Range<usize>,
    pub header: Header<&'a str>,
    pub time: Option<Time>,
}

/// The first `Lmmdd hh:mm:ss.uuuuuu pid file.go:line]` in `text`. One whose beginning is cut off
/// counts as a warning.
pub fn find_klog(text: &str) -> Option<Found<'_>> {
    static MARK: LazyLock<Finder> = LazyLock::new(|| Finder::new(".go:"));
    let bytes = text.as_bytes();
    let start_of_run = |end: usize, is_part: fn(u8) -> bool| {
        bytes[..end].iter().rposition(|byte| !is_part(*byte)).map_or(0, |at| at + 1)
    };
    MARK.find_iter(bytes).find_map(|mark| {
        let (colon, digits) = (mark + 3, mark + 4);
        let bracket = digits + bytes[digits..].iter().position(|byte| !byte.is_ascii_digit())?;
        let line = text[digits..bracket].parse().ok().filter(|_| bytes[bracket] == b']')?;
        let path = start_of_run(colon, |byte| {
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.' | b'/')
        });
        let file = file_name_of(&text[path..colon]);
        let clock =
            start_of_run(path, |byte| matches!(byte, b'0'..=b'9' | b':' | b' ' | b'.' | b'\t'));
        let level = match bytes[..clock].last() {
            Some(b'I') => Level::Info,
            Some(b'E') => Level::Error,
            Some(b'F') => Level::Fatal,
            Some(b'W') | None => Level::Warning,
            Some(_) => return None,
        };
        let (span, time) = (clock.saturating_sub(1)..bracket + 1, Time::of_klog(&text[clock..]));
        Some(Found { span, header: Header { level, file, line }, time })
    })
}

/// `file.go 824: `, which Calico writes after the level; and the rest.
pub fn split_calico(text: &str, level: Level) -> Option<(Header<&str>, &str)> {
    let (path, rest) = text.split_once(' ').filter(|(path, _)| path.ends_with(".go"))?;
    let (line, rest) = rest.split_once(": ")?;
    Some((Header { level, file: file_name_of(path), line: line.parse().ok()? }, rest))
}
