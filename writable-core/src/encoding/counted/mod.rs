//! Lists, maps, bytes and strings whose count is not their usual one.
//!
//! A [`Counter`] reads and writes the count. The `...Counted` traits are the four traits of an
//! encoding with a counter as one more argument, so that each kind of contents is written once for
//! all counters. The derives call them for a count that is held in an earlier field.

mod counter;
mod delta;
mod list;
mod map;
mod null;
mod string;

use core::cmp::Ordering;
use core::hash::Hasher;
use core::marker::PhantomData;

pub use counter::Held;
use counter::{Counter, Flags, Leading, RecordEnd};
pub use delta::Delta;
pub use map::Map;

use super::{Compare, CompareRaw, Decode, Encode, Plain, Prefix};
use crate::hash::HashRule;
use crate::layout::{NoLayout, Scope};
use crate::{Cursor, Input, Layout, Options, Output, Result, SliceInput, SortKey};

/// A count of the form `P`, then the contents under the encoding `E`.
///
/// | field | the count is of | `E` |
/// | --- | --- | --- |
/// | `Vec<T>` | elements | the encoding of each, or [`Delta`] |
/// | `Vec<u8>`, `&[u8]` | bytes | |
/// | `String`, `Cow<str>`, `&str` | bytes | `Plain` for a `Text`'s order and hash; [`TextString`](super::TextString) or [`Utf`](super::Utf) for a Java `String`'s |
/// | `BTreeMap`, `HashMap`, `Vec<(K, V)>` | entries | [`Map`] |
/// | an `Option` of those | the same, and -1 is `None` | the same |
///
/// ```
/// use writable_core::encoding::Prefixed;
/// use writable_derive::Writable;
///
/// #[derive(Writable)]
/// struct Name(#[writable(with = Prefixed<i16>)] Option<String>);
///
/// assert_eq!(writable_core::to_vec(&Name(Some("hi".into())))?, b"\x00\x02hi");
/// assert_eq!(writable_core::to_vec(&Name(None))?, b"\xff\xff");
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Prefixed<P, E = Plain>(PhantomData<(P, E)>);

/// A list, map, string or byte array that has no count, and runs to the end of the record. It takes
/// the same fields as [`Prefixed`].
///
/// Nothing may follow the field, in its own type or in one around it. A stream does not say where a
/// record ends, so the type can be read only from a slice or a file's record.
#[derive(Debug)]
pub struct Rest<E = Plain>(PhantomData<E>);

/// A list or map with a true before each element, and a false after the last.
#[derive(Debug)]
pub struct While<E = Plain>(PhantomData<E>);

/// [`Encode`], with a counter.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{T}` cannot be written with another count under the encoding `{Self}`",
    label = "not a list, map, string or bytes",
    note = "`count`, `Prefixed` and `Rest` take a `Vec`, a map, a string or `&[u8]`; only `Prefixed` takes an `Option` of one"
)]
pub trait EncodeCounted<T, C = Held> {
    fn encode<O: Output>(value: &T, counter: C, out: &mut O) -> Result<()>;

    fn layout(scope: &mut Scope) -> Result<Layout, NoLayout>;
}

/// [`Decode`], with a counter.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{T}` cannot be read with another count under the encoding `{Self}`",
    label = "not a list, map, string or bytes"
)]
pub trait DecodeCounted<'de, T, C = Held>: EncodeCounted<T, C> {
    fn decode<I: Input<'de>>(counter: C, input: &mut I) -> Result<T>;

    #[inline]
    fn decode_into<I: Input<'de>>(value: &mut T, counter: C, input: &mut I) -> Result<()> {
        *value = Self::decode(counter, input)?;
        Ok(())
    }

    fn skip(counter: C, input: &mut SliceInput<'de, '_>) -> Result<()>;
}

/// [`Compare`], which is the same for all counters.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "the encoding `{Self}` gives `{T}` no order or hash",
    label = "cannot be compared",
    note = "leave the field out of the order with `#[writable(no_compare)]`"
)]
pub trait CompareCounted<T> {
    fn compare_to(a: &T, b: &T) -> Ordering;

    fn hash_code(value: &T) -> i32;

    /// How `hash_code` is computed, so that a source generator can reproduce it.
    #[doc(hidden)]
    fn hash_rule() -> HashRule {
        HashRule::HandWritten(core::any::type_name::<Self>())
    }

    #[inline]
    fn std_hash<H: Hasher>(value: &T, state: &mut H) {
        state.write_i32(Self::hash_code(value));
    }
}

/// [`CompareRaw`], with a counter for each cursor. Sort keys are the same for all counters.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "the encoding `{Self}` gives `{T}` no raw comparator",
    label = "cannot be compared as bytes",
    note = "leave the field out of the order with `#[writable(no_compare)]`"
)]
pub trait CompareRawCounted<T, C = Held>: EncodeCounted<T, C> {
    fn compare_raw(of_a: C, of_b: C, a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering>;

    fn sort_key(counter: C, cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()>;

    fn value_key(value: &T, options: &Options, key: &mut SortKey<'_>) -> Result<()>;
}

/// Makes an encoding of each pair of a counter and contents.
macro_rules! encodings {
    ($([$($generics:tt)*] $encoding:ty => $counter:ty;)*) => {$(
        impl<T, E: EncodeCounted<T, $counter>, $($generics)*> Encode<T> for $encoding {
            const MIN_LEN: usize = <$counter>::MIN_LEN;

            #[inline]
            fn encode<O: Output>(value: &T, out: &mut O) -> Result<()> {
                E::encode(value, <$counter>::NEW, out)
            }

            fn layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
                E::layout(scope)
            }
        }

        impl<'de, T, E: DecodeCounted<'de, T, $counter>, $($generics)*> Decode<'de, T> for $encoding {
            #[inline]
            fn decode<I: Input<'de>>(input: &mut I) -> Result<T> {
                E::decode(<$counter>::NEW, input)
            }

            #[inline]
            fn decode_into<I: Input<'de>>(value: &mut T, input: &mut I) -> Result<()> {
                E::decode_into(value, <$counter>::NEW, input)
            }

            #[inline]
            fn skip(input: &mut SliceInput<'de, '_>) -> Result<()> {
                E::skip(<$counter>::NEW, input)
            }
        }

        impl<T, E, $($generics)*> Compare<T> for $encoding
        where
            E: EncodeCounted<T, $counter> + CompareCounted<T>,
        {
            #[inline]
            fn compare_to(a: &T, b: &T) -> Ordering {
                E::compare_to(a, b)
            }

            #[inline]
            fn hash_code(value: &T) -> i32 {
                E::hash_code(value)
            }

            fn hash_rule() -> HashRule {
                <E as CompareCounted<T>>::hash_rule()
            }

            #[inline]
            fn std_hash<H: Hasher>(value: &T, state: &mut H) {
                E::std_hash(value, state);
            }
        }

        impl<T, E: CompareRawCounted<T, $counter>, $($generics)*> CompareRaw<T> for $encoding {
            #[inline]
            fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
                E::compare_raw(<$counter>::NEW, <$counter>::NEW, a, b)
            }

            #[inline]
            fn sort_key(cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
                E::sort_key(<$counter>::NEW, cursor, key)
            }

            #[inline]
            fn value_key(value: &T, options: &Options, key: &mut SortKey<'_>) -> Result<()> {
                E::value_key(value, options, key)
            }
        }
    )*};
}

encodings! {
    [P: Prefix] Prefixed<P, E> => Leading<P>;
    [] Rest<E> => RecordEnd;
    [] While<E> => Flags;
}
