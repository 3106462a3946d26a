//! Times, dates, decimals and UUIDs.
//!
//! Java classes write these in many ways, so a field chooses its
//! [encoding](crate::encoding). The layout then records what the bytes mean, and JSON and
//! columnar formats can give the field its proper type.
//!
//! With the features `chrono`, `rust_decimal` and `uuid`, the same encodings work on those crates'
//! types, which convert to and from these.
//!
//! ```
//! use writable_core::meaning::{Decimal, Timestamp};
//!
//! let placed: Timestamp = "2026-01-02 04:04:05.5+01:00".parse()?;
//! assert_eq!(placed.to_string(), "2026-01-02T03:04:05.500Z");
//! assert_eq!("12.50".parse::<Decimal>()?, Decimal { unscaled: 1250, scale: 2 });
//! # Ok::<(), writable_core::Error>(())
//! ```

#[cfg(feature = "chrono")]
mod chrono;
mod date;
mod decimal;
pub(crate) mod hive;
pub(crate) mod number;
#[cfg(feature = "rust_decimal")]
mod rust_decimal;
#[cfg(feature = "serde")]
mod serde;
pub(crate) mod sqoop;
mod timestamp;
mod uuid;
mod wire;

pub use self::uuid::Uuid;
pub use date::Date;
pub use decimal::Decimal;
pub use timestamp::Timestamp;

use core::fmt;

use crate::{Error, utf8};

/// The error of a `FromStr`, which quotes no more of the text than a valid one could have.
#[cold]
fn unreadable(text: &str, wanted: &str) -> Error {
    let shown = text
        .char_indices()
        .nth(60)
        .map_or(text, |(end, _)| &text[..end]);
    let cut = if shown.len() < text.len() { "..." } else { "" };
    Error::custom(format_args!("{shown:?}{cut} is not {wanted}"))
}

/// Splits off a leading `+` or `-`, and says whether it was `-`.
fn split_sign(text: &str) -> (bool, &str) {
    (
        text.starts_with('-'),
        text.strip_prefix(['+', '-']).unwrap_or(text),
    )
}

/// One or more decimal digits, and nothing else.
fn digits(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// Spells `number` with as many digits as `text` has room for. `write!` takes ten times as long.
#[inline]
fn put_digits(text: &mut [u8], mut number: u32) {
    for digit in text.iter_mut().rev() {
        (*digit, number) = (b'0' + (number % 10) as u8, number / 10);
    }
}

#[inline]
fn write_ascii(f: &mut fmt::Formatter<'_>, text: &[u8]) -> fmt::Result {
    f.write_str(utf8::check(text).ok_or(fmt::Error)?)
}

/// Exactly two digits that make a number below `limit`.
fn two_digits(text: &str, limit: u64) -> Option<i64> {
    let number = digits(text).filter(|&number| text.len() == 2 && number < limit)?;
    Some(number.cast_signed())
}
