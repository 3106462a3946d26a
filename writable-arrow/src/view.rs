//! Reads the cells of any Arrow array, whichever of its encodings it has.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::Float16Type;
use arrow_array::{Array, ArrayRef, BinaryViewArray, RecordBatch, StringViewArray};
use arrow_buffer::{ArrowNativeType, BooleanBuffer, Buffer, NullBuffer, ScalarBuffer, i256};
use arrow_schema::{DataType, Field, Fields};
use writable_core::layout::TimeUnit;
use writable_core::meaning::{Date, Decimal, Timestamp};
use writable_io::Result;

use crate::error::bad_column;
use crate::forms::Form;
use crate::time::{SECONDS_A_DAY, unit_of};

/// An array, with its downcasts done.
pub(crate) struct View {
    nulls: Option<NullBuffer>,
    values: Values,
}

enum Values {
    Null,
    Boolean(BooleanBuffer),
    Integer(Integers),
    Float(ScalarBuffer<f32>),
    Double(ScalarBuffer<f64>),
    Decimal(Integers, i8),
    /// The second number is how many make a day.
    Date(Integers, i64),
    Timestamp {
        ticks: ScalarBuffer<i64>,
        unit: TimeUnit,
        is_instant: bool,
    },
    Text(Spans, Buffer),
    Binary(Spans, Buffer),
    TextViews(StringViewArray),
    BinaryViews(BinaryViewArray),
    List(Spans, Box<View>),
    Map(Spans, Box<[View; 2]>),
    Struct(Members),
    Dictionary(Integers, Box<View>),
}

/// The columns of a struct or a batch.
pub(crate) struct Members {
    pub fields: Fields,
    pub views: Vec<View>,
    /// They are the kinds of a [mixed](Form::Mixed) column.
    pub is_mixed: bool,
}

#[derive(Clone)]
pub(crate) enum Cell<'a> {
    Null,
    Boolean(bool),
    Integer(i128),
    Float(f32),
    Double(f64),
    Decimal(Decimal),
    Date(Date),
    /// It is an instant if the flag is set, and otherwise in no zone.
    Timestamp(Timestamp, bool),
    /// Valid UTF-8.
    Text(&'a [u8]),
    Binary(&'a [u8]),
    List(&'a View, Range<usize>),
    Map(&'a [View; 2], Range<usize>),
    Struct(&'a Members, usize),
}

macro_rules! integers {
    ($($variant:ident($type:ty)),*) => {
        enum Integers {
            $($variant(ScalarBuffer<$type>),)*
        }

        impl Integers {
            #[inline(always)]
            fn get(&self, row: usize) -> i128 {
                match self {
                    $(Self::$variant(numbers) => numbers[row].into(),)*
                }
            }
        }
    };
}

integers!(
    I8(i8),
    I16(i16),
    I32(i32),
    I64(i64),
    I128(i128),
    U8(u8),
    U16(u16),
    U32(u32),
    U64(u64)
);

/// Where each row's bytes or items are.
enum Spans {
    Small(ScalarBuffer<i32>),
    Large(ScalarBuffer<i64>),
    Fixed(usize),
}

impl Spans {
    #[inline(always)]
    fn get(&self, row: usize) -> Range<usize> {
        match self {
            Self::Small(offsets) => offsets[row] as usize..offsets[row + 1] as usize,
            Self::Large(offsets) => offsets[row] as usize..offsets[row + 1] as usize,
            Self::Fixed(len) => row * len..(row + 1) * len,
        }
    }
}

/// The values of a primitive array, of whatever logical type.
fn numbers<T: ArrowNativeType>(array: &dyn Array) -> ScalarBuffer<T> {
    let data = array.to_data();
    ScalarBuffer::new(data.buffers()[0].clone(), data.offset(), data.len())
}

impl Members {
    pub fn of_batch(batch: &RecordBatch) -> Result<Self> {
        Self::of_some(batch, |_| true)
    }

    /// A column that is not used reads as null, so its type need not be supported.
    pub fn of_some(batch: &RecordBatch, is_used: impl Fn(usize) -> bool) -> Result<Self> {
        Self::new(batch.schema_ref().fields(), batch.columns(), is_used)
    }

    fn new(fields: &Fields, arrays: &[ArrayRef], is_used: impl Fn(usize) -> bool) -> Result<Self> {
        let views =
            fields
                .iter()
                .zip(arrays)
                .enumerate()
                .map(|(at, (field, array))| match is_used(at) {
                    true => View::new(array, field),
                    false => Ok(View {
                        nulls: None,
                        values: Values::Null,
                    }),
                });
        Ok(Self {
            fields: fields.clone(),
            views: views.collect::<Result<_>>()?,
            is_mixed: false,
        })
    }

    /// The first of a row's cells that is not null.
    pub fn only_cell(&self, row: usize) -> Cell<'_> {
        let mut cells = self.views.iter().map(|view| view.look_up(row));
        cells
            .find(|cell| !matches!(cell, Cell::Null))
            .unwrap_or(Cell::Null)
    }
}

impl View {
    fn new(array: &dyn Array, field: &Field) -> Result<Self> {
        let (name, child) = (field.name(), |array: &dyn Array, field: &Field| {
            Self::new(array, field).map(Box::new)
        });
        let values = match array.data_type() {
            DataType::Null => Values::Null,
            DataType::Boolean => Values::Boolean(array.as_boolean().values().clone()),
            DataType::Float16 => Values::Float(
                array
                    .as_primitive::<Float16Type>()
                    .values()
                    .iter()
                    .map(|half| half.to_f32())
                    .collect(),
            ),
            DataType::Float32 => Values::Float(numbers(array)),
            DataType::Float64 => Values::Double(numbers(array)),
            DataType::Decimal32(_, scale) => Values::Decimal(Integers::I32(numbers(array)), *scale),
            DataType::Decimal64(_, scale) => Values::Decimal(Integers::I64(numbers(array)), *scale),
            DataType::Decimal128(_, scale) => {
                Values::Decimal(Integers::I128(numbers(array)), *scale)
            }
            DataType::Decimal256(..=38, scale) => Values::Decimal(
                Integers::I128(
                    numbers::<i256>(array)
                        .iter()
                        .map(|wide| wide.as_i128())
                        .collect(),
                ),
                *scale,
            ),
            DataType::Date32 => Values::Date(Integers::I32(numbers(array)), 1),
            DataType::Date64 => Values::Date(Integers::I64(numbers(array)), SECONDS_A_DAY * 1000),
            DataType::Timestamp(unit, zone) => Values::Timestamp {
                ticks: numbers(array),
                unit: unit_of(*unit),
                is_instant: zone.is_some(),
            },
            DataType::Utf8 => Values::Text(
                Spans::Small(array.as_string::<i32>().offsets().inner().clone()),
                array.as_string::<i32>().values().clone(),
            ),
            DataType::LargeUtf8 => Values::Text(
                Spans::Large(array.as_string::<i64>().offsets().inner().clone()),
                array.as_string::<i64>().values().clone(),
            ),
            DataType::Binary => Values::Binary(
                Spans::Small(array.as_binary::<i32>().offsets().inner().clone()),
                array.as_binary::<i32>().values().clone(),
            ),
            DataType::LargeBinary => Values::Binary(
                Spans::Large(array.as_binary::<i64>().offsets().inner().clone()),
                array.as_binary::<i64>().values().clone(),
            ),
            DataType::FixedSizeBinary(len) => Values::Binary(
                Spans::Fixed(*len as usize),
                array.as_fixed_size_binary().values().clone(),
            ),
            DataType::Utf8View => Values::TextViews(array.as_string_view().clone()),
            DataType::BinaryView => Values::BinaryViews(array.as_binary_view().clone()),
            DataType::List(item) => Values::List(
                Spans::Small(array.as_list::<i32>().offsets().inner().clone()),
                child(array.as_list::<i32>().values(), item)?,
            ),
            DataType::LargeList(item) => Values::List(
                Spans::Large(array.as_list::<i64>().offsets().inner().clone()),
                child(array.as_list::<i64>().values(), item)?,
            ),
            DataType::FixedSizeList(item, len) => Values::List(
                Spans::Fixed(*len as usize),
                child(array.as_fixed_size_list().values(), item)?,
            ),
            DataType::Map(..) => {
                let map = array.as_map();
                let (key, value) = map.entries_fields();
                Values::Map(
                    Spans::Small(map.offsets().inner().clone()),
                    Box::new([*child(map.keys(), key)?, *child(map.values(), value)?]),
                )
            }
            DataType::Struct(fields) => {
                let members = Members::new(fields, array.as_struct().columns(), |_| true)?;
                Values::Struct(Members {
                    is_mixed: Form::of(field) == Some(Form::Mixed),
                    ..members
                })
            }
            DataType::Dictionary(..) => {
                let dictionary = array.as_any_dictionary();
                Values::Dictionary(
                    Self::integers(dictionary.keys(), name)?,
                    child(dictionary.values(), field)?,
                )
            }
            _ => Values::Integer(Self::integers(array, name)?),
        };
        Ok(Self {
            nulls: array.nulls().cloned(),
            values,
        })
    }

    fn integers(array: &dyn Array, name: &str) -> Result<Integers> {
        Ok(match array.data_type() {
            DataType::Int8 => Integers::I8(numbers(array)),
            DataType::Int16 => Integers::I16(numbers(array)),
            DataType::Int32 | DataType::Time32(_) => Integers::I32(numbers(array)),
            DataType::Int64 | DataType::Time64(_) | DataType::Duration(_) => {
                Integers::I64(numbers(array))
            }
            DataType::UInt8 => Integers::U8(numbers(array)),
            DataType::UInt16 => Integers::U16(numbers(array)),
            DataType::UInt32 => Integers::U32(numbers(array)),
            DataType::UInt64 => Integers::U64(numbers(array)),
            other => return Err(unsupported(name, other)),
        })
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> Cell<'_> {
        if self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(row)) {
            return Cell::Null;
        }
        match &self.values {
            Values::Null => Cell::Null,
            Values::Boolean(bits) => Cell::Boolean(bits.value(row)),
            Values::Integer(numbers) => Cell::Integer(numbers.get(row)),
            Values::Float(numbers) => Cell::Float(numbers[row]),
            Values::Double(numbers) => Cell::Double(numbers[row]),
            Values::Decimal(numbers, scale) => Cell::Decimal(Decimal {
                unscaled: numbers.get(row),
                scale: (*scale).into(),
            }),
            Values::Date(numbers, per_day) => {
                Cell::Date(Date((numbers.get(row) as i64).div_euclid(*per_day)))
            }
            Values::Timestamp {
                ticks,
                unit,
                is_instant,
            } => Cell::Timestamp(Timestamp::from_units(ticks[row], *unit), *is_instant),
            Values::Text(spans, bytes) => Cell::Text(&bytes[spans.get(row)]),
            Values::Binary(spans, bytes) => Cell::Binary(&bytes[spans.get(row)]),
            Values::TextViews(texts) => Cell::Text(texts.value(row).as_bytes()),
            Values::BinaryViews(runs) => Cell::Binary(runs.value(row)),
            Values::List(spans, items) => Cell::List(items, spans.get(row)),
            Values::Map(spans, pair) => Cell::Map(pair, spans.get(row)),
            Values::Struct(members) => Cell::Struct(members, row),
            Values::Dictionary(keys, values) => values.look_up(keys.get(row) as usize),
        }
    }

    /// Takes the strings that have only white space for nulls.
    pub fn make_blanks_null(&mut self, rows: usize) {
        let has_value = |row| match self.get(row) {
            Cell::Text(text) => !text.trim_ascii().is_empty(),
            cell => !matches!(cell, Cell::Null),
        };
        self.nulls = Some(BooleanBuffer::collect_bool(rows, has_value).into());
    }

    /// Ends the inlining of `get` into itself.
    #[inline(never)]
    fn look_up(&self, row: usize) -> Cell<'_> {
        self.get(row)
    }
}

#[cold]
pub(crate) fn unsupported(name: &str, kind: &DataType) -> writable_io::Error {
    bad_column(
        name,
        format_args!("the type {kind} is not supported; cast it to another, or leave it out"),
    )
}
