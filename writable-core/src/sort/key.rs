//! Sort keys: bytes that order as the values they stand for.

use alloc::vec::Vec;
use core::cmp::Ordering;

use super::escape::{self, has_byte_below_two, needs_escapes};
use super::prefix::{KeyPrefix, LEADING, PREFIX_LEN, Tail};
use crate::short::{self, leading_double_word};
use crate::{Cursor, Error, Input, Result};

/// Builds a value's sort key, which is bytes that sort as the value does, in
/// [`RawComparator::sort_key`].
///
/// Give it the value's parts, most significant first. Equal values must give the same bytes, and no
/// value's bytes may be a prefix of another's. The methods here add the terminators that this
/// needs.
///
/// [`RawComparator::sort_key`]: crate::RawComparator::sort_key
#[derive(Debug)]
pub struct SortKey<'a> {
    /// The sort keeps a few bytes of each key, which fit in registers.
    window: (u64, u64),
    /// Where the next byte falls in the window; negative while bytes are being passed over.
    position: i64,
    /// All ones under an odd number of `descending` calls.
    flip: u128,
    gave_up: bool,
    /// What the bytes that are passed over should be. If it is empty they are not checked.
    start: &'a [u8],
    starts_otherwise: bool,
    /// Takes every byte, in place of the window.
    whole: Option<&'a mut Vec<u8>>,
}

impl<'a> SortKey<'a> {
    #[inline]
    pub(crate) fn window(skip: usize) -> Self {
        Self {
            window: (0, 0),
            position: -(skip as i64),
            flip: 0,
            gave_up: false,
            start: &[],
            starts_otherwise: false,
            whole: None,
        }
    }

    /// `start` must be empty, or `skip` bytes long.
    #[inline]
    pub(crate) fn window_after(skip: usize, start: &'a [u8]) -> Self {
        Self {
            start,
            ..Self::window(skip)
        }
    }

    #[inline]
    pub(crate) fn starts_as_expected(&self) -> bool {
        self.start.is_empty() || !self.starts_otherwise && self.position >= 0
    }

    /// A key that appends every byte to `bytes`, where a sort keeps only a few.
    pub fn whole(bytes: &'a mut Vec<u8>) -> Self {
        Self {
            whole: Some(bytes),
            ..Self::window(0)
        }
    }

    pub(crate) fn gave_up(&self) -> bool {
        self.gave_up
    }

    #[inline]
    pub(crate) fn into_prefix(self) -> KeyPrefix {
        let tail = if self.gave_up {
            Tail::Opaque
        } else if self.is_full() {
            Tail::More
        } else {
            Tail::None
        };
        let (high, low) = self.window;
        let low = low & LEADING[PREFIX_LEN] as u64 | (tail as u64) << KeyPrefix::SPARE_BITS;
        KeyPrefix(u128::from(high) << 64 | u128::from(low))
    }

    /// Whether further bytes would be ignored, so that there is no need to work them out.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.position > PREFIX_LEN as i64
    }

    /// Ends the key here: the comparator will settle the order of keys that are equal so far.
    #[inline]
    pub fn give_up(&mut self) {
        self.gave_up |= !self.is_full();
        self.starts_otherwise |= self.position < 0;
        self.position = PREFIX_LEN as i64 + 1;
        self.whole = None;
    }

    /// Ends the sort key. It then checks and skips the value at `cursor`, by comparing it with
    /// itself.
    #[inline]
    pub(crate) fn give_up_on(
        &mut self,
        cursor: &mut Cursor<'_>,
        compare: impl FnOnce(&mut Cursor<'_>, &mut Cursor<'_>) -> Result<Ordering>,
    ) -> Result<()> {
        self.give_up();
        let mut twin = cursor.clone();
        match compare(cursor, &mut twin)? {
            Ordering::Equal => Ok(()),
            _ => Err(Error::custom(
                "the comparator finds a key unequal to itself",
            )),
        }
    }

    /// Reverses the order of all that `push` gives.
    #[inline]
    pub fn descending(&mut self, push: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.flip = !self.flip;
        let result = push(self);
        self.flip = !self.flip;
        result
    }

    /// A list of `count` elements, which orders lexicographically. It reads them from `cursor`
    /// with the checks of [`read_elements`](Input::read_elements).
    #[inline]
    pub fn push_elements<'c>(
        &mut self,
        cursor: &mut Cursor<'c>,
        count: usize,
        min_len: usize,
        mut push: impl FnMut(&mut Cursor<'c>, &mut Self) -> Result<()>,
    ) -> Result<()> {
        // Elements that occupy no bytes are all equal, and may be millions: their count is enough.
        let start = cursor.offset();
        cursor.skip_elements(count, min_len, |cursor| {
            self.push_u8(1);
            push(cursor, self)
        })?;
        if count > 0 && min_len == 0 && cursor.offset() == start {
            self.push_vlong(count as i64);
        }
        self.push_u8(0);
        Ok(())
    }

    /// A byte, such as the rank of a variant.
    #[inline]
    pub fn push_u8(&mut self, value: u8) {
        self.push_fixed([value]);
    }

    /// Bytes that order bytewise, and have the same length for every value.
    #[inline]
    pub fn push_fixed<const N: usize>(&mut self, bytes: [u8; N]) {
        for chunk in bytes.chunks(8) {
            let mut padded = [0; 8];
            padded[..chunk.len()].copy_from_slice(chunk);
            self.push_leading(u128::from(u64::from_be_bytes(padded)) << 64, chunk.len());
        }
    }

    /// A signed number, in fewer bytes the nearer it is to zero.
    #[inline]
    pub fn push_vlong(&mut self, value: i64) {
        let sign = value >> 63;
        let len = 8 - (value ^ sign).leading_zeros() / 8;
        let rank = (0x80 + len as u8) ^ sign as u8;
        let digits = u128::from((value as u64).unbounded_shl(64 - 8 * len));
        self.push_leading(u128::from(rank) << 120 | digits << 56, 1 + len as usize);
    }

    /// A byte string that orders bytewise. A string sorts before any longer one that starts with
    /// it.
    ///
    /// It ends with `00`. Within it, `00` becomes `01 01` and `01` becomes `01 02`.
    #[inline(always)]
    pub fn push_bytes(&mut self, mut bytes: &[u8]) {
        if self.is_full() {
            return;
        }
        if self.position < 0 {
            let (passed, rest) = bytes.split_at(bytes.len().min(-self.position as usize));
            if needs_escapes(passed) || self.flip != 0 && !self.start.is_empty() {
                return self.out_of_line(|key| key.push_bytes_slowly(bytes));
            }
            if let Some(expected) = self.expected() {
                self.starts_otherwise |= !short::equal(passed, &expected[..passed.len()]);
            }
            self.position += passed.len() as i64;
            bytes = rest;
        }
        // Codes such as a country's or an airport's need only one word.
        if let len @ 1..4 = bytes.len() {
            let leading = short::leading_word(bytes);
            if self.whole.is_none() && !has_byte_below_two([leading | u64::MAX >> (8 * len)]) {
                return self.push_leading(u128::from(leading) << 64, len + 1);
            }
        }
        // Sixteen bytes more than fill the window, so the rest of a longer string cannot matter.
        let len = bytes.len().min(16);
        let leading = leading_double_word(bytes);
        let padded = leading | !LEADING[len];
        if self.whole.is_some() || has_byte_below_two([padded as u64, (padded >> 64) as u64]) {
            return self.out_of_line(|key| key.push_bytes_slowly(bytes));
        }
        self.push_leading(leading, (len + 1).min(16));
    }

    /// Runs a rare call on a copy of the key, so that the key itself can stay in registers.
    #[inline(always)]
    pub(crate) fn out_of_line<T>(&mut self, call: impl FnOnce(&mut Self) -> T) -> T {
        let mut copy = Self {
            whole: self.whole.take(),
            ..*self
        };
        let result = call(&mut copy);
        *self = copy;
        result
    }

    /// What the bytes that are still to be passed over should be, if that is checked.
    #[inline(always)]
    fn expected(&self) -> Option<&'a [u8]> {
        let passed = self.start.len().checked_sub(-self.position as usize)?;
        Some(&self.start[passed..])
    }

    #[inline(never)]
    fn push_bytes_slowly(&mut self, bytes: &[u8]) {
        match self.whole {
            Some(_) if !needs_escapes(bytes) => self.push_escaped(bytes),
            Some(_) => escape::in_pieces(bytes, |piece| self.push_escaped(piece)),
            None => {
                let mut bytes = bytes;
                while self.start.is_empty() && self.position <= -16 {
                    // No byte becomes more than two, so these all fall before the window.
                    let Some(passed) = bytes.split_off(..-self.position as usize / 2) else {
                        break;
                    };
                    self.position += escape::len_of(passed) as i64;
                }
                let wanted = (PREFIX_LEN as i64 + 1 - self.position) as usize;
                let bytes = &bytes[..bytes.len().min(wanted)];
                escape::in_pieces(bytes, |piece| self.push_escaped(piece));
            }
        }
        if !self.is_full() {
            self.push_leading(0, 1);
        }
    }

    /// A piece of a byte string that has its escapes already.
    #[inline(always)]
    fn push_escaped(&mut self, mut bytes: &[u8]) {
        let flip = self.flip as u8;
        let flipped = |byte: &u8| byte ^ flip;
        if let Some(whole) = &mut self.whole {
            return whole.extend(bytes.iter().map(flipped));
        }
        if self.position < 0 {
            let passed;
            (passed, bytes) = bytes.split_at(bytes.len().min(-self.position as usize));
            if let Some(expected) = self.expected() {
                let expected = &expected[..passed.len()];
                self.starts_otherwise |= match flip {
                    0 => !short::equal(passed, expected),
                    _ => !passed.iter().map(flipped).eq(expected.iter().copied()),
                };
            }
            self.position += passed.len() as i64;
        }
        if !bytes.is_empty() && !self.is_full() {
            self.push_leading(leading_double_word(bytes), bytes.len().min(16));
        }
    }

    /// A piece of a byte string. The caller ends the string with a zero.
    #[inline]
    pub(crate) fn push_unterminated(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            match byte {
                _ if self.is_full() => return,
                0 | 1 => self.push_fixed([1, byte + 1]),
                _ => self.push_u8(byte),
            }
        }
    }

    /// The first `len` bytes of `bytes`.
    #[inline(always)]
    fn push_leading(&mut self, bytes: u128, len: usize) {
        let bytes = bytes ^ self.flip & LEADING[len];
        if let Some(whole) = &mut self.whole {
            return append_leading(whole, bytes, len);
        }
        if self.position < 0
            && let Some(expected) = self.expected()
        {
            let differing = bytes ^ leading_double_word(expected);
            self.starts_otherwise |= differing & LEADING[len.min(expected.len())] != 0;
        }
        let placed = match self.position {
            0 => bytes,
            1..16 => bytes >> (8 * self.position),
            -15..0 => bytes << (8 * -self.position),
            _ => 0,
        };
        self.window.0 |= (placed >> 64) as u64;
        self.window.1 |= placed as u64;
        self.position += len as i64;
    }
}

#[inline(never)]
fn append_leading(whole: &mut Vec<u8>, bytes: u128, len: usize) {
    let end = whole.len() + len;
    whole.extend_from_slice(&bytes.to_be_bytes());
    whole.truncate(end);
}
