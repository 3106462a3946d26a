//! What the walk that writes bytes calls.

use std::str::FromStr;

use writable_core::meaning::{Date, Decimal, Timestamp, Uuid};
use writable_core::{Error, Result};
use writable_std::wire::Builtin;

use super::{ContainerSink, FieldSink, Label, LabelSink, ListSink, MapSink, Str, VariantSink};
use crate::text::{hex, number, quoted};

/// Gives one value, in whatever form the layout asks for it. A producer that holds something else
/// returns an error.
///
/// For a compound value the walk hands over a sink, to which the producer gives a producer for each
/// part: itself again if it is a parser, or a child if it is a tree.
pub trait Producer: Sized {
    /// Whether the value is absent. If it is, the value is complete. Otherwise the walk asks for it
    /// next.
    fn absent(&mut self) -> Result<bool>;

    /// A `NullWritable`.
    fn null(&mut self) -> Result<()>;

    /// A boolean.
    fn boolean(&mut self) -> Result<bool>;

    /// A whole number. The walk checks its range. `word` is what the layout calls it, for messages.
    fn integer(&mut self, word: &str) -> Result<i128>;

    /// A `float`.
    fn float(&mut self) -> Result<f32>;

    /// A `double`.
    fn double(&mut self) -> Result<f64>;

    /// A string, or the name of an enum's constant.
    fn string(&mut self) -> Result<Str<'_>>;

    /// Bytes, which it appends to `out`.
    fn bytes(&mut self, out: &mut Vec<u8>) -> Result<()>;

    /// The elements of a list, or the slots of a `TupleWritable`.
    fn list(&mut self, list: &mut ListSink<'_, '_>) -> Result<()>;

    /// The entries of a map.
    fn map(&mut self, map: &mut MapSink<'_, '_>) -> Result<()>;

    /// The fields of a struct, in the layout's order. Those that it does not give are
    /// [omitted](FieldSink::omit).
    fn fields(&mut self, fields: &mut FieldSink<'_, '_>) -> Result<()>;

    /// One case of a union.
    fn variant(&mut self, union: VariantSink<'_, '_>) -> Result<()>;

    /// A value whose type the bytes must name: see [`LabelSink::wanted`].
    fn labelled(&mut self, sink: LabelSink<'_, '_>) -> Result<()>;

    /// A container, such as a `MapWritable`, whose bytes name the classes of its contents. By
    /// default the walk asks for its contents.
    #[inline]
    fn container(&mut self, container: ContainerSink<'_, '_>) -> Result<()> {
        container.fill(self)
    }

    /// An instant. By default it is parsed from a string.
    fn timestamp(&mut self) -> Result<Timestamp> {
        parse(self)
    }

    /// A day. By default it is parsed from a string.
    fn date(&mut self) -> Result<Date> {
        parse(self)
    }

    /// A decimal number. By default it is parsed from a string.
    fn decimal(&mut self) -> Result<Decimal> {
        parse(self)
    }

    /// A UUID. By default it is parsed from a string.
    fn uuid(&mut self) -> Result<Uuid> {
        parse(self)
    }
}

fn parse<T: FromStr<Err = Error>>(producer: &mut impl Producer) -> Result<T> {
    producer.string()?.to_str()?.parse()
}

/// A value as a person types it, with no quotes: a string as it stands, a number, `true`, a date, or
/// bytes in hex. It produces command-line arguments, the names of JSON members and CSV cells.
#[derive(Clone, Copy, Debug)]
pub struct Word<'a>(pub &'a str);

impl Word<'_> {
    #[cold]
    fn is_not<T>(self, what: &str) -> Result<T> {
        let found = quoted(self.0);
        Err(Error::custom(format_args!(
            "expected {what}, found {found}"
        )))
    }
}

impl Producer for Word<'_> {
    #[inline]
    fn absent(&mut self) -> Result<bool> {
        Ok(false)
    }

    fn null(&mut self) -> Result<()> {
        match self.0 {
            "null" | "(null)" => Ok(()),
            _ => self.is_not("null"),
        }
    }

    fn boolean(&mut self) -> Result<bool> {
        self.0.parse().or_else(|_| self.is_not("true or false"))
    }

    #[inline]
    fn integer(&mut self, word: &str) -> Result<i128> {
        number::integer(self.0, word)
    }

    #[inline]
    fn float(&mut self) -> Result<f32> {
        number::float(self.0, "float")
    }

    #[inline]
    fn double(&mut self) -> Result<f64> {
        number::float(self.0, "double")
    }

    #[inline]
    fn string(&mut self) -> Result<Str<'_>> {
        Ok(self.0.into())
    }

    fn bytes(&mut self, out: &mut Vec<u8>) -> Result<()> {
        hex::append_decoded(out, self.0)
    }

    fn list(&mut self, _: &mut ListSink<'_, '_>) -> Result<()> {
        self.is_not("a list")
    }

    fn map(&mut self, _: &mut MapSink<'_, '_>) -> Result<()> {
        self.is_not("a map")
    }

    fn fields(&mut self, _: &mut FieldSink<'_, '_>) -> Result<()> {
        self.is_not("a struct")
    }

    fn variant(&mut self, union: VariantSink<'_, '_>) -> Result<()> {
        let position = union.position(self.0)?;
        union.write(position, |_| Ok(()))
    }

    #[inline]
    fn labelled(&mut self, sink: LabelSink<'_, '_>) -> Result<()> {
        sink.write(Label::Instance(Builtin::Text.class()), self)
    }
}
