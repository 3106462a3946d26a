//! Parts that are on the wire only under a condition.

use writable_core::layout::Comparison;
use writable_core::{Cursor, Input, Result};

use super::{Interval, Node, Op, Slot, Slots};

/// `T if condition else U`.
#[derive(Debug)]
pub(crate) struct Branch {
    pub test: Test,
    /// Whether the test depends on where the record ends.
    pub asks_for_more: bool,
    pub then: Node,
    pub otherwise: Option<Node>,
    /// The encoded value that `then` compares as when it is absent.
    pub default: Option<Box<[u8]>>,
    /// Where later fields find its value, and what they find if it is absent.
    pub slot: Option<(Slot, i64)>,
    /// Whether the values of the two branches can be compared with each other.
    pub is_comparable: bool,
}

impl Branch {
    /// The branch that is on the wire.
    #[inline(always)]
    pub fn choose(&self, holds: bool, slots: &Slots) -> Option<&Node> {
        if let (false, Some((slot, value))) = (holds, self.slot) {
            slots[slot].set(value);
        }
        match holds {
            true => Some(&self.then),
            false => self.otherwise.as_ref(),
        }
    }

    #[inline(always)]
    pub fn read(&self, input: &Cursor<'_>, slots: &Slots) -> Result<Option<&Node>> {
        let has_more = self.asks_for_more && input.remaining()? > 0;
        Ok(self.choose(self.test.holds(slots, has_more), slots))
    }
}

impl Node {
    /// What every element of a list is. A condition on an earlier field cannot change within the
    /// list, so it is tested once.
    #[inline]
    pub fn as_element(&self, slots: &Slots) -> &Self {
        match &self.op {
            Op::If(branch) if !branch.asks_for_more => branch
                .choose(branch.test.holds(slots, false), slots)
                .unwrap_or(self),
            _ => self,
        }
    }
}

/// A condition, with its fields resolved.
#[derive(Debug)]
#[repr(u8)]
pub(crate) enum Test {
    Compare(Compare),
    /// One that cannot vary, such as a test of the only version.
    Known(bool),
    More,
    All(Vec<Test>),
    Any(Vec<Test>),
}

/// A test of some bits of an earlier field.
#[derive(Debug)]
pub(crate) struct Compare {
    slot: Slot,
    mask: i64,
    passing: Interval,
}

impl Test {
    pub fn compare(slot: Slot, mask: i64, comparison: Comparison, value: i64) -> Self {
        match Interval::where_holds(comparison, value) {
            Some(passing) => Self::Compare(Compare {
                slot,
                mask,
                passing,
            }),
            None => Self::Known(false),
        }
    }

    #[inline(always)]
    pub fn holds(&self, slots: &Slots, has_more: bool) -> bool {
        match self {
            Self::Compare(test) => test.passing.contains(slots[test.slot].get() & test.mask),
            _ => self.other_holds(slots, has_more),
        }
    }

    fn other_holds(&self, slots: &Slots, has_more: bool) -> bool {
        match self {
            Self::Compare(_) => unreachable!("the caller tests these"),
            Self::Known(holds) => *holds,
            Self::More => has_more,
            Self::All(tests) => tests.iter().all(|test| test.holds(slots, has_more)),
            Self::Any(tests) => tests.iter().any(|test| test.holds(slots, has_more)),
        }
    }

    pub fn asks_for_more(&self) -> bool {
        match self {
            Self::More => true,
            Self::Compare(_) | Self::Known(_) => false,
            Self::All(tests) | Self::Any(tests) => tests.iter().any(Self::asks_for_more),
        }
    }
}
