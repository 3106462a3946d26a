//! The traits that a type derives, or implements by hand.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::hash::Hasher;

use crate::encoding::list;
use crate::hash::HashRule;
use crate::layout::{self, NoLayout};
use crate::{Cursor, Input, Layout, Output, Result, SliceInput, SortKey};

/// A value with Hadoop's bytes: the `write` half of Java's `Writable`. [`Readable`] is the other.
///
/// `#[derive(Writable)]` implements both. By hand:
///
/// ```
/// use writable_core::{Input, Output, Readable, Result, Writable, from_slice, to_vec};
///
/// struct Celsius(f32);
///
/// impl Writable for Celsius {
///     fn encode<O: Output>(&self, out: &mut O) -> Result<()> {
///         out.write_i16((self.0 * 10.0) as i16)
///     }
/// }
///
/// impl<'de> Readable<'de> for Celsius {
///     fn decode<I: Input<'de>>(input: &mut I) -> Result<Self> {
///         Ok(Self(f32::from(input.read_i16()?) / 10.0))
///     }
/// }
///
/// assert_eq!(to_vec(&Celsius(21.5))?, [0, 215]);
/// assert_eq!(from_slice::<Celsius>(&[0, 215])?.0, 21.5);
/// # Ok::<(), writable_core::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no Writable encoding",
    label = "no Writable encoding",
    note = "add `#[derive(Writable)]` to a type of your own; on a field, choose an encoding with `#[writable(with = ...)]` or leave it out with `#[writable(skip)]`",
    note = "Java's widest numbers are signed: use `i32` or `i64`, or give a `u32` or `u64` the encoding `Unsigned`"
)]
pub trait Writable {
    /// A lower bound on the size of an encoded value. It lets a count that is too large for the
    /// input be refused at once.
    const MIN_LEN: usize = 0;

    /// The Java class that reads these bytes, for file headers, maps and `ObjectWritable`.
    const CLASS: Option<&'static str> = None;

    /// Writes the value.
    fn encode<O: Output>(&self, out: &mut O) -> Result<()>;

    /// Describes the bytes, for [`Layout::of`]. If the type's order differs from the layout's, this
    /// must call [`Scope::mark_unordered`](layout::Scope::mark_unordered).
    fn layout(_scope: &mut layout::Scope) -> Result<Layout, NoLayout> {
        Err(NoLayout::hand_written::<Self>())
    }

    // The hidden items here and in `Readable` stand in for specialisation on `u8` and numbers.
    #[doc(hidden)]
    const IS_BYTE: bool = false;

    #[doc(hidden)]
    #[inline]
    fn as_byte_slice(_items: &[Self]) -> Option<&[u8]>
    where
        Self: Sized,
    {
        None
    }

    #[doc(hidden)]
    #[inline]
    fn encode_slice<O: Output>(items: &[Self], out: &mut O) -> Result<()>
    where
        Self: Sized,
    {
        out.write_elements(items, Self::encode)
    }
}

/// A value that can be read from Hadoop's bytes, and may borrow from them for `'de`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from Writable bytes",
    label = "cannot be read",
    note = "`#[derive(Writable)]` implements `Readable` too; of references, only `&str` and `&[u8]` can be read"
)]
pub trait Readable<'de>: Writable + Sized {
    /// Reads a new value.
    fn decode<I: Input<'de>>(input: &mut I) -> Result<Self>;

    /// Java's `readFields`: reads into `self`, reusing its allocations. Nothing of the old value is
    /// kept. After an error, `self` is valid but unspecified.
    #[inline]
    fn decode_into<I: Input<'de>>(&mut self, input: &mut I) -> Result<()> {
        *self = Self::decode(input)?;
        Ok(())
    }

    /// Moves past a value. It checks sizes and limits, but need not check the text in strings.
    #[inline]
    fn skip(input: &mut SliceInput<'de, '_>) -> Result<()> {
        Self::decode(input).map(drop)
    }

    #[doc(hidden)]
    #[inline]
    fn decode_vec<I: Input<'de>>(items: &mut Vec<Self>, count: usize, input: &mut I) -> Result<()> {
        list::decode_each::<crate::encoding::Plain, _, _>(items, count, input)
    }

    #[doc(hidden)]
    #[inline]
    fn decode_array<I: Input<'de>, const N: usize>(input: &mut I) -> Result<[Self; N]> {
        let mut items = [const { None }; N];
        for (index, item) in items.iter_mut().enumerate() {
            *item = Some(Self::decode(input).map_err(|error| error.in_element(index))?);
        }
        Ok(items.map(|item| item.expect("the loop filled every slot")))
    }
}

/// A [`Readable`] that borrows nothing, as reading from a stream requires.
///
/// The compiler reports a borrowing type here as "implementation of `Readable` is not general
/// enough": read it from a slice, or give it owned fields.
pub trait ReadableOwned: for<'de> Readable<'de> {}

impl<T: for<'de> Readable<'de>> ReadableOwned for T {}

/// A value with Java's order and hash.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no Writable order or hash",
    label = "cannot be compared",
    note = "add `#[derive(WritableComparable)]` to a type of your own; leave a field out of the order with `#[writable(no_compare)]`"
)]
pub trait WritableComparable: Writable {
    /// Java's `compareTo`. It must be a total order.
    fn compare_to(&self, other: &Self) -> Ordering;

    /// Java's `hashCode`. Values that compare equal must hash alike.
    fn hash_code(&self) -> i32;

    /// How `hash_code` is computed, so that a source generator can reproduce it.
    #[doc(hidden)]
    fn hash_rule() -> HashRule {
        HashRule::HandWritten(core::any::type_name::<Self>())
    }

    /// Feeds a Rust hasher, for `#[writable(ord)]`. Java's hashes collide too easily for that.
    #[doc(hidden)]
    #[inline]
    fn std_hash<H: Hasher>(&self, state: &mut H) {
        state.write_i32(self.hash_code());
    }

    /// For a type that is simply a byte string and sorts bytewise, those bytes. A range partitioner
    /// searches faster with them. The default gives none.
    #[inline]
    fn ordered_bytes(&self) -> Option<&[u8]> {
        None
    }
}

/// A key whose `hash_code` is that of the Java key with the same bytes, so that it can be
/// partitioned. `#[derive(WritableComparable)]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be partitioned by its hash",
    label = "not a partition key",
    note = "a bare `i64`, `f64` or `bool` hashes as Java's boxed type, not as the key in a job: use `LongWritable`, `DoubleWritable` or `BooleanWritable`",
    note = "for a hand-written `WritableComparable`, add `impl PartitionKey for MyKey {{}}`"
)]
pub trait PartitionKey: WritableComparable {}

/// A type whose encoded values can be ordered without decoding them, exactly as
/// [`WritableComparable::compare_to`] orders the values.
///
/// For a hand-written order, [`raw_comparator_by_decoding!`](crate::raw_comparator_by_decoding)
/// is the short way.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no raw comparator",
    label = "cannot be compared as bytes",
    note = "add `#[derive(RawComparator)]` to a type of your own, or `raw_comparator_by_decoding!(MyKey);` if its order is hand-written; leave a field out of the order with `#[writable(no_compare)]`"
)]
pub trait RawComparator: Writable {
    /// Compares the values at two cursors. After `Equal` both are past their value; otherwise
    /// they may be anywhere.
    fn compare_raw(a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering>;

    /// Moves past a value, and appends its sort key to `key`: bytes that sort as the value does. It
    /// must check everything that `compare_raw` could fail on. The default gives no sort key, which
    /// is correct but sorts slowly.
    #[inline]
    fn sort_key(cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()> {
        key.give_up_on(cursor, Self::compare_raw)
    }
}

/// Implements [`RawComparator`] by decoding both keys and calling `compare_to`, as Hadoop does
/// for a key with no comparator of its own.
///
/// ```
/// # use core::cmp::Ordering;
/// # use writable_core::*;
/// struct Magnitude(i32);
/// # impl Writable for Magnitude {
/// #     fn encode<O: Output>(&self, out: &mut O) -> Result<()> { out.write_i32(self.0) }
/// # }
/// # impl<'de> Readable<'de> for Magnitude {
/// #     fn decode<I: Input<'de>>(input: &mut I) -> Result<Self> { input.read_i32().map(Self) }
/// # }
///
/// impl WritableComparable for Magnitude {
///     fn compare_to(&self, other: &Self) -> Ordering {
///         self.0.unsigned_abs().cmp(&other.0.unsigned_abs())
///     }
///     fn hash_code(&self) -> i32 {
///         self.0.wrapping_abs()
///     }
/// }
///
/// raw_comparator_by_decoding!(Magnitude);
///
/// let (a, b) = (to_vec(&Magnitude(-5))?, to_vec(&Magnitude(3))?);
/// assert!(compare_raw::<Magnitude>(&a, &b)?.is_gt());
/// # Ok::<(), Error>(())
/// ```
///
/// A borrowing key is written `Key<'_>`, and a generic one with its parameters in front:
/// `raw_comparator_by_decoding!([T: ReadableOwned + WritableComparable] Key<T>)`.
#[macro_export]
macro_rules! raw_comparator_by_decoding {
    ([$($generics:tt)*] $key:ty) => {
        impl<$($generics)*> $crate::RawComparator for $key {
            fn compare_raw(
                a: &mut $crate::Cursor<'_>,
                b: &mut $crate::Cursor<'_>,
            ) -> $crate::Result<::core::cmp::Ordering> {
                let a: $key = $crate::Readable::decode(a)?;
                let b: $key = $crate::Readable::decode(b)?;
                ::core::result::Result::Ok($crate::WritableComparable::compare_to(&a, &b))
            }
        }
    };
    ($key:ty) => {
        $crate::raw_comparator_by_decoding!([] $key);
    };
}
