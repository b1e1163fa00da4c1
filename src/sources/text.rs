//! The one place where bytes become text.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const PIECE_BYTES: usize = 256 * 1024;
const LIVE_PIECE_BYTES: usize = 64 * 1024;

/// UTF-8, or what a byte order mark says. Invalid bytes become U+FFFD.
pub struct Text<R>(DecodeReaderBytes<R, Vec<u8>>);

impl<R: Read> Text<R> {
    /// A fault of `bytes` ends the text; `UntilFault` keeps it for the caller.
    pub fn new(bytes: R) -> Self {
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build_with_buffer(bytes, vec![0; LIVE_PIECE_BYTES]);
        Self(decoder.expect("the buffer has the four bytes that a character needs"))
    }

    /// Waits for a large piece, or the end.
    pub fn next_piece(&mut self) -> Option<String> {
        let mut piece = String::new();
        while piece.len() < PIECE_BYTES && self.append_to(&mut piece) {
            // Once is enough: growing by steps would copy it several times.
            if piece.len() >= LIVE_PIECE_BYTES / 2 {
                piece.reserve_exact((PIECE_BYTES + LIVE_PIECE_BYTES).saturating_sub(piece.len()));
            }
        }
        (!piece.is_empty()).then_some(piece)
    }

    /// Waits only until something has arrived.
    pub fn next_arrival(&mut self) -> Option<String> {
        let mut piece = String::new();
        self.append_to(&mut piece).then_some(piece)
    }

    fn append_to(&mut self, piece: &mut String) -> bool {
        // Given this much room, the decoder writes whole characters only.
        let mut buffer = [0; LIVE_PIECE_BYTES];
        let length = self.0.read(&mut buffer).unwrap_or(0);
        piece.push_str(str::from_utf8(&buffer[..length]).unwrap_or_default());
        length > 0
    }
}

/// A whole record file: UTF-8, what a byte order mark says, or a legacy encoding such as
/// Windows-1252.
pub fn text_of_file(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The domain only tips the guess towards Western European text.
    let encoding = detector.guess(Some(b"uk"), Utf8Detection::Allow);
    // JSON never has a zero byte; UTF-16 without its mark has one beside each Latin letter.
    encoding.decode(bytes).0.replace('\0', "")
}
