//! Short byte strings, whose lengths the processor cannot predict.
//!
//! A loop over their bytes, or a call to `memcpy`, mispredicts about once a string. Loads of a
//! fixed size that overlap where they must treat a whole range of lengths alike.

use alloc::vec::Vec;
use core::cmp::Ordering;

/// Where four pieces of `size` bytes end, if they are to cover `size..=4 * size` bytes.
#[inline(always)]
fn piece_ends(size: usize, len: usize) -> [usize; 4] {
    [size, len.min(2 * size), len.min(3 * size), len]
}

/// The `N` bytes before `end`.
#[inline(always)]
fn piece<const N: usize>(bytes: &[u8], end: usize) -> [u8; N] {
    *bytes[..end].last_chunk().expect("a piece is in bounds")
}

/// `Vec::extend_from_slice`.
#[inline(never)]
pub fn append(out: &mut Vec<u8>, bytes: &[u8]) {
    append_both(out, [], bytes);
}

/// Appends a byte that gives the length of `bytes`, and then those.
#[inline(never)]
pub fn append_with_len(out: &mut Vec<u8>, bytes: &[u8]) {
    append_both(out, [bytes.len() as u8], bytes);
}

#[inline(always)]
fn append_both<const H: usize>(out: &mut Vec<u8>, head: [u8; H], bytes: &[u8]) {
    let room = out.capacity() - out.len();
    match bytes.len() {
        _ if room < H + 64 => append_at_once(out, head, bytes),
        4..=16 => append_pieces::<H, 4>(out, head, bytes),
        17..=64 => append_pieces::<H, 16>(out, head, bytes),
        _ => append_at_once(out, head, bytes),
    }
}

/// Of the first three pieces, each whole one lands in its place. The last `N` bytes cover the rest.
#[inline(always)]
fn append_pieces<const H: usize, const N: usize>(out: &mut Vec<u8>, head: [u8; H], bytes: &[u8]) {
    let (start, len) = (out.len(), bytes.len());
    out.extend_from_slice(&[0; 1 + 64][..H + 4 * N]);
    let (head_room, room) = out[start..].split_at_mut(H);
    head_room.copy_from_slice(&head);
    for (index, end) in piece_ends(N, len).into_iter().take(3).enumerate() {
        room[index * N..][..N].copy_from_slice(&piece::<N>(bytes, end));
    }
    room[len - N..len].copy_from_slice(&piece::<N>(bytes, len));
    out.truncate(start + H + len);
}

#[inline(never)]
fn append_at_once<const H: usize>(out: &mut Vec<u8>, head: [u8; H], bytes: &[u8]) {
    // If the vector must grow anyway, grow it enough for the fixed-size copies of later calls.
    if out.capacity() - out.len() < H + bytes.len() {
        out.reserve(H + bytes.len().max(64));
    }
    out.extend_from_slice(&head);
    out.extend_from_slice(bytes);
}

/// `<[u8]>::is_ascii`.
#[inline(always)]
pub fn is_ascii(bytes: &[u8]) -> bool {
    const HIGH_BITS: u128 = u128::from_ne_bytes([0x80; 16]);
    match bytes.len() {
        0 => true,
        len @ ..4 => (bytes[0] | bytes[len / 2] | bytes[len - 1]).is_ascii(),
        len @ ..=16 => {
            let [a, b, c, d] = piece_ends(4, len);
            let bits = |end| u32::from_ne_bytes(piece(bytes, end));
            (bits(a) | bits(b) | bits(c) | bits(d)) & HIGH_BITS as u32 == 0
        }
        len @ ..=64 => {
            let [a, b, c, d] = piece_ends(16, len);
            let bits = |end| u128::from_ne_bytes(piece(bytes, end));
            (bits(a) | bits(b) | bits(c) | bits(d)) & HIGH_BITS == 0
        }
        _ => bytes.is_ascii(),
    }
}

/// `a == b`.
#[inline(always)]
pub fn equal(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        len if len != b.len() => false,
        4..=16 => equal_pieces::<4>(a, b),
        17..=64 => equal_pieces::<16>(a, b),
        _ => a == b,
    }
}

#[inline(always)]
fn equal_pieces<const N: usize>(a: &[u8], b: &[u8]) -> bool {
    let is_equal = |end| piece::<N>(a, end) == piece::<N>(b, end);
    let [first, second, third, last] = piece_ends(N, a.len());
    is_equal(first) & is_equal(second) & is_equal(third) & is_equal(last)
}

/// Bytewise order. Most pairs differ early, and are settled without a call to `memcmp`.
#[inline(always)]
pub fn compare(a: &[u8], b: &[u8]) -> Ordering {
    if let (Some(a), Some(b)) = (a.first_chunk(), b.first_chunk())
        && a != b
    {
        return u32::from_be_bytes(*a).cmp(&u32::from_be_bytes(*b));
    }
    compare_further(a, b)
}

#[inline(never)]
fn compare_further(a: &[u8], b: &[u8]) -> Ordering {
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0).take(4) {
        if a != b {
            return u64::from_be_bytes(*a).cmp(&u64::from_be_bytes(*b));
        }
    }
    a.cmp(b)
}

/// The first eight bytes, big-endian, padded with zeros.
#[inline(always)]
pub fn leading_word(bytes: &[u8]) -> u64 {
    match bytes.len() {
        0 => 0,
        len @ ..4 => {
            let placed = |index: usize| u64::from(bytes[index]) << (56 - 8 * index);
            placed(0) | placed(len / 2) | placed(len - 1)
        }
        len => placed_quad(bytes, 4, 8) | placed_quad(bytes, len.min(8), 8),
    }
}

/// The first sixteen bytes, big-endian, padded with zeros.
#[inline(always)]
pub fn leading_double_word(bytes: &[u8]) -> u128 {
    let low = match bytes.len() {
        ..4 => 0,
        len => placed_quad(bytes, len.min(12), 16) | placed_quad(bytes, len.min(16), 16),
    };
    u128::from(leading_word(bytes)) << 64 | u128::from(low)
}

/// What the four bytes before `end` add to the big-endian word that ends at `word_end`.
#[inline(always)]
fn placed_quad(bytes: &[u8], end: usize, word_end: usize) -> u64 {
    u64::from(u32::from_be_bytes(piece(bytes, end))).unbounded_shl(8 * (word_end - end) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counting(len: u8) -> Vec<u8> {
        (1..=len).collect()
    }

    #[test]
    fn append_copies_every_length_whatever_the_room() {
        for len in 0..=70 {
            for room in [0, 63, 64, 65, 100] {
                let mut out = Vec::with_capacity(1 + room);
                out.push(0);
                append(&mut out, &counting(len));
                assert_eq!(out, (0..=len).collect::<Vec<_>>());

                let mut out = Vec::with_capacity(1 + room);
                append_with_len(&mut out, &counting(len));
                assert_eq!(out, [&[len][..], &counting(len)].concat());
            }
        }
    }

    #[test]
    fn leading_words_are_padded_with_zeros() {
        for len in 0..=20 {
            let bytes = counting(len);
            let padded = core::array::from_fn(|index| *bytes.get(index).unwrap_or(&0));
            assert_eq!(leading_double_word(&bytes).to_be_bytes(), padded);
        }
    }

    #[test]
    fn comparisons_find_a_difference_at_every_place() {
        for len in 0..=70 {
            let bytes = counting(len);
            assert!(compare(&bytes, &bytes).is_eq() && equal(&bytes, &bytes));
            for place in 0..bytes.len() {
                let mut greater = bytes.clone();
                greater[place] = 0;
                assert!(!equal(&bytes, &greater) && !equal(&bytes[..place], &bytes));
                greater[place..].fill(0);
                greater[place] = 0xff;
                assert!(compare(&bytes, &greater).is_lt());
                assert!(compare(&greater[..=place], &bytes).is_gt());
                assert!(compare(&bytes[..place], &bytes).is_lt());
            }
        }
    }
}
