//! Values whose type the bytes name.

use writable_core::{Error, Output, Result};
use writable_std::wire::{self, ArrayComponent};
use writable_std::{ClassName, UTF8};

use super::container::{self, TupleSlots};
use super::map::LabelledMap;
use super::{Frame, Out, counted, write_short};
use crate::events::{Label, Producer, Str};
use crate::plan::{Charset, Count, Op};
use crate::read::{Member, builtin_plan};

/// Takes a value together with its [`Label`].
#[must_use = "call `write` or `write_encoded`"]
pub struct LabelSink<'a, 'o> {
    target: Target<'a>,
    out: &'a mut Out<'o>,
    frame: &'a Frame<'a>,
}

pub(super) enum Target<'a> {
    Entry(&'a mut LabelledMap),
    Slot(&'a mut TupleSlots),
    /// How the class's name is written, and whether the value ends the record.
    Instance(Count, Charset, bool),
    /// An object, which may be an element of an array.
    Object(Option<ArrayComponent<'a>>),
    Primitives,
    EnumSet,
}

/// Which labels a [`LabelSink`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// [`Label::Instance`].
    Instance,
    /// [`Label::Instance`] or [`Label::EmptySlot`].
    Slot,
    /// [`Label::Object`].
    Object,
    /// [`Label::Primitives`].
    Primitives,
    /// [`Label::EnumSet`].
    EnumSet,
}

/// How much is known of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    /// It has a layout.
    Layout,
    /// It has a layout from the catalogue, which some of its values may not fit.
    Tentative,
    /// It is registered, but has no layout.
    Opaque,
    /// Nothing.
    Unknown,
}

impl<'a, 'o> LabelSink<'a, 'o> {
    #[inline]
    pub(super) fn new(target: Target<'a>, out: &'a mut Out<'o>, frame: &'a Frame<'a>) -> Self {
        Self { target, out, frame }
    }

    /// Which labels it takes.
    #[inline]
    pub fn wanted(&self) -> Wanted {
        match self.target {
            Target::Entry(_) | Target::Instance(..) => Wanted::Instance,
            Target::Slot(_) => Wanted::Slot,
            Target::Object(_) => Wanted::Object,
            Target::Primitives => Wanted::Primitives,
            Target::EnumSet => Wanted::EnumSet,
        }
    }

    /// How much is known of `class`. Without a layout, it takes only
    /// [`write_encoded`](Self::write_encoded).
    pub fn knows(&self, class: &str) -> Known {
        match Member::named(class, self.out.options) {
            Err(_) => Known::Unknown,
            // A one-word layout is not tentative, because for a string `{"hex":...}` already means
            // its bytes.
            Ok(member)
                if member.is_tentative() && !member.layout().is_some_and(|x| x.is_word()) =>
            {
                Known::Tentative
            }
            Ok(member @ Member::Other(_)) if member.layout().is_none() => Known::Opaque,
            Ok(_) => Known::Layout,
        }
    }

    /// Whether it is an `instance` that ends the record, which [`write_whole`](Self::write_whole)
    /// can write.
    pub fn is_last(&self) -> bool {
        matches!(self.target, Target::Instance(.., true))
    }

    /// Writes the label, and then the value that `value` gives.
    #[inline]
    pub fn write(mut self, label: Label<'_>, value: &mut impl Producer) -> Result<()> {
        match (label, &mut self.target) {
            (Label::Instance(class), _) => {
                let member = Member::named(class, self.out.options)?;
                self.write_class(member.class())?;
                write_member(&member, self.out, value)
            }
            (Label::EmptySlot(class), Target::Slot(slots)) => slots.push(class, false),
            (Label::Object(class, kind), Target::Object(component)) => {
                component.map_or(Ok(()), |component| component.check(class, kind))?;
                container::write_object(class, kind, self.out, self.frame, value)
            }
            (Label::Primitives(name), Target::Primitives) => {
                container::write_primitives(name, self.out, self.frame, value)
            }
            (Label::EnumSet(class), Target::EnumSet) => {
                container::write_enum_set(class, self.out, self.frame, value)
            }
            _ => Err(self.misplaced(label)),
        }
    }

    /// Writes an instance of `class` whose encoding is the bytes that `value` gives, unchecked.
    pub fn write_encoded(mut self, class: &str, value: &mut impl Producer) -> Result<()> {
        self.write_class(&ClassName::parse(class.as_bytes())?)?;
        value.bytes(self.out.bytes)
    }

    /// Writes the bytes that `value` gives as both label and value, unchecked.
    pub fn write_whole(self, value: &mut impl Producer) -> Result<()> {
        match self.is_last() {
            true => value.bytes(self.out.bytes),
            false => Err(Error::custom("a value needs its class here")),
        }
    }

    #[inline]
    fn write_class(&mut self, class: &str) -> Result<()> {
        match &mut self.target {
            Target::Entry(map) => map.write_id(class, self.out.bytes),
            Target::Slot(slots) => slots.push(class, true),
            &mut Target::Instance(count, charset, _) => {
                counted(count, self.out, self.frame, |out| {
                    wire::check_constructible(class)?;
                    let name = Str::from(class).encode_as(charset)?;
                    out.bytes.write_bytes(&name).map(|()| name.len())
                })
            }
            Target::Object(_) | Target::Primitives | Target::EnumSet => {
                Err(self.misplaced(Label::Instance(class)))
            }
        }
    }

    #[cold]
    fn misplaced(&self, label: Label<'_>) -> Error {
        Error::custom(format_args!(
            "expected {:?}, found {label:?}",
            self.wanted()
        ))
    }
}

#[inline]
fn write_member(member: &Member<'_>, out: &mut Out<'_>, value: &mut impl Producer) -> Result<()> {
    let (program, levels) = match (member, member.layout()) {
        (Member::Builtin(builtin), _) => match builtin_plan(*builtin).root.op {
            Op::Scalar(scalar) => return super::write_scalar(scalar, out.bytes, value),
            _ => (builtin_plan(*builtin), 0),
        },
        (_, Some(layout)) => (layout.program(), layout.nesting_cost()),
        (_, None) => {
            let class = member.class();
            return Err(Error::custom(format_args!(
                "{class} has no layout, so only its bytes will do"
            )));
        }
    };
    let had_ended = std::mem::take(&mut out.has_ended);
    let result = out.nested(levels, |out| super::walk_root(program, false, out, value));
    out.has_ended = had_ended;
    result
}

/// `UTF8.writeString`.
pub(super) fn write_name(name: &str, out: &mut Vec<u8>) -> Result<()> {
    match name.is_ascii() {
        true => write_short(name.as_bytes(), out),
        false => write_short(UTF8::from(name).as_bytes(), out),
    }
}
