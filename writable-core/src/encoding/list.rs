//! A count, then that many elements.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use super::{Compare, CompareRaw, Decode, Encode, Plain, key_by_encoding};
use crate::hash::HashRule;
use crate::input::with_stack_for;
use crate::layout::{Count, Integer, NoLayout, Scope};
use crate::short;
use crate::{Cursor, Input, Layout, Options, Output, Result, SliceInput, SortKey, hash};

/// A `Vec` as a count, then each element under the encoding `E`. It orders lexicographically, and
/// hashes as `List.hashCode`.
///
/// The count is an `i32`, or a vint in a [`VIntList`]. An `Option<Vec>` writes `None` as a count of
/// -1, Java's null array. [`Prefixed`](super::Prefixed) has the other counts.
#[derive(Debug)]
pub struct List<E = Plain, const VINT_COUNT: bool = false>(PhantomData<E>);

/// A [`List`] whose count is a vint.
pub type VIntList<E = Plain> = List<E, true>;

impl<E, const VINT_COUNT: bool> List<E, VINT_COUNT> {
    #[inline]
    fn read_count<'de>(input: &mut impl Input<'de>) -> Result<usize> {
        if VINT_COUNT {
            input.read_vint_len()
        } else {
            input.read_len()
        }
    }

    #[inline]
    fn read_byte_string<'de>(input: &mut SliceInput<'de, '_>) -> Result<&'de [u8]> {
        let len = Self::read_count(input)?;
        input.read_borrowed(len)
    }

    #[inline]
    pub(crate) fn encode_items<T>(items: &[T], out: &mut impl Output) -> Result<()>
    where
        E: Encode<T>,
    {
        if VINT_COUNT {
            out.write_vint_len(items.len())?;
        } else {
            out.write_len(items.len())?;
        }
        E::encode_slice(items, out)
    }
}

impl<T, E: Encode<T>, const VINT_COUNT: bool> Encode<Vec<T>> for List<E, VINT_COUNT> {
    const MIN_LEN: usize = if VINT_COUNT { 1 } else { 4 };

    #[inline]
    fn encode<O: Output>(value: &Vec<T>, out: &mut O) -> Result<()> {
        Self::encode_items(value, out)
    }

    fn layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
        let element = Box::new(E::layout(scope)?);
        Ok(match (VINT_COUNT, E::IS_BYTE) {
            (true, _) => Layout::Array(element).counted(Count::Prefix(Integer::VInt)),
            (false, true) => Layout::Bytes,
            (false, false) => Layout::Array(element),
        })
    }
}

impl<'de, T, E: Decode<'de, T>, const VINT_COUNT: bool> Decode<'de, Vec<T>>
    for List<E, VINT_COUNT>
{
    #[inline]
    fn decode<I: Input<'de>>(input: &mut I) -> Result<Vec<T>> {
        let mut items = Vec::new();
        Self::decode_into(&mut items, input)?;
        Ok(items)
    }

    #[inline]
    fn decode_into<I: Input<'de>>(value: &mut Vec<T>, input: &mut I) -> Result<()> {
        let count = Self::read_count(input)?;
        E::decode_vec(value, count, input)
    }

    #[inline]
    fn skip(input: &mut SliceInput<'de, '_>) -> Result<()> {
        if E::IS_BYTE {
            return Self::read_byte_string(input).map(drop);
        }
        let count = Self::read_count(input)?;
        input.skip_elements(count, E::MIN_LEN, E::skip)
    }
}

impl<T, E: Compare<T>, const VINT_COUNT: bool> Compare<Vec<T>> for List<E, VINT_COUNT> {
    #[inline]
    fn compare_to(a: &Vec<T>, b: &Vec<T>) -> Ordering {
        compare::<E, T>(a, b)
    }

    #[inline]
    fn hash_code(value: &Vec<T>) -> i32 {
        hash_code::<E, T>(value)
    }

    fn hash_rule() -> HashRule {
        HashRule::Each(E::hash_rule)
    }

    #[inline]
    fn std_hash<H: Hasher>(value: &Vec<T>, state: &mut H) {
        std_hash::<E, T>(value, state);
    }
}

impl<T, E: CompareRaw<T>, const VINT_COUNT: bool> CompareRaw<Vec<T>> for List<E, VINT_COUNT> {
    #[inline]
    fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
        if E::IS_BYTE {
            return Ok(short::compare(
                Self::read_byte_string(a)?,
                Self::read_byte_string(b)?,
            ));
        }
        let counts = (Self::read_count(a)?, Self::read_count(b)?);
        a.compare_elements(b, counts, E::MIN_LEN, E::compare_raw)
    }

    #[inline]
    fn sort_key(cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
        if E::IS_BYTE {
            key.push_bytes(Self::read_byte_string(cursor)?);
            return Ok(());
        }
        let count = Self::read_count(cursor)?;
        key.push_elements(cursor, count, E::MIN_LEN, E::sort_key)
    }

    #[inline]
    fn value_key(items: &Vec<T>, options: &Options, key: &mut SortKey<'_>) -> Result<()> {
        if let Some(bytes) = E::as_byte_slice(items) {
            key.push_bytes(bytes);
            return Ok(());
        }
        match E::MIN_LEN {
            // A list of empty elements has a different sort key, and only encoding them shows
            // whether they are empty.
            0 => key_by_encoding::<Self, _>(items, options, key),
            _ => push_values::<E, T>(items, options, key),
        }
    }
}

/// Makes `items` the next `count` elements, decoding in place into those that it has.
#[inline]
pub(crate) fn decode_each<'de, E: Decode<'de, T> + ?Sized, T, I: Input<'de>>(
    items: &mut Vec<T>,
    count: usize,
    input: &mut I,
) -> Result<()> {
    items.truncate(count);
    if items.capacity() == 0 {
        items.reserve_exact(input.capacity_for::<T>(count));
    }
    input.read_elements(count, E::MIN_LEN, |input, index| {
        with_stack_for::<T, _, _>(input, |input| match items.get_mut(index) {
            Some(item) => E::decode_into(item, input),
            None => E::decode(input).map(|item| items.push(item)),
        })
    })
}

#[inline]
pub(crate) fn compare<E: Compare<T>, T>(a: &[T], b: &[T]) -> Ordering {
    if let (Some(a), Some(b)) = (E::as_byte_slice(a), E::as_byte_slice(b)) {
        return short::compare(a, b);
    }
    let mut orders = a.iter().zip(b).map(|(a, b)| E::compare_to(a, b));
    orders
        .find(|order| order.is_ne())
        .unwrap_or(a.len().cmp(&b.len()))
}

#[inline]
pub(crate) fn hash_code<E: Compare<T>, T>(items: &[T]) -> i32 {
    match E::as_byte_slice(items) {
        Some(bytes) => hash::bytes(bytes),
        None => hash::list(items.iter().map(E::hash_code)),
    }
}

#[inline]
pub(crate) fn std_hash<E: Compare<T>, T>(items: &[T], state: &mut impl Hasher) {
    if let Some(bytes) = E::as_byte_slice(items) {
        return bytes.hash(state);
    }
    state.write_usize(items.len());
    for item in items {
        E::std_hash(item, state);
    }
}

/// The sort key of a list whose elements occupy bytes.
#[inline]
pub(super) fn push_values<E: CompareRaw<T>, T>(
    items: &[T],
    options: &Options,
    key: &mut SortKey<'_>,
) -> Result<()> {
    for item in items {
        key.push_u8(1);
        E::value_key(item, options, key)?;
    }
    key.push_u8(0);
    Ok(())
}
