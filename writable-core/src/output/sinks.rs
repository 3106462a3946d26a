//! The outputs that keep bytes: vectors and streams.

use alloc::vec::Vec;
use core::any::Any;

use super::{Meaning, Output, Sink};
use crate::{Result, short, vint};

impl Output for Vec<u8> {}

impl Sink for Vec<u8> {
    #[inline]
    fn put(&mut self, bytes: &[u8], _: Meaning<'_>) -> Result<()> {
        self.extend_from_slice(bytes);
        Ok(())
    }

    #[inline]
    fn put_string(&mut self, bytes: &[u8], _: Meaning<'_>) -> Result<()> {
        short::append(self, bytes);
        Ok(())
    }

    #[inline]
    fn put_short_text(&mut self, bytes: &[u8]) -> Result<()> {
        short::append_with_len(self, bytes);
        Ok(())
    }

    #[inline]
    fn put_vlong(&mut self, value: i64, _: Meaning<'_>) -> Result<()> {
        // Copying a fixed size takes two stores. Copying the exact size would call `memcpy`, which
        // mispredicts a branch.
        let (bytes, len) = vint::encode(value);
        let end = self.len() + len;
        self.extend_from_slice(&bytes);
        self.truncate(end);
        Ok(())
    }
}

/// A vector, and state that outlives the value being written.
pub struct Stateful<'a> {
    pub bytes: &'a mut Vec<u8>,
    pub state: &'a mut dyn Any,
}

impl Output for Stateful<'_> {}

impl Sink for Stateful<'_> {
    #[inline]
    fn put(&mut self, bytes: &[u8], meaning: Meaning<'_>) -> Result<()> {
        self.bytes.put(bytes, meaning)
    }

    #[inline]
    fn put_string(&mut self, bytes: &[u8], meaning: Meaning<'_>) -> Result<()> {
        self.bytes.put_string(bytes, meaning)
    }

    #[inline]
    fn put_short_text(&mut self, bytes: &[u8]) -> Result<()> {
        self.bytes.put_short_text(bytes)
    }

    #[inline]
    fn put_vlong(&mut self, value: i64, meaning: Meaning<'_>) -> Result<()> {
        self.bytes.put_vlong(value, meaning)
    }

    #[inline]
    fn any_state(&mut self) -> Option<&mut dyn Any> {
        Some(self.state)
    }
}

#[cfg(feature = "std")]
pub struct StreamOutput<W> {
    pub writer: W,
    pub written: usize,
}

#[cfg(feature = "std")]
impl<W: std::io::Write> Output for StreamOutput<W> {}

#[cfg(feature = "std")]
impl<W: std::io::Write> Sink for StreamOutput<W> {
    #[inline]
    fn put(&mut self, bytes: &[u8], _: Meaning<'_>) -> Result<()> {
        self.writer.write_all(bytes)?;
        self.written += bytes.len();
        Ok(())
    }
}
