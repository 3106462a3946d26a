//! What a symbolic value can be.

use std::rc::Rc;

use writable_core::Layout;

use super::Guard;
use crate::bytecode::{Lambda, Name, Narrow, Operator, Width};

/// A handle to a [`Term`]. Equal terms have the same handle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Value(pub(super) u32);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    /// An integer of any width, or a boolean.
    Integer(i64),
    Null,
    String(Name),
    Class(Name),
    /// An object of exactly this class. Its fields are in the heap.
    Object(u32, Name),
    /// The record's `DataInput`, or one that decompresses bytes that were read from it.
    Input(Option<Value>),
    /// Something that was read from the input. [`Read`] says what.
    Read(u32),
    Binary(Operator, Width, Value, Value),
    Narrow(Narrow, Value),
    /// A number whose sign says how the two compare.
    Compare(Order, Value, Value),
    Apply(Function, Value),
    Closure(Closure, Vec<Value>),
    /// The value whose guard holds. No two guards overlap.
    Choice(Vec<(Guard, Value)>),
    /// The elements of an array: the earlier ones, with a value stored at an index.
    Stored(Value, Value, Value),
    /// The elements of an array that a loop filled: the loop, and the value of any one turn.
    Each(Value, Value),
    /// A field of a nested Writable, with the read that filled it and the Writable.
    Part(u32, Vec<Value>),
    /// A value that is not worked out, with those that it may hold or depend on.
    Unknown(u32, Vec<Value>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Order {
    Signed,
    Unsigned,
    /// `Float.compare` and `Double.compare`, which order NaN and the zeros, as `<` does not.
    Floating,
    String,
    /// The `compareTo` of the class that holds the value: `Text`, a nested Writable, `UUID`.
    Natural,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    /// An `Integer`, a `Long` and so on, by the letter of the primitive type.
    Box(u8),
    /// `floatToIntBits` or `doubleToLongBits`.
    Bits,
    /// `toString` of a `Text`.
    Decode,
    /// 1 for null, otherwise 0.
    IsNull,
    /// Which of [`Read::names`] a string is.
    Position,
    /// The class that a string names.
    ClassNamed,
    /// A new instance of that class.
    InstanceNamed,
    /// A `ByteArrayInputStream` over bytes that were read.
    ByteStream,
    /// An `InflaterInputStream` over one of those.
    Inflater,
    /// 1 if the record has bytes left at this point.
    More,
    /// How many bytes are left, where there are any.
    Left,
    HashString,
    HashWritable,
    /// The hash of an array or a list, from that of an element.
    HashEach,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Closure {
    Lambda(Rc<Lambda>),
    /// The comparators that `java.util.Comparator` builds.
    Natural,
    Reversed,
    ByKey,
    Then,
    Nulls {
        first: bool,
    },
}

/// What a [`Term::Read`] is.
#[derive(Clone)]
pub(crate) struct Read {
    /// Its bytes. That of a loop is `null`, and that of bytes has no count yet.
    pub layout: Layout,
    /// The strings that it is compared with, or the constants of its enum.
    pub names: Vec<Name>,
    /// The constants of the enum whose ordinal it is.
    pub labels: Vec<Name>,
    /// What the code made of it: the Writable that it filled, a constant of an enum, a running sum.
    pub receiver: Option<Value>,
    /// How many calls deep it was read.
    pub depth: usize,
}

impl Term {
    pub fn operands(&self) -> Vec<Value> {
        match self {
            Self::Binary(_, _, a, b) | Self::Compare(_, a, b) | Self::Each(a, b) => vec![*a, *b],
            Self::Narrow(_, a) | Self::Apply(_, a) => vec![*a],
            Self::Stored(a, b, c) => vec![*a, *b, *c],
            Self::Closure(_, all) | Self::Part(_, all) | Self::Unknown(_, all) => all.clone(),
            Self::Choice(arms) => arms.iter().map(|x| x.1).collect(),
            Self::Integer(_)
            | Self::Null
            | Self::String(_)
            | Self::Class(_)
            | Self::Object(..)
            | Self::Input(_)
            | Self::Read(_) => Vec::new(),
        }
    }
}
