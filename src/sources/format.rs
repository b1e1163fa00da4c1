//! What a stream holds, told by its first bytes and never by its name.

/// Enough for a tar header.
pub const HEAD_BYTES: u64 = 512;
pub const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";
const SAMPLE_CHARS: usize = 8 * 1024;

#[derive(Clone, Copy)]
pub enum Format {
    Gzip,
    Tar,
    Zip,
    /// May well hold logs. The text says what it is and how to get at them.
    Unsupported(&'static str),
    Plain,
}

const JOURNAL: &str = "a binary systemd journal; pipe it in with `journalctl --file FILE`";

/// Each with its offset.
const MAGIC: &[(usize, &[u8], Format)] = &[
    (0, GZIP_MAGIC, Format::Gzip),
    (257, b"ustar\0", Format::Tar),
    (257, b"ustar  \0", Format::Tar),
    (0, b"PK\x03\x04", Format::Zip),
    (0, b"\xfd7zXZ\0", Format::Unsupported("compressed with xz; pipe it in with `xz -dc`")),
    (
        0,
        b"\x28\xb5\x2f\xfd",
        Format::Unsupported("compressed with zstd; pipe it in with `zstd -dc`"),
    ),
    (4, b"1AY&SY", Format::Unsupported("compressed with bzip2; pipe it in with `bzip2 -dc`")),
    (0, b"7z\xbc\xaf\x27\x1c", Format::Unsupported("a 7-Zip archive; unpack it with `7z x`")),
    (0, b"LPKSHHRH", Format::Unsupported(JOURNAL)),
];

pub fn of(head: &[u8]) -> Format {
    let has = |at: usize, magic| head.get(at..).is_some_and(|rest: &[u8]| rest.starts_with(magic));
    MAGIC.iter().find(|(at, magic, _)| has(*at, *magic)).map_or(Format::Plain, |known| known.2)
}

/// A NUL alone is no proof: a machine that crashed leaves runs of them in its logs.
pub fn is_binary(start: &str) -> bool {
    let (mut nuls, mut odd, mut others) = (0, 0, 0);
    for character in start.chars().take(SAMPLE_CHARS) {
        match character {
            '\0' => nuls += 1,
            '\t' | '\n' | '\r' | '\u{1b}' => others += 1,
            '\u{1}'..='\u{1f}' | char::REPLACEMENT_CHARACTER => odd += 1,
            _ => others += 1,
        }
    }
    nuls > 0 && odd * 10 >= others
}
