//! Timestamps, dates and decimals that are written as one whole number.

use core::cmp::Ordering;
use core::fmt::Display;
use core::hash::Hasher;
use core::marker::PhantomData;

use super::wire::{Ordered, Wire, does_not_fit};
use super::{Date, Decimal, Timestamp};
use crate::encoding::{Compare, CompareRaw, Decode, Encode, Plain};
use crate::hash::HashRule;
use crate::layout::{Meaning, NoLayout, Scope, TimeUnit};
use crate::{Cursor, Input, Layout, Output, Result, SortKey};

/// The integers that can stand for something.
pub trait Whole: Copy + Into<i64> + TryFrom<i64> {}

impl Whole for i8 {}
impl Whole for i16 {}
impl Whole for i32 {}
impl Whole for i64 {}
impl Whole for u32 {}

/// An encoding of integers that does all that a key needs.
pub trait Digits<N>: for<'de> Decode<'de, N> + Compare<N> + CompareRaw<N> {}

impl<N, E: for<'de> Decode<'de, N> + Compare<N> + CompareRaw<N>> Digits<N> for E {}

/// What a number counts.
pub(super) trait Unit {
    type Value: Ordered + Display;
    type Number: Whole;
    type Digits: Digits<Self::Number>;

    const MEANING: Meaning;

    fn to_count(value: Self::Value) -> Option<i64>;

    fn from_count(count: i64) -> Self::Value;

    #[inline]
    fn to_number(value: Self::Value) -> Option<Self::Number> {
        Self::to_count(value)?.try_into().ok()
    }
}

impl<U: Unit> Wire for U {
    type Value = U::Value;

    const MIN_LEN: usize = <U::Digits>::MIN_LEN;

    fn layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
        match <U::Digits>::layout(scope)? {
            Layout::Integer(integer) => Ok(Layout::Meaning(integer, U::MEANING)),
            _ => Err(NoLayout::hand_written::<U>()),
        }
    }

    #[inline]
    fn write(value: U::Value, out: &mut impl Output) -> Result<()> {
        let number = U::to_number(value).ok_or_else(|| is_inexact::<U>(value))?;
        <U::Digits>::encode(&number, out)
    }

    #[inline]
    fn read<'de>(input: &mut impl Input<'de>) -> Result<U::Value> {
        <U::Digits>::decode(input).map(|number| U::from_count(number.into()))
    }

    #[inline]
    fn hash_code(value: U::Value) -> i32 {
        U::to_number(value)
            .as_ref()
            .map_or(0, <U::Digits>::hash_code)
    }

    #[inline]
    fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
        <U::Digits>::compare_raw(a, b)
    }

    #[inline]
    fn sort_key(cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
        <U::Digits>::decode(cursor).map(|number| key.push_vlong(number.into()))
    }
}

#[cold]
fn is_inexact<U: Unit>(value: U::Value) -> crate::Error {
    let (number, unit) = (core::any::type_name::<U::Number>(), U::from_count(1));
    match U::MEANING {
        Meaning::Timestamp(unit) => {
            does_not_fit(value, format_args!("an {number} of whole {}", unit.word()))
        }
        Meaning::Date => does_not_fit(value, format_args!("an {number} of days")),
        Meaning::Decimal(_) => does_not_fit(value, format_args!("an {number} of steps of {unit}")),
    }
}

/// Lets a field that is the bare number have the meaning in its layout too.
macro_rules! serve_number {
    ([$($generics:tt)*] $unit:ty) => {
        impl<$($generics)* N: Whole, E: Digits<N>> Encode<N> for $unit {
            const MIN_LEN: usize = E::MIN_LEN;

            #[inline]
            fn encode<O: Output>(value: &N, out: &mut O) -> Result<()> {
                E::encode(value, out)
            }

            fn layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
                <Self as Wire>::layout(scope)
            }
        }

        impl<'de, $($generics)* N: Whole, E: Digits<N>> Decode<'de, N> for $unit {
            #[inline]
            fn decode<I: Input<'de>>(input: &mut I) -> Result<N> {
                E::decode(input)
            }
        }

        impl<$($generics)* N: Whole, E: Digits<N>> Compare<N> for $unit {
            #[inline]
            fn compare_to(a: &N, b: &N) -> Ordering {
                E::compare_to(a, b)
            }

            #[inline]
            fn hash_code(value: &N) -> i32 {
                E::hash_code(value)
            }

            fn hash_rule() -> HashRule {
                E::hash_rule()
            }

            #[inline]
            fn std_hash<H: Hasher>(value: &N, state: &mut H) {
                E::std_hash(value, state);
            }
        }

        impl<$($generics)* N: Whole, E: Digits<N>> CompareRaw<N> for $unit {
            #[inline]
            fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
                E::compare_raw(a, b)
            }

            #[inline]
            fn sort_key(cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
                <Self as Wire>::sort_key(cursor, key)
            }
        }
    };
}

macro_rules! time_units {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<N = i64, E = Plain>(PhantomData<(N, E)>);

        impl<N: Whole, E: Digits<N>> Unit for $name<N, E> {
            type Value = Timestamp;
            type Number = N;
            type Digits = E;

            const MEANING: Meaning = Meaning::Timestamp(TimeUnit::$name);

            #[inline]
            fn to_count(time: Timestamp) -> Option<i64> {
                time.to_units(TimeUnit::$name)
            }

            #[inline]
            fn from_count(count: i64) -> Timestamp {
                Timestamp::from_units(count, TimeUnit::$name)
            }
        }

        serve_number!([] $name<N, E>);
    )*};
}

time_units! {
    /// Like [`Millis`], but seconds. `Seconds<i32>` is `timestamp<int,s>`.
    Seconds;
    /// A timestamp as the milliseconds since 1970 began, in the integer `N` under the encoding `E`.
    /// It has the order and hash of that integer.
    ///
    /// The field may be a [`Timestamp`], or the integer itself. Writing a time that has a fraction
    /// of a millisecond is an error.
    ///
    /// ```
    /// # use writable_derive::Writable;
    /// use writable_core::Layout;
    /// use writable_core::encoding::{Millis, VInt};
    /// use writable_core::meaning::Timestamp;
    ///
    /// #[derive(Writable)]
    /// struct Fetch {
    ///     #[writable(with = Millis)]
    ///     start: Timestamp,
    ///     #[writable(with = Millis<i64, VInt>)]
    ///     end: i64,
    /// }
    ///
    /// let layout = Layout::of::<Fetch>()?;
    /// assert_eq!(layout.to_string(), "start:timestamp<long,ms>,end:timestamp<vlong,ms>");
    /// # Ok::<(), writable_core::layout::NoLayout>(())
    /// ```
    Millis;
    /// Like [`Millis`], but microseconds.
    Micros;
    /// Like [`Millis`], but nanoseconds.
    Nanos;
}

/// A [`Date`] as the days since 1970 began, in the integer `N` under the encoding `E`. It has the
/// order and hash of that integer. The field may also be the integer itself.
///
/// Hive's `DateWritable` is `Days<i32, VInt>`.
#[derive(Debug)]
pub struct Days<N = i32, E = Plain>(PhantomData<(N, E)>);

impl<N: Whole, E: Digits<N>> Unit for Days<N, E> {
    type Value = Date;
    type Number = N;
    type Digits = E;

    const MEANING: Meaning = Meaning::Date;

    #[inline]
    fn to_count(date: Date) -> Option<i64> {
        Some(date.0)
    }

    #[inline]
    fn from_count(days: i64) -> Date {
        Date(days)
    }
}

serve_number!([] Days<N, E>);

/// A [`Decimal`] with `SCALE` digits after the point, in the integer `N` under the encoding `E`. It
/// has the order and hash of that integer. The field may also be the integer itself.
///
/// Cents in a `long` are `Scaled<2>`. Writing a number that would have to be rounded is an error.
#[derive(Debug)]
pub struct Scaled<const SCALE: u8, N = i64, E = Plain>(PhantomData<(N, E)>);

impl<const SCALE: u8, N: Whole, E: Digits<N>> Unit for Scaled<SCALE, N, E> {
    type Value = Decimal;
    type Number = N;
    type Digits = E;

    const MEANING: Meaning = Meaning::Decimal(SCALE);

    #[inline]
    fn to_count(number: Decimal) -> Option<i64> {
        number.rescale(SCALE.into())?.try_into().ok()
    }

    #[inline]
    fn from_count(count: i64) -> Decimal {
        Decimal {
            unscaled: count.into(),
            scale: SCALE.into(),
        }
    }
}

serve_number!([const SCALE: u8,] Scaled<SCALE, N, E>);
