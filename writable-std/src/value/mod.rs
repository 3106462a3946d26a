//! Values whose type is known only at run time.

mod convert;
mod custom;
mod display;
mod identity;
pub(crate) mod instance;
#[cfg(feature = "serde")]
mod serde;

use std::sync::Arc;

use writable_core::meaning::{Date, Decimal, Timestamp, Uuid};
use writable_core::{Error, Options, Output, RawComparator, RawOrder, ReadableOwned, Result};
use writable_core::{Writable, from_slice_with, to_vec};

pub use custom::CustomValue;
pub(crate) use display::{write_entries, write_list};

use crate::builtin::{self, Builtin};
use crate::{
    ArrayPrimitiveWritable, BytesWritable, ClassName, EnumSetWritable, MD5Hash, MapWritable,
    ObjectWritable, Registry, SortedMapWritable, Text, TupleWritable, UTF8,
};

/// What a [`MapWritable`], [`TupleWritable`] or [`ObjectWritable`] holds, and what a layout
/// decodes to.
///
/// The variants up to [`Custom`](Self::Custom) are Writables, with a Java class. Those after it
/// have no class, so only a layout can encode them.
///
/// Values of different variants are never equal, as in Java: `Int(1)` is not `Long(1)`. Floats are
/// equal where `compareTo` says so. `Display` is Java's `toString`.
///
/// ```
/// use writable_std::{VIntWritable, Value};
///
/// assert_eq!(Value::from(3), Value::Int(3));
/// assert_eq!(Value::from(VIntWritable(3)).as_i64(), Some(3));
/// assert_eq!(Value::from("hits").as_str(), Some("hits"));
/// assert_eq!(Value::from(1e10).to_string(), "1.0E10");
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(::serde::Serialize, ::serde::Deserialize))]
pub enum Value {
    /// A `NullWritable`.
    #[default]
    Null,
    /// A `BooleanWritable`.
    Boolean(bool),
    /// A `ByteWritable`.
    Byte(i8),
    /// A `ShortWritable`.
    Short(i16),
    /// An `IntWritable`.
    Int(i32),
    /// A `LongWritable`.
    Long(i64),
    /// A `VIntWritable`.
    VInt(i32),
    /// A `VLongWritable`.
    VLong(i64),
    /// A `FloatWritable`.
    Float(f32),
    /// A `DoubleWritable`.
    Double(f64),
    /// A `Text`.
    Text(Text),
    /// A `BytesWritable`.
    Bytes(BytesWritable),
    /// A `UTF8`.
    Utf8(UTF8),
    /// An `MD5Hash`.
    Md5(MD5Hash),
    /// A `MapWritable`.
    Map(Box<MapWritable>),
    /// A `SortedMapWritable`.
    SortedMap(Box<SortedMapWritable>),
    /// An `ObjectWritable`.
    Object(Box<ObjectWritable>),
    /// A `TupleWritable`.
    Tuple(TupleWritable),
    /// An `ArrayPrimitiveWritable`.
    PrimitiveArray(Box<ArrayPrimitiveWritable>),
    /// An `EnumSetWritable`.
    EnumSet(Box<EnumSetWritable>),
    /// A Writable of any other class: see [`Value::of`] and [`Value::to`].
    Custom(Box<CustomValue>),

    /// An empty `option`, or Java's null.
    Absent,
    /// A byte that orders as unsigned.
    UnsignedByte(u8),
    /// A Java `char`: one UTF-16 unit.
    Char(u16),
    /// A Java `String`.
    String(String),
    /// The elements of an array or list.
    List(Vec<Value>),
    /// The keys and values of a map that names no classes.
    Entries(Vec<(Value, Value)>),
    /// The fields of a struct, each with its name if it has one.
    Struct(Vec<(Option<Arc<str>>, Value)>),
    /// One case of a union.
    Variant(Box<VariantValue>),
    /// The name of an enum's constant.
    Enum(Arc<str>),
    /// A number of 64 bits with no sign.
    UnsignedLong(u64),
    /// An instant.
    Timestamp(Timestamp),
    /// A day.
    Date(Date),
    /// An exact decimal number.
    Decimal(Box<Decimal>),
    /// A UUID.
    Uuid(Uuid),
}

const _: () = assert!(size_of::<Value>() <= 32);

/// The factor by which an element counts against the memory limit, because a vector that grows as
/// it is filled may be half empty.
pub(crate) const GROWTH: usize = 2;

/// What a [`Value::Variant`] holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(::serde::Serialize, ::serde::Deserialize))]
pub struct VariantValue {
    /// Which case it is.
    pub name: Arc<str>,
    /// Its fields, each with its name if it has one.
    pub fields: Vec<(Option<Arc<str>>, Value)>,
}

impl Value {
    /// A value of any type that has a Java class.
    ///
    /// ```
    /// # use writable_derive::Writable;
    /// use writable_std::Value;
    ///
    /// #[derive(Debug, PartialEq, Writable)]
    /// #[writable(class = "com.example.Point")]
    /// struct Point(i32, i32);
    ///
    /// let value = Value::of(&Point(3, 4))?;
    /// assert_eq!(value.class(), Some("com.example.Point"));
    /// assert_eq!(value.to::<Point>()?, Point(3, 4));
    /// # Ok::<(), writable_core::Error>(())
    /// ```
    pub fn of<T: Writable + ?Sized>(value: &T) -> Result<Self> {
        let (class, bytes) = (ClassName::of::<T>(), to_vec(value)?);
        builtin::check_constructible(&class)?;
        if Builtin::named(class.as_bytes()).is_some() {
            let builtin = Registry::of(Options::DEFAULT).get(&class)?;
            return builtin.decode(&bytes, Options::DEFAULT);
        }
        Ok(CustomValue::new(class, bytes).into())
    }

    /// Like [`of`](Self::of), and with `T`'s order, which a key of a [`SortedMapWritable`] needs.
    pub fn of_key<T: RawComparator + ?Sized + 'static>(key: &T) -> Result<Self> {
        let mut value = Self::of(key)?;
        if let Self::Custom(custom) = &mut value {
            custom.order = Some(Arc::new(RawOrder::<T>::new()));
        }
        Ok(value)
    }

    /// The value as a `T`, which must have the value's class. The old API's
    /// `mapred.join.TupleWritable` converts to a [`TupleWritable`] too.
    pub fn to<T: ReadableOwned>(&self) -> Result<T> {
        self.to_with(Options::DEFAULT)
    }

    /// [`to`](Self::to) with options, for a `T` that holds registered classes.
    pub fn to_with<T: ReadableOwned>(&self, options: &Options) -> Result<T> {
        let (found, wanted) = (self.require_class()?, ClassName::of::<T>());
        match self {
            _ if !builtin::reads_class(&wanted, found) => Err(Error::custom(format_args!(
                "the value's class is {found:?}, not {wanted:?}"
            ))),
            Self::Custom(custom) => from_slice_with(custom.as_bytes(), options),
            _ => from_slice_with(&to_vec(self)?, options),
        }
    }

    /// The Java class, if the value is a Writable.
    #[inline]
    pub fn class(&self) -> Option<&str> {
        match self {
            Self::Custom(custom) => Some(custom.class()),
            _ => Builtin::of(self).map(Builtin::class),
        }
    }

    /// The value, if it is a boolean.
    pub fn as_bool(&self) -> Option<bool> {
        match *self {
            Self::Boolean(flag) => Some(flag),
            _ => None,
        }
    }

    /// The value, if it is an integer of any width that fits.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        match *self {
            Self::Byte(number) => Some(number.into()),
            Self::UnsignedByte(number) => Some(number.into()),
            Self::Short(number) => Some(number.into()),
            Self::Int(number) | Self::VInt(number) => Some(number.into()),
            Self::Long(number) | Self::VLong(number) => Some(number),
            Self::UnsignedLong(number) => number.try_into().ok(),
            _ => None,
        }
    }

    /// The value, if it is a float of either width.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Float(number) => Some(number.into()),
            Self::Double(number) => Some(number),
            _ => None,
        }
    }

    /// The value, if it is a string of any kind, or an enum's constant, in valid UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => text.to_str().ok(),
            Self::Utf8(text) => str::from_utf8(text.as_bytes()).ok(),
            Self::String(text) => Some(text),
            Self::Enum(name) => Some(name),
            _ => None,
        }
    }

    /// The bytes of a `BytesWritable`, `Text`, `UTF8` or `MD5Hash`, without any length.
    #[inline]
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Text(text) => Some(text),
            Self::Bytes(bytes) => Some(bytes),
            Self::Utf8(text) => Some(text.as_bytes()),
            Self::Md5(hash) => Some(&hash.0),
            _ => None,
        }
    }

    /// The value, if it is a `MapWritable`.
    pub fn as_map(&self) -> Option<&MapWritable> {
        match self {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }

    /// The field of this name, if the value is a struct or variant that has one.
    pub fn field(&self, name: &str) -> Option<&Self> {
        let fields = match self {
            Self::Struct(fields) => fields,
            Self::Variant(variant) => &variant.fields,
            _ => return None,
        };
        let (_, value) = fields.iter().find(|(x, _)| x.as_deref() == Some(name))?;
        Some(value)
    }

    #[inline]
    pub(crate) fn require_class(&self) -> Result<&str> {
        self.class().ok_or_else(|| self.has_no_class())
    }

    pub(crate) fn class_name(&self) -> Option<ClassName> {
        match self {
            Self::Custom(custom) => Some(custom.class.clone()),
            _ => Builtin::of(self).map(|builtin| ClassName::from_static(builtin.class())),
        }
    }

    #[cold]
    pub(crate) fn has_no_class(&self) -> Error {
        let shown = format!("{self:?}");
        let case = shown.split('(').next().unwrap_or_default();
        Error::custom(format_args!(
            "a `Value::{case}` has no Java class, so only a layout can encode it,"
        ))
    }
}

/// The bytes of the value's class, with no name or id in front.
impl Writable for Value {
    #[inline]
    fn encode<O: Output>(&self, out: &mut O) -> Result<()> {
        match self {
            Self::Map(map) => map.encode(out),
            Self::SortedMap(map) => map.encode(out),
            _ => builtin::encode_nested(self, out),
        }
    }
}
