//! Hadoop's variable-length integers, one encoding for vint and vlong.
//!
//! A value in `-112..=127` is its own byte. Any other is a marker byte that gives the sign and a
//! size, then one to eight big-endian bytes of the value, or of its complement if it is negative.
//!
//! ```
//! use writable_core::vint;
//!
//! let (bytes, len) = vint::encode(300);
//! assert_eq!(bytes[..len], [0x8e, 0x01, 0x2c]);
//! assert_eq!(vint::decode(&bytes), Some((300, 3)));
//! ```

// Sizes vary unpredictably in real data, so nothing here branches on one.
use core::hint::select_unpredictable;

/// The size of the longest encoding.
pub const MAX_LEN: usize = 9;

const LEAST_SINGLE_BYTE: i8 = -112;
/// A marker is `0x80`, this bit for a positive value, and how many of eight bytes are left out.
const POSITIVE: u8 = 0x08;
const OMITTED_BYTES: u8 = 0x07;

/// The encoding of `value` at the front of an array, and its size.
#[inline]
pub fn encode(value: i64) -> ([u8; MAX_LEN], usize) {
    let sign = value >> 63;
    let magnitude = (value ^ sign) as u64;
    let omitted = (magnitude | 1).leading_zeros() / 8;
    let marker = 0x80 | (!sign as u8 & POSITIVE) | omitted as u8;
    let single = (i64::from(LEAST_SINGLE_BYTE)..=127).contains(&value);

    let mut bytes = [0; MAX_LEN];
    bytes[0] = select_unpredictable(single, value as u8, marker);
    bytes[1..].copy_from_slice(&(magnitude << (8 * omitted)).to_be_bytes());
    (bytes, MAX_LEN - omitted as usize - usize::from(single))
}

/// The value at the front of `bytes` and its size, or `None` if it is cut short.
///
/// As in Hadoop, an encoding may be longer than it need be.
#[inline]
pub fn decode(bytes: &[u8]) -> Option<(i64, usize)> {
    match bytes.first_chunk::<MAX_LEN>() {
        Some(&[first, ref payload @ ..]) => Some(assemble(first, u64::from_be_bytes(*payload))),
        None => decode_near_end(bytes),
    }
}

#[inline]
fn decode_near_end(bytes: &[u8]) -> Option<(i64, usize)> {
    let (&first, rest) = bytes.split_first()?;
    let (value, len) = assemble(first, crate::short::leading_word(rest));
    (len <= bytes.len()).then_some((value, len))
}

#[inline]
fn assemble(first: u8, following: u64) -> (i64, usize) {
    let magnitude = (following >> (8 * (first & OMITTED_BYTES))) as i64;
    let sign = i64::from((first & POSITIVE) / POSITIVE) - 1;
    let value = select_unpredictable(is_single(first), i64::from(first as i8), magnitude ^ sign);
    (value, size_from_first_byte(first))
}

#[inline]
fn is_single(first: u8) -> bool {
    first as i8 >= LEAST_SINGLE_BYTE
}

/// The size of `value`'s encoding: `WritableUtils.getVIntSize`.
#[inline]
pub fn size(value: i64) -> usize {
    encode(value).1
}

/// The size of the encoding that starts with `first`: `WritableUtils.decodeVIntSize`.
#[inline]
pub fn size_from_first_byte(first: u8) -> usize {
    // In a run of vints, each read depends on the size of the one before. A table has the lowest
    // latency for that.
    const SIZES: [u8; 256] = {
        let mut sizes = [1; 256];
        let mut marker = 0x80;
        while marker < LEAST_SINGLE_BYTE as u8 {
            sizes[marker as usize] = MAX_LEN as u8 - (marker & OMITTED_BYTES);
            marker += 1;
        }
        sizes
    };
    SIZES[usize::from(first)].into()
}

/// Whether the encoding that starts with `first` is negative: `WritableUtils.isNegativeVInt`.
#[inline]
pub fn is_negative(first: u8) -> bool {
    first >= 0x80 && (is_single(first) || first & POSITIVE == 0)
}
