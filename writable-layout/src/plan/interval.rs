//! Ranges of numbers that are tested without a branch on their kind.

use writable_core::layout::{Comparison, Integer};

/// The numbers from `least` to `least + span`. It may wrap around the end of `i64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    least: i64,
    span: u64,
}

impl Interval {
    pub const ALL: Self = Self::new(i64::MIN, i64::MAX);

    pub const fn new(least: i64, most: i64) -> Self {
        let span = most.wrapping_sub(least).cast_unsigned();
        Self { least, span }
    }

    /// What `integer` can hold, as [`Integer::read`] gives it.
    pub const fn of(integer: Integer) -> Self {
        Self::new(
            *integer.range().start() as i64,
            *integer.range().end() as i64,
        )
    }

    /// The numbers for which `comparison` with `value` holds, if there are any.
    pub fn where_holds(comparison: Comparison, value: i64) -> Option<Self> {
        Some(match comparison {
            Comparison::Equal => Self::new(value, value),
            Comparison::NotEqual => Self::new(value.wrapping_add(1), value.wrapping_sub(1)),
            Comparison::Less => Self::new(i64::MIN, value.checked_sub(1)?),
            Comparison::AtMost => Self::new(i64::MIN, value),
            Comparison::Greater => Self::new(value.checked_add(1)?, i64::MAX),
            Comparison::AtLeast => Self::new(value, i64::MAX),
        })
    }

    pub fn ends(self) -> (i64, i64) {
        (self.least, self.least.wrapping_add_unsigned(self.span))
    }

    #[inline(always)]
    pub fn contains(self, value: i64) -> bool {
        value.wrapping_sub(self.least).cast_unsigned() <= self.span
    }

    /// `value` cut to the width of the integer that this is [`of`](Self::of).
    #[inline(always)]
    pub fn wrap(self, value: i64) -> i64 {
        let above = value.wrapping_sub(self.least).cast_unsigned() & self.span;
        self.least.wrapping_add_unsigned(above)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EDGES: [i64; 9] = [
        i64::MIN,
        i64::MIN + 1,
        -129,
        -1,
        0,
        1,
        1 << 31,
        i64::MAX - 1,
        i64::MAX,
    ];

    #[test]
    fn an_interval_holds_where_its_comparison_does() {
        use Comparison::*;
        for comparison in [Equal, NotEqual, Less, AtMost, Greater, AtLeast] {
            for (left, right) in EDGES.iter().flat_map(|&x| EDGES.map(|y| (x, y))) {
                let interval = Interval::where_holds(comparison, right);
                assert_eq!(
                    interval.is_some_and(|x| x.contains(left)),
                    comparison.holds(left, right),
                    "{left} {comparison:?} {right}"
                );
            }
        }
    }

    #[test]
    fn an_integer_s_interval_wraps_as_the_integer_does() {
        for &integer in Integer::ALL {
            for value in EDGES {
                assert_eq!(Interval::of(integer).wrap(value), integer.wrap(value));
            }
        }
    }
}
