//! Days, in the Gregorian calendar.

use core::cmp::Ordering;
use core::fmt;
use core::str::FromStr;

use super::wire::Ordered;
use super::{digits, put_digits, split_sign, two_digits, unreadable, write_ascii};
use crate::{Error, Result, SortKey};

/// A day, counted from 1970-01-01.
///
/// Its text is that of ISO 8601 and Java's `LocalDate`: the proleptic Gregorian calendar, and a
/// sign on a year outside 0 to 9999.
///
/// ```
/// use writable_core::meaning::Date;
///
/// assert_eq!(Date(18_262).to_string(), "2020-01-01");
/// assert_eq!("1969-12-31".parse::<Date>()?, Date(-1));
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(pub i64);

/// The calendar repeats every 400 years, which have this many days.
const CYCLE: i64 = 146_097;
/// The days from 0000-03-01 to 1970-01-01. Years that start in March end with their leap day.
const EPOCH: i64 = 719_468;

/// The days before a year of the cycle.
const fn days_before_year(year: i64) -> i64 {
    365 * year + year / 4 - year / 100 + year / 400
}

/// The days before a month, where March is 0. Every five months have 153 days.
const fn days_before_month(month: i64) -> i64 {
    (153 * month + 2) / 5
}

impl Date {
    fn year_month_day(self) -> (i64, i64, i64) {
        let shifted = self.0.rem_euclid(CYCLE) + EPOCH;
        let (cycle, day) = (self.0.div_euclid(CYCLE) + shifted / CYCLE, shifted % CYCLE);
        // A cycle's leap days add up to less than a year.
        let year = day / 365 - i64::from(days_before_year(day / 365) > day);
        let day = day - days_before_year(year);
        let month = (5 * day + 2) / 153;
        (
            400 * cycle + year + i64::from(month >= 10),
            (month + 2) % 12 + 1,
            day - days_before_month(month) + 1,
        )
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        let (is_negative, text) = split_sign(text);
        let (year, rest) = text.split_once('-').filter(|(year, _)| year.len() >= 4)?;
        let (month, day) = rest.split_once('-')?;
        let year = i64::try_from(digits(year)?).ok()?;
        let year = if is_negative { -year } else { year };
        let (month, day) = (two_digits(month, 13)?, two_digits(day, 32)?);

        let from_march = year - i64::from(month < 3);
        let in_cycle =
            days_before_year(from_march.rem_euclid(400)) + days_before_month((month + 9) % 12);
        let days = i128::from(from_march.div_euclid(400)) * i128::from(CYCLE)
            + i128::from(in_cycle + day - 1 - EPOCH);
        let date = Self(days.try_into().ok()?);
        // A day that does not exist, such as February 30, has overflowed into another month.
        (date.year_month_day() == (year, month, day)).then_some(date)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (year, month, day) = self.year_month_day();
        let mut text = *b"0000-00-00";
        put_digits(&mut text[5..7], month as u32);
        put_digits(&mut text[8..], day as u32);
        if !(0..=9999).contains(&year) {
            write!(f, "{year:+05}")?;
            return write_ascii(f, &text[4..]);
        }
        put_digits(&mut text[..4], year as u32);
        write_ascii(f, &text)
    }
}

impl FromStr for Date {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text).ok_or_else(|| unreadable(text, "a date such as 2026-01-31"))
    }
}

impl Ordered for Date {
    #[inline]
    fn order(self, other: Self) -> Ordering {
        self.cmp(&other)
    }

    #[inline]
    fn push_to(self, key: &mut SortKey<'_>) {
        key.push_vlong(self.0);
    }
}
