//! Arrow's timestamps.

use std::io::Write;

use writable_core::layout::TimeUnit;
use writable_core::meaning::Timestamp;

pub(crate) const SECONDS_A_DAY: i64 = 86_400;

pub(crate) const fn unit_of(unit: arrow_schema::TimeUnit) -> TimeUnit {
    match unit {
        arrow_schema::TimeUnit::Second => TimeUnit::Seconds,
        arrow_schema::TimeUnit::Millisecond => TimeUnit::Millis,
        arrow_schema::TimeUnit::Microsecond => TimeUnit::Micros,
        arrow_schema::TimeUnit::Nanosecond => TimeUnit::Nanos,
    }
}

/// Writes an instant as RFC 3339 has it, and a time without a zone as SQL has it.
pub(crate) fn write(out: &mut Vec<u8>, time: Timestamp, is_instant: bool) {
    let start = out.len();
    // Writing to a vector cannot fail.
    let _ = write!(out, "{time}");
    if !is_instant && let Some(at) = memchr::memchr(b'T', &out[start..]) {
        out[start + at] = b' ';
        out.pop_if(|last| *last == b'Z');
    }
}
