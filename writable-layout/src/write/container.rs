//! Containers: Hadoop's maps, tuples and objects, whose bytes name the classes of their contents.

use writable_core::layout::Integer;
use writable_core::{Error, Output, Result};
use writable_std::wire::{self, ArrayComponent, ObjectKind, Presence};

use super::label::{Target, write_name};
use super::{Frame, LabelSink, Out, counted, elements, map, sinks, write_scalar};
use crate::events::Producer;
use crate::plan::{Charset, Container, Count, Node, Scalar};

pub(super) fn write(
    kind: Container,
    node: &Node,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    producer: &mut impl Producer,
) -> Result<()> {
    let target = match kind {
        Container::Map => return map::write(false, node, out, frame, producer),
        Container::SortedMap => return map::write(true, node, out, frame, producer),
        Container::Tuple => return out.apart(|out| write_tuple(out, frame, producer)),
        Container::Object => Target::Object(None),
        Container::PrimitiveArray => Target::Primitives,
        Container::EnumSet => Target::EnumSet,
    };
    producer.labelled(LabelSink::new(target, out, frame))
}

/// An element of a container's list.
pub(super) enum Element<'a> {
    Primitive(Scalar),
    Object(ArrayComponent<'a>),
    Slot(&'a mut TupleSlots),
    /// A constant of the enum of this name.
    Constant(&'a str),
}

impl Element<'_> {
    pub fn write(
        &mut self,
        out: &mut Out<'_>,
        frame: &Frame<'_>,
        item: &mut impl Producer,
    ) -> Result<()> {
        match self {
            Self::Primitive(scalar) => write_scalar(*scalar, out.bytes, item),
            Self::Object(component) => {
                item.labelled(LabelSink::new(Target::Object(Some(*component)), out, frame))
            }
            Self::Slot(slots) => item.labelled(LabelSink::new(Target::Slot(slots), out, frame)),
            Self::Constant(class) => {
                write_name(class, out.bytes)?;
                write_scalar(Scalar::Utf8, out.bytes, item)
            }
        }
    }
}

fn write_list(
    element: Element<'_>,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    list: &mut impl Producer,
) -> Result<()> {
    counted(Count::INT, out, frame, |out| {
        elements(sinks::Element::Contained(element), out, frame, list)
    })
}

/// The head of a tuple, which is known only after its values.
#[derive(Default)]
pub(super) struct TupleSlots {
    presence: Vec<bool>,
    classes: Vec<u8>,
}

impl TupleSlots {
    pub fn push(&mut self, class: &str, is_present: bool) -> Result<()> {
        self.presence.push(is_present);
        wire::write_slot_class(class, &mut self.classes)
    }
}

fn write_tuple(out: &mut Out<'_>, frame: &Frame<'_>, producer: &mut impl Producer) -> Result<()> {
    let (start, mut slots) = (out.bytes.len(), TupleSlots::default());
    elements(
        sinks::Element::Contained(Element::Slot(&mut slots)),
        out,
        frame,
        producer,
    )?;
    out.replace(start..start, |head| {
        head.write_vint_len(slots.presence.len())?;
        Presence::write(&slots.presence, |&is_present| is_present, head)?;
        head.write_bytes(&slots.classes)
    })
}

fn primitive(name: &str) -> Result<Scalar> {
    Scalar::primitive(name.as_bytes()).ok_or_else(|| Error::custom("not a primitive type of Java"))
}

pub(super) fn write_primitives(
    name: &str,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    list: &mut impl Producer,
) -> Result<()> {
    let element = Element::Primitive(primitive(name)?);
    write_name(name, out.bytes)?;
    write_list(element, out, frame, list)
}

pub(super) fn write_enum_set(
    class: &str,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    list: &mut impl Producer,
) -> Result<()> {
    if list.absent()? {
        return Err(Error::custom(
            "a null EnumSetWritable, which Hadoop would misread",
        ));
    }
    let empty_end = out.bytes.len() + size_of::<i32>();
    write_list(Element::Constant(class), out, frame, list)?;
    match out.bytes.len() == empty_end {
        true => writable_core::Writable::encode(class.as_bytes(), out.bytes),
        false => Ok(()),
    }
}

pub(super) fn write_object(
    class: &str,
    kind: ObjectKind,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    content: &mut impl Producer,
) -> Result<()> {
    match kind {
        ObjectKind::Null => {
            let names = [wire::WRITABLE, wire::NULL_INSTANCE, class];
            names
                .into_iter()
                .try_for_each(|name| write_name(name, out.bytes))
        }
        ObjectKind::Void => write_name("void", out.bytes),
        ObjectKind::Primitive => {
            write_name(class, out.bytes)?;
            write_scalar(primitive(class)?, out.bytes, content)
        }
        ObjectKind::String => {
            write_name(wire::STRING, out.bytes)?;
            write_scalar(Scalar::Utf8, out.bytes, content)
        }
        ObjectKind::Enum => {
            wire::write_declared(out.bytes, class)?;
            write_scalar(Scalar::Utf8, out.bytes, content)
        }
        ObjectKind::Writable => {
            wire::write_declared(out.bytes, class)?;
            let name = Target::Instance(Count::Prefix(Integer::UnsignedShort), Charset::Old, false);
            out.apart(|out| content.labelled(LabelSink::new(name, out, frame)))
        }
        ObjectKind::Array => {
            let element = Element::Object(ArrayComponent::of(class)?);
            write_name(class, out.bytes)?;
            out.apart(|out| write_list(element, out, frame, content))
        }
        ObjectKind::CompactArray => {
            write_name(wire::COMPACT_ARRAY, out.bytes)?;
            content.labelled(LabelSink::new(Target::Primitives, out, frame))
        }
    }
}
