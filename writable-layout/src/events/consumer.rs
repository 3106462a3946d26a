//! What the walk over bytes calls.

use std::fmt::{Display, Write};
use std::sync::Arc;

use writable_core::meaning::{Date, Decimal, Timestamp, Uuid};
use writable_core::{Error, Result};

use super::{Entries, Fields, Items, ObjectKind, Part, Str, Variant};

/// Takes the events of one value. Each value is exactly one call.
///
/// For a list, map or struct, the consumer gets a handle, whose `each` gives a [`Part`] for
/// everything inside. The consumer must run `each`, and must feed or skip every part, or else
/// return an error: the walk moves through the bytes only as it does so. A part can be fed to any
/// consumer, so a consumer may be a tree, as a builder of nested columns is.
pub trait Consumer {
    #[doc(hidden)]
    const INTEREST: Interest = Interest::Values;

    /// A `NullWritable`, or Java's `void`.
    fn null(&mut self) -> Result<()>;

    /// Java's null, an empty `option`, or a field that this record does not have.
    fn absent(&mut self) -> Result<()>;

    /// A boolean.
    fn boolean(&mut self, value: bool) -> Result<()>;

    /// A whole number, and the type that holds it.
    fn integer(&mut self, value: i64, kind: IntegerType) -> Result<()>;

    /// An unsigned number of 64 bits.
    fn unsigned_long(&mut self, value: u64) -> Result<()>;

    /// A `float`.
    fn float(&mut self, value: f32) -> Result<()>;

    /// A `double`.
    fn double(&mut self, value: f64) -> Result<()>;

    /// A string, which may not be valid Unicode.
    fn string(&mut self, text: Str<'_>) -> Result<()>;

    /// Bytes.
    fn bytes(&mut self, bytes: &[u8]) -> Result<()>;

    /// The elements of a list, or the slots of a `TupleWritable`.
    fn list(&mut self, items: Items<'_, '_>) -> Result<()>;

    /// The entries of a map.
    fn map(&mut self, entries: Entries<'_, '_>) -> Result<()>;

    /// The fields of a struct.
    fn fields(&mut self, fields: Fields<'_, '_>) -> Result<()>;

    /// One case of a union.
    fn variant(&mut self, variant: Variant<'_, '_>) -> Result<()>;

    /// An `MD5Hash`. By default it is bytes.
    fn md5(&mut self, digest: &[u8; 16]) -> Result<()> {
        self.bytes(digest)
    }

    /// The name of an enum's constant. By default it is a string.
    fn constant(&mut self, name: &Arc<str>) -> Result<()> {
        self.string(Str::from(&**name))
    }

    /// An instant. By default it is a string in ISO 8601.
    fn timestamp(&mut self, value: Timestamp) -> Result<()> {
        self.string(Str::from(&*spelled(value)))
    }

    /// A day. By default it is a string in ISO 8601.
    fn date(&mut self, value: Date) -> Result<()> {
        self.string(Str::from(&*spelled(value)))
    }

    /// A decimal number. By default it is a string.
    fn decimal(&mut self, value: Decimal) -> Result<()> {
        self.string(Str::from(&*spelled(value)))
    }

    /// A UUID. By default it is a string.
    fn uuid(&mut self, value: Uuid) -> Result<()> {
        self.string(Str::from(&*spelled(value)))
    }

    /// A value that is stored with the name of its class. By default the name is dropped.
    #[inline]
    fn labelled(&mut self, _label: Label<'_>, value: Part<'_, '_>) -> Result<()>
    where
        Self: Sized,
    {
        value.feed(self)
    }

    /// A container, whose bytes name the classes of its contents: a map, tuple, object, primitive
    /// array or enum set. Feeding it, as the default does, gives its contents.
    #[inline]
    fn container(&mut self, contents: Part<'_, '_>) -> Result<()>
    where
        Self: Sized,
    {
        contents.feed(self)
    }

    /// A part that is stored compressed. Feeding it, as the default does, decompresses it.
    #[inline]
    fn compressed(&mut self, contents: Part<'_, '_>) -> Result<()>
    where
        Self: Sized,
    {
        contents.feed(self)
    }

    /// An instance of a registered class that has no layout. By default it is bytes.
    fn opaque(&mut self, encoded: &[u8]) -> Result<()> {
        self.bytes(encoded)
    }

    /// The bytes of a whole container that ends the record and holds an unknown class. They cannot
    /// be divided into parts, since the length of that class's values is not known. By default this
    /// returns `error`, which names the class.
    fn unknown(&mut self, _encoded: &[u8], error: Error) -> Result<()> {
        Err(error)
    }
}

/// `to_string`, with room for any usual date or number from the start.
fn spelled(value: impl Display) -> String {
    let mut text = String::with_capacity(48);
    write!(text, "{value}").expect("a string takes any text");
    text
}

/// How much of a value a consumer of this crate needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interest {
    /// Only where it ends.
    Extent,
    /// Whether Java could read it.
    Validity,
    /// Everything.
    Values,
}

/// The type that holds a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntegerType {
    /// 8 bits.
    Byte,
    /// 8 bits, unsigned.
    UnsignedByte,
    /// 16 bits.
    Short,
    /// A UTF-16 unit.
    Char,
    /// 32 bits.
    Int,
    /// 32 bits, in a `VIntWritable`.
    VInt,
    /// 64 bits.
    Long,
    /// 64 bits, in a `VLongWritable`.
    VLong,
}

/// Which part of a map's entry comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    /// The key, which comes first.
    Key,
    /// The value.
    Value,
}

/// What the bytes say a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label<'a> {
    /// A Writable of this class, in a map, a tuple, an object or an `instance`.
    Instance(&'a str),
    /// A tuple's slot for this class, with nothing in it. The value is absent.
    EmptySlot(&'a str),
    /// An `ObjectWritable` with this declared class.
    Object(&'a str, ObjectKind),
    /// An `ArrayPrimitiveWritable` of this primitive. The value is a list.
    Primitives(&'a str),
    /// An `EnumSetWritable` of this enum. The value is a list of strings, or absent.
    EnumSet(&'a str),
}
