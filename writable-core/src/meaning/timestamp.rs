//! Instants.

use core::cmp::Ordering;
use core::fmt;
use core::str::FromStr;

use super::wire::Ordered;
use super::{Date, digits, put_digits, split_sign, two_digits, unreadable, write_ascii};
use crate::layout::TimeUnit;
use crate::{Error, Result, SortKey};

const NANOS_PER_SECOND: u32 = 1_000_000_000;
const SECONDS_PER_DAY: i64 = 86_400;

/// An instant, counted from the start of 1970 in UTC, without leap seconds.
///
/// It prints as ISO 8601 in UTC, as Java's `Instant` does. Parsing also takes a space for the `T`,
/// an offset such as `+01:00`, and no zone at all, which means UTC.
///
/// ```
/// use writable_core::layout::TimeUnit;
/// use writable_core::meaning::Timestamp;
///
/// let time = Timestamp::from_units(-1, TimeUnit::Millis);
/// assert_eq!(time.to_string(), "1969-12-31T23:59:59.999Z");
/// assert_eq!(time.to_units(TimeUnit::Micros), Some(-1000));
/// assert_eq!(time.to_units(TimeUnit::Seconds), None);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp {
    /// Whole seconds, rounded down.
    pub seconds: i64,
    /// The nanoseconds after that. No encoding writes a billion or more.
    pub nanos: u32,
}

impl Timestamp {
    /// The instant that is `count` of `unit` after the start of 1970.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn from_units(count: i64, unit: TimeUnit) -> Self {
        // Dividing by a constant is several times as fast.
        match unit {
            TimeUnit::Seconds => Self::from_ticks(count, TimeUnit::Seconds.per_second()),
            TimeUnit::Millis => Self::from_ticks(count, TimeUnit::Millis.per_second()),
            TimeUnit::Micros => Self::from_ticks(count, TimeUnit::Micros.per_second()),
            TimeUnit::Nanos => Self::from_ticks(count, TimeUnit::Nanos.per_second()),
        }
    }

    #[inline(always)]
    const fn from_ticks(count: i64, per_second: u32) -> Self {
        Self {
            seconds: count.div_euclid(per_second as i64),
            nanos: count.rem_euclid(per_second as i64) as u32 * (NANOS_PER_SECOND / per_second),
        }
    }

    /// How many of `unit` have passed since 1970 began, if that is a whole number and fits.
    #[inline]
    pub fn to_units(self, unit: TimeUnit) -> Option<i64> {
        let is_exact = self
            .nanos
            .is_multiple_of(NANOS_PER_SECOND / unit.per_second());
        let count = self.whole_units(unit).try_into().ok();
        count.filter(|_| is_exact && self.nanos < NANOS_PER_SECOND)
    }

    /// The same, rounded down.
    #[inline]
    pub(super) fn whole_units(self, unit: TimeUnit) -> i128 {
        let per_second = unit.per_second();
        i128::from(self.seconds) * i128::from(per_second)
            + i128::from(self.nanos / (NANOS_PER_SECOND / per_second))
    }

    fn parse(text: &str) -> Option<Self> {
        let (date, rest) = text.split_once(['T', 't', ' '])?;
        let (time, zone) =
            rest.split_at(rest.find(['Z', 'z', '+', '-', ' ']).unwrap_or(rest.len()));
        let (clock, fraction) = time.split_once('.').unwrap_or((time, "0"));
        let (hour, rest) = clock.split_once(':')?;
        let (minute, second) = match rest.split_once(':') {
            None if clock == time => (rest, "00"),
            both => both?,
        };
        let (fraction, excess) = fraction.split_at_checked(fraction.len().min(9))?;
        let nanos = digits(fraction)? as u32 * 10_u32.pow(9 - fraction.len() as u32);
        let in_day =
            3600 * two_digits(hour, 24)? + 60 * two_digits(minute, 60)? + two_digits(second, 60)?;
        let seconds = i128::from(Date::parse(date)?.0) * i128::from(SECONDS_PER_DAY)
            + i128::from(in_day - parse_offset(zone.trim_start_matches(' '))?);
        let seconds = seconds.try_into().ok()?;
        (excess.bytes().all(|digit| digit == b'0')).then_some(Self { seconds, nanos })
    }
}

/// The seconds by which a zone is ahead of UTC: `Z`, `+01`, `+0130` or `+01:30`.
fn parse_offset(zone: &str) -> Option<i64> {
    if matches!(zone, "" | "Z" | "z" | "UTC") {
        return Some(0);
    }
    let (is_negative, amount) = split_sign(zone);
    let (hours, minutes) = amount.split_at_checked(2).filter(|_| amount != zone)?;
    let minutes = match minutes {
        "" => 0,
        _ => two_digits(minutes.strip_prefix(':').unwrap_or(minutes), 60)?,
    };
    let seconds = 3600 * two_digits(hours, 24)? + 60 * minutes;
    Some(if is_negative { -seconds } else { seconds })
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Date(self.seconds.div_euclid(SECONDS_PER_DAY)).fmt(f)?;
        let in_day = self.seconds.rem_euclid(SECONDS_PER_DAY) as u32;
        let mut text = *b"T00:00:00.000000000Z";
        put_digits(&mut text[1..3], in_day / 3600);
        put_digits(&mut text[4..6], in_day / 60 % 60);
        put_digits(&mut text[7..9], in_day % 60);
        put_digits(&mut text[10..19], self.nanos);
        let end = match self.nanos {
            0 | NANOS_PER_SECOND.. => 9,
            nanos if nanos % 1_000_000 == 0 => 13,
            nanos if nanos % 1_000 == 0 => 16,
            _ => 19,
        };
        text[end] = b'Z';
        write_ascii(f, &text[..=end])?;
        match self.nanos {
            nanos @ NANOS_PER_SECOND.. => write!(f, " plus {nanos} ns"),
            _ => Ok(()),
        }
    }
}

impl FromStr for Timestamp {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
            .ok_or_else(|| unreadable(text, "a timestamp such as 2026-01-31T23:59:59.123Z"))
    }
}

impl Ordered for Timestamp {
    #[inline]
    fn order(self, other: Self) -> Ordering {
        self.cmp(&other)
    }

    #[inline]
    fn push_to(self, key: &mut SortKey<'_>) {
        key.push_vlong(self.seconds);
        key.push_fixed(self.nanos.to_be_bytes());
    }
}
