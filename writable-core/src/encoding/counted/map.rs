//! Maps, with their keys and values under encodings.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
#[cfg(feature = "std")]
use core::hash::{BuildHasher, Hash};
use core::marker::PhantomData;
#[cfg(feature = "std")]
use std::collections::HashMap;

use super::counter::{Counter, Leading};
use super::delta::{DecodeKey, EncodeKey};
use super::{DecodeCounted, EncodeCounted};
use crate::encoding::{Decode, Encode, Plain};
use crate::input::with_stack_for;
use crate::layout::{NoLayout, Scope};
use crate::{Input, Layout, Output, Result, SliceInput};

/// An `i32` count, then each key under the encoding `K` and its value under `V`. Inside
/// [`Prefixed`](super::Prefixed), the count of `Prefixed` replaces the `i32`.
///
/// The field is a `BTreeMap` or a `HashMap`, where the last of equal keys wins, or a `Vec<(K, V)>`,
/// which keeps every entry in its place. It has no order or hash.
#[derive(Debug)]
pub struct Map<K = Plain, V = Plain>(PhantomData<(K, V)>);

/// The encodings of an entry's two parts.
pub trait EntryEncoding {
    type Key;
    type Value;
}

impl<K, V> EntryEncoding for Map<K, V> {
    type Key = K;
    type Value = V;
}

impl EntryEncoding for Plain {
    type Key = Self;
    type Value = Self;
}

/// Implements the traits of contents for `$encoding`, whose parts are `KE` and `VE`, and those of
/// an encoding for `Map`. `$insert` adds an entry.
macro_rules! maps {
    ($(
        $(#[$cfg:meta])?
        [$($hasher:ident)?] $type:ty, [$($generics:tt)*] $encoding:ty, where [$($bounds:tt)*], $insert:expr;
    )*) => {$(
        $(#[$cfg])?
        impl<K, V, $($hasher,)? C: Counter, KE: EncodeKey<K>, VE: Encode<V>, $($generics)*>
            EncodeCounted<$type, C> for $encoding
        {
            #[inline]
            fn encode<O: Output>(map: &$type, counter: C, out: &mut O) -> Result<()> {
                let previous = &mut 0;
                counter.write_each(map.iter(), out, |(key, value), out| {
                    out.write_field("0", key, |key, out| KE::encode_key(key, previous, out))?;
                    out.write_field("1", value, <VE as Encode<V>>::encode)
                })
            }

            fn layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
                scope.mark_unordered::<$type>();
                let (key, value) = (KE::key_layout(scope)?, <VE as Encode<V>>::layout(scope)?);
                Ok(C::describe(Layout::Map(Box::new(key), Box::new(value))))
            }
        }

        $(#[$cfg])?
        impl<'de, K, V, $($hasher,)? C: Counter, KE: DecodeKey<'de, K>, VE: Decode<'de, V>, $($generics)*>
            DecodeCounted<'de, $type, C> for $encoding
        where
            $($bounds)*
        {
            #[inline]
            fn decode<I: Input<'de>>(counter: C, input: &mut I) -> Result<$type> {
                let mut map = <$type>::default();
                <Self as DecodeCounted<$type, C>>::decode_into(&mut map, counter, input)?;
                Ok(map)
            }

            #[inline]
            fn decode_into<I: Input<'de>>(map: &mut $type, counter: C, input: &mut I) -> Result<()> {
                let (previous, min_len) = (&mut 0, KE::MIN_LEN + <VE as Encode<V>>::MIN_LEN);
                map.clear();
                counter.read(input)?.read_each(input, min_len, |input, _| {
                    with_stack_for::<(K, V), _, _>(input, |input| {
                        let key = KE::decode_key(previous, input).map_err(|error| error.in_field("0"))?;
                        let value = <VE as Decode<V>>::decode(input).map_err(|error| error.in_field("1"))?;
                        $insert(&mut *map, key, value);
                        Ok(())
                    })
                })
            }

            #[inline]
            fn skip(counter: C, input: &mut SliceInput<'de, '_>) -> Result<()> {
                let min_len = KE::MIN_LEN + <VE as Encode<V>>::MIN_LEN;
                counter.read(input)?.skip_each(input, min_len, |input| {
                    KE::skip_key(input).map_err(|error| error.in_field("0"))?;
                    <VE as Decode<V>>::skip(input).map_err(|error| error.in_field("1"))
                })
            }
        }

        $(#[$cfg])?
        impl<K, V, $($hasher,)? KE: EncodeKey<K>, VE: Encode<V>> Encode<$type> for Map<KE, VE> {
            const MIN_LEN: usize = 4;

            #[inline]
            fn encode<O: Output>(map: &$type, out: &mut O) -> Result<()> {
                <Self as EncodeCounted<$type, Int>>::encode(map, Int::NEW, out)
            }

            fn layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
                <Self as EncodeCounted<$type, Int>>::layout(scope)
            }
        }

        $(#[$cfg])?
        impl<'de, K, V, $($hasher,)? KE: DecodeKey<'de, K>, VE: Decode<'de, V>> Decode<'de, $type>
            for Map<KE, VE>
        where
            $($bounds)*
        {
            #[inline]
            fn decode<I: Input<'de>>(input: &mut I) -> Result<$type> {
                <Self as DecodeCounted<$type, Int>>::decode(Int::NEW, input)
            }

            #[inline]
            fn decode_into<I: Input<'de>>(map: &mut $type, input: &mut I) -> Result<()> {
                <Self as DecodeCounted<$type, Int>>::decode_into(map, Int::NEW, input)
            }

            #[inline]
            fn skip(input: &mut SliceInput<'de, '_>) -> Result<()> {
                <Self as DecodeCounted<$type, Int>>::skip(Int::NEW, input)
            }
        }
    )*};
}

type Int = Leading<i32>;

maps! {
    [] Vec<(K, V)>, [] Map<KE, VE>, where [], |list: &mut Vec<_>, key, value| list.push((key, value));
    [] BTreeMap<K, V>, [E: EntryEncoding<Key = KE, Value = VE>] E, where [K: Ord], BTreeMap::insert;
    #[cfg(feature = "std")]
    [S] HashMap<K, V, S>, [E: EntryEncoding<Key = KE, Value = VE>] E,
        where [K: Eq + Hash, S: BuildHasher + Default], HashMap::insert;
}
