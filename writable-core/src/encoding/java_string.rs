//! The order of `String.compareTo`, on UTF-8.
//!
//! Java orders by UTF-16 unit, which puts the characters above U+FFFF before U+E000..=U+FFFF. In
//! UTF-8 the two groups have lead bytes of their own, so it is enough to swap those.

use core::cmp::Ordering;

use crate::SortKey;
use crate::short;

const FIRST_MOVED: u8 = 0xee;

#[inline]
fn rank(byte: u8) -> u8 {
    match byte {
        ..FIRST_MOVED => byte,
        FIRST_MOVED..0xf0 => byte + 0x10,
        0xf0.. => byte - 2,
    }
}

#[inline]
fn orders_bytewise(bytes: &[u8]) -> bool {
    bytes.iter().fold(0, |most, &byte| byte.max(most)) < FIRST_MOVED
}

#[inline]
pub fn compare(a: &[u8], b: &[u8]) -> Ordering {
    // Java's order differs from bytewise order only if both strings have one of those lead bytes.
    if a.is_ascii() || orders_bytewise(b) {
        return short::compare(a, b);
    }
    a.iter().copied().map(rank).cmp(b.iter().copied().map(rank))
}

#[inline]
pub fn push_sort_key(bytes: &[u8], key: &mut SortKey<'_>) {
    if orders_bytewise(bytes) {
        return key.push_bytes(bytes);
    }
    for &byte in bytes {
        key.push_unterminated(&[rank(byte)]);
    }
    key.push_u8(0);
}
