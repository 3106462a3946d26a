//! The form that a record takes between mapper and reducer.
//!
//! Hadoop sees two `BytesWritable`s, so it sorts by the key's bytes and partitions by their hash.
//!
//! ```text
//! key:    sort key of the key, [sort key of a secondary order,] six bytes that fix the hash
//! value:  vint size of the encoded key, the encoded key, the encoded value
//! ```
//!
//! Keys that compare equal have one sort key and one hash, whatever their encodings. No sort key is
//! the start of another, so nothing after it changes the order of keys that differ.

use std::any::type_name;

use writable_core::{Error, KeyOrder, Options, RawComparator, RawOrder, hash, to_vec, vint};
use writable_std::BytesWritable;

use crate::ErrorKind;

/// The fewest bytes that can bring `hashBytes` to any value.
pub(super) const HASH_LEN: usize = 6;

/// The form of `key` to write as a split point, in the partition file of a job that uses Hadoop's
/// `TotalOrderPartitioner` between a Rust mapper and reducer.
///
/// ```
/// use writable_io::streaming::split_point;
///
/// assert!(split_point(&-1)? < split_point(&1)?);
/// # Ok::<(), writable_io::Error>(())
/// ```
pub fn split_point<K: RawComparator + ?Sized>(key: &K) -> crate::Result<BytesWritable> {
    let mut point = BytesWritable::new();
    to_vec(key)
        .and_then(|key| push_sort_key::<K>(&mut point.0, &key, Options::DEFAULT))
        .map_err(ErrorKind::Key)?;
    Ok(point)
}

#[inline]
pub(super) fn push_sort_key<K: RawComparator + ?Sized>(
    out: &mut Vec<u8>,
    encoded: &[u8],
    options: &Options,
) -> Result<(), Error> {
    if RawOrder::<K>::new().append_sort_key(encoded, out, options)? {
        return Ok(());
    }
    Err(Error::custom(format_args!(
        "Hadoop sorts a Streaming key bytewise, and no bytes are known to order as `{}` does: \
         derive `RawComparator` for each part of it, or implement `RawComparator::sort_key`",
        type_name::<K>()
    )))
}

/// The bytes that, put after `bytes`, make Hadoop's hash of the whole equal `hash_code`.
#[inline]
pub(super) fn hash_suffix(bytes: &[u8], hash_code: i32) -> [u8; HASH_LEN] {
    const TOP: i32 = 31_i32.pow(HASH_LEN as u32 - 1);
    // The hash reads them as digits in base 31, of which the first may be negative.
    let missing = hash_code.wrapping_sub(hash::bytes(bytes).wrapping_mul(31 * TOP));
    let mut rest = missing.rem_euclid(TOP) as u32;
    let mut digits = [missing.div_euclid(TOP) as u8; HASH_LEN];
    for digit in digits[1..].iter_mut().rev() {
        *digit = (rest % 31) as u8;
        rest /= 31;
    }
    digits
}

/// Starts a value, which the encoded value then ends.
#[inline]
pub(super) fn push_encoded_key(out: &mut Vec<u8>, key: &[u8]) {
    crate::sequence_file::put_vint(out, key.len());
    out.extend_from_slice(key);
}

/// The encoded key and value in a frame's value.
#[inline]
pub(super) fn split_value(value: &[u8]) -> Option<(&[u8], &[u8])> {
    let (key_len, start) = vint::decode(value)?;
    value[start..].split_at_checked(key_len.try_into().ok()?)
}
