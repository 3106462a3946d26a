//! The walk that turns events into bytes.

mod container;
mod count;
mod label;
mod map;
mod omitted;
mod scalar;
mod sinks;
mod tables;

use std::cell::Cell;
use std::ops::Range;

use writable_core::layout::{Integer, Meaning};
use writable_core::{Error, ErrorKind, Options, Output, Result};
use writable_std::wire::compressed;

use count::{counted, element, elements, entries};
pub use label::{Known, LabelSink, Wanted};
use scalar::{checked, expect_bytes, integer, write_scalar};
pub(crate) use scalar::{count_as, write_short};
pub use sinks::{ContainerSink, FieldSink, ListSink, MapSink, VariantSink};
use sinks::{Element, EntryTarget};
pub use tables::ClassTables;
pub(crate) use tables::Tables;

use crate::events::Producer;
use crate::plan::{Branch, Charset, Count, Marker, Node, Number, Op, Program, Slots};
use crate::plan::{Stringy, with_slots};

/// Where the bytes go, and what the whole value shares.
pub(crate) struct Out<'o> {
    pub bytes: &'o mut Vec<u8>,
    pub options: &'o Options,
    pub tables: Tables<'o>,
    pub depth: usize,
    /// A field whose condition is `more` was absent, so the record must end here.
    pub has_ended: bool,
}

/// The state of the walk within one class.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    program: &'a Program,
    slots: &'a Slots,
    /// For each slot, where its field was written and how.
    origins: &'a [Cell<Option<(usize, Integer)>>],
    /// Nothing follows the class in the record.
    is_last: bool,
}

/// Runs `write` in a new frame with that many slots.
#[inline(always)]
fn with_frame<T>(
    program: &Program,
    slots: usize,
    is_last: bool,
    write: impl FnOnce(&Frame<'_>) -> T,
) -> T {
    with_slots(
        slots,
        #[inline(always)]
        |values| {
            with_slots(
                slots,
                #[inline(always)]
                |origins| {
                    write(&Frame {
                        program,
                        slots: values,
                        origins,
                        is_last,
                    })
                },
            )
        },
    )
}

/// Appends one value of a whole layout.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn walk_root(
    program: &Program,
    is_last: bool,
    out: &mut Out<'_>,
    producer: &mut impl Producer,
) -> Result<()> {
    if let Op::Scalar(scalar) = program.root.op {
        return write_scalar(scalar, out.bytes, producer);
    }
    with_frame(
        program,
        program.slots,
        is_last,
        #[inline(always)]
        |frame| match &program.root.op {
            Op::Struct(list) => FieldSink::write(
                list,
                out,
                frame,
                #[inline(always)]
                |sink| producer.fields(sink),
            ),
            _ => walk_composite(&program.root, out, frame, producer),
        },
    )
}

impl<'o> Out<'o> {
    #[inline]
    pub fn new(bytes: &'o mut Vec<u8>, options: &'o Options, tables: Tables<'o>) -> Self {
        Self {
            bytes,
            options,
            tables,
            depth: 0,
            has_ended: false,
        }
    }

    /// Runs `write` that many levels deeper.
    fn nested(&mut self, levels: usize, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let limit = self.options.get_max_depth();
        if self.depth + levels > limit {
            return Err(ErrorKind::TooDeep(limit).into());
        }
        self.depth += levels;
        let result = write(self);
        self.depth -= levels;
        result
    }

    /// Puts what `write` gives in place of the bytes at `old`. A count is known only after its
    /// elements, and is usually as long as the room that was left for it.
    #[inline]
    fn replace(
        &mut self,
        old: Range<usize>,
        write: impl FnOnce(&mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let end = self.bytes.len();
        write(self.bytes)?;
        let (len, total) = (self.bytes.len() - end, self.bytes.len());
        if len > old.len() {
            let more = len - old.len();
            self.bytes.resize(total + more, 0);
            self.bytes.copy_within(old.end..total, old.end + more);
            self.bytes.copy_within(end + more.., old.start);
            self.bytes.truncate(end + more);
        } else {
            self.bytes.copy_within(end.., old.start);
            self.bytes.truncate(end);
            self.bytes.drain(old.start + len..old.end);
        }
        Ok(())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn walk(
    node: &Node,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    producer: &mut impl Producer,
) -> Result<()> {
    match node.op {
        Op::Scalar(scalar) => write_scalar(scalar, out.bytes, producer),
        _ => walk_composite(node, out, frame, producer),
    }
}

/// Keeps the scalars' code out of its callers.
#[inline(never)]
fn walk_any(
    node: &Node,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    producer: &mut impl Producer,
) -> Result<()> {
    walk(node, out, frame, producer)
}

fn walk_composite<P: Producer>(
    node: &Node,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    producer: &mut P,
) -> Result<()> {
    if let Some(Count::Nullable(prefix)) = node.op.count()
        && producer.absent()?
    {
        return prefix.write(-1, out.bytes);
    }
    match &node.op {
        Op::Scalar(_) => walk_any(node, out, frame, producer),
        Op::Flag(slot) => {
            let flag = producer.boolean()?;
            frame.slots[*slot].set(flag.into());
            out.bytes.write_bool(flag)
        }
        Op::Number(number) => write_number(number, out, frame, producer),
        Op::Version(version) => {
            let number = match producer.absent()? {
                true => version.versions.current,
                false => integer(Integer::Int, producer)?,
            };
            write_version(version, number, out, frame)
        }
        Op::String(count, kind) => write_string(*count, kind, out, frame, producer),
        Op::Gzip { .. } if producer.absent()? => out.bytes.write_nullable_len(None),
        Op::Gzip { is_string } => {
            let kind = if *is_string {
                Stringy::Chars(Charset::Standard)
            } else {
                Stringy::Bytes
            };
            write_compressed(Count::INT, compressed::gzip, out, frame, |out| {
                write_string(Count::Rest, &kind, out, frame, producer)
            })
        }
        &Op::Container(kind, _) => producer.container(ContainerSink {
            kind,
            node,
            out,
            frame,
        }),
        &Op::Instance(count, charset) => {
            let target = label::Target::Instance(count, charset, node.is_last && frame.is_last);
            out.apart(|out| producer.labelled(LabelSink::new(target, out, frame)))
        }
        Op::Struct(list) => FieldSink::write(list, out, frame, |sink| producer.fields(sink)),
        Op::Union(union) => producer.variant(VariantSink { union, out, frame }),
        Op::List(repeat, item) => {
            repeat.start(frame.slots);
            counted(repeat.count, out, frame, |out| {
                elements(Element::Node(item, repeat.count), out, frame, producer)
            })
        }
        Op::TwoDArray(repeat, item) => {
            let (start, mut lens) = (out.bytes.len(), Vec::new());
            elements(Element::Row(repeat, item, &mut lens), out, frame, producer)?;
            out.replace(start..start, |head| {
                [lens.len()]
                    .iter()
                    .chain(&lens)
                    .try_for_each(|&len| head.write_len(len))
            })
        }
        Op::Map(repeat, halves) => {
            repeat.start(frame.slots);
            counted(repeat.count, out, frame, |out| {
                entries(
                    EntryTarget::Nodes(halves, repeat.count),
                    out,
                    frame,
                    producer,
                )
            })
        }
        Op::Option { present, .. } if producer.absent()? => out.bytes.write_bool(!present),
        Op::Option { present, item } => {
            out.bytes.write_bool(*present)?;
            match item.can_be_null {
                true => counted(Count::Fixed(1), out, frame, |out| {
                    elements(Element::Node(item, Count::INT), out, frame, producer)
                }),
                false => walk_any(item, out, frame, producer),
            }
        }
        Op::Compressed(count, item) => {
            write_compressed(*count, compressed::zlib, out, frame, |out| {
                enclosed(item, out, frame, producer).map(drop)
            })
        }
        Op::Sized(count, item) => counted(*count, out, frame, |out| {
            enclosed(item, out, frame, producer)
        }),
        Op::If(branch) => write_branch(branch, out, frame, producer),
        Op::Framed(framed) => {
            write_markers(&framed.before, out);
            walk_any(&framed.item, out, frame, producer)?;
            write_markers(&framed.after, out);
            Ok(())
        }
        Op::Class(call) => {
            let class = &frame.program.classes[call.class];
            with_frame(
                frame.program,
                class.slots,
                frame.is_last && node.is_last,
                |frame| {
                    out.nested(call.levels.max(1), |out| {
                        walk_any(&class.root, out, frame, producer)
                    })
                },
            )
        }
        Op::Fit(_, item) | Op::Empty(_, item) => walk_any(item, out, frame, producer),
    }
}

fn write_number(
    number: &Number,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    producer: &mut impl Producer,
) -> Result<()> {
    let inexact = |value: &dyn std::fmt::Display, unit: &dyn std::fmt::Display| {
        Error::custom(format_args!("{value} is too fine or too large for {unit}"))
    };
    let value = match number.meaning {
        None => producer.integer(number.integer.word())?,
        Some(Meaning::Timestamp(unit)) => {
            let time = producer.timestamp()?;
            time.to_units(unit)
                .ok_or_else(|| inexact(&time, &format_args!("a count of {}", unit.word())))?
                .into()
        }
        Some(Meaning::Date) => producer.date()?.0.into(),
        Some(Meaning::Decimal(scale)) => {
            let decimal = producer.decimal()?;
            decimal
                .rescale(scale.into())
                .ok_or_else(|| inexact(&decimal, &format_args!("{scale} decimal places")))?
        }
    };
    let value = checked(number.integer, value)?;
    let base = number.sum.map_or(0, |sum| frame.slots[sum].get());
    number.keep(value, frame.slots)?;
    if let Some(slot) = number.slot.filter(|_| number.sum.is_none()) {
        frame.origins[slot].set(Some((out.bytes.len(), number.integer)));
    }
    (number.integer).write(number.width.wrap(value.wrapping_sub(base)), out.bytes)
}

fn write_version(
    version: &crate::plan::Version,
    number: i64,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
) -> Result<()> {
    version.keep(number, frame.slots)?;
    (version.versions.integer).map_or(Ok(()), |integer| integer.write(number, out.bytes))
}

fn write_markers(markers: &[Marker], out: &mut Out<'_>) {
    for marker in markers {
        out.bytes.extend_from_slice(&marker.bytes);
    }
}

fn write_branch(
    branch: &Branch,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    producer: &mut impl Producer,
) -> Result<()> {
    // When writing, `more` holds if the value is present.
    let hangs_on_more =
        branch.test.holds(frame.slots, true) != branch.test.holds(frame.slots, false);
    if hangs_on_more && branch.otherwise.is_none() && producer.absent()? {
        out.has_ended = true;
        branch.choose(false, frame.slots);
        return Ok(());
    }
    if hangs_on_more && out.has_ended {
        return Err(Error::custom(
            "a field is given after one that the record ends before",
        ));
    }
    match branch.choose(branch.test.holds(frame.slots, true), frame.slots) {
        Some(node) => walk_any(node, out, frame, producer),
        None if producer.absent()? => Ok(()),
        None => Err(Error::custom(
            "a value is given for a field that the version or an earlier field leaves out",
        )),
    }
}

fn write_string(
    count: Count,
    kind: &Stringy,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    producer: &mut impl Producer,
) -> Result<()> {
    counted(count, out, frame, |out| {
        let start = out.bytes.len();
        match kind {
            Stringy::Bytes | Stringy::ByteList => producer.bytes(out.bytes)?,
            Stringy::Chars(charset) => out
                .bytes
                .write_bytes(&producer.string()?.encode_as(*charset)?)?,
            Stringy::Enum(names, slot) => {
                let position = names.require("constant", &producer.string()?.to_str()?)?;
                if let Some(slot) = slot {
                    frame.slots[*slot].set(position as i64);
                }
                out.bytes.write_bytes(names[position].as_bytes())?;
            }
        }
        let len = out.bytes.len() - start;
        match count {
            Count::Fixed(fixed) => expect_bytes(fixed as i64, len).map(|()| len),
            _ => Ok(len),
        }
    })
}

/// Writes a value that has a record's end of its own, and returns its size.
fn enclosed(
    item: &Node,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    producer: &mut impl Producer,
) -> Result<usize> {
    let start = out.bytes.len();
    let had_ended = std::mem::take(&mut out.has_ended);
    walk_any(item, out, frame, producer)?;
    out.has_ended = had_ended;
    Ok(out.bytes.len() - start)
}

fn write_compressed(
    count: Count,
    compress: fn(&[u8]) -> Result<Vec<u8>>,
    out: &mut Out<'_>,
    frame: &Frame<'_>,
    write: impl FnOnce(&mut Out<'_>) -> Result<()>,
) -> Result<()> {
    counted(count, out, frame, |out| {
        let start = out.bytes.len();
        write(out)?;
        let stream = compress(&out.bytes[start..])?;
        out.bytes.truncate(start);
        out.bytes.extend_from_slice(&stream);
        // No input can know in advance how long our compressor's stream will be.
        if let Count::Field(slot) = count
            && let Some((origin, integer)) = frame.origins[slot].get()
        {
            let (mut old, mut new) = (Vec::new(), Vec::new());
            integer.write(frame.slots[slot].get(), &mut old)?;
            integer.write(count_as(integer, stream.len())?, &mut new)?;
            if old.len() == new.len() && out.bytes[origin..].starts_with(&old) {
                out.bytes[origin..origin + new.len()].copy_from_slice(&new);
                frame.slots[slot].set(stream.len() as i64);
            }
        }
        Ok(stream.len())
    })
}
