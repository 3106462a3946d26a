//! `ObjectWritable`.

mod decode;
mod encode;
pub(crate) mod names;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use self::names::{ObjectKind, STRING, WRITABLE};
use crate::value::write_list;
use crate::{ArrayPrimitiveWritable, ClassName, UTF8, Value};

/// A primitive, string, enum, Writable, array or null, after the name of its declared class.
/// Hadoop's class can also hold a protocol buffer, which this type does not support.
///
/// To be read, an enum or a Writable of your own must be in the [`Registry`](crate::Registry).
///
/// ```
/// use writable_std::ObjectWritable;
///
/// let bytes = writable_core::to_vec(&ObjectWritable::from(5))?;
/// assert_eq!(bytes, b"\0\x03int\0\0\0\x05");
///
/// let words = ObjectWritable::array("java.lang.String", ["to", "be"]);
/// assert_eq!(words.declared_class(), "[Ljava.lang.String;");
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ObjectWritable {
    /// Java's null, declared as this class.
    Null(ClassName),
    /// `void`.
    #[default]
    Void,
    /// A `boolean`.
    Boolean(bool),
    /// A `byte`.
    Byte(i8),
    /// A `char`: one UTF-16 unit.
    Char(u16),
    /// A `short`.
    Short(i16),
    /// An `int`.
    Int(i32),
    /// A `long`.
    Long(i64),
    /// A `float`.
    Float(f32),
    /// A `double`.
    Double(f64),
    /// A `String`.
    String(UTF8),
    /// A constant of an enum.
    Enum {
        /// The enum.
        class: ClassName,
        /// The constant's name.
        constant: String,
    },
    /// A Writable.
    Writable {
        /// The value's own class, or one that it extends or implements.
        declared: ClassName,
        /// The value.
        value: Value,
    },
    /// An array in the long form, where each element names its class again.
    Array {
        /// The array's class, as the JVM spells it: `[I`, `[Ljava.lang.String;`.
        class: ClassName,
        /// The elements.
        elements: Vec<ObjectWritable>,
    },
    /// An array of primitives in the compact form, which Hadoop writes for RPC and always reads.
    CompactArray(ArrayPrimitiveWritable),
}

impl ObjectWritable {
    /// A Writable that is declared as its own class, as `new ObjectWritable(value)` has it.
    pub fn writable(value: impl Into<Value>) -> Self {
        let value = value.into();
        let declared = value.class_name();
        Self::Writable {
            declared: declared.unwrap_or(ClassName::from_static(WRITABLE)),
            value,
        }
    }

    /// An array in the long form, whose elements are declared as `component`: `int`,
    /// `java.lang.String`, `[I` and so on.
    pub fn array(component: &str, elements: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::Array {
            class: names::array_class(component).into(),
            elements: elements.into_iter().map(Into::into).collect(),
        }
    }

    /// Java's `getDeclaredClass().getName()`.
    #[inline]
    pub fn declared_class(&self) -> &str {
        match self {
            Self::Void => "void",
            Self::Boolean(_) => "boolean",
            Self::Byte(_) => "byte",
            Self::Char(_) => "char",
            Self::Short(_) => "short",
            Self::Int(_) => "int",
            Self::Long(_) => "long",
            Self::Float(_) => "float",
            Self::Double(_) => "double",
            Self::String(_) => STRING,
            Self::CompactArray(array) => array.array_class(),
            Self::Null(class)
            | Self::Enum { class, .. }
            | Self::Array { class, .. }
            | Self::Writable {
                declared: class, ..
            } => class,
        }
    }

    #[inline(always)]
    fn kind(&self) -> ObjectKind {
        match self {
            Self::Null(_) => ObjectKind::Null,
            Self::Void => ObjectKind::Void,
            Self::String(_) => ObjectKind::String,
            Self::Enum { .. } => ObjectKind::Enum,
            Self::Writable { .. } => ObjectKind::Writable,
            Self::Array { .. } => ObjectKind::Array,
            Self::CompactArray(_) => ObjectKind::CompactArray,
            _ => ObjectKind::Primitive,
        }
    }

    fn content(&self) -> Content<'_> {
        match self {
            Self::Null(_) | Self::Void => Content::Primitive(Value::Absent),
            Self::Boolean(flag) => Content::Primitive(Value::Boolean(*flag)),
            Self::Byte(number) => Content::Primitive(Value::Byte(*number)),
            Self::Char(unit) => Content::Primitive(Value::Char(*unit)),
            Self::Short(number) => Content::Primitive(Value::Short(*number)),
            Self::Int(number) => Content::Primitive(Value::Int(*number)),
            Self::Long(number) => Content::Primitive(Value::Long(*number)),
            Self::Float(number) => Content::Primitive(Value::Float(*number)),
            Self::Double(number) => Content::Primitive(Value::Double(*number)),
            Self::String(text) => Content::String(text),
            Self::Enum { constant, .. } => Content::Constant(constant),
            Self::Writable { value, .. } => Content::Writable(value),
            Self::Array { elements, .. } => Content::Elements(elements),
            Self::CompactArray(array) => Content::Primitives(array),
        }
    }

    fn identity(&self) -> impl Eq + Hash {
        (discriminant(self), self.declared_class(), self.content())
    }
}

/// The Java object, without its declared class.
#[derive(PartialEq, Eq, Hash)]
enum Content<'a> {
    Primitive(Value),
    String(&'a UTF8),
    Constant(&'a str),
    Writable(&'a Value),
    Elements(&'a [ObjectWritable]),
    Primitives(&'a ArrayPrimitiveWritable),
}

impl fmt::Display for Content<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Primitive(value) => value.fmt(f),
            Self::String(text) => text.fmt(f),
            Self::Constant(name) => name.fmt(f),
            Self::Writable(value) => value.fmt(f),
            Self::Elements(all) => write_list(f, ["[", "]"], all.iter().map(|x| x.content())),
            Self::Primitives(array) => array.fmt(f),
        }
    }
}

/// Java's `toString`, but with an array's elements in place of its address.
impl fmt::Display for ObjectWritable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class = names::class_text(self.declared_class());
        write!(f, "OW[class={class},value={}]", self.content())
    }
}

/// Floats are equal where `compareTo` says so.
impl PartialEq for ObjectWritable {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for ObjectWritable {}

impl Hash for ObjectWritable {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

macro_rules! cases {
    ($($variant:ident: $($type:ty),+;)*) => {$($(
        impl From<$type> for ObjectWritable {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )+)*};
}

cases! {
    Boolean: bool;
    Byte: i8;
    Char: u16;
    Short: i16;
    Int: i32;
    Long: i64;
    Float: f32;
    Double: f64;
    String: &str, String;
}

impl From<Value> for ObjectWritable {
    fn from(value: Value) -> Self {
        Self::writable(value)
    }
}
