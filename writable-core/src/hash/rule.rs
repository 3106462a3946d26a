//! Descriptions of hashes, which a layout does not give.

use alloc::vec::Vec;

use crate::WritableComparable;

/// How a type's `hash_code` is computed from the parts of its [`Layout`](crate::Layout). A source
/// generator needs this because the layout is not enough: an `i64` and a `LongWritable` have the
/// same layout but different hashes.
///
/// ```
/// use writable_core::hash::HashRule;
///
/// let HashRule::Each(element) = HashRule::of::<Vec<i64>>() else { panic!() };
/// assert!(matches!(element(), HashRule::Usual));
/// ```
#[derive(Clone, Debug)]
pub enum HashRule {
    /// The hash of the plain Rust type that has this layout: `Long`'s for a `long`, `Text`'s for a
    /// `text`.
    Usual,
    /// The hash of a list or an `Option` whose contents have this rule.
    Each(fn() -> Self),
    /// `h = seed`, then `h = multiplier * h + part` for an enum's index and each compared field.
    Fold {
        /// The hash of no parts.
        seed: i32,
        /// What the hash so far is multiplied by.
        multiplier: i32,
        /// Whether the type's layout is that of its one field.
        is_newtype: bool,
        /// The compared fields of the struct, or of each variant, as they are declared. A field that
        /// may be `None` under a condition has the rule of its contents.
        variants: Vec<Vec<fn() -> Self>>,
    },
    /// The named type or encoding has a hand-written hash.
    HandWritten(&'static str),
}

impl HashRule {
    /// The rule of `T`.
    pub fn of<T: WritableComparable + ?Sized>() -> Self {
        T::hash_rule()
    }
}

/// Builds [`HashRule::Fold`], so that a derived type has only a call to compile.
pub fn fold_rule(
    seed: i32,
    multiplier: i32,
    is_newtype: bool,
    variants: &[&[fn() -> HashRule]],
) -> HashRule {
    HashRule::Fold {
        seed,
        multiplier,
        is_newtype,
        variants: variants.iter().map(|fields| fields.to_vec()).collect(),
    }
}
