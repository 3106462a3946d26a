//! Other encodings of integers: varints, zigzag coding and unsigned numbers.

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};
use core::ops::RangeInclusive;

use super::{Compare, CompareRaw, Decode, Encode, Plain, VInt};
use crate::hash::HashRule;
use crate::layout::{Integer, NoLayout, Scope};
use crate::{Cursor, Input, Layout, Output, Result, SortKey, WritableComparable};

/// `#[writable(varint)]`: an `i32`, `i64`, `u32` or `u64` in base 128, low group first, with its
/// order and hash unchanged. A negative number takes the full width of its type.
#[derive(Debug)]
pub struct VarInt;

/// `#[writable(zigzag)]`: an `i32` or `i64` as a [`VarInt`] after
/// [zigzag coding](crate::varint::zigzag), which keeps small negative numbers short.
#[derive(Debug)]
pub struct ZigZag;

/// A `u16`, `u32` or `u64` in the bits of a Java `short`, `int` or `long`. It orders as
/// `compareUnsigned` does, and hashes as the `int` or `long` that Java holds it in.
#[derive(Debug)]
pub struct Unsigned;

/// A Rust type whose values are whole numbers. True is 1.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an integer or a `bool`",
    label = "not a whole number",
    note = "`when`, `count`, `tag` and an `if` in `with` can only look at such fields"
)]
pub trait Whole: Copy {
    const RANGE: RangeInclusive<i128>;

    fn widen(self) -> i128;

    /// The value with the low bits of `number`.
    fn wrap(number: i64) -> Self;

    /// The form that [`Integer`] reads and writes.
    #[inline]
    fn bits(self) -> i64 {
        self.widen() as i64
    }
}

macro_rules! wholes {
    ($($type:ty),*) => {$(
        impl Whole for $type {
            const RANGE: RangeInclusive<i128> = Self::MIN as i128..=Self::MAX as i128;

            #[inline]
            fn widen(self) -> i128 {
                self.into()
            }

            #[inline]
            fn wrap(number: i64) -> Self {
                number as Self
            }
        }
    )*};
}

wholes!(i8, u8, i16, u16, i32, u32, i64, u64);

impl Whole for bool {
    const RANGE: RangeInclusive<i128> = 0..=1;

    #[inline]
    fn widen(self) -> i128 {
        self.into()
    }

    #[inline]
    fn wrap(number: i64) -> Self {
        number != 0
    }
}

/// An encoding that writes a `T` as one [`Integer`].
#[diagnostic::on_unimplemented(
    message = "the encoding `{Self}` does not write `{T}` as a whole number",
    label = "not a whole number"
)]
pub trait IntegerEncoding<T> {
    const INTEGER: Integer;
}

macro_rules! integer_encodings {
    ($($encoding:ty: $($type:ty => $integer:ident),*;)*) => {$($(
        impl IntegerEncoding<$type> for $encoding {
            const INTEGER: Integer = Integer::$integer;
        }
    )*)*};
}

integer_encodings! {
    Plain: i8 => Byte, u8 => UnsignedByte, i16 => Short, u16 => UnsignedShort, i32 => Int, i64 => Long;
    VInt: i32 => VInt, i64 => VLong;
}

/// Gives `key` bytes that order as `value` does among the values of its type.
#[inline]
pub(super) fn push_whole<T: Whole>(value: T, key: &mut SortKey<'_>) {
    if *T::RANGE.end() > i64::MAX.into() {
        key.push_fixed(value.bits().to_be_bytes());
    } else {
        key.push_vlong(value.bits());
    }
}

/// The hash of the `int` or `long` that holds `value` in Java.
#[inline]
pub(super) fn hash_whole<T: Whole>(value: T) -> i32 {
    match size_of::<T>() {
        8 => value.bits().hash_code(),
        _ => value.bits() as i32,
    }
}

macro_rules! encodings {
    ($($encoding:ty: $($type:ty => $integer:ident),*;)*) => {$($(
        integer_encodings!($encoding: $type => $integer;);

        impl Encode<$type> for $encoding {
            const MIN_LEN: usize = Integer::$integer.min_len();

            #[inline]
            fn encode<O: Output>(value: &$type, out: &mut O) -> Result<()> {
                Integer::$integer.write(value.bits(), out)
            }

            fn layout(_: &mut Scope) -> Result<Layout, NoLayout> {
                Ok(Layout::Integer(Integer::$integer))
            }
        }

        impl<'de> Decode<'de, $type> for $encoding {
            #[inline]
            fn decode<I: Input<'de>>(input: &mut I) -> Result<$type> {
                Integer::$integer.read(input).map(Whole::wrap)
            }
        }

        impl Compare<$type> for $encoding {
            #[inline]
            fn compare_to(a: &$type, b: &$type) -> Ordering {
                a.cmp(b)
            }

            #[inline]
            fn hash_code(value: &$type) -> i32 {
                hash_whole(*value)
            }

            fn hash_rule() -> HashRule {
                HashRule::Usual
            }

            #[inline]
            fn std_hash<H: Hasher>(value: &$type, state: &mut H) {
                value.hash(state);
            }
        }

        impl CompareRaw<$type> for $encoding {
            #[inline]
            fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
                Ok(<$type>::cmp(&Self::decode(a)?, &Self::decode(b)?))
            }

            #[inline]
            fn sort_key(cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
                push_whole::<$type>(Self::decode(cursor)?, key);
                Ok(())
            }
        }
    )*)*};
}

encodings! {
    VarInt: i32 => VarInt, i64 => VarLong, u32 => UnsignedVarInt, u64 => UnsignedVarLong;
    ZigZag: i32 => ZigZagInt, i64 => ZigZagLong;
    Unsigned: u16 => UnsignedShort, u32 => UnsignedInt, u64 => UnsignedLong;
}

/// How a count, a length or a [`Constant`](super::Constant) is written: `i8`, `u8`, `i16`, `u16`,
/// `i32`, `i64`, [`VInt`] or [`VarInt`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a way to write a count",
    label = "not a prefix",
    note = "a prefix is `i8`, `u8`, `i16`, `u16`, `i32`, `i64`, `VInt` or `VarInt`"
)]
pub trait Prefix {
    /// The form of the number.
    const INTEGER: Integer;
}

/// A [`Prefix`] that can be -1.
#[diagnostic::on_unimplemented(
    message = "a `{Self}` count cannot be -1, which is how `Prefixed` writes `None`",
    label = "not a signed prefix",
    note = "use a signed prefix, or write a boolean first with `Optional<Prefixed<{Self}>>`"
)]
pub trait SignedPrefix: Prefix {}

macro_rules! prefixes {
    ($($type:ty => $integer:ident $(: $signed:ident)?),*) => {$(
        impl Prefix for $type {
            const INTEGER: Integer = Integer::$integer;
        }

        $(impl $signed for $type {})?
    )*};
}

prefixes! {
    i8 => Byte: SignedPrefix, u8 => UnsignedByte, i16 => Short: SignedPrefix, u16 => UnsignedShort,
    i32 => Int: SignedPrefix, i64 => Long: SignedPrefix,
    VInt => VInt: SignedPrefix, VarInt => VarInt: SignedPrefix
}
