//! A column as the consumer of a layout's events.

use std::borrow::Cow;

use writable_core::meaning::{Date, Decimal, Timestamp};
use writable_core::{Error, Result};
use writable_layout::events::{
    Consumer, Entries, Fields, Half, IntegerType, Items, Part, Str, Variant,
};
use writable_layout::text::{JsonWriter, TextBuffer};

use super::{Column, Values};
use crate::forms::{Form, Kind};

impl Column {
    #[inline(always)]
    pub(super) fn feed(&mut self, part: Part<'_, '_>) -> Result<()> {
        match self.form {
            Some(Form::Json) => self.push_json(part),
            _ => part.feed(self),
        }
    }

    fn push_json(&mut self, part: Part<'_, '_>) -> Result<()> {
        let mut json = Vec::new();
        let mut writer = JsonWriter::new(TextBuffer::new(&mut json, i32::MAX as usize));
        part.feed(&mut writer)?;
        writer.finish();
        if json == b"null" {
            self.push_null()
        } else {
            self.push_text(&json)
        }
    }

    /// Pushes to this column or, if it is mixed, to its field for the kind.
    #[inline(always)]
    fn push(&mut self, kind: Kind, push: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        match self.form {
            Some(Form::Mixed) => self.push_mixed(kind, push),
            _ => push(self),
        }
    }

    #[inline(never)]
    fn push_mixed(&mut self, kind: Kind, push: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let kind = match kind {
            Kind::Integer if !self.has_field(kind.word()) && self.has_field(Kind::Float.word()) => {
                Kind::Float
            }
            _ => kind,
        };
        self.push_one_of(kind.word(), push)
    }

    /// Pushes a string in one of Java's encodings.
    fn push_java_string(&mut self, text: Str<'_>) -> Result<()> {
        match text.to_str() {
            Ok(Cow::Borrowed(text)) => self.push_text(text.as_bytes()),
            Ok(Cow::Owned(text)) => self.push_text(text.as_bytes()),
            Err(_) if matches!(self.values, Values::Binary(..)) => self.push_text(text.as_stored()),
            Err(_) => self.push_mended(&text.to_string_lossy()),
        }
    }
}

impl Consumer for Column {
    #[inline]
    fn null(&mut self) -> Result<()> {
        self.push_null()
    }

    #[inline]
    fn absent(&mut self) -> Result<()> {
        self.push_null()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn boolean(&mut self, value: bool) -> Result<()> {
        self.push(Kind::Boolean, |column| column.push_boolean(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn integer(&mut self, value: i64, _: IntegerType) -> Result<()> {
        self.push(
            Kind::Integer,
            #[inline(always)]
            |column| column.push_integer(value),
        )
    }

    fn unsigned_long(&mut self, value: u64) -> Result<()> {
        self.push(Kind::Integer, |column| {
            column.push_wide_integer(value.into())
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn float(&mut self, value: f32) -> Result<()> {
        self.push(Kind::Float, |column| column.push_float(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn double(&mut self, value: f64) -> Result<()> {
        self.push(
            Kind::Float,
            #[inline(always)]
            |column| column.push_double(value),
        )
    }

    #[inline]
    fn string(&mut self, text: Str<'_>) -> Result<()> {
        self.push(Kind::String, |column| match text.as_utf8() {
            Some(bytes) => column.push_text(bytes),
            None => column.push_java_string(text),
        })
    }

    #[inline]
    fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.push(Kind::Bytes, |column| column.push_bytes(bytes))
    }

    fn timestamp(&mut self, value: Timestamp) -> Result<()> {
        self.push(Kind::Timestamp, |column| column.push_timestamp(value, true))
    }

    fn date(&mut self, value: Date) -> Result<()> {
        self.push(Kind::Date, |column| column.push_date(value))
    }

    fn decimal(&mut self, value: Decimal) -> Result<()> {
        self.push(Kind::Decimal, |column| column.push_decimal(value))
    }

    fn list(&mut self, items: Items<'_, '_>) -> Result<()> {
        let kind = if items.is_tuple() {
            Kind::Struct
        } else {
            Kind::List
        };
        self.push(kind, |column| match &mut column.values {
            Values::List(_, elements) => items
                .each(
                    #[inline(always)]
                    |_, item| elements.feed(item),
                )
                .and_then(|()| column.end_row()),
            Values::Boolean(_) => items
                .each(|_, _| Err(column.wrong_kind("a list")))
                .and_then(|()| column.push_boolean(true)),
            _ if items.is_tuple() => column.push_slots(items),
            _ => Err(column.wrong_kind("a list")),
        })
    }

    fn map(&mut self, entries: Entries<'_, '_>) -> Result<()> {
        self.push(Kind::Map, |column| {
            let Values::List(_, pairs) = &mut column.values else {
                return column.push_named_entries(entries);
            };
            entries.each(|_, half, part| match half {
                Half::Key => pairs.pair()?[0].feed(part),
                Half::Value => pairs.pair()?[1].feed(part).and_then(|()| pairs.end_row()),
            })?;
            column.end_row()
        })
    }

    #[inline]
    fn fields(&mut self, fields: Fields<'_, '_>) -> Result<()> {
        self.push(Kind::Struct, |column| match column.values {
            Values::Boolean(_) => fields
                .each(|_, _| Err(column.wrong_kind("a struct")))
                .and_then(|()| column.push_boolean(true)),
            _ => column.push_fields(fields),
        })
    }

    fn variant(&mut self, variant: Variant<'_, '_>) -> Result<()> {
        self.push(Kind::Union, |column| {
            column.push_one_of(variant.name, |case| {
                if case.form != Some(Form::Payload) {
                    return Consumer::fields(case, variant.fields);
                }
                let len = case.len();
                variant.fields.each(|_, payload| payload.feed(case))?;
                if case.len() == len + 1 {
                    Ok(())
                } else {
                    Err(case.wrong_kind("a variant with other fields"))
                }
            })
        })
    }

    fn unknown(&mut self, encoded: &[u8], error: Error) -> Result<()> {
        let has_room = matches!(self.values, Values::Binary(..))
            || self.form == Some(Form::Mixed) && self.has_field(Kind::Bytes.word());
        match has_room {
            true => self.bytes(encoded),
            false => Err(self.wrong_kind(format_args!(
                "a value that must stay encoded ({})",
                error.kind()
            ))),
        }
    }
}
