//! The value that a field has when it is not on the wire.

use writable_core::layout::{Count, Integer, Literal};
use writable_core::{Layout, SliceInput};

use super::shape::{first, integer};
use super::{GenerateError, Result};

/// The value of an absent field.
pub(super) enum Absent {
    Number(i128),
    Float(f32),
    Double(f64),
    Null,
    /// A string, bytes, list or map with nothing in it.
    Empty,
    Other,
}

/// The bytes of a default, which are in the first branch of `layout`.
pub(super) fn default_bytes(layout: &Layout, literal: &Literal) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match literal {
        Literal::Encoded(encoded) => bytes.extend(encoded),
        Literal::Integer(number) => {
            let form = integer(first(layout)).unwrap_or(Integer::Byte);
            writable_core::append(&mut bytes, &Number(form, *number))
                .map_err(GenerateError::new)?;
        }
    }
    Ok(bytes)
}

struct Number(Integer, i64);

impl writable_core::Writable for Number {
    fn encode<O: writable_core::Output>(&self, out: &mut O) -> writable_core::Result<()> {
        self.0.write(self.1, out)
    }
}

pub(super) fn absent(layout: &Layout, literal: &Literal) -> Result<Absent> {
    let (layout, bytes) = (first(layout), default_bytes(layout, literal)?);
    let read = |form: Integer| form.read(&mut SliceInput::new(&bytes)).ok();
    let found = match (layout, layout.count()) {
        (Layout::Boolean, _) => read(Integer::Byte).map(|x| Absent::Number((x != 0).into())),
        (Layout::Float, _) => read(Integer::Int).map(|x| Absent::Float(f32::from_bits(x as u32))),
        (Layout::Double, _) => {
            read(Integer::Long).map(|x| Absent::Double(f64::from_bits(x as u64)))
        }
        (Layout::Option(_), _) => (bytes == [0]).then_some(Absent::Null),
        (Layout::Nullable(_), _) => (bytes == [1]).then_some(Absent::Null),
        (Layout::UtilsString | Layout::CompressedString | Layout::CompressedBytes, _) => {
            (bytes == [0xff; 4]).then_some(Absent::Null)
        }
        (Layout::MapWritable | Layout::SortedMapWritable, _) => {
            (bytes == [0; 5]).then_some(Absent::Empty)
        }
        (_, Some(Count::Prefix(form))) => (read(form) == Some(0)).then_some(Absent::Empty),
        (_, Some(Count::Nullable(form))) => (read(form) == Some(-1)).then_some(Absent::Null),
        (_, Some(Count::While)) => (bytes == [0]).then_some(Absent::Empty),
        (_, Some(Count::Rest)) => bytes.is_empty().then_some(Absent::Empty),
        _ => integer(layout).and_then(|form| Some(Absent::Number(form.widen(read(form)?)))),
    };
    Ok(found.unwrap_or(Absent::Other))
}
