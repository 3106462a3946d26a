//! Which events a layout gives.

use std::sync::Arc;

use writable_core::layout::{Meaning, TimeUnit};

use super::{IntegerType, StringType};
use crate::plan::{Container, FieldList, Node, Op, Program, Scalar, Stringy};

/// The logical type of a layout: what its values are, whatever their bytes.
///
/// ```
/// use writable_layout::RuntimeLayout;
/// use writable_layout::events::{DataType, IntegerType};
///
/// let layout: RuntimeLayout = "array<zigzag;short?>".parse()?;
/// let list = DataType::List(Box::new(DataType::Integer(IntegerType::Int)));
/// assert_eq!(layout.data_type()?, DataType::Optional(Box::new(list)));
/// # Ok::<(), writable_layout::LayoutError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DataType {
    /// A `NullWritable`.
    Null,
    /// A boolean.
    Boolean,
    /// A whole number.
    Integer(IntegerType),
    /// An unsigned number of 64 bits.
    UnsignedLong,
    /// A `float`.
    Float,
    /// A `double`.
    Double,
    /// A string.
    String(StringType),
    /// Bytes.
    Bytes,
    /// An `MD5Hash`.
    Md5,
    /// An instant, which is no finer than this unit.
    Timestamp(TimeUnit),
    /// A day.
    Date,
    /// A decimal number, with its scale if every value has the same.
    Decimal(Option<u8>),
    /// A UUID.
    Uuid,
    /// One of these constants.
    Enum(Vec<Arc<str>>),
    /// A value that may be absent. What it holds is never `Optional` itself.
    Optional(Box<DataType>),
    /// A list.
    List(Box<DataType>),
    /// A map.
    Map(Box<DataType>, Box<DataType>),
    /// A struct.
    Struct(Vec<FieldType>),
    /// A union.
    Union(Vec<VariantType>),
    /// One type or the other, by a version or a flag. Only the events tell which.
    Either(Box<DataType>, Box<DataType>),
    /// A value whose bytes say what it holds.
    Dynamic(Dynamic),
    /// A recursive use of the enclosing class of this name.
    Recursive(Arc<str>),
}

/// A field in a [`DataType`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldType {
    /// Its name; a tuple's fields have none.
    pub name: Option<Arc<str>>,
    /// Its type.
    pub data_type: DataType,
}

/// A case of a union in a [`DataType`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VariantType {
    /// Its name.
    pub name: Arc<str>,
    /// Its fields.
    pub fields: Vec<FieldType>,
}

/// A value whose bytes say what it holds, and the events that it gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dynamic {
    /// A `MapWritable` or `SortedMapWritable`: a map of labelled keys and values.
    Map,
    /// A `TupleWritable`: a list of labelled values.
    Tuple,
    /// An `ObjectWritable`: a labelled value.
    Object,
    /// An `ArrayPrimitiveWritable`: a labelled list of booleans or numbers.
    PrimitiveArray,
    /// An `EnumSetWritable`: a labelled list of strings.
    EnumSet,
    /// An `instance`: a labelled value.
    Instance,
}

impl DataType {
    /// The most parts that a type may have. A chain of classes that each use the next one twice
    /// makes the number grow exponentially.
    pub(crate) const MAX_PARTS: usize = 1 << 16;

    /// `None` if the type has too many parts, or nests too deep.
    pub(crate) fn of(program: &Program) -> Option<Self> {
        let mut describer = Describer {
            program,
            enclosing: Vec::new(),
            parts: 0,
            depth: 0,
        };
        describer.node(&program.root)
    }

    fn optional(self) -> Self {
        match self {
            Self::Optional(_) => self,
            _ => Self::Optional(Box::new(self)),
        }
    }

    fn optional_if(self, condition: bool) -> Self {
        if condition { self.optional() } else { self }
    }

    fn either(self, other: Self) -> Self {
        match (self, other) {
            (a, b) if a == b => a,
            (Self::Optional(a), b) => a.either(b).optional(),
            (a, Self::Optional(b)) => a.either(*b).optional(),
            (a, b) => Self::Either(Box::new(a), Box::new(b)),
        }
    }
}

struct Describer<'a> {
    program: &'a Program,
    enclosing: Vec<usize>,
    parts: usize,
    depth: usize,
}

impl Describer<'_> {
    fn node(&mut self, node: &Node) -> Option<DataType> {
        (self.parts, self.depth) = (self.parts + 1, self.depth + 1);
        if self.parts > DataType::MAX_PARTS || self.depth > 4 * crate::MAX_DEPTH {
            return None;
        }
        let data_type = self.op(&node.op);
        self.depth -= 1;
        data_type
    }

    fn op(&mut self, op: &Op) -> Option<DataType> {
        let list = |item| DataType::List(Box::new(item));
        Some(match op {
            Op::Scalar(scalar) => of_scalar(*scalar),
            Op::Flag(_) => DataType::Boolean,
            Op::Number(number) => match (number.meaning, number.kind) {
                (Some(Meaning::Timestamp(unit)), _) => DataType::Timestamp(unit),
                (Some(Meaning::Decimal(scale)), _) => DataType::Decimal(Some(scale)),
                (Some(Meaning::Date), _) => DataType::Date,
                (None, Some(kind)) => DataType::Integer(kind),
                (None, None) => DataType::UnsignedLong,
            },
            Op::Version(_) => DataType::Integer(IntegerType::Int),
            Op::String(count, kind) => match kind {
                Stringy::Bytes | Stringy::ByteList => DataType::Bytes,
                Stringy::Chars(charset) => {
                    DataType::String(super::Str::new(&[], *charset, 0).kind())
                }
                Stringy::Enum(names, _) => DataType::Enum(names.to_vec()),
            }
            .optional_if(count.is_nullable()),
            Op::Gzip { is_string: true } => DataType::String(StringType::String).optional(),
            Op::Gzip { is_string: false } => DataType::Bytes.optional(),
            Op::Container(container, _) => DataType::Dynamic(match container {
                Container::Map | Container::SortedMap => Dynamic::Map,
                Container::Tuple => Dynamic::Tuple,
                Container::Object => Dynamic::Object,
                Container::PrimitiveArray => Dynamic::PrimitiveArray,
                Container::EnumSet => Dynamic::EnumSet,
            }),
            Op::Instance(..) => DataType::Dynamic(Dynamic::Instance),
            Op::Struct(fields) => DataType::Struct(self.fields(fields)?),
            Op::List(repeat, item) => {
                list(self.node(item)?).optional_if(repeat.count.is_nullable())
            }
            Op::TwoDArray(_, item) => list(list(self.node(item)?)),
            Op::Map(repeat, halves) => {
                let (key, value) = (self.node(&halves[0])?, self.node(&halves[1])?);
                DataType::Map(Box::new(key), Box::new(value))
                    .optional_if(repeat.count.is_nullable())
            }
            Op::Option { item, .. } if item.can_be_null => list(self.node(item)?).optional(),
            Op::Option { item, .. } => self.node(item)?.optional(),
            Op::Compressed(count, item) | Op::Sized(count, item) => {
                self.node(item)?.optional_if(count.is_nullable())
            }
            Op::Union(union) => {
                let variants = union
                    .names
                    .iter()
                    .zip(&union.variants)
                    .map(|(name, fields)| {
                        let (name, fields) = (name.clone(), self.fields(fields)?);
                        Some(VariantType { name, fields })
                    });
                DataType::Union(variants.collect::<Option<_>>()?)
            }
            Op::If(branch) => match &branch.otherwise {
                Some(otherwise) => self.node(&branch.then)?.either(self.node(otherwise)?),
                None => self.node(&branch.then)?.optional(),
            },
            Op::Class(call) => {
                let class = &self.program.classes[call.class];
                if self.enclosing.contains(&call.class) {
                    return Some(DataType::Recursive(class.name.clone()));
                }
                self.enclosing.push(call.class);
                let data_type = self.node(&class.root);
                self.enclosing.pop();
                data_type?
            }
            Op::Framed(framed) => self.node(&framed.item)?,
            Op::Fit(_, item) | Op::Empty(_, item) => self.node(item)?,
        })
    }

    fn fields(&mut self, fields: &FieldList) -> Option<Vec<FieldType>> {
        let fields = fields.all.iter().map(|field| {
            let (name, data_type) = (field.name.label.clone(), self.node(&field.node)?);
            Some(FieldType { name, data_type })
        });
        fields.collect()
    }
}

fn of_scalar(scalar: Scalar) -> DataType {
    match scalar {
        Scalar::Null => DataType::Null,
        Scalar::Boolean => DataType::Boolean,
        Scalar::Byte => DataType::Integer(IntegerType::Byte),
        Scalar::UnsignedByte => DataType::Integer(IntegerType::UnsignedByte),
        Scalar::Short => DataType::Integer(IntegerType::Short),
        Scalar::Char => DataType::Integer(IntegerType::Char),
        Scalar::Int => DataType::Integer(IntegerType::Int),
        Scalar::Long => DataType::Integer(IntegerType::Long),
        Scalar::VInt => DataType::Integer(IntegerType::VInt),
        Scalar::VLong => DataType::Integer(IntegerType::VLong),
        Scalar::Float => DataType::Float,
        Scalar::Double => DataType::Double,
        Scalar::Bytes => DataType::Bytes,
        Scalar::Md5 => DataType::Md5,
        Scalar::Text => DataType::String(StringType::Text),
        Scalar::Utf | Scalar::TextString => DataType::String(StringType::String),
        Scalar::UtilsString => DataType::String(StringType::String).optional(),
        Scalar::Utf8 => DataType::String(StringType::Utf8),
        Scalar::Uuid => DataType::Uuid,
        Scalar::SqoopTimestamp | Scalar::HiveTimestamp => DataType::Timestamp(TimeUnit::Nanos),
        Scalar::SqoopDecimal | Scalar::HiveDecimal => DataType::Decimal(None),
    }
}
