//! Base-128 numbers, low group first, as protocol buffers and Mahout write them. They are not
//! Hadoop's [vints](crate::vint).

use crate::{Error, ErrorKind, Input, Result};

/// The encoding of `value`, and how many of the bytes it takes.
///
/// ```
/// let (bytes, len) = writable_core::varint::encode(300);
/// assert_eq!(bytes[..len], [0xac, 0x02]);
/// ```
#[inline]
pub fn encode(mut value: u64) -> ([u8; 10], usize) {
    let (mut bytes, mut len) = ([0; 10], 0);
    while value >= 0x80 {
        bytes[len] = value as u8 | 0x80;
        (value, len) = (value >> 7, len + 1);
    }
    bytes[len] = value as u8;
    (bytes, len + 1)
}

/// Reads a number that must fit in `bits` bits, which is 32 or 64.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn read<'de>(input: &mut impl Input<'de>, bits: u32) -> Result<u64> {
    let offset = input.offset();
    let (mut value, mut shift) = (0, 0);
    loop {
        let byte = input.read_u8()?;
        if shift + 7 > bits && byte >> (bits - shift) != 0 {
            return Err(Error::new(ErrorKind::VarIntTooWide(bits)).at(offset));
        }
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
        shift += 7;
    }
}

/// Maps 0, -1, 1, -2 to 0, 1, 2, 3, so that small negative numbers stay short.
#[inline]
pub fn zigzag(value: i64) -> u64 {
    (value << 1 ^ value >> 63).cast_unsigned()
}

/// The inverse of [`zigzag`].
#[inline]
pub fn unzigzag(value: u64) -> i64 {
    (value >> 1).cast_signed() ^ -(value & 1).cast_signed()
}
