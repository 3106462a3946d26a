//! Input from bytes in memory.

use alloc::vec::Vec;
use core::cmp::Ordering;

use super::{DynDecoder, Input, InputState, Usage, to_len};
use crate::{Error, ErrorKind, Options, Result, vint};

/// An [`Input`] over a slice, which values may borrow from for `'de`.
///
/// ```
/// use writable_core::{Input, SliceInput};
///
/// let mut input = SliceInput::new(b"\x00\x07\x02hi!");
/// assert_eq!(input.read_i16()?, 7);
/// assert_eq!(input.read_text()?, "hi");
/// assert_eq!(input.rest(), b"!");
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SliceInput<'de, 'options> {
    rest: &'de [u8],
    len: usize,
    usage: Usage,
    options: &'options Options,
}

/// A place in an encoded key: what raw comparators read from.
pub type Cursor<'a> = SliceInput<'a, 'a>;

impl<'de, 'options> SliceInput<'de, 'options> {
    /// The start of `bytes`, with the default options.
    #[inline]
    pub fn new(bytes: &'de [u8]) -> Self {
        Self::with_options(bytes, Options::DEFAULT)
    }

    /// The start of `bytes`.
    #[inline]
    pub fn with_options(bytes: &'de [u8], options: &'options Options) -> Self {
        Self {
            rest: bytes,
            len: bytes.len(),
            usage: Usage::default(),
            options,
        }
    }

    /// The front of a stream, whose first byte is at `offset`.
    #[cfg(feature = "std")]
    #[inline]
    pub(crate) fn partial(bytes: &'de [u8], offset: usize, options: &'options Options) -> Self {
        let mut input = Self::with_options(bytes, options);
        input.len += offset;
        input.usage.is_partial = true;
        input
    }

    /// Runs `read` on the next `len` bytes as on a whole record: it must use them all.
    #[inline]
    pub fn read_sized<T>(
        &mut self,
        len: usize,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (rest, is_partial) = (self.read_borrowed(len)?, self.usage.is_partial);
        let mut inner = Self {
            rest,
            len: self.offset(),
            ..*self
        };
        inner.usage.is_partial = false;
        let value = read(&mut inner).map_err(|error| error.at(inner.offset()))?;
        self.usage = Usage {
            is_partial,
            ..inner.usage
        };
        match inner.rest.len() {
            0 => Ok(value),
            left => Err(Error::new(ErrorKind::TrailingBytes(left)).at(inner.offset())),
        }
    }

    /// Goes to `offset` bytes past where `start` is, which is a clone of this input. Usage that was
    /// counted against the limits is not given back.
    #[inline]
    pub fn move_to(&mut self, start: &Self, offset: usize) -> Result<()> {
        (self.rest, self.len) = (start.rest, start.len);
        self.read_borrowed(offset).map(drop)
    }

    /// The options, for as long as they live.
    #[inline]
    pub fn shared_options(&self) -> &'options Options {
        self.options
    }

    /// The bytes not yet read.
    #[inline]
    pub fn rest(&self) -> &'de [u8] {
        self.rest
    }

    /// Runs `read` over one whole value: an error gains an offset, and the size is checked.
    #[inline]
    pub fn read_value<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.offset();
        let value = read(self).map_err(|error| error.at(self.offset()))?;
        self.options
            .check_record_len(self.offset() - start, start)?;
        Ok(value)
    }

    /// Like [`read_value`](Self::read_value), but bytes left over are an error.
    #[inline(always)]
    pub fn read_only_value<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.options
            .check_record_len(self.rest.len(), self.offset())?;
        let value = read(&mut self).map_err(|error| error.at(self.offset()))?;
        match self.rest.len() {
            0 => Ok(value),
            left => Err(Error::new(ErrorKind::TrailingBytes(left)).at(self.offset())),
        }
    }

    /// Compares two lists of `counts` elements lexicographically, with the checks of
    /// [`read_elements`](Input::read_elements) on both.
    #[inline]
    pub fn compare_elements<'other_de, 'other_options>(
        &mut self,
        other: &mut SliceInput<'other_de, 'other_options>,
        counts: (usize, usize),
        min_len: usize,
        mut compare: impl FnMut(
            &mut Self,
            &mut SliceInput<'other_de, 'other_options>,
        ) -> Result<Ordering>,
    ) -> Result<Ordering> {
        let (shared, by_count) = (counts.0.min(counts.1), counts.0.cmp(&counts.1));
        self.require(counts.0.saturating_mul(min_len))?;
        other.require(counts.1.saturating_mul(min_len))?;
        if shared == 0 {
            return Ok(by_count);
        }
        // Both cursors are at the same depth and equal so far, so it is enough to count one of them
        // against the limits.
        self.nested(|this| {
            let starts = (this.offset(), other.offset());
            for index in 0..shared {
                let order = compare(this, other).map_err(|error| error.in_element(index))?;
                if order.is_ne() {
                    return Ok(order);
                }
                // Elements that occupy no bytes are all equal, and may be millions.
                if min_len == 0 && (this.offset(), other.offset()) == starts {
                    this.count_empty_elements(shared)?;
                    break;
                }
            }
            Ok(by_count)
        })
    }

    // Inlined, so that the cold call takes numbers and `self` can stay in registers.
    #[inline(always)]
    fn ends_before(&self, needed: usize) -> Error {
        Error::unexpected_end(needed, self.rest.len(), self.offset())
    }
}

impl InputState for SliceInput<'_, '_> {
    #[inline]
    fn usage(&mut self) -> &mut Usage {
        &mut self.usage
    }

    #[inline]
    fn require(&self, len: usize) -> Result<()> {
        if len > self.rest.len() {
            return Err(self.ends_before(len));
        }
        Ok(())
    }

    #[inline]
    fn known_len(&self) -> usize {
        self.rest.len()
    }

    #[inline(always)]
    fn in_registers<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = self.clone();
        let result = read(&mut copy);
        *self = copy;
        result
    }

    /// Most lengths are one byte. Guessing so is quicker than working out the size.
    #[inline(always)]
    fn vint_len(&mut self) -> Result<usize> {
        if let [len @ ..0x80, rest @ ..] = self.rest {
            self.rest = rest;
            return Ok((*len).into());
        }
        let len;
        (len, self.rest) = split_long_len(self.rest, self.len)?;
        Ok(len)
    }
}

/// A length, and the bytes after it. `end` is the offset at which `bytes` end.
#[cold]
#[inline(never)]
fn split_long_len(bytes: &[u8], end: usize) -> Result<(usize, &[u8])> {
    let offset = end - bytes.len();
    let (value, size) = decode_vlong(bytes, offset)?;
    Ok((to_len(value, offset)?, &bytes[size..]))
}

#[inline]
fn decode_vlong(bytes: &[u8], offset: usize) -> Result<(i64, usize)> {
    vint::decode(bytes).ok_or_else(|| {
        let needed = bytes.first().copied().map_or(1, vint::size_from_first_byte);
        Error::unexpected_end(needed, bytes.len(), offset)
    })
}

impl<'de> Input<'de> for SliceInput<'de, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_bytes(&mut self, len: usize) -> Result<&[u8]> {
        self.read_borrowed(len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_borrowed(&mut self, len: usize) -> Result<&'de [u8]> {
        let Some((bytes, rest)) = self.rest.split_at_checked(len) else {
            return Err(self.ends_before(len));
        };
        self.rest = rest;
        Ok(bytes)
    }

    #[inline(always)]
    fn read_vlong(&mut self) -> Result<i64> {
        let (value, len) = decode_vlong(self.rest, self.offset())?;
        self.rest = &self.rest[len..];
        Ok(value)
    }

    #[inline]
    fn read_dyn<V>(&mut self, decoder: &dyn DynDecoder<V>) -> Result<V> {
        decoder.decode_slice(self)
    }

    #[inline]
    fn capture(
        &mut self,
        bytes: &mut Vec<u8>,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let start = self.rest;
        read(self)?;
        bytes.extend_from_slice(&start[..start.len() - self.rest.len()]);
        Ok(())
    }

    #[inline]
    fn read_as_slice<T>(
        &mut self,
        mut read: impl FnMut(&mut Cursor<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut cursor: Cursor<'_> = self.clone();
        let result = read(&mut cursor);
        self.usage = cursor.usage;
        self.rest = &self.rest[self.rest.len() - cursor.rest.len()..];
        result
    }

    #[inline]
    fn remaining(&self) -> Result<usize> {
        match self.usage.is_partial {
            true => Err(Error::new(ErrorKind::NeedsRecordEnd).at(self.offset())),
            false => Ok(self.rest.len()),
        }
    }

    #[inline]
    fn offset(&self) -> usize {
        self.len - self.rest.len()
    }

    #[inline]
    fn options(&self) -> &Options {
        self.options
    }
}
