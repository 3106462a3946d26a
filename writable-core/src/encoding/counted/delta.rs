//! Numbers as their differences.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use super::counter::{Counter, Extent};
use super::{CompareCounted, CompareRawCounted, DecodeCounted, EncodeCounted};
use crate::encoding::integer::{IntegerEncoding, Whole, hash_whole, push_whole};
use crate::encoding::{Decode, Encode, Plain};
use crate::hash::HashRule;
use crate::layout::{NoLayout, Scope};
use crate::{Cursor, Input, Layout, Options, Output, Result, SliceInput, SortKey, hash};

/// The elements of a list, or the keys of a [`Map`](super::Map), each written as its difference
/// from the one before, in the encoding `E`. The first is written as it is, and the arithmetic
/// wraps round as Java's does.
///
/// The field holds the numbers themselves, which are `i32`, `i64`, `u32` or `u64`, and they give
/// its order and hash. For a list, also give the kind of count, as in
/// `Prefixed<i32, Delta<VarInt>>`.
#[derive(Debug)]
pub struct Delta<E = Plain>(PhantomData<E>);

/// An encoding of keys that may look at the key before, which `previous` holds.
pub trait EncodeKey<K> {
    const MIN_LEN: usize;

    fn encode_key(key: &K, previous: &mut i64, out: &mut impl Output) -> Result<()>;

    fn key_layout(scope: &mut Scope) -> Result<Layout, NoLayout>;
}

pub trait DecodeKey<'de, K>: EncodeKey<K> {
    fn decode_key(previous: &mut i64, input: &mut impl Input<'de>) -> Result<K>;

    fn skip_key(input: &mut SliceInput<'de, '_>) -> Result<()>;
}

impl<K, E: Encode<K>> EncodeKey<K> for E {
    const MIN_LEN: usize = E::MIN_LEN;

    #[inline]
    fn encode_key(key: &K, _: &mut i64, out: &mut impl Output) -> Result<()> {
        <E as Encode<K>>::encode(key, out)
    }

    fn key_layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
        <E as Encode<K>>::layout(scope)
    }
}

impl<'de, K, E: Decode<'de, K>> DecodeKey<'de, K> for E {
    #[inline]
    fn decode_key(_: &mut i64, input: &mut impl Input<'de>) -> Result<K> {
        <E as Decode<K>>::decode(input)
    }

    #[inline]
    fn skip_key(input: &mut SliceInput<'de, '_>) -> Result<()> {
        <E as Decode<K>>::skip(input)
    }
}

// A blanket impl over `Whole` would overlap with the one for every encoding.
macro_rules! deltas {
    ($($type:ty),*) => {$(
        impl<E: IntegerEncoding<$type>> EncodeKey<$type> for Delta<E> {
            const MIN_LEN: usize = E::INTEGER.min_len();

            #[inline]
            fn encode_key(key: &$type, previous: &mut i64, out: &mut impl Output) -> Result<()> {
                let before = core::mem::replace(previous, key.bits());
                E::INTEGER.write(key.wrapping_sub(Whole::wrap(before)).bits(), out)
            }

            fn key_layout(_: &mut Scope) -> Result<Layout, NoLayout> {
                Ok(Layout::Delta(E::INTEGER))
            }
        }

        impl<'de, E: IntegerEncoding<$type>> DecodeKey<'de, $type> for Delta<E> {
            #[inline]
            fn decode_key(previous: &mut i64, input: &mut impl Input<'de>) -> Result<$type> {
                *previous = previous.wrapping_add(E::INTEGER.read(input)?);
                Ok(Whole::wrap(*previous))
            }

            #[inline]
            fn skip_key(input: &mut SliceInput<'de, '_>) -> Result<()> {
                E::INTEGER.read(input).map(drop)
            }
        }

        impl<C: Counter, E: IntegerEncoding<$type>> EncodeCounted<Vec<$type>, C> for Delta<E> {
            #[inline]
            fn encode<O: Output>(items: &Vec<$type>, counter: C, out: &mut O) -> Result<()> {
                let previous = &mut 0;
                counter.write_each(items.iter(), out, |item, out| Self::encode_key(item, previous, out))
            }

            fn layout(_: &mut Scope) -> Result<Layout, NoLayout> {
                Ok(C::describe(Layout::Array(Box::new(Layout::Delta(E::INTEGER)))))
            }
        }

        impl<'de, C: Counter, E: IntegerEncoding<$type>> DecodeCounted<'de, Vec<$type>, C> for Delta<E> {
            #[inline]
            fn decode<I: Input<'de>>(counter: C, input: &mut I) -> Result<Vec<$type>> {
                let mut items = Vec::new();
                Self::decode_into(&mut items, counter, input)?;
                Ok(items)
            }

            #[inline]
            fn decode_into<I: Input<'de>>(items: &mut Vec<$type>, counter: C, input: &mut I) -> Result<()> {
                let previous = &mut 0;
                items.clear();
                counter.read(input)?.read_each(input, E::INTEGER.min_len(), |input, _| {
                    Self::decode_key(previous, input).map(|item| items.push(item))
                })
            }

            #[inline]
            fn skip(counter: C, input: &mut SliceInput<'de, '_>) -> Result<()> {
                let skip = <Self as DecodeKey<$type>>::skip_key;
                counter.read(input)?.skip_each(input, E::INTEGER.min_len(), skip)
            }
        }

        impl<E: IntegerEncoding<$type>> CompareCounted<Vec<$type>> for Delta<E> {
            #[inline]
            fn compare_to(a: &Vec<$type>, b: &Vec<$type>) -> Ordering {
                a.cmp(b)
            }

            #[inline]
            fn hash_code(items: &Vec<$type>) -> i32 {
                hash::list(items.iter().copied().map(hash_whole))
            }

            fn hash_rule() -> HashRule {
                HashRule::Usual
            }

            #[inline]
            fn std_hash<H: Hasher>(items: &Vec<$type>, state: &mut H) {
                items.hash(state);
            }
        }

        impl<C: Counter, E: IntegerEncoding<$type>> CompareRawCounted<Vec<$type>, C> for Delta<E> {
            #[inline]
            fn compare_raw(of_a: C, of_b: C, a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
                let (extents, sum_a, sum_b) = ([of_a.read(a)?, of_b.read(b)?], &mut 0, &mut 0);
                Extent::compare_each(extents, a, b, E::INTEGER.min_len(), |a, b| {
                    Ok(<$type>::cmp(&Self::decode_key(sum_a, a)?, &Self::decode_key(sum_b, b)?))
                })
            }

            #[inline]
            fn sort_key(counter: C, cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
                let previous = &mut 0;
                counter.read(cursor)?.push_each(cursor, key, E::INTEGER.min_len(), |cursor, key| {
                    Self::decode_key(previous, cursor).map(|item: $type| push_whole(item, key))
                })
            }

            #[inline]
            fn value_key(items: &Vec<$type>, _: &Options, key: &mut SortKey<'_>) -> Result<()> {
                for &item in items {
                    key.push_u8(1);
                    push_whole(item, key);
                }
                key.push_u8(0);
                Ok(())
            }
        }
    )*};
}

deltas!(i32, i64, u32, u64);
