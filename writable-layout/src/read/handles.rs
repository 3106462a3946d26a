//! What a consumer is handed for a compound value.

use std::sync::Arc;

use writable_core::{Cursor, Input, Result};
use writable_std::wire::{self, ArrayComponent};

use super::container::{self, TupleHead};
use super::map::MapHead;
use super::member::Member;
use super::object::{self, ObjectHead};
use super::{Frame, Skip, Validate, contents, walk, walk_any};
use crate::events::{Consumer, Half, Label, Str};
use crate::plan::{FieldList, FieldName, Len, Node, Op, Repeat, Scalar, Stringy};

/// A value that has not been read yet: feed it to a consumer, or skip it.
#[must_use = "feed or skip a part, or the walk loses its place"]
pub struct Part<'a, 'de> {
    pub(crate) what: What<'a>,
    pub(crate) input: &'a mut Cursor<'de>,
    pub(crate) frame: &'a Frame<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum What<'a> {
    Node(&'a Node),
    Scalar(Scalar),
    /// What a container or a compressed part holds.
    Contents(&'a Node),
    /// A class's label, and then its value.
    Instance(&'a Member<'a>),
    Member(&'a Member<'a>),
    EmptySlot(&'a str),
    /// An element of an array in an object.
    Object(ArrayComponent<'a>),
    ObjectContent(&'a ObjectHead<'a>),
    List(&'a ItemSource<'a>, usize),
    String(&'a str),
    Absent,
}

impl<'a, 'de> Part<'a, 'de> {
    #[inline(always)]
    pub(crate) fn new(what: What<'a>, input: &'a mut Cursor<'de>, frame: &'a Frame<'a>) -> Self {
        Self { what, input, frame }
    }

    /// Gives `consumer` the value's event.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn feed<C: Consumer>(self, consumer: &mut C) -> Result<()> {
        match self.what {
            What::Node(node) => walk(node, self.input, self.frame, consumer),
            What::Scalar(scalar) => super::walk_scalar(scalar, self.input, consumer),
            _ => self.feed_other(consumer),
        }
    }

    #[inline(never)]
    fn feed_other<C: Consumer>(self, consumer: &mut C) -> Result<()> {
        let Self { what, input, frame } = self;
        match what {
            What::Node(_) | What::Scalar(_) => unreachable!("the caller feeds these"),
            What::Contents(node) => contents(node, input, frame, consumer),
            What::Instance(member) => {
                let value = Part::new(What::Member(member), input, frame);
                consumer.labelled(Label::Instance(member.class()), value)
            }
            What::Member(member) => member.walk(input, frame, consumer),
            What::EmptySlot(class) => consumer.labelled(
                Label::EmptySlot(class),
                Part::new(What::Absent, input, frame),
            ),
            What::Object(component) => object::walk(Some(component), input, frame, consumer),
            What::ObjectContent(head) => head.walk_content(input, frame, consumer),
            What::List(source, len) => {
                consumer.list(Items::new(*source, Len::Known(len), input, frame))
            }
            What::String(text) => consumer.string(Str::from(text)),
            What::Absent => consumer.absent(),
        }
    }

    /// Moves past the value, and checks no more than it must to find its end.
    pub fn skip(self) -> Result<()> {
        self.feed(&mut Skip)
    }

    /// Checks the value, and gives its bytes as they are encoded.
    pub fn encoded(self) -> Result<&'de [u8]> {
        let Self { what, input, frame } = self;
        let start = input.rest();
        Part::new(what, input, frame).feed(&mut Validate::lenient())?;
        Ok(&start[..start.len() - input.rest().len()])
    }

    /// Where the value starts, in bytes from the start of the record or of the compressed part.
    pub fn offset(&self) -> usize {
        self.input.offset()
    }

    /// Whether the value of a [label](Consumer::labelled) is absent.
    pub fn is_absent(&self) -> bool {
        matches!(self.what, What::Absent)
    }
}

/// The fields of a struct or variant.
#[must_use = "call `each`, or the walk loses its place"]
pub struct Fields<'a, 'de> {
    list: &'a FieldList,
    pub(crate) input: &'a mut Cursor<'de>,
    frame: &'a Frame<'a>,
}

impl<'a, 'de> Fields<'a, 'de> {
    #[inline(always)]
    pub(crate) fn new(
        list: &'a FieldList,
        input: &'a mut Cursor<'de>,
        frame: &'a Frame<'a>,
    ) -> Self {
        Self { list, input, frame }
    }

    /// Which fields there are.
    #[inline]
    pub fn list(&self) -> &'a FieldList {
        self.list
    }

    /// Calls `visit` with each field in turn.
    #[inline(always)]
    pub fn each(
        self,
        mut visit: impl FnMut(&'a FieldName, Part<'_, 'de>) -> Result<()>,
    ) -> Result<()> {
        self.zip(
            std::iter::repeat(()),
            #[inline(always)]
            |name, (), part| visit(name, part),
        )
    }

    /// Like [`each`](Self::each), with a target for each field, such as its column. There must be
    /// as many targets as fields.
    #[inline(always)]
    pub fn zip<T>(
        self,
        targets: impl IntoIterator<Item = T>,
        mut visit: impl FnMut(&'a FieldName, T, Part<'_, 'de>) -> Result<()>,
    ) -> Result<()> {
        let fields = self.list.all.iter().zip(targets);
        // In a loop of their own, scalars have the registers to themselves.
        if let Some(scalars) = &self.list.scalars {
            for ((field, target), scalar) in fields.zip(scalars) {
                let part = Part::new(What::Scalar(*scalar), self.input, self.frame);
                visit(&field.name, target, part)
                    .map_err(|error| error.in_field(&field.name.name))?;
            }
            return Ok(());
        }
        for (field, target) in fields {
            let part = Part::new(What::Node(&field.node), self.input, self.frame);
            visit(&field.name, target, part).map_err(|error| error.in_field(&field.name.name))?;
        }
        Ok(())
    }
}

/// One case of a union.
#[must_use = "read its fields, or the walk loses its place"]
#[non_exhaustive]
pub struct Variant<'a, 'de> {
    /// Its name.
    pub name: &'a Arc<str>,
    /// Its place among the variants of the [`DataType`](crate::events::DataType).
    pub position: usize,
    /// Whether its text should leave the name out.
    pub is_bare: bool,
    /// Its fields.
    pub fields: Fields<'a, 'de>,
}

/// The elements of a list.
#[must_use = "call `each`, or the walk loses its place"]
pub struct Items<'a, 'de> {
    source: ItemSource<'a>,
    len: Len,
    pub(crate) input: &'a mut Cursor<'de>,
    frame: &'a Frame<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum ItemSource<'a> {
    Nodes(&'a Repeat, &'a Node),
    /// A present `option` of something that has a null of its own.
    One(&'a Node),
    Rows(&'a Repeat, &'a Node),
    Primitives(Scalar),
    Objects(ArrayComponent<'a>),
    Slots(&'a TupleHead<'a>),
    /// The constants of the enum with this encoded name.
    Constants(&'a [u8]),
}

type Visit<'v, 'de> = dyn FnMut(usize, Part<'_, 'de>) -> Result<()> + 'v;

impl<'a, 'de> Items<'a, 'de> {
    #[inline(always)]
    pub(crate) fn new(
        source: ItemSource<'a>,
        len: Len,
        input: &'a mut Cursor<'de>,
        frame: &'a Frame<'a>,
    ) -> Self {
        Self {
            source,
            len,
            input,
            frame,
        }
    }

    /// How many elements the bytes claim, if they say so in front. The claim may be false.
    #[inline]
    pub fn claimed_len(&self) -> Option<usize> {
        match self.len {
            Len::Known(len) => Some(len),
            Len::Rest | Len::While | Len::Until(_) => None,
        }
    }

    /// Whether they are the slots of a `TupleWritable`.
    #[inline]
    pub fn is_tuple(&self) -> bool {
        matches!(self.source, ItemSource::Slots(_))
    }

    /// Whether it is the one value of an `option` whose values may be null themselves.
    pub(crate) fn is_option(&self) -> bool {
        matches!(self.source, ItemSource::One(_))
    }

    /// The claimed length, if the bytes that are left could hold so many.
    #[inline]
    pub(crate) fn plausible_len(&self) -> usize {
        let each = match self.source {
            ItemSource::Nodes(repeat, _) => repeat.min_len,
            _ => 1,
        };
        self.len.plausible(each, self.input)
    }

    /// Calls `visit` with each element and its index.
    #[inline(always)]
    pub fn each(self, visit: impl FnMut(usize, Part<'_, 'de>) -> Result<()>) -> Result<()> {
        self.run::<false>(visit)
    }

    #[inline(always)]
    pub(crate) fn run<const SKIPS: bool>(
        self,
        mut visit: impl FnMut(usize, Part<'_, 'de>) -> Result<()>,
    ) -> Result<()> {
        let ItemSource::Nodes(repeat, item) = self.source else {
            return self.run_other(&mut visit);
        };
        let item = item.as_element(self.frame.slots);
        repeat.each::<SKIPS>(
            self.len,
            self.input,
            self.frame.slots,
            #[inline(always)]
            |input, index| visit(index, Part::new(What::Node(item), input, self.frame)),
        )
    }

    #[inline(never)]
    fn run_other(self, visit: &mut Visit<'_, 'de>) -> Result<()> {
        let count = self.claimed_len().unwrap_or(0);
        let Self { input, frame, .. } = self;
        let mut visit = |index, what: What<'_>, input: &mut Cursor<'de>| {
            visit(index, Part::new(what, input, frame))
        };
        match self.source {
            ItemSource::Nodes(..) => unreachable!("the caller reads these"),
            ItemSource::One(item) => {
                visit(0, What::Node(item), input).map_err(|error| error.in_element(0))
            }
            ItemSource::Rows(repeat, item) => wire::read_rows(input, count, |input, row, len| {
                visit(
                    row,
                    What::List(&ItemSource::Nodes(repeat, item), len),
                    input,
                )
            }),
            ItemSource::Primitives(scalar) => {
                input.read_elements(count, scalar.min_len(), |input, index| {
                    visit(index, What::Scalar(scalar), input)
                })
            }
            ItemSource::Objects(component) => {
                input.read_elements(count, object::MIN_LEN, |input, index| {
                    visit(index, What::Object(component), input)
                })
            }
            ItemSource::Slots(head) => head.each(input, &mut visit),
            ItemSource::Constants(class) => input.read_elements(count, 4, |input, index| {
                let name = container::read_constant(class, input)?;
                visit(index, What::String(&name), input)
            }),
        }
    }
}

/// The entries of a map.
///
/// Those of a `MapWritable` or `SortedMapWritable` come as Java would hold them: a repeated key
/// comes once, with its last value.
#[must_use = "call `each`, or the walk loses its place"]
pub struct Entries<'a, 'de> {
    source: EntrySource<'a>,
    /// The most entries that Java's table has held, if they are to come in its order.
    hash_order: Option<usize>,
    pub(crate) input: &'a mut Cursor<'de>,
    frame: &'a Frame<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum EntrySource<'a> {
    Nodes(&'a Repeat, &'a [Node; 2], Len),
    Labelled(&'a MapHead),
}

impl<'a, 'de> Entries<'a, 'de> {
    #[inline]
    pub(crate) fn new(
        source: EntrySource<'a>,
        input: &'a mut Cursor<'de>,
        frame: &'a Frame<'a>,
    ) -> Self {
        Self {
            source,
            hash_order: None,
            input,
            frame,
        }
    }

    /// Whether every key and value is [labelled](Consumer::labelled) with its class, as in a
    /// `MapWritable` or `SortedMapWritable`.
    #[inline]
    pub fn is_labelled(&self) -> bool {
        matches!(self.source, EntrySource::Labelled(_))
    }

    /// For a `MapWritable`, how many entries there are.
    pub fn hashed_len(&self) -> Option<usize> {
        match self.source {
            EntrySource::Labelled(head) => head.hashed_len(),
            EntrySource::Nodes(..) => None,
        }
    }

    /// How many entries the bytes claim, if those that are left could hold so many.
    #[inline]
    pub(crate) fn plausible_len(&self) -> usize {
        match self.source {
            EntrySource::Nodes(repeat, _, len) => len.plausible(repeat.min_len, self.input),
            EntrySource::Labelled(_) => 0,
        }
    }

    /// Makes a `MapWritable`'s entries come in the order in which Java prints them, from a reused
    /// object that has earlier held up to `most_entries` entries. Other maps are left as they are.
    pub fn in_hash_order(self, most_entries: usize) -> Self {
        let hash_order = Some(most_entries);
        Self { hash_order, ..self }
    }

    /// The ids and classes in a labelled map's table, unless putting its entries into an empty map
    /// would give just those.
    pub fn unusual_classes(&self) -> Option<impl Iterator<Item = (i8, &'a str)> + use<'a>> {
        match self.source {
            EntrySource::Labelled(head) => head.unusual_classes(),
            EntrySource::Nodes(..) => None,
        }
    }

    /// Whether every key is a string that has an [exact](Str::exact) form, and in a labelled map a
    /// `Text`. This may read ahead.
    pub fn has_string_keys(&self) -> Result<bool> {
        let (repeat, [key, value], len) = match self.source {
            EntrySource::Labelled(head) => return Ok(head.has_text_keys()),
            EntrySource::Nodes(repeat, halves, len) => (repeat, halves, len),
        };
        let is_string = match &key.op {
            Op::Scalar(scalar) => matches!(scalar, Scalar::Text | Scalar::TextString | Scalar::Utf),
            Op::String(_, kind) => matches!(kind, Stringy::Chars(_) | Stringy::Enum(..)),
            _ => false,
        };
        let mut strings = super::check::ExactStrings(is_string && !key.can_be_null);
        if strings.0 {
            repeat.each::<true>(
                len,
                &mut self.input.clone(),
                self.frame.slots,
                |input, _| {
                    walk_any(key, input, self.frame, &mut strings)?;
                    super::skip(value, input, self.frame)
                },
            )?;
        }
        Ok(strings.0)
    }

    /// Calls `visit` with each entry's index and key, and then with its index and value.
    #[inline]
    pub fn each(self, visit: impl FnMut(usize, Half, Part<'_, 'de>) -> Result<()>) -> Result<()> {
        self.run::<false>(visit)
    }

    #[inline]
    pub(crate) fn run<const SKIPS: bool>(
        self,
        mut visit: impl FnMut(usize, Half, Part<'_, 'de>) -> Result<()>,
    ) -> Result<()> {
        let Self { input, frame, .. } = self;
        match self.source {
            EntrySource::Nodes(repeat, halves, len) => {
                let [key, value] = halves.each_ref().map(|half| half.as_element(frame.slots));
                repeat.each::<SKIPS>(
                    len,
                    input,
                    frame.slots,
                    #[inline(always)]
                    |input, index| {
                        visit(index, Half::Key, Part::new(What::Node(key), input, frame))?;
                        visit(
                            index,
                            Half::Value,
                            Part::new(What::Node(value), input, frame),
                        )
                    },
                )
            }
            EntrySource::Labelled(head) => head.each(self.hash_order, input, frame, &mut visit),
        }
    }
}
