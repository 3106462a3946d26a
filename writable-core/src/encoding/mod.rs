//! Encodings: ways to write a field other than its type's own, for `#[writable(with = ...)]`.
//!
//! An encoding is a marker type. It implements [`Encode`] and [`Decode`] for each field type that
//! it supports, and [`Compare`] and [`CompareRaw`] if such a field can be part of a key. Keeping
//! them on one type keeps the order in step with the bytes.
//!
//! ```
//! use writable_core::encoding::{Decode, Encode};
//! use writable_core::layout::{NoLayout, Scope};
//! use writable_core::{Input, Layout, Output, Result};
//! use std::net::Ipv4Addr;
//!
//! /// An address in the bits of a Java `int`.
//! struct Packed;
//!
//! impl Encode<Ipv4Addr> for Packed {
//!     fn encode<O: Output>(address: &Ipv4Addr, out: &mut O) -> Result<()> {
//!         out.write_i32(address.to_bits().cast_signed())
//!     }
//!
//!     fn layout(_: &mut Scope) -> Result<Layout, NoLayout> {
//!         Ok(Layout::Int)
//!     }
//! }
//!
//! impl<'de> Decode<'de, Ipv4Addr> for Packed {
//!     fn decode<I: Input<'de>>(input: &mut I) -> Result<Ipv4Addr> {
//!         Ok(Ipv4Addr::from_bits(input.read_i32()?.cast_unsigned()))
//!     }
//! }
//! ```

mod checked;
mod convert;
pub(crate) mod counted;
pub(crate) mod integer;
mod java_string;
pub(crate) mod list;
pub(crate) mod optional;
mod plain;
pub(crate) mod scratch;
mod text_string;
mod utf;
mod utils_string;
mod vint;

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::hash::Hasher;

pub use checked::{Constant, Within};
pub use convert::{As, Convert};
pub use counted::{Delta, Map, Prefixed, Rest, While};
pub use integer::{Prefix, Unsigned, VarInt, ZigZag};
pub use list::{List, VIntList};
pub use optional::{Nullable, Optional};
pub use plain::Plain;
pub use text_string::TextString;
pub use utf::Utf;
pub use utils_string::{UtilsString, UtilsStringArray};
pub use vint::VInt;

pub use crate::meaning::hive::{HiveDecimal, HiveTimestamp};
pub use crate::meaning::number::{Days, Micros, Millis, Nanos, Scaled, Seconds};
pub use crate::meaning::sqoop::{SqoopDecimal, SqoopTimestamp};

use crate::hash::HashRule;
use crate::layout::{NoLayout, Scope};
use crate::{Cursor, Input, Layout, Options, Output, Result, SliceInput, SortKey};

/// Writes a `T` in this encoding. It is the counterpart of [`Writable`](crate::Writable).
#[diagnostic::on_unimplemented(
    message = "the encoding `{Self}` cannot write `{T}`",
    label = "not a type for `{Self}`",
    note = "`vint` and `zigzag` take `i32` or `i64`, `varint` takes those or `u32` or `u64`, and `utf` takes `String`, `Box<str>` or `Cow<str>`; each may be in an `Option` or a `Vec`",
    note = "an encoding of your own implements `Encode<{T}>` and `Decode<'de, {T}>`"
)]
pub trait Encode<T: ?Sized> {
    /// A lower bound on the size of an encoded value.
    const MIN_LEN: usize = 0;

    /// Writes the value.
    fn encode<O: Output>(value: &T, out: &mut O) -> Result<()>;

    /// Describes the bytes and their order.
    fn layout(_scope: &mut Scope) -> Result<Layout, NoLayout> {
        Err(NoLayout::hand_written::<Self>())
    }

    #[doc(hidden)]
    const IS_BYTE: bool = false;

    #[doc(hidden)]
    #[inline]
    fn as_byte_slice(_items: &[T]) -> Option<&[u8]>
    where
        T: Sized,
    {
        None
    }

    #[doc(hidden)]
    #[inline]
    fn encode_slice<O: Output>(items: &[T], out: &mut O) -> Result<()>
    where
        T: Sized,
    {
        out.write_elements(items, Self::encode)
    }
}

/// Reads a `T` in this encoding. It is the counterpart of [`Readable`](crate::Readable).
#[diagnostic::on_unimplemented(
    message = "the encoding `{Self}` cannot read `{T}`",
    label = "not a type for `{Self}`"
)]
pub trait Decode<'de, T>: Encode<T> {
    /// Reads a new value.
    fn decode<I: Input<'de>>(input: &mut I) -> Result<T>;

    /// Reads into `value`, reusing its allocations. Nothing of the old value is kept.
    #[inline]
    fn decode_into<I: Input<'de>>(value: &mut T, input: &mut I) -> Result<()> {
        *value = Self::decode(input)?;
        Ok(())
    }

    /// Moves past a value.
    #[inline]
    fn skip(input: &mut SliceInput<'de, '_>) -> Result<()> {
        Self::decode(input).map(drop)
    }

    #[doc(hidden)]
    #[inline]
    fn decode_vec<I: Input<'de>>(items: &mut Vec<T>, count: usize, input: &mut I) -> Result<()> {
        list::decode_each::<Self, _, _>(items, count, input)
    }
}

/// Compares and hashes a `T` in this encoding. It is the counterpart of
/// [`WritableComparable`](crate::WritableComparable).
#[diagnostic::on_unimplemented(
    message = "the encoding `{Self}` gives `{T}` no order or hash",
    label = "cannot be compared",
    note = "implement `Compare<{T}>` for an encoding of your own, or leave the field out of the order with `#[writable(no_compare)]`"
)]
pub trait Compare<T: ?Sized>: Encode<T> {
    /// Java's `compareTo`.
    fn compare_to(a: &T, b: &T) -> Ordering;

    /// Java's `hashCode`.
    fn hash_code(value: &T) -> i32;

    /// How `hash_code` is computed, so that a source generator can reproduce it.
    #[doc(hidden)]
    fn hash_rule() -> HashRule {
        HashRule::HandWritten(core::any::type_name::<Self>())
    }

    #[doc(hidden)]
    #[inline]
    fn std_hash<H: Hasher>(value: &T, state: &mut H) {
        state.write_i32(Self::hash_code(value));
    }
}

/// Compares encoded `T`s without decoding them. It is the counterpart of
/// [`RawComparator`](crate::RawComparator).
#[diagnostic::on_unimplemented(
    message = "the encoding `{Self}` gives `{T}` no raw comparator",
    label = "cannot be compared as bytes",
    note = "implement `CompareRaw<{T}>` for an encoding of your own, or leave the field out of the order with `#[writable(no_compare)]`"
)]
pub trait CompareRaw<T: ?Sized>: Encode<T> {
    /// Compares the values at two cursors. After `Equal` both are past their value.
    fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering>;

    /// Moves past a value, and appends its sort key to `key`. The default gives no sort key.
    #[inline]
    fn sort_key(cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
        key.give_up_on(cursor, Self::compare_raw)
    }

    /// Like `sort_key`, but from a decoded value. It is for a value that was not written in this
    /// encoding, such as one from an older version. An encoding that rounds or refuses values
    /// overrides it.
    #[doc(hidden)]
    #[inline]
    fn value_key(value: &T, options: &Options, key: &mut SortKey<'_>) -> Result<()> {
        key_by_encoding::<Self, T>(value, options, key)
    }
}

#[inline]
fn key_by_encoding<E: CompareRaw<T> + ?Sized, T: ?Sized>(
    value: &T,
    options: &Options,
    key: &mut SortKey<'_>,
) -> Result<()> {
    let mut scratch = scratch::Scratch::new();
    E::encode(value, &mut scratch)?;
    E::sort_key(&mut Cursor::with_options(scratch.bytes(), options), key)
}

/// Makes `$encoding` serve `$type` as `$target` does.
macro_rules! delegate {
    (<$($param:tt),*> $encoding:ty: $type:ty => $target:ty) => {
        impl<$($param),*> Encode<$type> for $encoding
        where
            $target: Encode<$type>,
        {
            const MIN_LEN: usize = <$target as Encode<$type>>::MIN_LEN;

            #[inline]
            fn encode<O: Output>(value: &$type, out: &mut O) -> Result<()> {
                <$target>::encode(value, out)
            }

            fn layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
                <$target as Encode<$type>>::layout(scope)
            }
        }

        impl<'de, $($param),*> Decode<'de, $type> for $encoding
        where
            $target: Decode<'de, $type>,
        {
            #[inline]
            fn decode<I: Input<'de>>(input: &mut I) -> Result<$type> {
                <$target>::decode(input)
            }

            #[inline]
            fn decode_into<I: Input<'de>>(value: &mut $type, input: &mut I) -> Result<()> {
                <$target>::decode_into(value, input)
            }

            #[inline]
            fn skip(input: &mut SliceInput<'de, '_>) -> Result<()> {
                <$target as Decode<'de, $type>>::skip(input)
            }
        }

        impl<$($param),*> Compare<$type> for $encoding
        where
            $target: Compare<$type>,
        {
            #[inline]
            fn compare_to(a: &$type, b: &$type) -> Ordering {
                <$target>::compare_to(a, b)
            }

            #[inline]
            fn hash_code(value: &$type) -> i32 {
                <$target>::hash_code(value)
            }

            fn hash_rule() -> HashRule {
                <$target as Compare<$type>>::hash_rule()
            }

            #[inline]
            fn std_hash<H: Hasher>(value: &$type, state: &mut H) {
                <$target>::std_hash(value, state);
            }
        }

        impl<$($param),*> CompareRaw<$type> for $encoding
        where
            $target: CompareRaw<$type>,
        {
            #[inline]
            fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
                <$target as CompareRaw<$type>>::compare_raw(a, b)
            }

            #[inline]
            fn sort_key(cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
                <$target as CompareRaw<$type>>::sort_key(cursor, key)
            }

            #[inline]
            fn value_key(value: &$type, options: &Options, key: &mut SortKey<'_>) -> Result<()> {
                <$target as CompareRaw<$type>>::value_key(value, options, key)
            }
        }
    };
}

delegate!(<T> VInt: Option<T> => Optional<VInt>);
delegate!(<T> VInt: Vec<T> => List<VInt>);
delegate!(<T> VarInt: Option<T> => Optional<VarInt>);
delegate!(<T> VarInt: Vec<T> => List<VarInt>);
delegate!(<T> ZigZag: Option<T> => Optional<ZigZag>);
delegate!(<T> ZigZag: Vec<T> => List<ZigZag>);
delegate!(<T, E> List<E>: Option<Vec<T>> => Prefixed<i32, E>);
delegate!(<T, E> VIntList<E>: Option<Vec<T>> => Prefixed<VInt, E>);
delegate!(<T> Utf: Option<T> => Optional<Utf>);
delegate!(<T> Utf: Vec<T> => List<Utf>);
