//! Numbers that are checked or kept, and bytes that never vary.

use std::sync::Arc;

use writable_core::layout::{Integer, Meaning, TimeUnit, Versions};
use writable_core::{Cursor, Error, ErrorKind, Input, Result};

use super::{Interval, Node, Slot, Slots};
use crate::events::IntegerType;

#[derive(Debug)]
pub(crate) struct Number {
    pub integer: Integer,
    /// `None` for an unsigned number of 64 bits.
    pub kind: Option<IntegerType>,
    pub meaning: Option<Meaning>,
    /// What the integer can hold.
    pub width: Interval,
    /// What the layout allows.
    pub range: Interval,
    /// Where the running sum of a `delta` is kept.
    pub sum: Option<Slot>,
    /// Where later fields find it.
    pub slot: Option<Slot>,
    pub shape: Shape,
}

/// The commonest kinds of [`Number`], which are read by copies of the code that are compiled for
/// them alone. That takes a third off the time to decode a sparse vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// [`Number::VARINT`], with or without a running sum.
    VarInt,
    /// [`Number::MILLIS`].
    Millis,
    Other,
}

impl Number {
    pub const VARINT: Self = Self::plain(Integer::VarInt);
    pub const MILLIS: Self = Self {
        meaning: Some(Meaning::Timestamp(TimeUnit::Millis)),
        shape: Shape::Millis,
        ..Self::plain(Integer::Long)
    };

    pub const fn plain(integer: Integer) -> Self {
        let (least, most) = (*integer.range().start(), *integer.range().end());
        let kind = match integer {
            Integer::Char => Some(IntegerType::Char),
            Integer::VInt => Some(IntegerType::VInt),
            Integer::VLong => Some(IntegerType::VLong),
            Integer::UnsignedByte => Some(IntegerType::UnsignedByte),
            _ if least < 0 && most <= i8::MAX as i128 => Some(IntegerType::Byte),
            _ if most <= i16::MAX as i128 => Some(IntegerType::Short),
            _ if most <= i32::MAX as i128 => Some(IntegerType::Int),
            _ if most <= i64::MAX as i128 => Some(IntegerType::Long),
            _ => None,
        };
        Self {
            integer,
            kind,
            meaning: None,
            width: Interval::of(integer),
            range: Interval::ALL,
            sum: None,
            slot: None,
            shape: if matches!(integer, Integer::VarInt) {
                Shape::VarInt
            } else {
                Shape::Other
            },
        }
    }

    pub fn within(self, range: Interval) -> Self {
        Self {
            range,
            shape: Shape::Other,
            ..self
        }
    }

    pub fn meaning(self, meaning: Meaning) -> Self {
        match (self.integer, Some(meaning)) {
            (Integer::Long, meaning) if meaning == Self::MILLIS.meaning => Self::MILLIS,
            (_, meaning) => Self {
                meaning,
                shape: Shape::Other,
                ..self
            },
        }
    }

    pub fn keep_in(&mut self, slot: Slot) {
        (self.slot, self.shape) = (Some(slot), Shape::Other);
    }

    /// Reads it. With `is_replay` it has been read before, and is in the running sum already.
    #[inline(always)]
    pub fn read(&self, input: &mut Cursor<'_>, slots: &Slots, is_replay: bool) -> Result<i64> {
        let offset = input.offset();
        let mut value = self.integer.read(input)?;
        if let Some(sum) = self.sum {
            let step = if is_replay { 0 } else { value };
            value = self.width.wrap(slots[sum].get().wrapping_add(step));
        }
        self.keep(value, slots).map_err(|error| error.at(offset))
    }

    /// Checks a value, and keeps it for the parts that depend on it.
    #[inline(always)]
    pub fn keep(&self, value: i64, slots: &Slots) -> Result<i64> {
        if !self.range.contains(value) {
            return Err(out_of_range(self.integer, self.range, value));
        }
        if let Some(sum) = self.sum {
            slots[sum].set(value);
        }
        if let Some(slot) = self.slot {
            slots[slot].set(value);
        }
        Ok(value)
    }
}

#[cold]
fn out_of_range(integer: Integer, range: Interval, value: i64) -> Error {
    let (least, most) = range.ends();
    Error::new(ErrorKind::OutOfRange {
        found: integer.widen(value),
        least: least.into(),
        most: most.into(),
    })
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Version {
    pub versions: Versions,
    /// Where conditions find it, if it can vary.
    pub slot: Option<Slot>,
}

impl Version {
    /// Reads and checks it. One that is not written has been found already.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read(&self, input: &mut Cursor<'_>, slots: &Slots) -> Result<i64> {
        let offset = input.offset();
        let version = match (self.versions.integer, self.slot) {
            (Some(integer), _) => integer.read(input)?,
            (None, slot) => slot.map_or(self.versions.current, |slot| slots[slot].get()),
        };
        self.keep(version, slots).map_err(|error| error.at(offset))
    }

    /// Checks a version, and keeps it for the conditions on it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn keep(&self, version: i64, slots: &Slots) -> Result<i64> {
        if !self.versions.contains(version) {
            return Err(self.mismatch(version));
        }
        if let Some(slot) = self.slot {
            slots[slot].set(version);
        }
        Ok(version)
    }

    #[cold]
    fn mismatch(&self, found: i64) -> Error {
        let Versions {
            integer,
            oldest,
            current,
        } = self.versions;
        Error::new(match integer {
            Some(Integer::UnsignedByte) if oldest == current => ErrorKind::VersionMismatch {
                expected: current as u8,
                found: found as u8,
            },
            _ => ErrorKind::UnreadableVersion {
                oldest,
                current,
                found,
            },
        })
    }
}

/// A part, with bytes around it that never vary and are not shown.
#[derive(Debug)]
pub(crate) struct Framed {
    pub before: Vec<Marker>,
    pub item: Node,
    pub after: Vec<Marker>,
}

/// A constant, or a version that cannot vary.
#[derive(Debug)]
pub(crate) struct Marker {
    pub name: Arc<str>,
    pub bytes: Box<[u8]>,
    pub check: MarkerCheck,
}

#[derive(Debug)]
pub(crate) enum MarkerCheck {
    Bytes,
    Integer(Integer, i64),
    Version(Version),
}

impl Marker {
    #[inline]
    pub fn read_all(markers: &[Self], input: &mut Cursor<'_>) -> Result<()> {
        let read = |marker: &Self| marker.read(input).map_err(|x| x.in_field(&marker.name));
        markers.iter().try_for_each(read)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(&self, input: &mut Cursor<'_>) -> Result<()> {
        let offset = input.offset();
        let error = match self.check {
            MarkerCheck::Version(version) => return version.read(input, &[]).map(drop),
            MarkerCheck::Integer(integer, value) => match integer.read(input)? {
                found if found == value => return Ok(()),
                found => Error::new(ErrorKind::OutOfRange {
                    found: integer.widen(found),
                    least: value.into(),
                    most: value.into(),
                }),
            },
            MarkerCheck::Bytes => match input.read_bytes(self.bytes.len())? {
                found if *found == *self.bytes => return Ok(()),
                _ => Error::custom("the bytes are not the layout's constant"),
            },
        };
        Err(error.at(offset))
    }
}
