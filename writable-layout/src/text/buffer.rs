//! Where text goes.

use std::fmt::{self, Display};
use std::io::Write;

use writable_core::{Error, ErrorKind, Output, Result};

use super::hex;

/// How much of a long string, or of long bytes, is converted at a time.
pub(crate) const PIECE_LEN: usize = 32 << 10;

/// A vector that text is appended to. A layout's names are repeated for each element, and compressed
/// parts grow, so the text can be thousands of times the size of the bytes: it is either limited,
/// or passed on as it grows.
pub struct TextBuffer<'a> {
    pub(super) bytes: &'a mut Vec<u8>,
    /// The size of `bytes` at which something must be done.
    threshold: usize,
    overflow: Overflow<'a>,
}

enum Overflow<'a> {
    Refuse(usize),
    Pass(&'a mut dyn Write),
}

impl<'a> TextBuffer<'a> {
    /// Appends to `bytes`, and fails with `TextTooLong` soon after it has added `limit` of them.
    #[inline]
    pub fn new(bytes: &'a mut Vec<u8>, limit: usize) -> Self {
        Self {
            threshold: bytes.len().saturating_add(limit),
            bytes,
            overflow: Overflow::Refuse(limit),
        }
    }

    /// Appends to `bytes`, and whenever they grow large, writes most of them to `out`, in whole
    /// characters. What is in `bytes` at the end has not been written.
    pub fn streaming(bytes: &'a mut Vec<u8>, out: &'a mut dyn Write) -> Self {
        Self {
            bytes,
            threshold: 4 * PIECE_LEN,
            overflow: Overflow::Pass(out),
        }
    }

    /// Comes before anything that may be repeated without end.
    #[inline]
    pub(super) fn make_room(&mut self) -> Result<()> {
        if self.bytes.len() > self.threshold {
            self.overflow()
        } else {
            Ok(())
        }
    }

    #[cold]
    fn overflow(&mut self) -> Result<()> {
        match &mut self.overflow {
            Overflow::Refuse(limit) => Err(Error::new(ErrorKind::TextTooLong(*limit))),
            Overflow::Pass(out) => {
                // Keep the last character, because the JSON writer may remove it if it is a comma.
                let last = self
                    .bytes
                    .iter()
                    .rposition(|byte| byte & 0xc0 != 0x80)
                    .unwrap_or(0);
                out.write_all(&self.bytes[..last])?;
                self.bytes.drain(..last);
                Ok(())
            }
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, text: &[u8]) -> Result<()> {
        self.bytes.extend_from_slice(text);
        Ok(())
    }

    /// Like [`put`](Self::put), for text whose length varies from call to call.
    #[inline(always)]
    pub(super) fn put_string(&mut self, text: &[u8]) -> Result<()> {
        self.bytes.write_bytes(text)
    }

    pub(super) fn display(&mut self, value: impl Display) -> Result<()> {
        Ok(write!(self.bytes, "{value}")?)
    }

    #[inline]
    pub(super) fn integer(&mut self, value: i64) -> Result<()> {
        self.put_string(itoa::Buffer::new().format(value).as_bytes())
    }

    /// `01ff`, or with `is_spaced` `01 ff`.
    pub(super) fn hex(&mut self, bytes: &[u8], is_spaced: bool) -> Result<()> {
        for piece in bytes.chunks(PIECE_LEN) {
            self.make_room()?;
            match is_spaced {
                true => hex::append_spaced(self.bytes, piece),
                false => hex::append(self.bytes, piece),
            }
        }
        if is_spaced && !bytes.is_empty() {
            self.bytes.pop();
        }
        Ok(())
    }
}

impl fmt::Debug for TextBuffer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextBuffer").finish_non_exhaustive()
    }
}
