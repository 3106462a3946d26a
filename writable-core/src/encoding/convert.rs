//! A field that is stored as another type.

use core::cmp::Ordering;
use core::hash::Hasher;
use core::marker::PhantomData;

use super::checked::check;
use super::integer::Whole;
use super::{Compare, CompareRaw, Decode, Encode, Plain};
use crate::layout::{NoLayout, Scope};
use crate::{
    Cursor, Error, Input, Layout, Options, Output, RawComparator, Result, SortKey,
    WritableComparable,
};

/// A field that is stored as an `S` under the encoding `E`, by way of [`Convert`]. It keeps the
/// order and hash of the field's own type.
#[derive(Debug)]
pub struct As<S, E = Plain>(PhantomData<(S, E)>);

/// Converts between a field's type and the type `S` that [`As`] stores it as.
///
/// | field | stored as | conversion |
/// | --- | --- | --- |
/// | an integer or `bool` | another | a value that does not fit is an error |
/// | a number | a float | Java's cast when written; `Math.round` when an integer is read |
/// | a float | an integer | Java's cast when read; a fraction is an error when written |
/// | `Option<T>` | `T` | `None` is an error when written |
///
/// ```
/// use writable_core::encoding::Convert;
/// use writable_core::{Error, Result};
///
/// /// Version 1 stored it as a string.
/// struct Port(u16);
///
/// impl Convert<String> for Port {
///     fn from_stored(digits: String) -> Result<Self> {
///         digits.parse().map(Self).map_err(Error::custom)
///     }
///
///     fn to_stored(&self) -> Result<String> {
///         Ok(self.0.to_string())
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored as `{S}`",
    label = "no conversion",
    note = "numbers convert to each other; for a type of your own, implement `Convert<{S}>`"
)]
pub trait Convert<S>: Sized {
    /// Whether the stored values sort in the same order as the converted ones. Only then can the
    /// layout, which knows nothing of the conversion, give the order.
    const KEEPS_ORDER: bool = false;

    /// The field's value.
    fn from_stored(stored: S) -> Result<Self>;

    /// What to write.
    fn to_stored(&self) -> Result<S>;
}

#[inline]
fn narrow<T: Whole>(number: i128) -> Result<T> {
    check(number, T::RANGE).map(|()| T::wrap(number as i64))
}

#[diagnostic::do_not_recommend]
impl<S: Whole, T: Whole> Convert<S> for T {
    const KEEPS_ORDER: bool = true;

    #[inline]
    fn from_stored(stored: S) -> Result<Self> {
        narrow(stored.widen())
    }

    #[inline]
    fn to_stored(&self) -> Result<S> {
        narrow(self.widen())
    }
}

/// `Math.round`: halves go up, NaN is 0, and a number out of range is the nearest in range.
#[inline]
fn round<T: Whole>(number: f64) -> T {
    let whole = number as i128;
    let fraction = number - whole as f64;
    let rounded = whole.saturating_add(i128::from(fraction >= 0.5) - i128::from(fraction < -0.5));
    T::wrap(rounded.clamp(*T::RANGE.start(), *T::RANGE.end()) as i64)
}

macro_rules! floats {
    ($($float:ty, $other:ty, keeps_order: $keeps_order:literal;)*) => {$(
        impl<T: Whole> Convert<$float> for T {
            #[inline]
            fn from_stored(stored: $float) -> Result<Self> {
                Ok(round(stored.into()))
            }

            #[inline]
            fn to_stored(&self) -> Result<$float> {
                Ok(self.widen() as $float)
            }
        }

        impl<S: Whole> Convert<S> for $float {
            #[inline]
            fn from_stored(stored: S) -> Result<Self> {
                Ok(stored.widen() as Self)
            }

            #[inline]
            fn to_stored(&self) -> Result<S> {
                if *self as i128 as Self != *self {
                    return Err(Error::custom(format_args!("{self} is not a whole number")));
                }
                narrow(*self as i128)
            }
        }

        impl Convert<$other> for $float {
            const KEEPS_ORDER: bool = $keeps_order;

            #[inline]
            fn from_stored(stored: $other) -> Result<Self> {
                Ok(stored as Self)
            }

            #[inline]
            fn to_stored(&self) -> Result<$other> {
                Ok(*self as $other)
            }
        }
    )*};
}

floats! {
    f32, f64, keeps_order: false;
    f64, f32, keeps_order: true;
}

impl<T: Clone> Convert<T> for Option<T> {
    #[inline]
    fn from_stored(stored: T) -> Result<Self> {
        Ok(Some(stored))
    }

    #[inline]
    fn to_stored(&self) -> Result<T> {
        (self.clone()).ok_or_else(|| Error::custom("`None`, which this encoding cannot write,"))
    }
}

impl<T: Convert<S>, S, E: Encode<S>> Encode<T> for As<S, E> {
    const MIN_LEN: usize = E::MIN_LEN;

    #[inline]
    fn encode<O: Output>(value: &T, out: &mut O) -> Result<()> {
        E::encode(&value.to_stored()?, out)
    }

    fn layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
        if !T::KEEPS_ORDER {
            scope.mark_unordered::<Self>();
        }
        E::layout(scope)
    }
}

impl<'de, T: Convert<S>, S, E: Decode<'de, S>> Decode<'de, T> for As<S, E> {
    #[inline]
    fn decode<I: Input<'de>>(input: &mut I) -> Result<T> {
        let offset = input.offset();
        T::from_stored(E::decode(input)?).map_err(|error| error.at(offset))
    }
}

impl<T: Convert<S> + WritableComparable, S, E: Encode<S>> Compare<T> for As<S, E> {
    #[inline]
    fn compare_to(a: &T, b: &T) -> Ordering {
        a.compare_to(b)
    }

    #[inline]
    fn hash_code(value: &T) -> i32 {
        value.hash_code()
    }

    #[inline]
    fn std_hash<H: Hasher>(value: &T, state: &mut H) {
        value.std_hash(state);
    }
}

impl<T, S, E> CompareRaw<T> for As<S, E>
where
    T: Convert<S> + WritableComparable + RawComparator,
    E: for<'de> Decode<'de, S>,
{
    #[inline]
    fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
        Ok(T::compare_to(&Self::decode(a)?, &Self::decode(b)?))
    }

    #[inline]
    fn sort_key(cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
        let value: T = Self::decode(cursor)?;
        Self::value_key(&value, cursor.options(), key)
    }

    #[inline]
    fn value_key(value: &T, options: &Options, key: &mut SortKey<'_>) -> Result<()> {
        Plain::value_key(value, options, key)
    }
}
