//! A layout in the form that is run: checked, with sizes worked out and names resolved.

mod branch;
mod compile;
mod count;
mod fields;
mod interval;
mod names;
mod number;
mod scalar;
mod slots;

use std::sync::Arc;

use writable_core::{Cursor, Input, Result};

pub(crate) use branch::{Branch, Test};
pub(crate) use compile::compile;
pub(crate) use count::{Count, Len, Repeat};
pub(crate) use fields::{Field, Tag, Union};
pub use fields::{FieldList, FieldName};
pub(crate) use interval::Interval;
pub(crate) use names::Names;
pub(crate) use number::{Framed, Marker, MarkerCheck, Number, Shape, Version};
pub(crate) use scalar::{Container, Scalar, with_scalar};
pub(crate) use slots::{Slot, Slots, with_slots};

pub(crate) use crate::events::Charset;

/// A whole layout.
#[derive(Debug)]
pub(crate) struct Program {
    pub root: Node,
    /// How many [`Slots`] the root needs.
    pub slots: usize,
    pub classes: Vec<ClassPlan>,
    /// How deep the deepest part is.
    pub depth: usize,
    /// How many maps it has that Java reuses from record to record.
    pub reused_maps: usize,
}

/// A named class. Its fields cannot refer to those outside it, so it has slots of its own.
#[derive(Debug)]
pub(crate) struct ClassPlan {
    pub name: Arc<str>,
    pub root: Node,
    pub slots: usize,
}

/// One part of a layout.
#[derive(Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub role: Role,
    /// A lower bound on the size of an encoded value.
    pub min_len: usize,
    /// If no value has any bytes, how many fields and elements one holds at every depth.
    pub empty_parts: Option<usize>,
    /// Whether some value of it is absent or null. An `option` of it puts a value in a list.
    pub can_be_null: bool,
    /// Whether nothing can follow it in a value of its class.
    pub is_last: bool,
    /// Whether it may look at where the record ends, so that no bytes can follow it.
    pub is_open: bool,
    /// Whether it holds a map that Java reuses from record to record.
    pub has_reused_map: bool,
    /// The encoded value for input that leaves it out.
    pub default: Option<Box<[u8]>>,
}

impl Node {
    /// Whether a value of it is one number, string or run of bytes.
    pub fn is_word(&self, program: &Program) -> bool {
        let mut node = self;
        // A class may be defined as just itself, so following classes could loop.
        for _ in 0..crate::MAX_DEPTH {
            node = match &node.op {
                Op::Scalar(_) | Op::Flag(_) | Op::Number(_) | Op::String(..) => return true,
                Op::Framed(framed) => &framed.item,
                Op::Class(call) => &program.classes[call.class].root,
                _ => break,
            };
        }
        false
    }
}

/// How a [`Node`] counts in the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Ascending,
    Descending,
    Uncompared,
    /// Its order is not known.
    Unordered,
}

/// The kinds of [`Node`].
#[derive(Debug)]
// A tag of its own is one load, where one hidden in a vector's capacity takes five instructions.
#[repr(u8)]
pub(crate) enum Op {
    /// One word that has an encoding of its own.
    Scalar(Scalar),
    /// A boolean that later fields depend on.
    Flag(Slot),
    /// Any other integer.
    Number(Number),
    /// The first field of a value that has several versions.
    Version(Version),
    /// Bytes or characters after a count.
    String(Count, Stringy),
    /// `compressed_string` or `compressed_bytes`.
    Gzip {
        is_string: bool,
    },
    /// A map, tuple or other container. A map that Java reuses also has its index among such maps.
    Container(Container, Option<usize>),
    /// A class's name in this kind of string, then a value of the class.
    Instance(Count, Charset),
    Struct(FieldList),
    Union(Union),
    List(Repeat, Box<Node>),
    TwoDArray(Repeat, Box<Node>),
    Map(Repeat, Box<[Node; 2]>),
    /// A boolean, then the item if the boolean is `present`.
    Option {
        present: bool,
        item: Box<Node>,
    },
    Compressed(Count, Box<Node>),
    Sized(Count, Box<Node>),
    If(Box<Branch>),
    Framed(Box<Framed>),
    /// A value whose version is not written.
    Fit(Version, Box<Node>),
    Class(Call),
    /// A part that has no bytes, and how many empty elements it counts as. Nothing else would bound
    /// the work that `array<array<null;4096>;4096>` asks for.
    Empty(usize, Box<Node>),
}

/// What the bytes of an [`Op::String`] are.
#[derive(Debug)]
pub(crate) enum Stringy {
    Bytes,
    /// A list of `ubyte`, which is shown as bytes.
    ByteList,
    Chars(Charset),
    /// Later fields find the constant's position in the slot.
    Enum(Names, Option<Slot>),
}

/// A use of a named class.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    pub class: usize,
    /// How many levels of nesting it counts for. A class may hold itself, and each turn takes stack
    /// for all the parts that lie between.
    pub levels: usize,
}

/// Runs `read` that many levels deeper.
#[inline]
pub(crate) fn nested<'de>(
    levels: usize,
    input: &mut Cursor<'de>,
    read: &mut dyn FnMut(&mut Cursor<'de>) -> Result<()>,
) -> Result<()> {
    match levels {
        0 => read(input),
        _ => input.nested(|input| nested(levels - 1, input, read)),
    }
}
