//! A growing column of any type that this crate gives.
//!
//! A column takes whatever it can hold exactly, and refuses the rest with a remedy. Arrow's own
//! builders cannot take back half a record, and reach their children only by a downcast.

mod consume;
mod finish;
mod members;
mod nulls;
mod push;

use std::fmt;

use arrow_buffer::BooleanBufferBuilder;
use arrow_schema::{DataType, FieldRef};
use writable_core::layout::TimeUnit;
use writable_core::{Error, Result};

use self::members::Directory;
use self::nulls::Nulls;
use crate::forms::{Form, InvalidUtf8, MOST_DIGITS};
use crate::tally::Tally;
use crate::time::unit_of;

/// The advice to give when a value has a key or type that the sample lacked.
pub(crate) const SAMPLE_ALL: &str =
    "the columns come from a sample of the input, and --sample all takes them from all of it";

pub(crate) struct Column {
    pub field: FieldRef,
    pub values: Values,
    nulls: Nulls,
    form: Option<Form>,
    /// Finds a struct's fields by name.
    directory: Option<Box<Directory>>,
    /// Its name in messages, such as `address.city`.
    path: String,
    invalid_utf8: InvalidUtf8,
    tally: Tally,
}

pub(crate) enum Values {
    Boolean(BooleanBufferBuilder),
    Int8(Vec<i8>),
    Int16(Vec<i16>),
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    Float32(Vec<f32>),
    Float64(Vec<f64>),
    Date(Vec<i32>),
    Timestamp {
        ticks: Vec<i64>,
        unit: TimeUnit,
    },
    /// `limit` is the least number that has too many digits.
    Decimal {
        unscaled: Vec<i128>,
        scale: i8,
        limit: u128,
    },
    Text(Offsets, Vec<u8>),
    Binary(Offsets, Vec<u8>),
    /// A map is a list whose items are structs of a key and a value.
    List(Offsets, Box<Column>),
    Struct(Vec<Column>),
}

/// Where each row's items start, and where the last row's end.
pub(crate) struct Offsets(Vec<i32>);

impl Offsets {
    fn new() -> Self {
        Self(vec![0])
    }

    #[inline(always)]
    fn end_row(&mut self, items: usize) -> Result<()> {
        let too_many =
            |_| Error::custom("a record has more than 2 GiB in one column, which is Arrow's limit");
        self.0.push(items.try_into().map_err(too_many)?);
        Ok(())
    }

    #[inline]
    fn start(&self, row: usize) -> usize {
        self.0[row] as usize
    }
}

impl Column {
    pub fn new(field: &FieldRef, invalid_utf8: InvalidUtf8, tally: &Tally) -> Result<Self> {
        Self::at(field.name().clone(), field, invalid_utf8, tally)
    }

    fn at(
        path: String,
        field: &FieldRef,
        invalid_utf8: InvalidUtf8,
        tally: &Tally,
    ) -> Result<Self> {
        let child = |path, field| Self::at(path, field, invalid_utf8, tally);
        let values = match field.data_type() {
            DataType::Boolean => Values::Boolean(BooleanBufferBuilder::new(0)),
            DataType::Int8 => Values::Int8(Vec::new()),
            DataType::Int16 => Values::Int16(Vec::new()),
            DataType::Int32 => Values::Int32(Vec::new()),
            DataType::Int64 => Values::Int64(Vec::new()),
            DataType::Float32 => Values::Float32(Vec::new()),
            DataType::Float64 => Values::Float64(Vec::new()),
            DataType::Date32 => Values::Date(Vec::new()),
            DataType::Timestamp(unit, _) => Values::Timestamp {
                ticks: Vec::new(),
                unit: unit_of(*unit),
            },
            &DataType::Decimal128(digits @ 1..=MOST_DIGITS, scale) => Values::Decimal {
                unscaled: Vec::new(),
                scale,
                limit: 10_u128.pow(digits.into()),
            },
            DataType::Utf8 => Values::Text(Offsets::new(), Vec::new()),
            DataType::Binary => Values::Binary(Offsets::new(), Vec::new()),
            DataType::List(item) | DataType::Map(item, _) => {
                Values::List(Offsets::new(), Box::new(child(format!("{path}[]"), item)?))
            }
            DataType::Struct(fields) => {
                let children = fields
                    .iter()
                    .map(|field| child(join(&path, field.name()), field));
                Values::Struct(children.collect::<Result<_>>()?)
            }
            other => {
                return Err(Error::custom(format_args!(
                    "column {path}: records cannot be read as {other}"
                )));
            }
        };
        let (field, nulls, tally) = (field.clone(), Nulls::new(), tally.clone());
        let form = Form::of(&field);
        Ok(Self {
            field,
            values,
            nulls,
            form,
            directory: None,
            path,
            invalid_utf8,
            tally,
        })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.nulls.len()
    }

    /// A list's items, or a map's entries.
    #[inline]
    pub fn items(&mut self) -> Result<&mut Self> {
        match self.values {
            Values::List(_, ref mut items) => Ok(items),
            _ => Err(self.wrong_kind("a list or a map")),
        }
    }

    /// A struct's fields.
    #[inline]
    pub fn fields(&mut self) -> Result<&mut [Self]> {
        match self.values {
            Values::Struct(ref mut fields) => Ok(fields),
            _ => Err(self.wrong_kind("a struct")),
        }
    }

    /// The key and the value of a map's entries.
    #[inline]
    pub fn pair(&mut self) -> Result<&mut [Self; 2]> {
        (self.fields()?.try_into())
            .map_err(|_| Error::custom("a map's entries need a key and a value"))
    }

    /// Ends a list, map or struct whose parts have been pushed.
    #[inline]
    pub fn end_row(&mut self) -> Result<()> {
        if let Values::List(offsets, items) = &mut self.values {
            offsets.end_row(items.len())?;
        }
        self.nulls.push_value();
        Ok(())
    }

    /// Bytes that are equal for two rows exactly if their scalars are.
    #[inline]
    pub fn identity(&self, row: usize) -> &[u8] {
        use arrow_buffer::ToByteSlice;
        match &self.values {
            Values::Text(offsets, bytes) | Values::Binary(offsets, bytes) => {
                &bytes[offsets.start(row)..offsets.start(row + 1)]
            }
            Values::Boolean(bits) => {
                if bits.get_bit(row) {
                    &[1]
                } else {
                    &[0]
                }
            }
            Values::Int8(numbers) => numbers[row].to_byte_slice(),
            Values::Int16(numbers) => numbers[row].to_byte_slice(),
            Values::Int32(numbers) | Values::Date(numbers) => numbers[row].to_byte_slice(),
            Values::Int64(numbers) | Values::Timestamp { ticks: numbers, .. } => {
                numbers[row].to_byte_slice()
            }
            Values::Float32(numbers) => numbers[row].to_byte_slice(),
            Values::Float64(numbers) => numbers[row].to_byte_slice(),
            Values::Decimal { unscaled, .. } => unscaled[row].to_byte_slice(),
            Values::List(..) | Values::Struct(_) => &[],
        }
    }

    /// An error about a value of this column.
    #[cold]
    pub fn misfit(&self, why: impl fmt::Display) -> Error {
        crate::error::misfit(&self.path, why)
    }

    #[cold]
    pub fn wrong_kind(&self, found: impl fmt::Display) -> Error {
        self.misfit(format_args!(
            "{found} does not fit its type, {}; {SAMPLE_ALL}",
            self.field.data_type()
        ))
    }
}

/// A struct with no name stands for a table's own columns.
fn join(path: &str, name: &str) -> String {
    if path.is_empty() {
        name.into()
    } else {
        format!("{path}.{name}")
    }
}
