//! Reading numbers, strings and the other values that are one event.

use writable_core::encoding::{Decode, HiveDecimal, HiveTimestamp, SqoopDecimal, SqoopTimestamp};
use writable_core::layout::Meaning;
use writable_core::meaning::{Date, Decimal, Timestamp, Uuid};
use writable_core::{Cursor, Input, Result, modified_utf8};
use writable_std::wire::compressed;

use super::Frame;
use crate::events::{Consumer, IntegerType, Interest, Str};
use crate::plan::{Charset, Count, Number, Scalar, Shape, Stringy};

/// The commonest scalars are read in the caller's loop.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn walk_scalar<C: Consumer>(
    scalar: Scalar,
    input: &mut Cursor<'_>,
    consumer: &mut C,
) -> Result<()> {
    match scalar {
        Scalar::Text => {
            let len = input.read_vint_len()?;
            string(Charset::Text, len, input, consumer)
        }
        Scalar::Int => consumer.integer(input.read_i32()?.into(), IntegerType::Int),
        Scalar::Long => consumer.integer(input.read_i64()?, IntegerType::Long),
        Scalar::VLong => consumer.integer(input.read_vlong()?, IntegerType::VLong),
        Scalar::Byte => consumer.integer(input.read_i8()?.into(), IntegerType::Byte),
        Scalar::Boolean => consumer.boolean(input.read_bool()?),
        Scalar::Float => consumer.float(input.read_f32()?),
        Scalar::Double => consumer.double(input.read_f64()?),
        _ => walk_rare_scalar(scalar, input, consumer),
    }
}

#[inline(never)]
fn walk_rare_scalar<C: Consumer>(
    scalar: Scalar,
    input: &mut Cursor<'_>,
    consumer: &mut C,
) -> Result<()> {
    match scalar {
        Scalar::Text
        | Scalar::Int
        | Scalar::Long
        | Scalar::VLong
        | Scalar::Byte
        | Scalar::Boolean
        | Scalar::Float
        | Scalar::Double => unreachable!("the caller reads these"),
        Scalar::Null => consumer.null(),
        Scalar::UnsignedByte => {
            consumer.integer(input.read_u8()?.into(), IntegerType::UnsignedByte)
        }
        Scalar::Short => consumer.integer(input.read_i16()?.into(), IntegerType::Short),
        Scalar::Char => consumer.integer(input.read_u16()?.into(), IntegerType::Char),
        Scalar::VInt => consumer.integer(input.read_vint()?.into(), IntegerType::VInt),
        Scalar::Bytes => {
            let len = input.read_len()?;
            consumer.bytes(input.read_bytes(len)?)
        }
        Scalar::Utf => string(Charset::Modified, input.read_u16()?.into(), input, consumer),
        Scalar::Utf8 => string(Charset::Old, input.read_u16()?.into(), input, consumer),
        Scalar::TextString => string(Charset::Standard, input.read_vint_len()?, input, consumer),
        Scalar::UtilsString => match input.read_nullable_len()? {
            Some(len) => string(Charset::Standard, len, input, consumer),
            None => consumer.absent(),
        },
        Scalar::Md5 => consumer.md5(&input.read_array()?),
        Scalar::Uuid => consumer.uuid(Uuid(input.read_array()?)),
        Scalar::SqoopTimestamp => consumer.timestamp(SqoopTimestamp::decode(input)?),
        Scalar::HiveTimestamp => consumer.timestamp(HiveTimestamp::decode(input)?),
        Scalar::SqoopDecimal => consumer.decimal(SqoopDecimal::decode(input)?),
        Scalar::HiveDecimal => consumer.decimal(HiveDecimal::decode(input)?),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn string<C: Consumer>(
    charset: Charset,
    len: usize,
    input: &mut Cursor<'_>,
    consumer: &mut C,
) -> Result<()> {
    let offset = input.offset();
    let bytes = input.read_borrowed(len)?;
    if charset == Charset::Modified && C::INTEREST != Interest::Extent {
        modified_utf8::check(bytes, offset)?;
    }
    consumer.string(Str::new(bytes, charset, offset))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn walk_number(
    number: &Number,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut impl Consumer,
) -> Result<()> {
    let sum = number.sum;
    match number.shape {
        Shape::VarInt => read_number(
            &Number {
                sum,
                ..Number::VARINT
            },
            input,
            frame,
            consumer,
        ),
        Shape::Millis => read_number(&Number::MILLIS, input, frame, consumer),
        Shape::Other => walk_rare_number(number, input, frame, consumer),
    }
}

#[inline(never)]
fn walk_rare_number(
    number: &Number,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut impl Consumer,
) -> Result<()> {
    read_number(number, input, frame, consumer)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_number(
    number: &Number,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut impl Consumer,
) -> Result<()> {
    let value = number.read(input, frame.slots, frame.is_replay)?;
    match (number.meaning, number.kind) {
        (None, Some(kind)) => consumer.integer(value, kind),
        (None, None) => consumer.unsigned_long(value.cast_unsigned()),
        (Some(Meaning::Timestamp(unit)), _) => {
            consumer.timestamp(Timestamp::from_units(value, unit))
        }
        (Some(Meaning::Date), _) => consumer.date(Date(value)),
        (Some(Meaning::Decimal(scale)), _) => consumer.decimal(Decimal {
            unscaled: value.into(),
            scale: scale.into(),
        }),
    }
}

#[inline(never)]
pub(super) fn counted_string<C: Consumer>(
    count: Count,
    kind: &Stringy,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut C,
) -> Result<()> {
    let offset = input.offset();
    let Some(len) = count.read_size(input, frame.slots)? else {
        return consumer.absent();
    };
    match kind {
        Stringy::Bytes | Stringy::ByteList => consumer.bytes(input.read_bytes(len)?),
        Stringy::Chars(charset) => string(*charset, len, input, consumer),
        Stringy::Enum(names, slot) => {
            let position = names
                .constant(input.read_bytes(len)?)
                .map_err(|x| x.at(offset))?;
            if let Some(slot) = slot {
                frame.slots[*slot].set(position as i64);
            }
            consumer.constant(&names[position])
        }
    }
}

#[inline(never)]
pub(super) fn gzip<C: Consumer>(
    is_string: bool,
    input: &mut Cursor<'_>,
    consumer: &mut C,
) -> Result<()> {
    let offset = input.offset();
    match input.read_nullable_len()? {
        None => consumer.absent(),
        Some(len) if C::INTEREST == Interest::Extent => input.read_bytes(len).map(drop),
        Some(len) => match compressed::gunzip(input, len)? {
            plain if is_string => consumer.string(Str::new(&plain, Charset::Standard, offset)),
            plain => consumer.bytes(&plain),
        },
    }
}
