//! What a producer is handed for a compound value.

use writable_core::{Error, Result};
use writable_std::Value;

use super::map::LabelledMap;
use super::{Frame, Out, container, walk};
use crate::events::{Half, Producer};
use crate::plan::{Container, Count, FieldList, FieldName, Node, Tag, Union};

/// Takes the fields of a struct or variant, in the layout's order.
pub struct FieldSink<'a, 'o> {
    list: &'a FieldList,
    done: usize,
    out: &'a mut Out<'o>,
    frame: &'a Frame<'a>,
}

impl<'a, 'o> FieldSink<'a, 'o> {
    /// Runs `fill`, and omits the fields that it leaves.
    #[inline(always)]
    pub(super) fn write(
        list: &'a FieldList,
        out: &'a mut Out<'o>,
        frame: &'a Frame<'a>,
        fill: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut sink = Self {
            list,
            done: 0,
            out,
            frame,
        };
        fill(&mut sink)?;
        while sink.done < list.len() {
            sink.omit()?;
        }
        Ok(())
    }

    /// Which fields there are.
    #[inline]
    pub fn list(&self) -> &'a FieldList {
        self.list
    }

    /// The field that is wanted next, or `None` when all are written.
    #[inline]
    pub fn wanted(&self) -> Option<&'a FieldName> {
        Some(&self.list.all.get(self.done)?.name)
    }

    /// Writes the next field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn put(&mut self, value: &mut impl Producer) -> Result<()> {
        let field = self.list.all.get(self.done).ok_or_else(too_many_fields)?;
        self.done += 1;
        walk(&field.node, self.out, self.frame, value).map_err(|x| self.list.blame(field, x))
    }

    /// Writes the next field, for input that lacks it: as absent, as its default, or as the current
    /// version. For any other field this is an error.
    pub fn omit(&mut self) -> Result<()> {
        let field = self.list.all.get(self.done).ok_or_else(too_many_fields)?;
        let name = field.name.as_str();
        self.done += 1;
        match super::omitted::write(&field.node, self.out, self.frame) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Error::custom(format_args!("field {name:?} is missing"))),
            Err(error) => Err(error.in_field(name)),
        }
    }
}

#[cold]
fn too_many_fields() -> Error {
    Error::custom("more fields than the layout has")
}

/// Takes one case of a union.
#[must_use = "call `write`"]
pub struct VariantSink<'a, 'o> {
    pub(super) union: &'a Union,
    pub(super) out: &'a mut Out<'o>,
    pub(super) frame: &'a Frame<'a>,
}

impl<'a, 'o> VariantSink<'a, 'o> {
    /// The position of the variant of this name. The error suggests the nearest.
    pub fn position(&self, name: &str) -> Result<usize> {
        self.union.names.require("variant", name)
    }

    /// The names and fields of the variants, in the order of their positions.
    pub fn variants(&self) -> impl ExactSizeIterator<Item = (&'a str, &'a FieldList)> + use<'a> {
        (self.union.names.iter().map(|name| &**name)).zip(&self.union.variants)
    }

    /// Writes the variant at `position`, with the fields that `fill` gives.
    pub fn write(
        self,
        position: usize,
        fill: impl FnOnce(&mut FieldSink<'a, 'o>) -> Result<()>,
    ) -> Result<()> {
        let Self { union, out, frame } = self;
        let unknown = || Error::custom(format_args!("the union has no variant {position}"));
        let index = *union.indexes.get(position).ok_or_else(unknown)?;
        let name = &union.names[position];
        match union.tag {
            Tag::Prefix(integer) => integer.write(index, out.bytes)?,
            Tag::Field { slot, mask } if frame.slots[slot].get() & mask == index => {}
            Tag::Field { slot, mask } => {
                let found = frame.slots[slot].get() & mask;
                return Err(Error::custom(format_args!(
                    "variant {name:?} has the tag {index}, but an earlier field says {found}"
                )));
            }
        }
        FieldSink::write(&union.variants[position], out, frame, fill).map_err(|x| x.in_field(name))
    }
}

/// Takes the elements of a list.
pub struct ListSink<'a, 'o> {
    pub(super) element: Element<'a>,
    pub(super) count: usize,
    pub(super) out: &'a mut Out<'o>,
    pub(super) frame: &'a Frame<'a>,
}

pub(super) enum Element<'a> {
    Node(&'a Node, Count),
    /// A row of an `array2d`, and the lengths of the rows so far.
    Row(&'a crate::plan::Repeat, &'a Node, &'a mut Vec<usize>),
    Contained(container::Element<'a>),
}

impl ListSink<'_, '_> {
    /// Whether the elements are the slots of a `TupleWritable`.
    pub fn is_tuple(&self) -> bool {
        matches!(
            self.element,
            Element::Contained(container::Element::Slot(_))
        )
    }

    /// Writes one more element.
    #[inline]
    pub fn push(&mut self, item: &mut impl Producer) -> Result<()> {
        let (out, frame) = (&mut *self.out, self.frame);
        let result = match &mut self.element {
            Element::Node(node, count) => {
                super::element(*count, out, |out| super::walk_any(node, out, frame, item))
            }
            Element::Row(repeat, node, lens) => {
                repeat.start(frame.slots);
                super::elements(Element::Node(node, Count::INT), out, frame, item)
                    .map(|len| lens.push(len))
            }
            Element::Contained(element) => element.write(out, frame, item),
        };
        self.count += 1;
        result.map_err(|error| error.in_element(self.count - 1))
    }
}

/// Takes the entries of a map: a key, then its value, and so on.
pub struct MapSink<'a, 'o> {
    pub(super) entries: EntryTarget<'a>,
    /// How many keys and values have been written.
    pub(super) halves: usize,
    pub(super) out: &'a mut Out<'o>,
    pub(super) frame: &'a Frame<'a>,
}

pub(super) enum EntryTarget<'a> {
    Nodes(&'a [Node; 2], Count),
    Labelled(&'a mut LabelledMap),
}

impl MapSink<'_, '_> {
    /// Whether every key and value must be [labelled](Producer::labelled) with its class, as in a
    /// `MapWritable` or `SortedMapWritable`.
    #[inline]
    pub fn is_labelled(&self) -> bool {
        matches!(self.entries, EntryTarget::Labelled(_))
    }

    /// Whether a [`Word`](crate::events::Word) can give a key.
    pub fn takes_words(&self) -> bool {
        match self.entries {
            EntryTarget::Nodes([key, _], _) => key.is_word(self.frame.program),
            EntryTarget::Labelled(_) => true,
        }
    }

    /// Lists a class in a labelled map's table. Classes that are not listed get the next free id.
    pub fn list_class(&mut self, id: i8, class: &str) -> Result<()> {
        match &mut self.entries {
            EntryTarget::Labelled(map) => map.list_class(id, class),
            EntryTarget::Nodes(..) => Err(Error::custom("this map has no class table")),
        }
    }

    /// Writes the next entry's key.
    #[inline]
    pub fn key(&mut self, key: &mut impl Producer) -> Result<()> {
        self.put(Half::Key, key)
    }

    /// Writes the value for the last key.
    #[inline]
    pub fn value(&mut self, value: &mut impl Producer) -> Result<()> {
        self.put(Half::Value, value)
    }

    #[inline]
    fn put(&mut self, half: Half, value: &mut impl Producer) -> Result<()> {
        if self.halves.is_multiple_of(2) != (half == Half::Key) {
            return Err(Self::unpaired());
        }
        self.halves += 1;
        let (out, frame) = (&mut *self.out, self.frame);
        match (&mut self.entries, half) {
            (EntryTarget::Nodes([key, _], count), Half::Key) => {
                super::element(*count, out, |out| super::walk_any(key, out, frame, value))
            }
            (EntryTarget::Nodes([_, node], _), Half::Value) => {
                super::walk_any(node, out, frame, value)
            }
            (EntryTarget::Labelled(map), _) => value.labelled(super::LabelSink::new(
                super::label::Target::Entry(map),
                out,
                frame,
            )),
        }
    }

    #[cold]
    pub(super) fn unpaired() -> Error {
        Error::custom("each key of a map needs one value")
    }
}

/// Takes a container, such as a `MapWritable`, whose bytes name the classes of its contents.
#[must_use = "call one of its methods"]
pub struct ContainerSink<'a, 'o> {
    pub(super) kind: Container,
    pub(super) node: &'a Node,
    pub(super) out: &'a mut Out<'o>,
    pub(super) frame: &'a Frame<'a>,
}

impl ContainerSink<'_, '_> {
    /// The container's class.
    pub fn class(&self) -> &'static str {
        self.kind.builtin().class()
    }

    /// Whether it ends the record. Only then can it be read if it holds an unknown class.
    pub fn is_last(&self) -> bool {
        self.node.is_last && self.frame.is_last
    }

    /// Asks `producer` for the contents.
    pub fn fill(self, producer: &mut impl Producer) -> Result<()> {
        container::write(self.kind, self.node, self.out, self.frame, producer)
    }

    /// Writes the bytes that `producer` gives as the whole container, unchecked.
    pub fn write_encoded(self, producer: &mut impl Producer) -> Result<()> {
        producer.bytes(self.out.bytes)
    }

    /// Writes a value of the container's class.
    pub fn write_value(self, value: &Value) -> Result<()> {
        if value.class() != Some(self.class()) {
            let expected = format!("`{}`", self.kind.builtin().layout());
            return Err(crate::value::misfit(&expected, value));
        }
        let Out { bytes, tables, .. } = self.out;
        match tables.for_map(self.node) {
            Some(table) => writable_core::append_with_state(bytes, value, table),
            None => writable_core::Writable::encode(value, *bytes),
        }
    }
}
