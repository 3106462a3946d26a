//! A cell as the producer of a layout's events. It converts wherever nothing is lost.

use std::mem;

use writable_core::meaning::{Date, Decimal, Timestamp, Uuid};
use writable_core::{Error, Result};
use writable_layout::events::{
    ContainerSink, FieldName, FieldSink, LabelSink, ListSink, MapSink, Producer, Str, VariantSink,
    Word,
};

use super::datum::{Datum, Value, take_member};
use crate::forms::positional;
use crate::labels::{Inside, Labels};
use crate::time::SECONDS_A_DAY;
use crate::view::Cell;

/// Gives a part to its sink. JSON that names its own classes has a producer of its own.
macro_rules! give {
    ($sink:ident.$method:ident($part:expr)) => {{
        let mut part = $part;
        match part.json() {
            Some(mut json) => $sink.$method(&mut json),
            None => $sink.$method(&mut part),
        }
    }};
}

impl<'a> Datum<'a> {
    /// The labels of a struct's field.
    #[inline]
    fn of_field(&self, name: Option<&FieldName>) -> Option<&'a Labels> {
        let (labels, name) = self.labels.zip(name)?;
        match name.label() {
            Some(label) => labels.get(Inside::Field, label),
            None => labels.get(Inside::Field, &positional(name.position())),
        }
    }

    /// Its text, if it is a string, for a layout that is not.
    #[inline]
    fn word(&self, what: &str) -> Result<Word<'a>> {
        match self.cell() {
            Some(Cell::Text(text)) => Ok(Word(
                simdutf8::basic::from_utf8(text)
                    .map_err(Error::custom)?
                    .trim(),
            )),
            _ => self.is_not(what),
        }
    }

    fn put_fields(&self, sink: &mut FieldSink<'_, '_>) -> Result<()> {
        let Some(mut members) = self.members().filter(|_| sink.list().is_named()) else {
            self.parts("a struct", &mut |part| match sink.wanted() {
                name @ Some(_) => give!(sink.put(part.with(self.of_field(name)))),
                None => Err(Error::custom("there are more fields than the layout has")),
            })?;
            return Ok(());
        };
        while let Some(name) = sink.wanted() {
            let member = match name.label() {
                Some(label) => take_member(&mut members, label),
                None => take_member(&mut members, &positional(name.position())),
            };
            match member {
                Some(member) => give!(sink.put(member.with(self.of_field(Some(name)))))?,
                None => sink.omit()?,
            }
        }
        match members.iter().find(|(_, member)| !member.is_null()) {
            Some((name, _)) => Err(Error::custom(format_args!(
                "the layout has no field {name:?}"
            ))),
            None => Ok(()),
        }
    }

    /// Whether it is a null that stands for no entry or slot at all.
    fn is_missing(&self) -> Result<bool> {
        Ok(self.is_null() && self.steps()?.is_empty())
    }

    fn put_slots(&self, sink: &mut ListSink<'_, '_>) -> Result<()> {
        if let Some(Cell::Boolean(true)) = self.cell() {
            return Ok(());
        }
        // A tuple that was shorter than its columns has nulls at its end.
        let (mut at, mut missing) = (0, 0);
        self.parts("a tuple", &mut |slot| {
            let labels = self
                .labels
                .and_then(|own| own.get(Inside::Field, &positional(at)));
            at += 1;
            if self.labels.is_some() && slot.clone().with(labels).is_missing()? {
                missing += 1;
                return Ok(());
            }
            for _ in 0..mem::take(&mut missing) {
                sink.push(&mut Datum::from(Cell::Null))?;
            }
            give!(sink.push(slot.with(labels)))
        })
    }

    fn put_entries(&self, sink: &mut MapSink<'_, '_>) -> Result<()> {
        let [of_keys, of_values] = [Inside::Key, Inside::Value].map(|how| self.inside(how, ""));
        if let Value::Cell(Cell::Map([keys, values], rows)) = &self.value {
            return rows.clone().try_for_each(|row| {
                give!(sink.key(Datum::from(keys.get(row)).with(of_keys)))?;
                give!(sink.value(Datum::from(values.get(row)).with(of_values)))
            });
        } else if let Some(members) = self.members() {
            return members.into_iter().try_for_each(|(name, member)| {
                let member = member.with(self.inside(Inside::Entry, name));
                // A struct has a null for each key that its row's map lacks.
                let is_missing = member.is_missing().map_err(|error| error.in_field(name))?;
                if is_missing && !matches!(self.value, Value::Object(_)) {
                    return Ok(());
                }
                let of_keys = of_keys.filter(|labels| !labels.is_json);
                sink.key(&mut Datum::from(Cell::Text(name.as_bytes())).with(of_keys))?;
                give!(sink.value(member)).map_err(|error| error.in_field(name))
            });
        }
        self.items("a map", &mut |pair| {
            let mut halves = 0;
            pair.parts("a key and a value", &mut |half| {
                halves += 1;
                match halves {
                    1 => give!(sink.key(half.with(of_keys))),
                    2 => give!(sink.value(half.with(of_values))),
                    _ => pair.is_not("a key and a value"),
                }
            })?;
            if halves == 2 {
                Ok(())
            } else {
                pair.is_not("a key and a value")
            }
        })
    }

    fn put_variant(&self, union: VariantSink<'_, '_>) -> Result<()> {
        let mut members = self.members().unwrap_or_default();
        if members.len() > 1 {
            members.retain(|(_, member)| !member.is_null());
        }
        let [(name, payload)] = &mut members[..] else {
            return self.is_not("a struct in which one variant is not null");
        };
        let position = union.position(name)?;
        payload.labels = self.inside(Inside::Variant, name);
        union.write(position, |sink| {
            let is_wrapped = || {
                payload
                    .members()
                    .is_some_and(|inner| matches!(inner[..], [("_0", _)]))
            };
            match sink.list().is_newtype() && !is_wrapped() {
                true => give!(sink.put(payload.clone().with(payload.of_field(sink.wanted())))),
                false => payload.fields(sink),
            }
        })
    }
}

impl Producer for Datum<'_> {
    #[inline]
    fn absent(&mut self) -> Result<bool> {
        self.is_missing()
    }

    fn null(&mut self) -> Result<()> {
        match self.cell() {
            Some(Cell::Null | Cell::Text([])) => Ok(()),
            _ => self.is_not("null"),
        }
    }

    #[inline]
    fn boolean(&mut self) -> Result<bool> {
        match self.cell() {
            Some(Cell::Boolean(value)) => Ok(value),
            Some(Cell::Integer(value @ (0 | 1))) => Ok(value == 1),
            _ => match self.word("true or false")?.0 {
                word if word == "1" || word.eq_ignore_ascii_case("true") => Ok(true),
                word if word == "0" || word.eq_ignore_ascii_case("false") => Ok(false),
                _ => self.is_not("true or false"),
            },
        }
    }

    #[inline]
    fn integer(&mut self, word: &str) -> Result<i128> {
        let whole = match self.cell() {
            Some(Cell::Integer(value)) => return Ok(value),
            Some(Cell::Decimal(value)) => value.rescale(0),
            // pandas turns a column of integers into doubles if it has a null.
            Some(Cell::Double(value)) => Some(value as i128).filter(|whole| *whole as f64 == value),
            Some(Cell::Float(value)) => Some(value as i128).filter(|whole| *whole as f32 == value),
            _ => return self.word("an integer")?.integer(word),
        };
        whole.map_or_else(|| self.is_not("an integer"), Ok)
    }

    #[inline]
    fn float(&mut self) -> Result<f32> {
        match self.cell() {
            Some(Cell::Float(value)) => Ok(value),
            Some(Cell::Double(value)) if (value as f32).is_finite() == value.is_finite() => {
                Ok(value as f32)
            }
            Some(Cell::Integer(value)) if value as f32 as i128 == value => Ok(value as f32),
            _ => self.word("a number that a float holds")?.float(),
        }
    }

    #[inline]
    fn double(&mut self) -> Result<f64> {
        match self.cell() {
            Some(Cell::Double(value)) => Ok(value),
            Some(Cell::Float(value)) => Ok(value.into()),
            Some(Cell::Integer(value)) if value as f64 as i128 == value => Ok(value as f64),
            _ => self.word("a number that a double holds")?.double(),
        }
    }

    #[inline]
    fn string(&mut self) -> Result<Str<'_>> {
        match self.cell() {
            Some(Cell::Text(text)) => Ok(Str::text(text)),
            Some(Cell::Binary(bytes)) if str::from_utf8(bytes).is_ok() => Ok(Str::text(bytes)),
            Some(Cell::Binary(bytes)) => Ok(Str::stored(bytes)),
            Some(Cell::Null) if self.is_text => Ok("".into()),
            _ => self.is_not("a string"),
        }
    }

    #[inline]
    fn bytes(&mut self, out: &mut Vec<u8>) -> Result<()> {
        match self.cell() {
            Some(Cell::Binary(bytes)) => out.extend_from_slice(bytes),
            Some(Cell::Null) if self.is_text => {}
            _ => self.word("bytes")?.bytes(out)?,
        }
        Ok(())
    }

    fn list(&mut self, sink: &mut ListSink<'_, '_>) -> Result<()> {
        self.compound("a list", |list| match sink.is_tuple() {
            true => list.put_slots(sink),
            false => {
                let labels = list.inside(Inside::Item, "");
                list.items("a list", &mut |item| give!(sink.push(item.with(labels))))
            }
        })
    }

    fn map(&mut self, sink: &mut MapSink<'_, '_>) -> Result<()> {
        self.compound("a map", |map| map.put_entries(sink))
    }

    #[inline]
    fn fields(&mut self, sink: &mut FieldSink<'_, '_>) -> Result<()> {
        let list = sink.list();
        match self.value {
            Value::Fields(columns, places, row) => {
                places.iter().try_for_each(|place| match place {
                    Some(at) => {
                        let field =
                            Datum::new(Value::Cell(columns.views[*at].get(row)), self.is_text);
                        give!(sink.put(field.with(self.of_field(sink.wanted()))))
                    }
                    None => sink.omit(),
                })
            }
            Value::Cell(Cell::Struct(members, row))
                if members
                    .fields
                    .iter()
                    .map(|field| field.name().as_str())
                    .eq(list.iter().map(|name| name.as_str())) =>
            {
                members.views.iter().try_for_each(|view| {
                    give!(sink.put(Datum::from(view.get(row)).with(self.of_field(sink.wanted()))))
                })
            }
            Value::Cell(Cell::Boolean(true)) if list.is_empty() => Ok(()),
            _ => self.compound("a struct", |members| members.put_fields(sink)),
        }
    }

    fn variant(&mut self, union: VariantSink<'_, '_>) -> Result<()> {
        match self.cell() {
            Some(Cell::Text(text)) if !text.trim_ascii().starts_with(b"{") => {
                self.word("a union")?.variant(union)
            }
            _ => self.compound("a union", |cases| cases.put_variant(union)),
        }
    }

    fn labelled(&mut self, sink: LabelSink<'_, '_>) -> Result<()> {
        self.put_labelled(sink)
    }

    fn container(&mut self, container: ContainerSink<'_, '_>) -> Result<()> {
        match self.is_encoded()? {
            true => container.write_encoded(self),
            false => container.fill(self),
        }
    }

    fn timestamp(&mut self) -> Result<Timestamp> {
        match self.cell() {
            Some(Cell::Timestamp(value, _)) => Ok(value),
            Some(Cell::Date(Date(days))) => Ok(Timestamp {
                seconds: days * SECONDS_A_DAY,
                nanos: 0,
            }),
            _ => self.word("a timestamp")?.timestamp(),
        }
    }

    fn date(&mut self) -> Result<Date> {
        match self.cell() {
            Some(Cell::Date(value)) => Ok(value),
            Some(Cell::Timestamp(Timestamp { seconds, nanos: 0 }, _))
                if seconds % SECONDS_A_DAY == 0 =>
            {
                Ok(Date(seconds / SECONDS_A_DAY))
            }
            _ => self.word("a date")?.date(),
        }
    }

    fn decimal(&mut self) -> Result<Decimal> {
        match self.cell() {
            Some(Cell::Decimal(value)) => Ok(value),
            Some(Cell::Integer(unscaled)) => Ok(Decimal { unscaled, scale: 0 }),
            Some(Cell::Double(value)) => zmij::Buffer::new().format(value).parse(),
            _ => self.word("a decimal")?.decimal(),
        }
    }

    fn uuid(&mut self) -> Result<Uuid> {
        match self.cell() {
            Some(Cell::Binary(bytes)) => bytes
                .try_into()
                .map(Uuid)
                .or_else(|_| self.is_not("the 16 bytes of a UUID")),
            _ => self.word("a UUID")?.uuid(),
        }
    }
}
