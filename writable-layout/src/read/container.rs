//! Containers: Hadoop's maps, tuples and objects, whose bytes name the classes of their contents.

use std::borrow::Cow;

use writable_core::{Cursor, Error, ErrorKind, Input, Result};
use writable_std::ClassName;
use writable_std::wire::{self, Presence};

use super::handles::{EntrySource, ItemSource};
use super::map::MapHead;
use super::{Entries, Frame, Items, Member, Part, Skip, Validate, What, object};
use crate::events::{Consumer, Interest, Label};
use crate::plan::{Container, Len, Scalar};

/// Something that may hold a class that is not known.
pub(super) trait Contents {
    fn walk(&self, input: &mut Cursor<'_>, frame: &Frame<'_>, to: &mut impl Consumer)
    -> Result<()>;

    /// Whether `walk` finds such a class before it gives any event.
    fn looks_ahead(&self) -> bool {
        false
    }
}

pub(super) fn walk<C: Consumer>(
    kind: Container,
    is_last: bool,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut C,
) -> Result<()> {
    or_unknown(&kind, is_last, input, frame, consumer)
}

/// Walks `contents`. Nothing tells where an instance of an unknown class ends, so contents that
/// hold one can only be given whole, and only if they end the record.
pub(super) fn or_unknown<C: Consumer>(
    contents: &impl Contents,
    is_last: bool,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut C,
) -> Result<()> {
    let inside = Frame {
        is_last: false,
        ..*frame
    };
    if !(is_last && frame.is_last) {
        return contents.walk(input, &inside, consumer);
    }
    let start = input.clone();
    let result = match C::INTEREST == Interest::Values && !contents.looks_ahead() {
        true => match contents.walk(&mut input.clone(), &inside, &mut Skip) {
            Ok(()) => return contents.walk(input, &inside, consumer),
            error => error,
        },
        false => contents.walk(input, &inside, consumer),
    };
    // The fallback works only before the first event, since events cannot be undone.
    let is_fresh = C::INTEREST != Interest::Values || input.offset() == start.offset();
    result.or_else(|error| match error.kind() {
        ErrorKind::UnknownClass(class) if is_fresh && ClassName::is_valid(class) => {
            // Looking ahead checks less than `validate` does, which would report any damage first.
            if C::INTEREST == Interest::Values
                && let Err(earlier) =
                    contents.walk(&mut start.clone(), &inside, &mut Validate::strict())
                && !matches!(earlier.kind(), ErrorKind::UnknownClass(_))
            {
                return Err(earlier);
            }
            *input = start;
            consumer.unknown(input.read_bytes(input.remaining()?)?, error)
        }
        _ => Err(error),
    })
}

impl Contents for Container {
    fn walk(
        &self,
        input: &mut Cursor<'_>,
        frame: &Frame<'_>,
        to: &mut impl Consumer,
    ) -> Result<()> {
        match self {
            Self::Map | Self::SortedMap => map(*self == Self::SortedMap, input, frame, to),
            Self::Object => object::walk(None, input, frame, to),
            Self::Tuple => {
                let head = TupleHead::read(input)?;
                let len = Len::Known(head.count);
                to.list(Items::new(ItemSource::Slots(&head), len, input, frame))
            }
            Self::PrimitiveArray => primitive_array(input, frame, to),
            Self::EnumSet => enum_set(input, frame, to),
        }
    }

    fn looks_ahead(&self) -> bool {
        !matches!(self, Self::Object | Self::Tuple)
    }
}

fn map<C: Consumer>(
    is_sorted: bool,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut C,
) -> Result<()> {
    let head = match C::INTEREST {
        Interest::Values => MapHead::read_ahead(is_sorted, input, frame)?,
        Interest::Extent | Interest::Validity => MapHead::read(is_sorted, input)?,
    };
    consumer.map(Entries::new(EntrySource::Labelled(&head), input, frame))
}

/// The bytes after a `UTF8`'s length.
pub(super) fn read_name<'de>(input: &mut Cursor<'de>) -> Result<&'de [u8]> {
    let len = input.read_u16()?;
    input.read_borrowed(len.into())
}

/// `UTF8.readString`.
pub(super) fn read_string<'de>(input: &mut Cursor<'de>) -> Result<Cow<'de, str>> {
    let offset = input.offset() + size_of::<u16>();
    crate::events::Str::new(read_name(input)?, crate::plan::Charset::Old, offset).to_str()
}

/// The primitive that opens an `ArrayPrimitiveWritable`.
pub(super) fn read_primitive<'de>(input: &mut Cursor<'de>) -> Result<(&'de str, Scalar)> {
    let (offset, name) = (input.offset(), read_name(input)?);
    let found = str::from_utf8(name).ok().zip(Scalar::primitive(name));
    found.ok_or_else(|| wire::not_a_primitive(name).at(offset))
}

pub(super) fn primitive_array(
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut impl Consumer,
) -> Result<()> {
    let (name, scalar) = read_primitive(input)?;
    let source = ItemSource::Primitives(scalar);
    let list = What::List(&source, input.read_len()?);
    consumer.labelled(Label::Primitives(name), Part::new(list, input, frame))
}

fn enum_set(input: &mut Cursor<'_>, frame: &Frame<'_>, consumer: &mut impl Consumer) -> Result<()> {
    let count = input.read_nullable_len()?;
    let offset = input.offset();
    let name = match count {
        None | Some(0) => input.read_len().and_then(|len| input.read_borrowed(len))?,
        Some(count) => {
            // Report an impossible count first, as the typed reader does.
            input.clone().read_bytes(count.saturating_mul(4))?;
            read_name(&mut input.clone())?
        }
    };
    let class = ClassName::parse(name).map_err(|error| error.at(offset))?;
    let source = ItemSource::Constants(name);
    let list = count.map_or(What::Absent, |count| What::List(&source, count));
    consumer.labelled(Label::EnumSet(&class), Part::new(list, input, frame))
}

/// One element of an `EnumSetWritable`, which repeats the name of its `class`.
pub(super) fn read_constant<'de>(class: &[u8], input: &mut Cursor<'de>) -> Result<Cow<'de, str>> {
    let offset = input.offset();
    if read_name(input)? != class {
        return Err(Error::custom("a set with constants of two enums").at(offset));
    }
    read_string(input)
}

/// What comes before a tuple's values.
pub(crate) struct TupleHead<'de> {
    count: usize,
    presence: Presence,
    /// At the first slot's class.
    classes: Cursor<'de>,
}

impl<'de> TupleHead<'de> {
    fn read(input: &mut Cursor<'de>) -> Result<Self> {
        let count = input.read_vint_len()?;
        let mut read = || {
            let presence = Presence::read(count, input)?;
            let classes = input.clone();
            input.read_elements(count, 1, |input, _| {
                let offset = input.offset();
                let class = ClassName::parse(input.read_text_bytes()?);
                class.map(drop).map_err(|error| error.at(offset))
            })?;
            Ok(Self {
                count,
                presence,
                classes,
            })
        };
        read().map_err(|error| Presence::blame_short_form(error, count))
    }

    pub fn each<'i>(
        &self,
        input: &mut Cursor<'i>,
        visit: &mut dyn FnMut(usize, What<'_>, &mut Cursor<'i>) -> Result<()>,
    ) -> Result<()> {
        let mut classes = self.classes.clone();
        let mut slot = |index, input: &mut Cursor<'i>| {
            let name = classes.read_text_bytes()?;
            if !self.presence.has(index) {
                return visit(index, What::EmptySlot(&ClassName::parse(name)?), input);
            }
            let member = Member::read(name, input.shared_options());
            let member = member.map_err(|error| error.at(input.offset()))?;
            visit(index, What::Instance(&member), input)
        };
        input.nested(|input| {
            (0..self.count)
                .try_for_each(|index| slot(index, input).map_err(|x| x.in_element(index)))
        })
    }
}
