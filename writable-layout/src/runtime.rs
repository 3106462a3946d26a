//! A layout that can be run.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use writable_core::{
    Cursor, Decoder, Input, Layout, Options, Output, Result, SliceInput, Writable,
};
use writable_std::wire::Builtin;
use writable_std::{ClassTable, Registry, Value};

use crate::events::{Consumer, DataType, Producer};
use crate::plan::{self, Op, Program, Scalar};
use crate::read::{self, Skip, Validate};
use crate::write::{self, ClassTables, Out, Tables};
use crate::{LayoutError, LayoutOrder, Trace, grammar};

/// A [`Layout`] that is ready to decode, encode, check and sort bytes whose type is known only at
/// run time. It gives the bytes, order and errors of the derived type with that layout.
///
/// ```
/// use writable_core::to_vec;
/// use writable_layout::RuntimeLayout;
/// use writable_std::Value;
///
/// let layout: RuntimeLayout = "url: Text, score: float desc".parse()?;
/// assert_eq!(layout.to_string(), "url:text,score:float desc");
///
/// let bytes = to_vec(&("a.org", 0.5f32))?;
/// let value = layout.decode(&bytes)?;
/// assert_eq!(value.field("score"), Some(&Value::Float(0.5)));
/// assert_eq!(layout.to_vec(&value)?, bytes);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A layout need not be trusted: whatever it says, the [`Options`] bound the work. Clones share
/// their contents.
#[derive(Clone)]
pub struct RuntimeLayout(Arc<Compiled>);

struct Compiled {
    layout: Layout,
    program: Program,
    is_flat: bool,
    is_tentative: bool,
}

impl RuntimeLayout {
    /// The layout of `T`'s bytes, or why it has none.
    pub fn of<T: Writable + ?Sized>() -> Result<Self, LayoutError> {
        Layout::of::<T>()?.try_into()
    }

    /// The layout of one of Hadoop's classes, named as in a file's header.
    ///
    /// `ArrayWritable` and `TwoDArrayWritable` have none, since their bytes do not name the element.
    ///
    /// ```
    /// let layout = writable_layout::RuntimeLayout::of_class("org.apache.hadoop.io.VLongWritable");
    /// assert_eq!(layout.unwrap().to_string(), "vlong");
    /// ```
    pub fn of_class(class: &str) -> Option<Self> {
        Registry::of(Options::DEFAULT)
            .get(class)
            .ok()?
            .layout()
            .cloned()
    }

    /// The class of Hadoop's that has these bytes and this order, if the layout is one built-in.
    pub fn class(&self) -> Option<&'static str> {
        let mut all = Builtin::ALL.iter();
        all.find(|builtin| builtin.layout() == *self.layout())
            .map(|builtin| builtin.class())
    }

    /// The description that this runs.
    pub fn layout(&self) -> &Layout {
        &self.0.layout
    }

    /// The order of keys with this layout, or the part that has none.
    ///
    /// ```
    /// let layout: writable_layout::RuntimeLayout = "id:int,extra:map".parse()?;
    /// assert_eq!(
    ///     layout.order().unwrap_err().to_string(),
    ///     "the `map` in field `extra` has no order; put `no_compare` after it to leave it out"
    /// );
    /// # Ok::<(), writable_layout::LayoutError>(())
    /// ```
    pub fn order(&self) -> Result<LayoutOrder, LayoutError> {
        LayoutOrder::new(self)
    }

    /// Decodes exactly one value. Bytes left over are an error.
    pub fn decode(&self, bytes: &[u8]) -> Result<Value> {
        self.decode_with(bytes, Options::DEFAULT)
    }

    /// [`decode`](Self::decode) with options.
    pub fn decode_with(&self, bytes: &[u8], options: &Options) -> Result<Value> {
        let mut value = Value::Null;
        self.decode_into_with(&mut value, bytes, options)
            .map(|()| value)
    }

    /// Like [`decode`](Self::decode), but into `value`, reusing its allocations and keeping nothing
    /// else. After an error, `value` is valid but unspecified.
    #[inline]
    pub fn decode_into(&self, value: &mut Value, bytes: &[u8]) -> Result<()> {
        self.decode_into_with(value, bytes, Options::DEFAULT)
    }

    /// [`decode_into`](Self::decode_into) with options.
    pub fn decode_into_with(
        &self,
        value: &mut Value,
        bytes: &[u8],
        options: &Options,
    ) -> Result<()> {
        self.walk(bytes, options, value)
    }

    /// Encodes `value` into a new vector. See [`bind`](Self::bind) for the values that fit.
    pub fn to_vec(&self, value: &Value) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.append(&mut bytes, value).map(|()| bytes)
    }

    /// Encodes `value` at the end of `bytes`. On an error, `bytes` is left as it was.
    pub fn append(&self, bytes: &mut Vec<u8>, value: &Value) -> Result<()> {
        self.encode_value(value, Out::new(bytes, UNLIMITED, Tables::None))
    }

    /// `value` as something that encodes by this layout, for any call that takes a [`Writable`].
    ///
    /// A value need not be of the variant that decoding gives, if nothing is lost: any integer will
    /// do where it is in range, and any kind of string for another. A struct's fields go by name,
    /// or by position if they have none.
    ///
    /// ```
    /// use writable_layout::RuntimeLayout;
    /// use writable_std::Value;
    ///
    /// let layout: RuntimeLayout = "url:utf,hits:vlong".parse()?;
    /// let value = Value::Struct(vec![(None, "a.org".into()), (None, 3.into())]);
    /// assert_eq!(writable_core::to_vec(&layout.bind(&value))?, b"\0\x05a.org\x03");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bind<'a>(&'a self, value: &'a Value) -> impl Writable + 'a {
        Bound(self, value)
    }

    /// Like [`append`](Self::append), for a record of a file whose maps share `table`.
    pub fn append_with_table(
        &self,
        bytes: &mut Vec<u8>,
        value: &Value,
        table: &mut ClassTable,
    ) -> Result<()> {
        self.encode_value(value, Out::new(bytes, UNLIMITED, Tables::Shared(table)))
    }

    /// Checks that `bytes` are exactly one value that Java could read.
    #[inline]
    pub fn validate(&self, bytes: &[u8]) -> Result<()> {
        self.validate_with(bytes, Options::DEFAULT)
    }

    /// [`validate`](Self::validate) with options.
    #[inline]
    pub fn validate_with(&self, bytes: &[u8], options: &Options) -> Result<()> {
        match self.is_plainly_valid(bytes, options) {
            true => Ok(()),
            false => self.check(bytes, options, &mut Validate::strict()),
        }
    }

    /// Like [`validate_with`](Self::validate_with), but a container that ends the value may hold a
    /// class that is not known. That container is not checked, and `unknown` is told the class.
    #[inline(always)]
    pub fn validate_known(
        &self,
        bytes: &[u8],
        options: &Options,
        unknown: impl FnOnce(String),
    ) -> Result<()> {
        #[inline(never)]
        fn check(
            layout: &RuntimeLayout,
            bytes: &[u8],
            options: &Options,
            unknown: impl FnOnce(String),
        ) -> Result<()> {
            let mut validate = Validate::lenient();
            layout.check(bytes, options, &mut validate)?;
            if let Some(class) = validate.unknown_class {
                unknown(class);
            }
            Ok(())
        }

        match self.is_plainly_valid(bytes, options) {
            true => Ok(()),
            false => check(self, bytes, options, unknown),
        }
    }

    #[inline(never)]
    fn check(&self, bytes: &[u8], options: &Options, validate: &mut Validate) -> Result<()> {
        self.walk(bytes, options, validate)
    }

    /// Whether the length of `bytes` is enough to show that they are one valid value, as it is for
    /// most files' keys and values. If this is false, they may still be valid.
    #[inline(always)]
    fn is_plainly_valid(&self, bytes: &[u8], options: &Options) -> bool {
        use Scalar::{Double, Float, Int, Long, Null, Text};

        let root = &self.program().root;
        bytes.len() <= options.get_max_record_len()
            && match root.op {
                Op::Scalar(Text) => {
                    matches!(bytes, [len @ ..0x80, rest @ ..] if rest.len() == usize::from(*len))
                }
                Op::Scalar(Null | Int | Long | Float | Double) => bytes.len() == root.min_len,
                _ => false,
            }
    }

    /// Moves past one value, as [`Readable::skip`](writable_core::Readable::skip) does.
    pub fn skip(&self, input: &mut SliceInput<'_, '_>) -> Result<()> {
        input.read_as_slice(|input| read::walk_root(self.program(), input, &mut Skip))
    }

    /// Gives `consumer` the [events](crate::events) of exactly one value.
    #[inline(always)]
    pub fn walk(
        &self,
        bytes: &[u8],
        options: &Options,
        consumer: &mut impl Consumer,
    ) -> Result<()> {
        Cursor::with_options(bytes, options).read_only_value(
            #[inline(always)]
            |input| read::walk_root(self.program(), input, consumer),
        )
    }

    /// Appends the value that `producer` gives. On an error, `out` is left as it was.
    #[inline]
    pub fn encode(
        &self,
        producer: &mut impl Producer,
        options: &Options,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        self.encode_with(producer, Out::new(out, options, Tables::None))
    }

    /// Like [`encode`](Self::encode), for one of a run of records whose maps must keep the class ids
    /// that are in `tables`.
    #[inline]
    pub fn encode_next(
        &self,
        producer: &mut impl Producer,
        options: &Options,
        tables: &mut ClassTables,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        self.encode_with(producer, Out::new(out, options, Tables::Each(tables)))
    }

    /// As for any `Writable`, an error has the offset that the value had reached.
    #[inline]
    fn encode_value(&self, mut value: &Value, mut out: Out<'_>) -> Result<()> {
        let start = out.bytes.len();
        write::walk_root(self.program(), true, &mut out, &mut value).map_err(|error| {
            let offset = out.bytes.len() - start;
            out.bytes.truncate(start);
            error.at(offset)
        })
    }

    #[inline]
    fn encode_with(&self, producer: &mut impl Producer, mut out: Out<'_>) -> Result<()> {
        let start = out.bytes.len();
        let result = write::walk_root(self.program(), true, &mut out, producer);
        result.inspect_err(|_| out.bytes.truncate(start))
    }

    /// The logical type of the values, which says what events they give. It is an error if the type
    /// has more than 65,536 parts, as classes that use each other many times over can make it.
    pub fn data_type(&self) -> Result<DataType, LayoutError> {
        DataType::of(self.program())
            .ok_or_else(|| LayoutError::new("the layout's type has too many parts"))
    }

    /// Whether a value is one number, string or run of bytes, so that a
    /// [`Word`](crate::events::Word) can give it.
    pub fn is_word(&self) -> bool {
        self.program().root.is_word(self.program())
    }

    /// Whether it is a number, a string, or a struct of only those. The only limit that can refuse
    /// such a value is the one on its size.
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.0.is_flat
    }

    /// Whether a value may name classes: it has a map, tuple, object or `instance`.
    pub fn names_classes(&self) -> bool {
        fn names_classes(layout: &Layout) -> bool {
            use Layout::{Instance, MapWritable, Object, SortedMapWritable, Tuple};

            matches!(
                layout,
                MapWritable | SortedMapWritable | Object | Tuple | Instance(_)
            ) || layout.parts().into_iter().any(names_classes)
        }
        names_classes(self.layout())
    }

    /// Whether the layout is from the catalogue. A value that does not fit such a layout may come
    /// from another release of the class, so it does not count as damaged.
    #[inline]
    pub fn is_tentative(&self) -> bool {
        self.0.is_tentative
    }

    /// The fields in `bytes`, as far as the layout fits them.
    ///
    /// ```
    /// use writable_core::Options;
    ///
    /// let layout: writable_layout::RuntimeLayout = "id:short,name:text,score:int".parse()?;
    /// assert_eq!(
    ///     layout.trace(b"\0\x07\x01a\xff", Options::DEFAULT).to_string(),
    ///     r#"read so far: id=7 (byte 0), name="a" (byte 2); 1 byte left: ff"#
    /// );
    /// # Ok::<(), writable_layout::LayoutError>(())
    /// ```
    pub fn trace(&self, bytes: &[u8], options: &Options) -> Trace {
        Trace::of(self.program(), bytes, options)
    }

    pub(crate) fn new(layout: Layout, is_tentative: bool) -> Result<Self, LayoutError> {
        let program = plan::compile(&layout)?;
        let is_scalar = |node: &plan::Node| matches!(node.op, Op::Scalar(_) | Op::Number(_));
        Ok(Self(Arc::new(Compiled {
            is_flat: match &program.root.op {
                Op::Struct(fields) => fields.all.iter().all(|field| is_scalar(&field.node)),
                _ => is_scalar(&program.root),
            },
            program,
            layout,
            is_tentative,
        })))
    }

    /// How many levels of nesting a class with this layout counts for. Such a class may hold
    /// itself through a map, and each turn takes stack for the whole depth of the layout.
    pub(crate) fn nesting_cost(&self) -> usize {
        self.program().depth / 4
    }

    #[inline(always)]
    pub(crate) fn program(&self) -> &Program {
        &self.0.program
    }
}

struct Bound<'a>(&'a RuntimeLayout, &'a Value);

impl Writable for Bound<'_> {
    fn encode<O: Output>(&self, out: &mut O) -> Result<()> {
        let (&Self(layout, value), mut bytes) = (self, Vec::new());
        let tables = out
            .state::<ClassTable>()
            .map_or(Tables::None, Tables::Shared);
        layout.encode_value(value, Out::new(&mut bytes, UNLIMITED, tables))?;
        match out.is_explaining() {
            true => Trace::explain(layout.program(), &bytes, out),
            false => out.write_bytes(&bytes),
        }
    }
}

/// A `Value` is in memory already, so its depth needs no limit.
const UNLIMITED: &Options = &Options::new().max_depth(usize::MAX / 2);

/// Reads one value from the middle of a slice or stream.
impl Decoder for RuntimeLayout {
    type Value = Value;

    fn decode<'de, I: Input<'de>>(&self, input: &mut I) -> Result<Value> {
        let mut value = Value::Null;
        input.read_as_slice(|input| read::walk_root(self.program(), input, &mut value))?;
        Ok(value)
    }
}

impl TryFrom<Layout> for RuntimeLayout {
    type Error = LayoutError;

    fn try_from(layout: Layout) -> Result<Self, LayoutError> {
        Self::new(layout, false)
    }
}

impl FromStr for RuntimeLayout {
    type Err = LayoutError;

    fn from_str(text: &str) -> Result<Self, LayoutError> {
        grammar::parse(text, &|_| false)?.try_into()
    }
}

impl PartialEq for RuntimeLayout {
    fn eq(&self, other: &Self) -> bool {
        self.layout() == other.layout()
    }
}

impl Eq for RuntimeLayout {}

impl fmt::Display for RuntimeLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layout().fmt(f)
    }
}

impl fmt::Debug for RuntimeLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RuntimeLayout({:?})", self.to_string())
    }
}
