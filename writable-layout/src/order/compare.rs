//! Comparing two keys as far as their first difference.

use std::cell::Cell;
use std::cmp::Ordering;

use writable_core::encoding::CompareRaw;
use writable_core::{Cursor, Input, Result, SortKey};

use super::sort_key::push_ascending_any;
use crate::plan::{
    Call, Count, FieldList, Len, Marker, Node, Op, Program, Role, Stringy, with_scalar, with_slots,
};
use crate::read::{Frame, skip};

type Frames<'a> = [Frame<'a>; 2];

#[inline(always)]
pub(super) fn compare_root(
    program: &Program,
    a: &mut Cursor<'_>,
    b: &mut Cursor<'_>,
) -> Result<Ordering> {
    #[inline(never)]
    fn in_frames(program: &Program, a: &mut Cursor<'_>, b: &mut Cursor<'_>) -> Result<Ordering> {
        with_slots(2 * program.slots, |slots| {
            let (left, right) = slots.split_at(program.slots);
            let frames = [Frame::root(program, left), Frame::root(program, right)];
            match (&program.root.op, program.root.role) {
                (Op::Struct(fields), Role::Ascending) if fields.ranked.is_none() => {
                    compare_fields(fields, a, b, &frames)
                }
                _ => compare_any(&program.root, a, b, &frames),
            }
        })
    }

    match (&program.root.op, program.root.role) {
        (Op::Scalar(scalar), Role::Ascending) => {
            with_scalar!(scalar, <E, T> <E as CompareRaw<T>>::compare_raw(a, b))
        }
        _ => in_frames(program, a, b),
    }
}

#[inline(always)]
fn compare(
    node: &Node,
    a: &mut Cursor<'_>,
    b: &mut Cursor<'_>,
    frames: &Frames<'_>,
) -> Result<Ordering> {
    let order = match &node.op {
        Op::Scalar(scalar) if node.role != Role::Uncompared => {
            with_scalar!(scalar, <E, T> <E as CompareRaw<T>>::compare_raw(a, b))
        }
        _ => compare_composite(node, a, b, frames),
    }?;
    Ok(match node.role {
        Role::Descending => order.reverse(),
        Role::Ascending | Role::Uncompared | Role::Unordered => order,
    })
}

#[inline(never)]
fn compare_any(
    node: &Node,
    a: &mut Cursor<'_>,
    b: &mut Cursor<'_>,
    frames: &Frames<'_>,
) -> Result<Ordering> {
    compare(node, a, b, frames)
}

#[inline(never)]
fn compare_fields(
    fields: &FieldList,
    a: &mut Cursor<'_>,
    b: &mut Cursor<'_>,
    frames: &Frames<'_>,
) -> Result<Ordering> {
    for field in &fields.all {
        match compare(&field.node, a, b, frames) {
            Ok(Ordering::Equal) => {}
            Ok(order) => return Ok(order),
            Err(error) => return Err(error.in_field(field.name.as_str())),
        }
    }
    Ok(Ordering::Equal)
}

/// The constructs of Hadoop's usual keys are compared in step. For any other, comparing sort keys
/// keeps its order in one place.
fn compare_composite(
    node: &Node,
    a: &mut Cursor<'_>,
    b: &mut Cursor<'_>,
    frames: &Frames<'_>,
) -> Result<Ordering> {
    let [left, right] = frames;
    match &node.op {
        _ if node.role == Role::Uncompared => {
            skip(node, a, left)?;
            skip(node, b, right).map(|()| Ordering::Equal)
        }
        Op::Struct(fields) if fields.ranked.is_none() => compare_fields(fields, a, b, frames),
        Op::List(repeat, item)
            if repeat.sums.is_empty()
                && (item.min_len > 0 || !repeat.is_flat && matches!(item.op, Op::Class(_))) =>
        {
            match repeat.count {
                Count::Fixed(count) if repeat.is_flat => {
                    for index in 0..count {
                        let order =
                            compare_any(item, a, b, frames).map_err(|x| x.in_element(index))?;
                        if order.is_ne() {
                            return Ok(order);
                        }
                    }
                    Ok(Ordering::Equal)
                }
                count @ Count::Prefix(_) => {
                    match (count.read(a, left.slots)?, count.read(b, right.slots)?) {
                        (Some(Len::Known(first)), Some(Len::Known(second))) => {
                            a.compare_elements(b, (first, second), item.min_len, |a, b| {
                                compare_any(item, a, b, frames)
                            })
                        }
                        _ => unreachable!("a prefix is a number"),
                    }
                }
                _ => by_sort_keys(node, a, b, frames),
            }
        }
        Op::String(count, Stringy::Bytes | Stringy::ByteList) => Ok(count
            .read_bytes(a, left.slots)?
            .cmp(&count.read_bytes(b, right.slots)?)),
        Op::Option { present, item } => {
            match (a.read_bool()? == *present, b.read_bool()? == *present) {
                (true, true) => compare_any(item, a, b, frames),
                (a, b) => Ok(a.cmp(&b)),
            }
        }
        &Op::Class(call) => {
            let mut order = Ordering::Equal;
            left.call(node, call, a, &mut |root, a, left| {
                // Both cursors are at the same depth, so it is enough to count one of them against
                // the limits.
                let call = Call { levels: 0, ..call };
                right.call(node, call, b, &mut |_, b, right| {
                    compare_any(root, a, b, &[*left, *right]).map(|found| order = found)
                })
            })?;
            Ok(order)
        }
        Op::Framed(framed) if framed.after.is_empty() => {
            Marker::read_all(&framed.before, a)?;
            Marker::read_all(&framed.before, b)?;
            compare_any(&framed.item, a, b, frames)
        }
        Op::Union(union) if union.variants.iter().all(|fields| fields.ranked.is_none()) => {
            match (
                union.read_position(a, left.slots)?,
                union.read_position(b, right.slots)?,
            ) {
                (position, other) if position != other => Ok(position.cmp(&other)),
                (position, _) => compare_fields(&union.variants[position], a, b, frames)
                    .map_err(|error| error.in_field(&union.names[position])),
            }
        }
        _ => by_sort_keys(node, a, b, frames),
    }
}

fn by_sort_keys(
    node: &Node,
    a: &mut Cursor<'_>,
    b: &mut Cursor<'_>,
    frames: &Frames<'_>,
) -> Result<Ordering> {
    thread_local! {
        static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
    }
    const MAX_SPARE_LEN: usize = 64 << 10;

    let mut keys = SPARE.take();
    keys.clear();
    push_ascending_any(node, a, &mut SortKey::whole(&mut keys), &frames[0])?;
    let middle = keys.len();
    push_ascending_any(node, b, &mut SortKey::whole(&mut keys), &frames[1])?;
    let order = keys[..middle].cmp(&keys[middle..]);
    keys.clear();
    keys.shrink_to(MAX_SPARE_LEN);
    SPARE.set(keys);
    Ok(order)
}
