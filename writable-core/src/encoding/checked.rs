//! Numbers of which only some values are allowed.

use alloc::boxed::Box;
use core::cmp::Ordering;
use core::marker::PhantomData;
use core::ops::RangeInclusive;

use super::integer::{IntegerEncoding, Prefix, Whole};
use super::{Compare, CompareRaw, Decode, Encode, Plain};
use crate::hash::HashRule;
use crate::layout::{Literal, NoLayout, Scope};
use crate::{Cursor, Error, ErrorKind, Input, Layout, Options, Output, Result, SortKey};

/// An integer from `LEAST` to `MOST`, under the encoding `E`. Any other is an error, when it is
/// read and when it is written.
#[derive(Debug)]
pub struct Within<const LEAST: i64, const MOST: i64, E = Plain>(PhantomData<E>);

/// A number that is always `VALUE`, such as a format's magic number, in the form `P`. Its field has
/// the type `()`, and any other number is an error when it is read.
#[derive(Debug)]
pub struct Constant<P, const VALUE: i64>(PhantomData<P>);

#[inline]
pub(super) fn check(found: i128, allowed: RangeInclusive<i128>) -> Result<()> {
    if allowed.contains(&found) {
        return Ok(());
    }
    let (least, most) = allowed.into_inner();
    Err(Error::new(ErrorKind::OutOfRange { found, least, most }))
}

impl<T: Whole, const LEAST: i64, const MOST: i64, E> Encode<T> for Within<LEAST, MOST, E>
where
    E: IntegerEncoding<T>,
{
    const MIN_LEN: usize = {
        assert!(LEAST <= MOST, "`Within` takes its lower bound first");
        E::INTEGER.min_len()
    };

    #[inline]
    fn encode<O: Output>(value: &T, out: &mut O) -> Result<()> {
        check(value.widen(), LEAST.into()..=MOST.into())?;
        E::INTEGER.write(value.bits(), out)
    }

    fn layout(_: &mut Scope) -> Result<Layout, NoLayout> {
        Ok(Layout::Range(E::INTEGER, LEAST, MOST))
    }
}

impl<'de, T: Whole, const LEAST: i64, const MOST: i64, E> Decode<'de, T> for Within<LEAST, MOST, E>
where
    E: IntegerEncoding<T>,
{
    #[inline]
    fn decode<I: Input<'de>>(input: &mut I) -> Result<T> {
        let offset = input.offset();
        let value = T::wrap(E::INTEGER.read(input)?);
        check(value.widen(), LEAST.into()..=MOST.into()).map_err(|error| error.at(offset))?;
        Ok(value)
    }
}

impl<T: Whole, const LEAST: i64, const MOST: i64, E> Compare<T> for Within<LEAST, MOST, E>
where
    E: IntegerEncoding<T> + Compare<T>,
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
        E::hash_rule()
    }
}

impl<T: Whole, const LEAST: i64, const MOST: i64, E> CompareRaw<T> for Within<LEAST, MOST, E>
where
    E: IntegerEncoding<T> + CompareRaw<T>,
{
    #[inline]
    fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
        let (a, b): (T, T) = (Self::decode(a)?, Self::decode(b)?);
        Ok(a.widen().cmp(&b.widen()))
    }

    #[inline]
    fn sort_key(cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
        <Self as Decode<T>>::decode(&mut cursor.clone())?;
        E::sort_key(cursor, key)
    }

    #[inline]
    fn value_key(value: &T, options: &Options, key: &mut SortKey<'_>) -> Result<()> {
        E::value_key(value, options, key)
    }
}

impl<P: Prefix, const VALUE: i64> Encode<()> for Constant<P, VALUE> {
    const MIN_LEN: usize = P::INTEGER.min_len();

    #[inline]
    fn encode<O: Output>((): &(), out: &mut O) -> Result<()> {
        P::INTEGER.write(Self::WRAPPED, out)
    }

    fn layout(_: &mut Scope) -> Result<Layout, NoLayout> {
        let number = Box::new(Layout::Integer(P::INTEGER));
        Ok(Layout::Constant(number, Literal::Integer(Self::WRAPPED)))
    }
}

impl<P: Prefix, const VALUE: i64> Constant<P, VALUE> {
    /// As in Java, a literal such as `0xcafebabe` is a bit pattern, and may wrap to a negative
    /// number.
    const WRAPPED: i64 = {
        let (least, most) = (*P::INTEGER.range().start(), *P::INTEGER.range().end());
        assert!(
            least <= VALUE as i128 && VALUE as i128 <= most - least,
            "the value of a `Constant` is too wide for its type"
        );
        P::INTEGER.wrap(VALUE)
    };
}

impl<'de, P: Prefix, const VALUE: i64> Decode<'de, ()> for Constant<P, VALUE> {
    #[inline]
    fn decode<I: Input<'de>>(input: &mut I) -> Result<()> {
        let (offset, expected) = (input.offset(), Self::WRAPPED.into());
        check(P::INTEGER.read(input)?.into(), expected..=expected).map_err(|error| error.at(offset))
    }
}

impl<P: Prefix, const VALUE: i64> Compare<()> for Constant<P, VALUE> {
    #[inline]
    fn compare_to((): &(), (): &()) -> Ordering {
        Ordering::Equal
    }

    #[inline]
    fn hash_code((): &()) -> i32 {
        0
    }

    fn hash_rule() -> HashRule {
        HashRule::Usual
    }
}

impl<P: Prefix, const VALUE: i64> CompareRaw<()> for Constant<P, VALUE> {
    #[inline]
    fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
        Self::decode(a)?;
        Self::decode(b).map(|()| Ordering::Equal)
    }

    #[inline]
    fn sort_key(cursor: &mut Cursor<'_>, _: &mut SortKey<'_>) -> Result<()> {
        Self::decode(cursor)
    }
}
