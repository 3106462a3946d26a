//! The walk that turns bytes into events.

mod check;
mod container;
mod frame;
mod handles;
mod map;
mod member;
mod object;
mod scalar;

use writable_core::{Cursor, Input, Result};
use writable_std::wire::compressed;

pub(crate) use check::{Skip, Validate, ignore_scalars};
pub(crate) use frame::Frame;
pub(crate) use handles::What;
pub use handles::{Entries, Fields, Items, Part, Variant};
use handles::{EntrySource, ItemSource};
pub(crate) use map::merges_with_its_copy;
pub(crate) use member::{Member, builtin_plan};
use scalar::{counted_string, gzip, walk_number, walk_scalar};

use crate::events::{Consumer, IntegerType, Interest};
use crate::plan::{Len, Marker, Node, Op, Program, Version, with_slots};

/// Gives `consumer` one value of a whole layout.
#[inline(always)]
pub(crate) fn walk_root<C: Consumer>(
    program: &Program,
    input: &mut Cursor<'_>,
    consumer: &mut C,
) -> Result<()> {
    if let Op::Scalar(scalar) = program.root.op {
        return walk_scalar(scalar, input, consumer);
    }
    walk_framed(program, input, consumer)
}

#[inline(never)]
fn walk_framed<C: Consumer>(
    program: &Program,
    input: &mut Cursor<'_>,
    consumer: &mut C,
) -> Result<()> {
    with_slots(
        program.slots,
        #[inline(always)]
        |slots| {
            let frame = Frame::root(program, slots);
            match &program.root.op {
                Op::Struct(list) => consumer.fields(Fields::new(list, input, &frame)),
                _ => walk_any(&program.root, input, &frame, consumer),
            }
        },
    )
}

/// Moves past one value.
pub(crate) fn skip(node: &Node, input: &mut Cursor<'_>, frame: &Frame<'_>) -> Result<()> {
    walk(node, input, frame, &mut Skip)
}

/// Scalars and conditions, which make up most of a real class, are read in the caller's loop.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn walk<C: Consumer>(
    mut node: &Node,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut C,
) -> Result<()> {
    if let Op::If(branch) = &node.op {
        match branch.read(input, frame.slots)? {
            Some(chosen) => node = chosen,
            None => return consumer.absent(),
        }
    }
    match &node.op {
        Op::Scalar(scalar) => walk_scalar(*scalar, input, consumer),
        Op::Number(number) => walk_number(number, input, frame, consumer),
        _ => walk_composite(node, input, frame, consumer),
    }
}

/// Keeps the scalars' code out of its callers.
#[inline(never)]
fn walk_any<C: Consumer>(
    node: &Node,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut C,
) -> Result<()> {
    walk(node, input, frame, consumer)
}

/// The parts that need little stack. The others would have it set up for every one.
#[inline(never)]
fn walk_composite<C: Consumer>(
    node: &Node,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut C,
) -> Result<()> {
    match &node.op {
        Op::Scalar(_) | Op::Number(_) | Op::If(_) => walk_any(node, input, frame, consumer),
        Op::Flag(slot) => {
            let flag = input.read_bool()?;
            frame.slots[*slot].set(flag.into());
            consumer.boolean(flag)
        }
        Op::Version(version) => {
            consumer.integer(version.read(input, frame.slots)?, IntegerType::Int)
        }
        Op::String(count, kind) => counted_string(*count, kind, input, frame, consumer),
        Op::Option { present, .. } if input.read_bool()? != *present => consumer.absent(),
        Op::Option { item, .. } if !item.can_be_null => walk_any(item, input, frame, consumer),
        _ => walk_nested(node, input, frame, consumer),
    }
}

#[inline(never)]
fn walk_nested<C: Consumer>(
    node: &Node,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut C,
) -> Result<()> {
    let slots = frame.slots;
    match &node.op {
        Op::Scalar(_)
        | Op::Number(_)
        | Op::If(_)
        | Op::Flag(_)
        | Op::Version(_)
        | Op::String(..) => unreachable!("the callers read these"),
        Op::Gzip { is_string } => gzip(*is_string, input, consumer),
        Op::Container(..) => consumer.container(Part::new(What::Contents(node), input, frame)),
        Op::Instance(count, _) => member::instance(node, *count, input, frame, consumer),
        Op::Struct(list) => consumer.fields(Fields::new(list, input, frame)),
        Op::Union(union) => {
            let position = union.read_position(input, slots)?;
            let variant = Variant {
                name: &union.names[position],
                position,
                is_bare: union.is_bare,
                fields: Fields::new(&union.variants[position], input, frame),
            };
            (consumer.variant(variant)).map_err(|error| error.in_field(&union.names[position]))
        }
        Op::List(repeat, item) => match repeat.count.read(input, slots)? {
            Some(len) => {
                let source = ItemSource::Nodes(repeat, item);
                consumer.list(Items::new(source, len, input, &frame.in_list()))
            }
            None => consumer.absent(),
        },
        Op::TwoDArray(repeat, item) => {
            let (rows, source) = (input.read_len()?, ItemSource::Rows(repeat, item));
            consumer.list(Items::new(
                source,
                Len::Known(rows),
                input,
                &frame.in_list(),
            ))
        }
        Op::Map(repeat, halves) => match repeat.count.read(input, slots)? {
            Some(len) => {
                let source = EntrySource::Nodes(repeat, halves, len);
                consumer.map(Entries::new(source, input, &frame.in_list()))
            }
            None => consumer.absent(),
        },
        // The caller has found it present.
        Op::Option { item, .. } => consumer.list(Items::new(
            ItemSource::One(item),
            Len::Known(1),
            input,
            frame,
        )),
        Op::Compressed(..) => consumer.compressed(Part::new(What::Contents(node), input, frame)),
        Op::Sized(count, item) => match count.read_size(input, slots)? {
            Some(len) => input.read_sized(len, |input| walk_any(item, input, frame, consumer)),
            None => consumer.absent(),
        },
        Op::Framed(framed) => {
            Marker::read_all(&framed.before, input)?;
            walk_any(&framed.item, input, frame, consumer)?;
            Marker::read_all(&framed.after, input)
        }
        Op::Fit(version, item) => {
            fit(node, *version, item, input, frame)?;
            walk_any(item, input, &frame.in_fit(input)?, consumer)
        }
        Op::Class(call) => frame.call(node, *call, input, &mut |root, input, frame| {
            walk_any(root, input, frame, consumer)
        }),
        Op::Empty(cost, item) => {
            input.count_empty_elements(*cost)?;
            match C::INTEREST {
                Interest::Values => walk_any(item, input, frame, consumer),
                Interest::Extent | Interest::Validity => Ok(()),
            }
        }
    }
}

/// Gives `consumer` what a container or a compressed part holds.
fn contents<C: Consumer>(
    node: &Node,
    input: &mut Cursor<'_>,
    frame: &Frame<'_>,
    consumer: &mut C,
) -> Result<()> {
    match &node.op {
        Op::Container(kind, _) => container::walk(*kind, node.is_last, input, frame, consumer),
        Op::Compressed(count, item) => match count.read_size(input, frame.slots)? {
            None => consumer.absent(),
            Some(len) if C::INTEREST == Interest::Extent => input.read_bytes(len).map(drop),
            Some(len) => compressed::read(input, len, |plain| {
                plain.read_as_slice(|plain| walk_any(item, plain, frame, consumer))
            }),
        },
        _ => walk_any(node, input, frame, consumer),
    }
}

/// Puts the newest version that fits into its slot. The error is that of the newest of all.
pub(crate) fn fit(
    node: &Node,
    version: Version,
    item: &Node,
    input: &Cursor<'_>,
    frame: &Frame<'_>,
) -> Result<()> {
    let (current, oldest) = (version.versions.current, version.versions.oldest);
    let (frame, ends_record) = (frame.in_fit(input)?, frame.is_last && node.is_last);
    let attempt = |number| {
        version.keep(number, frame.slots)?;
        let mut ahead = input.clone();
        let read = |input: &mut Cursor<'_>| walk_any(item, input, &frame, &mut Validate::lenient());
        match ends_record {
            true => ahead.read_sized(input.remaining()?, read),
            false => read(&mut ahead),
        }
    };
    let newest = attempt(current);
    let mut older =
        (1..=current.abs_diff(oldest) as i64).map(|x| current + x * (oldest - current).signum());
    match newest.is_err() && older.any(|number| attempt(number).is_ok()) {
        true => Ok(()),
        false => newest,
    }
}
