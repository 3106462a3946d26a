//! Turns a column into an array.

use std::mem;
use std::sync::Arc;

use arrow_array::types::{
    Date32Type, Decimal128Type, Float32Type, Float64Type, Int8Type, Int16Type, Int32Type,
    Int64Type, TimestampMicrosecondType, TimestampMillisecondType, TimestampNanosecondType,
    TimestampSecondType,
};
use arrow_array::{
    ArrayRef, ArrowPrimitiveType, BinaryArray, BooleanArray, ListArray, MapArray, PrimitiveArray,
    StringArray, StructArray, cast::AsArray,
};
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, TimeUnit};

use super::{Column, Offsets, Values};

impl Column {
    /// Drops the rows from `len` on, and the parts of any that was not ended.
    pub fn truncate(&mut self, len: usize) {
        self.nulls.truncate(len);
        match &mut self.values {
            Values::Boolean(bits) => bits.truncate(len),
            Values::Int8(numbers) => numbers.truncate(len),
            Values::Int16(numbers) => numbers.truncate(len),
            Values::Int32(numbers) | Values::Date(numbers) => numbers.truncate(len),
            Values::Int64(numbers) | Values::Timestamp { ticks: numbers, .. } => {
                numbers.truncate(len)
            }
            Values::Float32(numbers) => numbers.truncate(len),
            Values::Float64(numbers) => numbers.truncate(len),
            Values::Decimal { unscaled, .. } => unscaled.truncate(len),
            Values::Text(offsets, bytes) | Values::Binary(offsets, bytes) => {
                offsets.0.truncate(len + 1);
                bytes.truncate(offsets.start(len));
            }
            Values::List(offsets, items) => {
                offsets.0.truncate(len + 1);
                items.truncate(offsets.start(len));
            }
            Values::Struct(fields) => fields.iter_mut().for_each(|field| field.truncate(len)),
        }
    }

    /// Takes the rows so far, and leaves room for as many again.
    pub fn finish(&mut self) -> Result<ArrayRef, ArrowError> {
        let (len, kind) = (self.len(), self.field.data_type());
        let nulls = self.nulls.finish();
        Ok(match &mut self.values {
            Values::Boolean(bits) => Arc::new(BooleanArray::new(bits.finish(), nulls)),
            Values::Int8(numbers) => primitive::<Int8Type>(numbers, nulls, kind),
            Values::Int16(numbers) => primitive::<Int16Type>(numbers, nulls, kind),
            Values::Int32(numbers) => primitive::<Int32Type>(numbers, nulls, kind),
            Values::Int64(numbers) => primitive::<Int64Type>(numbers, nulls, kind),
            Values::Float32(numbers) => primitive::<Float32Type>(numbers, nulls, kind),
            Values::Float64(numbers) => primitive::<Float64Type>(numbers, nulls, kind),
            Values::Date(days) => primitive::<Date32Type>(days, nulls, kind),
            Values::Decimal { unscaled, .. } => primitive::<Decimal128Type>(unscaled, nulls, kind),
            Values::Timestamp { ticks, .. } => match kind {
                DataType::Timestamp(TimeUnit::Second, _) => {
                    primitive::<TimestampSecondType>(ticks, nulls, kind)
                }
                DataType::Timestamp(TimeUnit::Millisecond, _) => {
                    primitive::<TimestampMillisecondType>(ticks, nulls, kind)
                }
                DataType::Timestamp(TimeUnit::Microsecond, _) => {
                    primitive::<TimestampMicrosecondType>(ticks, nulls, kind)
                }
                _ => primitive::<TimestampNanosecondType>(ticks, nulls, kind),
            },
            Values::Text(offsets, bytes) => Arc::new(StringArray::try_new(
                offsets.take(),
                take(bytes).into(),
                nulls,
            )?),
            Values::Binary(offsets, bytes) => Arc::new(BinaryArray::try_new(
                offsets.take(),
                take(bytes).into(),
                nulls,
            )?),
            Values::List(offsets, items) => {
                let (field, offsets, items) =
                    (items.field.clone(), offsets.take(), items.finish()?);
                match (kind, items.as_struct_opt()) {
                    (DataType::Map(_, is_sorted), Some(entries)) => Arc::new(MapArray::try_new(
                        field,
                        offsets,
                        entries.clone(),
                        nulls,
                        *is_sorted,
                    )?),
                    _ => Arc::new(ListArray::try_new(field, offsets, items, nulls)?),
                }
            }
            Values::Struct(children) => {
                let fields = children.iter().map(|child| child.field.clone()).collect();
                let arrays = children
                    .iter_mut()
                    .map(Self::finish)
                    .collect::<Result<_, _>>()?;
                Arc::new(StructArray::try_new_with_length(
                    fields, arrays, nulls, len,
                )?)
            }
        })
    }
}

impl Offsets {
    fn take(&mut self) -> OffsetBuffer<i32> {
        let offsets = take(&mut self.0);
        self.0.push(0);
        OffsetBuffer::new(offsets.into())
    }
}

fn primitive<T: ArrowPrimitiveType>(
    numbers: &mut Vec<T::Native>,
    nulls: Option<NullBuffer>,
    kind: &DataType,
) -> ArrayRef {
    Arc::new(PrimitiveArray::<T>::new(take(numbers).into(), nulls).with_data_type(kind.clone()))
}

fn take<T>(items: &mut Vec<T>) -> Vec<T> {
    /// A cap on the capacity that is kept, since one huge record does not predict the next batch.
    const MOST_KEPT: usize = 1 << 20;
    let room = Vec::with_capacity((items.len() + items.len() / 8).min(MOST_KEPT));
    mem::replace(items, room)
}
