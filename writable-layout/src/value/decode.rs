//! From events to a [`Value`], in place.

use std::mem;
use std::sync::Arc;

use writable_core::meaning::{Date, Decimal, Timestamp, Uuid};
use writable_core::{Cursor, Input, Result};
use writable_std::{MD5Hash, UTF8, Value, VariantValue};

use crate::events::{Consumer, Entries, Fields, Half, IntegerType, Items, Label, Part, Str};
use crate::events::{StringType, Variant};
use crate::plan::{Node, Op};
use crate::read::What;

/// Makes `$value` a `$case` that holds `$new`. If it is one already, nothing need be dropped.
macro_rules! set {
    ($value:ident, $case:ident, $new:expr) => {{
        match $value {
            Value::$case(old) => *old = $new,
            _ => replace($value, Value::$case($new)),
        }
        Ok(())
    }};
}

/// What `$value` holds, after making it an empty `$case` if it is not one.
macro_rules! holding {
    ($value:ident, $case:ident) => {{
        if !matches!($value, Value::$case(_)) {
            replace($value, Value::$case(Default::default()));
        }
        match $value {
            Value::$case(held) => held,
            _ => unreachable!("it has just been made one"),
        }
    }};
}

/// Keeps the code that drops any value out of the loops.
#[inline(never)]
fn replace(value: &mut Value, new: Value) {
    *value = new;
}

/// It becomes what the events say, reusing its allocations and keeping nothing else.
impl Consumer for Value {
    #[inline]
    fn null(&mut self) -> Result<()> {
        replace(self, Self::Null);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn absent(&mut self) -> Result<()> {
        if !matches!(self, Self::Absent) {
            replace(self, Self::Absent);
        }
        Ok(())
    }

    #[inline(always)]
    fn boolean(&mut self, value: bool) -> Result<()> {
        set!(self, Boolean, value)
    }

    #[inline(always)]
    fn integer(&mut self, value: i64, kind: IntegerType) -> Result<()> {
        match kind {
            IntegerType::Byte => set!(self, Byte, value as i8),
            IntegerType::UnsignedByte => set!(self, UnsignedByte, value as u8),
            IntegerType::Short => set!(self, Short, value as i16),
            IntegerType::Char => set!(self, Char, value as u16),
            IntegerType::Int => set!(self, Int, value as i32),
            IntegerType::VInt => set!(self, VInt, value as i32),
            IntegerType::Long => set!(self, Long, value),
            IntegerType::VLong => set!(self, VLong, value),
        }
    }

    fn unsigned_long(&mut self, value: u64) -> Result<()> {
        set!(self, UnsignedLong, value)
    }

    #[inline(always)]
    fn float(&mut self, value: f32) -> Result<()> {
        set!(self, Float, value)
    }

    #[inline(always)]
    fn double(&mut self, value: f64) -> Result<()> {
        set!(self, Double, value)
    }

    #[inline(always)]
    fn string(&mut self, text: Str<'_>) -> Result<()> {
        match text.kind() {
            StringType::Text => holding!(self, Text).set(text.as_stored()),
            StringType::Utf8 => replace(self, Self::Utf8(UTF8::from_bytes(text.as_stored()))),
            StringType::String => (*text.to_str()?).clone_into(holding!(self, String)),
        }
        Ok(())
    }

    #[inline]
    fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        holding!(self, Bytes).set(bytes);
        Ok(())
    }

    fn md5(&mut self, digest: &[u8; 16]) -> Result<()> {
        set!(self, Md5, MD5Hash(*digest))
    }

    fn constant(&mut self, name: &Arc<str>) -> Result<()> {
        if !matches!(self, Self::Enum(old) if Arc::ptr_eq(old, name)) {
            replace(self, Self::Enum(name.clone()));
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn timestamp(&mut self, value: Timestamp) -> Result<()> {
        set!(self, Timestamp, value)
    }

    fn date(&mut self, value: Date) -> Result<()> {
        set!(self, Date, value)
    }

    fn decimal(&mut self, value: Decimal) -> Result<()> {
        match self {
            Self::Decimal(old) => **old = value,
            _ => replace(self, Self::Decimal(Box::new(value))),
        }
        Ok(())
    }

    fn uuid(&mut self, value: Uuid) -> Result<()> {
        set!(self, Uuid, value)
    }

    fn list(&mut self, items: Items<'_, '_>) -> Result<()> {
        let values = holding!(self, List);
        make_room(values, items.plausible_len(), items.input)?;
        items.each(
            #[inline(always)]
            |index, item| {
                let value = element(values, index, item.input)?;
                item.feed(value)
            },
        )
    }

    fn map(&mut self, entries: Entries<'_, '_>) -> Result<()> {
        let pairs = holding!(self, Entries);
        make_room(pairs, entries.plausible_len(), entries.input)?;
        entries.each(
            #[inline(always)]
            |index, half, part| {
                let (key, value) = element(pairs, index, part.input)?;
                part.feed(if half == Half::Key { key } else { value })
            },
        )
    }

    #[inline(always)]
    fn fields(&mut self, fields: Fields<'_, '_>) -> Result<()> {
        fill(holding!(self, Struct), fields)
    }

    fn variant(&mut self, variant: Variant<'_, '_>) -> Result<()> {
        let mut held = match mem::take(self) {
            Self::Variant(old) if Arc::ptr_eq(&old.name, variant.name) => old,
            _ => Box::new(VariantValue {
                name: variant.name.clone(),
                fields: Vec::new(),
            }),
        };
        variant.fields.input.count_memory::<VariantValue>(1)?;
        fill_any(&mut held.fields, variant.fields).map(|()| *self = Self::Variant(held))
    }

    /// A value of a named class is held as a map would hold it.
    fn labelled(&mut self, _: Label<'_>, value: Part<'_, '_>) -> Result<()> {
        match value.what {
            What::Member(member) => member.decode_into(self, value.input),
            _ => value.feed(self),
        }
    }

    /// Hadoop's containers have types of their own, which read themselves.
    fn container(&mut self, contents: Part<'_, '_>) -> Result<()> {
        match contents.what {
            What::Contents(Node {
                op: Op::Container(kind, _),
                ..
            }) => kind.builtin().decode_into(self, contents.input),
            _ => contents.feed(self),
        }
    }
}

/// Gives `items` the length that the bytes claim. It is charged first, so a refusal costs nothing.
#[inline(always)]
fn make_room<T: Default>(items: &mut Vec<T>, len: usize, input: &mut Cursor<'_>) -> Result<()> {
    input.count_memory::<T>(len)?;
    if items.len() != len {
        resize(items, len);
    }
    Ok(())
}

#[inline(never)]
fn resize<T: Default>(items: &mut Vec<T>, len: usize) {
    items.reserve_exact(len.saturating_sub(items.len()));
    items.resize_with(len, T::default);
}

/// The element at `index`, which is at most one past the last.
#[inline(always)]
fn element<'a, T: Default>(
    items: &'a mut Vec<T>,
    index: usize,
    input: &mut Cursor<'_>,
) -> Result<&'a mut T> {
    #[inline(never)]
    fn grow<'a, T: Default>(items: &'a mut Vec<T>, input: &mut Cursor<'_>) -> Result<&'a mut T> {
        // A vector that grows as it is filled may be half empty.
        input.count_memory::<T>(2)?;
        let index = items.len();
        items.push(T::default());
        Ok(&mut items[index])
    }

    match index < items.len() {
        true => Ok(&mut items[index]),
        false => grow(items, input),
    }
}

type Named = (Option<Arc<str>>, Value);

#[inline(never)]
fn fill_any(values: &mut Vec<Named>, fields: Fields<'_, '_>) -> Result<()> {
    fill(values, fields)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn fill(values: &mut Vec<Named>, fields: Fields<'_, '_>) -> Result<()> {
    make_room(values, fields.list().len(), fields.input)?;
    fields.zip(
        values,
        #[inline(always)]
        |name, (label, value), part| {
            if !same_label(label, name.label()) {
                relabel(label, name.label());
            }
            part.feed(value)
        },
    )
}

#[cold]
fn relabel(label: &mut Option<Arc<str>>, new: &Option<Arc<str>>) {
    label.clone_from(new);
}

/// Whether two fields share one name in memory, as those that a layout has decoded do.
#[inline(always)]
pub(super) fn same_label(a: &Option<Arc<str>>, b: &Option<Arc<str>>) -> bool {
    let address = |label: &Option<Arc<str>>| label.as_ref().map(|name| name.as_ptr());
    address(a) == address(b)
}
