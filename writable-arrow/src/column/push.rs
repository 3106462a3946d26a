//! Adds one scalar to a column.

use std::io::Write;

use writable_core::layout::TimeUnit;
use writable_core::meaning::{Date, Decimal, Timestamp};
use writable_core::{Error, Result};

use super::{Column, Values};
use crate::error::excerpt;
use crate::forms::InvalidUtf8;
use crate::tally::Change;
use crate::time;

impl Column {
    #[inline(always)]
    pub(super) fn pushed(&mut self) -> Result<()> {
        self.nulls.push_value();
        Ok(())
    }

    #[inline]
    pub fn push_null(&mut self) -> Result<()> {
        if !self.field.is_nullable() {
            return Err(self.wrong_kind("a null"));
        }
        self.push_filler();
        Ok(())
    }

    /// Fills a row that nobody will look at, because it or its struct is null.
    fn push_filler(&mut self) {
        match &mut self.values {
            Values::Boolean(bits) => bits.append(false),
            Values::Int8(numbers) => numbers.push(0),
            Values::Int16(numbers) => numbers.push(0),
            Values::Int32(numbers) | Values::Date(numbers) => numbers.push(0),
            Values::Int64(numbers) | Values::Timestamp { ticks: numbers, .. } => numbers.push(0),
            Values::Float32(numbers) => numbers.push(0.0),
            Values::Float64(numbers) => numbers.push(0.0),
            Values::Decimal { unscaled, .. } => unscaled.push(0),
            Values::Text(offsets, _) | Values::Binary(offsets, _) | Values::List(offsets, _) => {
                offsets.0.push(offsets.0[offsets.0.len() - 1]);
            }
            Values::Struct(fields) => fields.iter_mut().for_each(Self::push_filler),
        }
        match self.field.is_nullable() {
            true => self.nulls.push_null(),
            false => self.nulls.push_value(),
        }
    }

    #[inline]
    pub fn push_boolean(&mut self, value: bool) -> Result<()> {
        match &mut self.values {
            Values::Boolean(bits) => bits.append(value),
            _ => return Err(self.wrong_kind(value)),
        }
        self.pushed()
    }

    #[inline(always)]
    pub fn push_integer(&mut self, value: i64) -> Result<()> {
        match &mut self.values {
            Values::Int64(numbers) => numbers.push(value),
            Values::Int32(numbers) if i32::try_from(value).is_ok() => numbers.push(value as i32),
            Values::Int16(numbers) if i16::try_from(value).is_ok() => numbers.push(value as i16),
            Values::Int8(numbers) if i8::try_from(value).is_ok() => numbers.push(value as i8),
            _ => return self.push_wide_integer(value.into()),
        }
        self.pushed()
    }

    /// Pushes an integer to a column of doubles or decimals.
    pub fn push_wide_integer(&mut self, value: i128) -> Result<()> {
        match self.values {
            Values::Float64(_) if value as f64 as i128 == value => self.push_double(value as f64),
            Values::Decimal { .. } => self.push_decimal(Decimal {
                unscaled: value,
                scale: 0,
            }),
            _ => Err(self.wrong_kind(format_args!("the integer {value}"))),
        }
    }

    #[inline]
    pub fn push_float(&mut self, value: f32) -> Result<()> {
        match &mut self.values {
            Values::Float32(numbers) => numbers.push(value),
            _ => return self.push_double(value.into()),
        }
        self.pushed()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push_double(&mut self, value: f64) -> Result<()> {
        match &mut self.values {
            Values::Float64(numbers) => numbers.push(value),
            _ => return Err(self.wrong_kind(format_args!("the number {value:?}"))),
        }
        self.pushed()
    }

    /// Pushes bytes that should be UTF-8.
    #[inline(always)]
    pub fn push_text(&mut self, text: &[u8]) -> Result<()> {
        match &mut self.values {
            Values::Text(..) if !text.is_ascii() && simdutf8::basic::from_utf8(text).is_err() => {
                return self.push_mended(&String::from_utf8_lossy(text));
            }
            Values::Text(offsets, bytes) | Values::Binary(offsets, bytes) => {
                bytes.extend_from_slice(text);
                offsets.end_row(bytes.len())?;
            }
            _ => return Err(self.wrong_kind(format_args!("the string {}", excerpt(text)))),
        }
        self.pushed()
    }

    /// Pushes what is left of a string that was not valid, if that is allowed.
    #[cold]
    pub(super) fn push_mended(&mut self, text: &str) -> Result<()> {
        if self.invalid_utf8 != InvalidUtf8::Replace {
            return Err(self.misfit(format_args!(
                "{} is not valid UTF-8; --invalid-utf8 binary keeps its bytes, and --invalid-utf8 replace mends it",
                excerpt(text.as_bytes())
            )));
        }
        self.tally.add(Change::Replaced);
        self.push_text(text.as_bytes())
    }

    #[inline]
    pub fn push_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        match self.values {
            Values::Binary(..) => self.push_text(bytes),
            _ => Err(self.wrong_kind("a run of bytes")),
        }
    }

    #[inline]
    pub fn push_date(&mut self, Date(value): Date) -> Result<()> {
        match (&mut self.values, i32::try_from(value)) {
            (Values::Date(days), Ok(value)) => days.push(value),
            (Values::Date(_), Err(_)) => {
                return Err(self.misfit(format_args!(
                    "day {value} is beyond Arrow's dates; give the field an integer's layout"
                )));
            }
            _ => return Err(self.wrong_kind("a date")),
        }
        self.pushed()
    }

    #[inline]
    pub fn push_timestamp(&mut self, value: Timestamp, is_instant: bool) -> Result<()> {
        match &mut self.values {
            Values::Timestamp { ticks, unit } => match (value.to_units(*unit), *unit) {
                (Some(count), _) => ticks.push(count),
                (None, unit) => return Err(self.bad_timestamp(value, is_instant, unit)),
            },
            Values::Text(offsets, bytes) => {
                time::write(bytes, value, is_instant);
                offsets.end_row(bytes.len())?;
            }
            _ => return Err(self.wrong_kind("a timestamp")),
        }
        self.pushed()
    }

    #[cold]
    fn bad_timestamp(&self, value: Timestamp, is_instant: bool, unit: TimeUnit) -> Error {
        let mut text = Vec::new();
        time::write(&mut text, value, is_instant);
        let is_finer = Timestamp {
            seconds: 0,
            ..value
        }
        .to_units(unit)
        .is_none();
        let better = [TimeUnit::Micros, TimeUnit::Nanos, TimeUnit::Millis]
            .into_iter()
            .find(|unit| value.to_units(*unit).is_some());
        self.misfit(format_args!(
            "{} is {} a timestamp in {}; use --timestamps {}",
            text.escape_ascii(),
            if is_finer {
                "finer than"
            } else {
                "out of the range of"
            },
            unit.word(),
            better.map_or("text", TimeUnit::word)
        ))
    }

    #[inline]
    pub fn push_decimal(&mut self, value: Decimal) -> Result<()> {
        match &mut self.values {
            Values::Decimal {
                unscaled,
                scale,
                limit,
            } => match value.rescale((*scale).into()) {
                Some(digits) if digits.unsigned_abs() < *limit => unscaled.push(digits),
                _ => return Err(self.bad_decimal(value)),
            },
            Values::Text(offsets, bytes) => {
                write!(bytes, "{value}").map_err(Error::custom)?;
                offsets.end_row(bytes.len())?;
            }
            _ => return Err(self.wrong_kind(format_args!("the decimal {value}"))),
        }
        self.pushed()
    }

    #[cold]
    fn bad_decimal(&self, value: Decimal) -> Error {
        self.misfit(format_args!(
            "{value} does not fit its type, {}; give another with --decimals PRECISION,SCALE, or use --decimals text",
            self.field.data_type()
        ))
    }
}
