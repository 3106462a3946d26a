//! Descriptions of encoded bytes, which do not describe themselves.

mod display;
mod integer;
mod parts;
mod scope;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

pub use integer::Integer;
pub use parts::{
    Comparison, Condition, Count, Field, Literal, Meaning, Operand, Tag, TimeUnit, Variant,
    Versions,
};
pub(crate) use scope::Identity;
pub use scope::{NoLayout, Scope};

use crate::Writable;

/// How a value is encoded and ordered. It prints as a short string:
///
/// ```
/// let layout = writable_core::Layout::of::<(String, Vec<i32>)>()?;
/// assert_eq!(layout.to_string(), "text,array<int>");
/// # Ok::<(), writable_core::layout::NoLayout>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// `null`: no bytes.
    Null,
    /// `boolean`.
    Boolean,
    /// `int`, `vlong`, `varint` and so on. [`Layout::Int`] and its like are short for these.
    Integer(Integer),
    /// `float`.
    Float,
    /// `double`.
    Double,
    /// `bytes`: a `BytesWritable`.
    Bytes,
    /// `text`: a `Text`.
    Text,
    /// `utf`: a string by `writeUTF`.
    Utf,
    /// `text_string`: the bytes of a `Text`, in the order of a Java `String`.
    TextString,
    /// `utils_string`: a string or null by `WritableUtils.writeString`.
    UtilsString,
    /// `compressed_string`: a string or null by `WritableUtils.writeCompressedString`.
    CompressedString,
    /// `compressed_bytes`: bytes or null by `WritableUtils.writeCompressedByteArray`.
    CompressedBytes,
    /// `utf8`: the old `UTF8` class.
    Utf8,
    /// `md5`: an `MD5Hash`.
    Md5,
    /// `uuid`: two `long`s, the high bits first, which order as signed, as in `UUID.compareTo`.
    Uuid,
    /// `sqoop_timestamp`: a `java.sql.Timestamp` as a `long` of milliseconds and an `int` of
    /// nanoseconds.
    SqoopTimestamp,
    /// `sqoop_decimal`: a `BigDecimal` as an `int` scale, then true and a `long`, or false and the
    /// digits as a `Text`.
    SqoopDecimal,
    /// `hive_timestamp`: Hive's `TimestampWritable`.
    HiveTimestamp,
    /// `hive_decimal`: a vint scale, then a vint length and the bytes of a `BigInteger`.
    HiveDecimal,
    /// `primitive_array`: an `ArrayPrimitiveWritable`.
    PrimitiveArray,
    /// `enum_set`: an `EnumSetWritable`.
    EnumSet,
    /// `map`: a `MapWritable`.
    MapWritable,
    /// `sorted_map`: a `SortedMapWritable`.
    SortedMapWritable,
    /// `object`: an `ObjectWritable`.
    Object,
    /// `tuple`: a `TupleWritable`.
    Tuple,

    /// `timestamp<long,ms>`, `date<int>`, `decimal<long,2>`: a number that stands for something.
    Meaning(Integer, Meaning),
    /// `range<byte,0..15>`: a number from the first bound to the second. Any other is an error.
    Range(Integer, i64, i64),
    /// `delta<varint>`: a number that is written as its difference from the one in the previous
    /// element of the nearest list or map, or from 0. It wraps round as its type does.
    Delta(Integer),
    /// `const<int,5>`: always this value. As a field it is checked and written, but not shown.
    Constant(Box<Layout>, Literal),

    /// `array<T>`: an `i32` count, then the elements.
    Array(Box<Layout>),
    /// `array2d<T>`: a `TwoDArrayWritable`.
    TwoDArray(Box<Layout>),
    /// `map<K,V>`: an `i32` count, then each key and value.
    Map(Box<Layout>, Box<Layout>),
    /// `compressed<T>`: a `CompressedWritable`.
    Compressed(Box<Layout>),
    /// `sized<T>`: an `i32` length, then a value of just that many bytes, which order bytewise.
    Sized(Box<Layout>),
    /// `enum<RED,GREEN>`: one of these names as a `Text`, ordered as they are listed.
    Enum(Vec<String>),
    /// `array<T;short>`, `bytes<int?>`, `text<*>`: an `array`, `map<K,V>`, `compressed`, `sized`,
    /// `enum`, `bytes`, `text`, `text_string` or `utf` with another count in place of its own.
    /// Make one with [`counted`](Self::counted).
    Counted(Box<Layout>, Count),

    /// `option<T>`: a boolean, then the value if it is true.
    Option(Box<Layout>),
    /// `nullable<T>`: a boolean, then the value if it is false.
    Nullable(Box<Layout>),
    /// `a:int,b:text`, or `int,text`: fields in turn. Inside another layout it is in parentheses.
    Struct(Vec<Field>),
    /// `union<0=Dot,1=Circle(radius:int)>`: the fields of the variant that the tag chooses.
    Union(Tag, Vec<Variant>),
    /// `version<3,T>`, `version<int,1..3,T>`: a version outside the order, then the value. Where
    /// there are several, the value is shown with a first field, `version`.
    Versioned(Versions, Box<Layout>),
    /// `T if flags & 4`, `T since 2 else U`: `T` under the condition, and otherwise `U` or nothing.
    If(Condition, Box<Layout>, Option<Box<Layout>>),
    /// `instance<utf>`: the name of a class in that kind of string, then a value of the class.
    Instance(Box<Layout>),
    /// `class<Tree,T>`: `T`, under a name by which any part of the layout can refer to it. `T`
    /// cannot refer to the fields or versions outside it.
    Named(String, Box<Layout>),
    /// `com.example.Point`: a class that is [named](Self::Named) in this layout or defined beside it.
    Class(String),

    /// `T desc`: the same bytes, in the opposite order.
    Descending(Box<Layout>),
    /// `T no_compare`: the same bytes, left out of the order.
    Uncompared(Box<Layout>),
    /// `T order 1`: a field that is compared before fields with a higher number, and fields with
    /// none.
    Ranked(Box<Layout>, u32),
    /// `T unordered`: the same bytes, of a class whose order is not known.
    Unordered(Box<Layout>),
    /// `T since 2 default 7`: where `T` is absent, it compares as this value rather than sorting
    /// first. The value is in the layout of the condition's first branch. A value that is written
    /// without the field also gets this default.
    Default(Box<Layout>, Literal),
    /// `union<...> bare`: a union whose text does not name the variant.
    Bare(Box<Layout>),
}

macro_rules! shorthands {
    ($($name:ident)*) => {
        /// Java's and Hadoop's own integers, named like the other layouts of one word.
        #[allow(non_upper_case_globals)]
        impl Layout {$(
            #[doc = concat!("The layout of [`Integer::", stringify!($name), "`].")]
            pub const $name: Self = Self::Integer(Integer::$name);
        )*}
    };
}

shorthands!(Byte UnsignedByte Short Char Int Long VInt VLong);

impl Layout {
    /// The layout of `T`'s bytes, or why it has none.
    pub fn of<T: Writable + ?Sized>() -> Result<Self, NoLayout> {
        T::layout(&mut Scope::new())
    }

    /// Like [`of`](Self::of), but only if the layout also gives `T`'s order.
    pub fn of_key<T: Writable + ?Sized>() -> Result<Self, NoLayout> {
        let mut scope = Scope::new();
        let layout = T::layout(&mut scope)?;
        scope.into_order().map(|()| layout)
    }

    /// The count that this layout is written with, if it is of a kind that may have another.
    pub fn count(&self) -> Option<Count> {
        let own = match self {
            Self::Counted(_, count) => return Some(count.clone()),
            Self::Array(_) | Self::Map(..) | Self::Compressed(_) | Self::Sized(_) | Self::Bytes => {
                Integer::Int
            }
            Self::Text | Self::TextString | Self::Enum(_) => Integer::VInt,
            Self::Utf => Integer::UnsignedShort,
            _ => return None,
        };
        Some(Count::Prefix(own))
    }

    /// This layout with `count` in place of the one that it has.
    ///
    /// ```
    /// use writable_core::Layout;
    /// use writable_core::layout::{Count, Integer};
    ///
    /// let short = Layout::Bytes.counted(Count::Nullable(Integer::Short));
    /// assert_eq!(short.to_string(), "bytes<short?>");
    /// assert_eq!(short.counted(Count::Prefix(Integer::Int)), Layout::Bytes);
    /// ```
    #[must_use]
    pub fn counted(self, count: Count) -> Self {
        match self {
            Self::Counted(inner, _) => inner.counted(count),
            plain if plain.count().as_ref() == Some(&count) => plain,
            plain => Self::Counted(Box::new(plain), count),
        }
    }
}

/// Lists the layouts directly inside `$layout`, by `&` or by `&mut`.
macro_rules! parts {
    ($layout:expr, $iter:ident, $($borrow:tt)+) => {
        match $layout {
            Self::Struct(fields) => fields.$iter().map(|field| $($borrow)+ field.layout).collect(),
            Self::Union(_, variants) => {
                let fields = variants.$iter().flat_map(|variant| variant.fields.$iter());
                fields.map(|field| $($borrow)+ field.layout).collect()
            }
            Self::Map(first, second) | Self::If(_, first, Some(second)) => {
                Vec::from([$($borrow)+ **first, second])
            }
            Self::Constant(item, _)
            | Self::Array(item)
            | Self::TwoDArray(item)
            | Self::Compressed(item)
            | Self::Sized(item)
            | Self::Counted(item, _)
            | Self::Option(item)
            | Self::Nullable(item)
            | Self::Versioned(_, item)
            | Self::If(_, item, None)
            | Self::Instance(item)
            | Self::Named(_, item)
            | Self::Descending(item)
            | Self::Uncompared(item)
            | Self::Ranked(item, _)
            | Self::Unordered(item)
            | Self::Default(item, _)
            | Self::Bare(item) => Vec::from([$($borrow)+ **item]),
            Self::Null
            | Self::Boolean
            | Self::Integer(_)
            | Self::Float
            | Self::Double
            | Self::Bytes
            | Self::Text
            | Self::Utf
            | Self::TextString
            | Self::UtilsString
            | Self::CompressedString
            | Self::CompressedBytes
            | Self::Utf8
            | Self::Md5
            | Self::Uuid
            | Self::SqoopTimestamp
            | Self::SqoopDecimal
            | Self::HiveTimestamp
            | Self::HiveDecimal
            | Self::PrimitiveArray
            | Self::EnumSet
            | Self::MapWritable
            | Self::SortedMapWritable
            | Self::Object
            | Self::Tuple
            | Self::Meaning(..)
            | Self::Range(..)
            | Self::Delta(_)
            | Self::Enum(_)
            | Self::Class(_) => Vec::new(),
        }
    };
}

impl Layout {
    /// The layouts directly inside this one, in the order that they are written.
    pub fn parts(&self) -> Vec<&Self> {
        parts!(self, iter, &)
    }

    /// The same as [`parts`](Self::parts), to change.
    pub fn parts_mut(&mut self) -> Vec<&mut Self> {
        parts!(self, iter_mut, &mut)
    }
}
