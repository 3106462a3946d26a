//! `TupleWritable`, the value of a map-side join.

pub(crate) mod head;

use std::iter::FilterMap;
use std::{fmt, slice, vec};

use writable_core::layout::{NoLayout, Scope};
use writable_core::{Input, Layout, Output, Readable, Result, Writable};

use self::head::Presence;
use crate::builtin::{self, Builtin};
use crate::{ClassName, Value, registry};

/// A row of slots, each of which has a class and may have a value.
///
/// With more than 72 slots, Hadoop drops the trailing zero bytes of the bit set that marks the
/// slots with values, and then cannot read its own output. This type writes all those bytes, and
/// reading Hadoop's short form is an error.
///
/// ```
/// use writable_std::{Text, TupleWritable, Value};
///
/// let mut row = TupleWritable::new();
/// row.push(1);
/// row.push_absent::<Text>();
/// assert_eq!(row.get(0), Some(&Value::Int(1)));
/// assert_eq!(row.to_string(), "[1,]");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
pub struct TupleWritable(pub Vec<TupleSlot>);

/// One place in a [`TupleWritable`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum TupleSlot {
    /// A value.
    Present(Value),
    /// No value, but the class that one would have. It need not be registered.
    Absent(ClassName),
}

impl TupleSlot {
    /// The value, if there is one.
    #[inline]
    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Present(value) => Some(value),
            Self::Absent(_) => None,
        }
    }

    #[inline]
    fn class(&self) -> Result<&str> {
        match self {
            Self::Present(value) => value.require_class(),
            Self::Absent(class) => Ok(class),
        }
    }

    /// Takes on the class `name`. A value is left as a stand-in of that class, to decode into.
    #[inline]
    fn reset(&mut self, name: &[u8], present: bool) -> Result<()> {
        let same_class = self.class().is_ok_and(|class| class.as_bytes() == name);
        if same_class && present == self.value().is_some() {
            return Ok(());
        }
        let class = ClassName::parse(name)?;
        *self = match Builtin::named(name) {
            _ if !present => Self::Absent(class),
            Some(builtin) => Self::Present(builtin.stand_in()),
            None => Self::Present(crate::CustomValue::new(class, []).into()),
        };
        Ok(())
    }
}

impl TupleWritable {
    /// A tuple with no slots.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// Adds a slot with a value.
    pub fn push(&mut self, value: impl Into<Value>) {
        self.0.push(TupleSlot::Present(value.into()));
    }

    /// Adds an empty slot of `T`'s class.
    pub fn push_absent<T: Writable + ?Sized>(&mut self) {
        self.0.push(TupleSlot::Absent(ClassName::of::<T>()));
    }

    /// The value in a slot, if the slot is there and has one.
    pub fn get(&self, index: usize) -> Option<&Value> {
        self.0.get(index)?.value()
    }

    /// How many slots there are, empty ones included.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no slots.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The values that are present, as Java's iterator gives them.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().filter_map(TupleSlot::value)
    }

    fn read_classes<'de>(&mut self, count: usize, input: &mut impl Input<'de>) -> Result<()> {
        let presence = Presence::read(count, input)?;
        self.0.truncate(count);
        input.read_elements(count, 1, |input, index| {
            input.count_memory::<TupleSlot>(crate::value::GROWTH)?;
            if index == self.0.len() {
                self.0.push(TupleSlot::Present(Value::Null));
            }
            let offset = input.offset();
            let result = self.0[index].reset(input.read_text_bytes()?, presence.has(index));
            result.map_err(|error| error.at(offset))
        })
    }
}

/// The values that are present, as in Java.
impl IntoIterator for TupleWritable {
    type Item = Value;
    type IntoIter = FilterMap<vec::IntoIter<TupleSlot>, fn(TupleSlot) -> Option<Value>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter().filter_map(|slot| match slot {
            TupleSlot::Present(value) => Some(value),
            TupleSlot::Absent(_) => None,
        })
    }
}

/// The values that are present, as in Java.
impl<'a> IntoIterator for &'a TupleWritable {
    type Item = &'a Value;
    type IntoIter = FilterMap<slice::Iter<'a, TupleSlot>, fn(&TupleSlot) -> Option<&Value>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter().filter_map(TupleSlot::value)
    }
}

impl Writable for TupleWritable {
    const MIN_LEN: usize = 2;
    const CLASS: Option<&'static str> = Some(Builtin::Tuple.class());

    fn encode<O: Output>(&self, out: &mut O) -> Result<()> {
        out.write_vint_len(self.len())?;
        out.write_field("present", &self.0, |slots, out| {
            Presence::write(slots, |slot| slot.value().is_some(), out)
        })?;
        out.write_elements(&self.0, |slot, out| {
            head::write_slot_class(slot.class()?, out)
        })?;
        out.write_elements(&self.0, |slot, out| match slot {
            TupleSlot::Present(value) => builtin::encode_nested(value, out),
            TupleSlot::Absent(_) => Ok(()),
        })
    }

    fn layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
        scope.mark_unordered::<Self>();
        Ok(Layout::Tuple)
    }
}

impl<'de> Readable<'de> for TupleWritable {
    fn decode<I: Input<'de>>(input: &mut I) -> Result<Self> {
        let mut tuple = Self::new();
        tuple.decode_into(input)?;
        Ok(tuple)
    }

    fn decode_into<I: Input<'de>>(&mut self, input: &mut I) -> Result<()> {
        let count = input.read_vint_len()?;
        self.read_classes(count, input)
            .map_err(|error| Presence::blame_short_form(error, count))?;
        input.nested(|input| {
            for (index, slot) in self.0.iter_mut().enumerate() {
                if let TupleSlot::Present(value) = slot {
                    registry::decode_again(value, input)
                        .map_err(|error| error.in_element(index))?;
                }
            }
            Ok(())
        })
    }
}

impl<V: Into<Value>> FromIterator<V> for TupleWritable {
    fn from_iter<I: IntoIterator<Item = V>>(values: I) -> Self {
        let values = values.into_iter().map(Into::into);
        Self(values.map(TupleSlot::Present).collect())
    }
}

/// Java's `toString`: `[1,,b]`.
impl fmt::Display for TupleWritable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[")?;
        for (index, slot) in self.0.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "," })?;
            if let Some(value) = slot.value() {
                write!(f, "{value}")?;
            }
        }
        f.write_str("]")
    }
}
