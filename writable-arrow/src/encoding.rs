//! Text files as people save them.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, WINDOWS_874, WINDOWS_1252, WINDOWS_1254};
use encoding_rs_io::DecodeReaderBytesBuilder;
use writable_io::fs::InputFile;
use writable_io::{Error, Result};

/// Drops a byte-order mark, and converts UTF-16 that has one. Other bytes pass as they are.
pub(crate) fn as_utf8<R: Read>(bytes: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// Reads a statement. Invalid UTF-8 becomes U+FFFD, which is harmless in its comments.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    const MOST_BYTES: u64 = 16 << 20;
    let mut bytes = Vec::new();
    let read = as_utf8(InputFile::open(path)?)
        .take(MOST_BYTES)
        .read_to_end(&mut bytes);
    if read.map_err(|error| Error::from(error).in_file(path))? as u64 == MOST_BYTES {
        return Err(crate::error::refused(
            "it has 16 MiB or more, which is too much for a statement",
        )
        .in_file(path));
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// An encoding by its name in Java.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Charset {
    Ascii,
    /// A part of ISO 8859 that `encoding_rs`, like the web, takes for this code page of Windows.
    /// They differ only in the bytes 80 to 9f, which are control characters in ISO's.
    Iso(&'static Encoding),
    Other(&'static Encoding),
}

impl Charset {
    pub fn named(name: &str) -> Option<Self> {
        let encoding = Encoding::for_label_no_replacement(name.as_bytes())?;
        let has = |words: [&str; 2]| words.iter().any(|word| name.to_lowercase().contains(word));
        let is_widened = [WINDOWS_1252, WINDOWS_1254, WINDOWS_874].contains(&encoding);
        Some(match is_widened && !has(["125", "874"]) {
            true if has(["ascii", "ansi_x3"]) => Self::Ascii,
            true => Self::Iso(encoding),
            false => Self::Other(encoding),
        })
    }

    /// The text, and whether any bytes were invalid and became U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, bool) {
        let (Self::Iso(encoding) | Self::Other(encoding)) = self else {
            let letter = |byte: &u8| {
                if byte.is_ascii() {
                    char::from(*byte)
                } else {
                    char::REPLACEMENT_CHARACTER
                }
            };
            return (bytes.iter().map(letter).collect(), !bytes.is_ascii());
        };
        let (text, is_bad) = encoding.decode_without_bom_handling(bytes);
        let is_control = |byte: &u8| (0x80..0xa0).contains(byte);
        if self == Self::Other(encoding) || !bytes.iter().any(is_control) {
            return (text, is_bad);
        }
        let letters = bytes.iter().zip(text.chars());
        let letters = letters.map(|(byte, letter)| {
            if is_control(byte) {
                char::from(*byte)
            } else {
                letter
            }
        });
        (letters.collect(), is_bad)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Ascii => "US-ASCII",
            Self::Iso(_) => "ISO 8859",
            Self::Other(encoding) => encoding.name(),
        }
    }
}
