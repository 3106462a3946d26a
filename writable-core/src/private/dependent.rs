//! Fields that depend on earlier ones.

use core::cmp::Ordering;
use core::hash::Hasher;

use crate::hash::HashRule;
use crate::layout::{NoLayout, Scope};
use crate::{Cursor, Error, Input, Layout, Output, Result, SliceInput, SortKey};

/// The error of writing a field whose presence is not what its condition says.
#[cold]
pub fn disagrees(has_value: bool, condition: &str, label: &str) -> Error {
    let (state, truth) = match has_value {
        true => ("has a value", "false"),
        false => ("is `None`", "true"),
    };
    Error::custom(format_args!(
        "the field {state}, but its condition `{condition}` is {truth}"
    ))
    .in_field(label)
}

/// Checks that the tag which an earlier field holds is that of the variant being written.
#[inline]
pub fn expect_tag(held: i64, index: i64, label: &str) -> Result<()> {
    if held == index {
        return Ok(());
    }
    Err(Error::custom(format_args!(
        "`{label}` has the index {index}, but its tag is {held}"
    )))
}

/// What a `#[writable(tag = external)]` enum has in place of `Writable`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an enum whose tag another field holds",
    label = "has no external tag",
    note = "give the enum `#[derive(Writable)]` and `#[writable(tag = external)]`"
)]
pub trait EncodeVariant {
    fn encode<O: Output>(&self, tag: i64, out: &mut O) -> Result<()>;

    fn layout(scope: &mut Scope) -> Result<Layout, NoLayout>;
}

/// What it has in place of `Readable`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an enum whose tag another field holds",
    label = "has no external tag"
)]
pub trait DecodeVariant<'de>: Sized {
    fn decode<I: Input<'de>>(tag: i64, input: &mut I) -> Result<Self>;

    fn decode_into<I: Input<'de>>(&mut self, tag: i64, input: &mut I) -> Result<()>;

    fn skip(tag: i64, input: &mut SliceInput<'de, '_>) -> Result<()>;
}

/// What it has in place of `WritableComparable`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no Writable order or hash",
    label = "cannot be compared",
    note = "add `#[derive(WritableComparable)]` to the enum, or leave the field out of the order with `#[writable(no_compare)]`"
)]
pub trait CompareVariant {
    fn compare_to(&self, other: &Self) -> Ordering;

    fn hash_code(&self) -> i32;

    /// How `hash_code` is computed, so that a source generator can reproduce it.
    #[doc(hidden)]
    fn hash_rule() -> HashRule {
        HashRule::HandWritten(core::any::type_name::<Self>())
    }

    #[inline]
    fn std_hash<H: Hasher>(&self, state: &mut H) {
        state.write_i32(self.hash_code());
    }
}

/// What it has in place of `RawComparator`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no raw comparator",
    label = "cannot be compared as bytes",
    note = "add `#[derive(RawComparator)]` to the enum, or leave the field out of the order with `#[writable(no_compare)]`"
)]
pub trait CompareRawVariant {
    fn compare_raw(
        of_a: i64,
        of_b: i64,
        a: &mut Cursor<'_>,
        b: &mut Cursor<'_>,
    ) -> Result<Ordering>;

    fn sort_key(tag: i64, cursor: &mut Cursor<'_>, key: &mut SortKey<'_>) -> Result<()>;
}
