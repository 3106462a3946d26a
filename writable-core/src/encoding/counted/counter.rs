//! The ways to tell how many elements or bytes there are.

use core::cmp::Ordering;
use core::marker::PhantomData;

use crate::encoding::Prefix;
use crate::layout::Count;
use crate::{Cursor, Error, ErrorKind, Input, Layout, Output, Result, SliceInput, SortKey};

/// Reads and writes the count of a list or map.
pub trait Counter: Copy {
    const MIN_LEN: usize;

    /// Whether each element has a boolean in front, so that bytes are not one run.
    const HAS_FLAGS: bool = false;

    /// Writes what comes before the first of `len` elements.
    fn write(self, len: usize, out: &mut impl Output) -> Result<()>;

    fn read<'de>(self, input: &mut impl Input<'de>) -> Result<Extent>;

    /// `layout`, with this count.
    fn describe(layout: Layout) -> Layout;

    /// Writes the count and the elements.
    #[inline]
    fn write_each<T, O: Output>(
        self,
        elements: impl ExactSizeIterator<Item = T>,
        out: &mut O,
        mut write: impl FnMut(T, &mut O) -> Result<()>,
    ) -> Result<()> {
        self.write(elements.len(), out)?;
        out.write_elements(elements, |element, out| {
            if Self::HAS_FLAGS {
                out.write_bool(true)?;
            }
            write(element, out)
        })?;
        if Self::HAS_FLAGS {
            out.write_bool(false)?;
        }
        Ok(())
    }
}

/// A counter that can also give the length of a run of bytes.
#[diagnostic::on_unimplemented(message = "`While` takes a list or a map, not a string or `&[u8]`")]
pub trait Length: Counter {
    fn read_len<'de>(self, input: &mut impl Input<'de>) -> Result<usize>;
}

/// A number of the form `P`, in front.
pub struct Leading<P>(PhantomData<fn() -> P>);

impl<P> Leading<P> {
    pub const NEW: Self = Self(PhantomData);
}

impl<P> Clone for Leading<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Leading<P> {}

impl<P: Prefix> Counter for Leading<P> {
    const MIN_LEN: usize = P::INTEGER.min_len();

    #[inline]
    fn write(self, len: usize, out: &mut impl Output) -> Result<()> {
        let max = (*P::INTEGER.range().end()).min(i32::MAX.into()) as usize;
        if len > max {
            return Err(Error::new(ErrorKind::TooLong { len, max }));
        }
        P::INTEGER.write(len as i64, out)
    }

    #[inline(always)]
    fn read<'de>(self, input: &mut impl Input<'de>) -> Result<Extent> {
        self.read_len(input).map(Extent::Elements)
    }

    fn describe(layout: Layout) -> Layout {
        layout.counted(Count::Prefix(P::INTEGER))
    }
}

impl<P: Prefix> Length for Leading<P> {
    #[inline]
    fn read_len<'de>(self, input: &mut impl Input<'de>) -> Result<usize> {
        let offset = input.offset();
        Held(P::INTEGER.read(input)?).to_len(offset)
    }
}

/// A count that has been read already, or is written elsewhere.
#[derive(Clone, Copy)]
pub struct Held(pub i64);

impl Held {
    #[inline]
    pub(super) fn to_len(self, offset: usize) -> Result<usize> {
        let kind = match i32::try_from(self.0) {
            Ok(len @ 0..) => return Ok(len as usize),
            Ok(len) => ErrorKind::NegativeLength(len),
            Err(_) => ErrorKind::OutOfRange {
                found: self.0.into(),
                least: 0,
                most: i32::MAX.into(),
            },
        };
        Err(Error::new(kind).at(offset))
    }
}

impl Counter for Held {
    const MIN_LEN: usize = 0;

    #[inline]
    fn write(self, found: usize, _: &mut impl Output) -> Result<()> {
        match self.0 {
            expected if expected == found as i64 => Ok(()),
            expected => Err(Error::new(ErrorKind::CountMismatch { expected, found })),
        }
    }

    #[inline(always)]
    fn read<'de>(self, input: &mut impl Input<'de>) -> Result<Extent> {
        self.read_len(input).map(Extent::Elements)
    }

    /// Only the derive knows the name of the field.
    fn describe(layout: Layout) -> Layout {
        layout
    }
}

impl Length for Held {
    #[inline]
    fn read_len<'de>(self, input: &mut impl Input<'de>) -> Result<usize> {
        self.to_len(input.offset())
    }
}

/// The end of the record.
#[derive(Clone, Copy)]
pub struct RecordEnd;

impl RecordEnd {
    pub const NEW: Self = Self;
}

impl Counter for RecordEnd {
    const MIN_LEN: usize = 0;

    #[inline]
    fn write(self, _: usize, _: &mut impl Output) -> Result<()> {
        Ok(())
    }

    #[inline(always)]
    fn read<'de>(self, _: &mut impl Input<'de>) -> Result<Extent> {
        Ok(Extent::Record)
    }

    fn describe(layout: Layout) -> Layout {
        layout.counted(Count::Rest)
    }
}

impl Length for RecordEnd {
    #[inline]
    fn read_len<'de>(self, input: &mut impl Input<'de>) -> Result<usize> {
        input.remaining()
    }
}

/// A boolean before each element, and after the last.
#[derive(Clone, Copy)]
pub struct Flags;

impl Flags {
    pub const NEW: Self = Self;
}

impl Counter for Flags {
    const MIN_LEN: usize = 1;
    const HAS_FLAGS: bool = true;

    #[inline]
    fn write(self, _: usize, _: &mut impl Output) -> Result<()> {
        Ok(())
    }

    #[inline(always)]
    fn read<'de>(self, _: &mut impl Input<'de>) -> Result<Extent> {
        Ok(Extent::Flagged)
    }

    fn describe(layout: Layout) -> Layout {
        layout.counted(Count::While)
    }
}

/// How far the elements ahead go.
#[derive(Clone, Copy)]
pub enum Extent {
    Elements(usize),
    Record,
    Flagged,
}

impl Extent {
    /// The number of elements, if it is known ahead.
    #[inline]
    pub fn len<'de>(self, are_bytes: bool, input: &impl Input<'de>) -> Result<Option<usize>> {
        match self {
            Self::Elements(count) => Ok(Some(count)),
            Self::Record if are_bytes => input.remaining().map(Some),
            Self::Record | Self::Flagged => Ok(None),
        }
    }

    #[inline]
    fn has<'de>(self, index: usize, input: &mut impl Input<'de>) -> Result<bool> {
        match self {
            Self::Elements(count) => Ok(index < count),
            Self::Record => Ok(input.remaining()? > 0),
            Self::Flagged => input.read_bool(),
        }
    }

    /// Refuses an element that occupies no bytes, since the loop would never reach the record's
    /// end.
    #[inline]
    fn check_progress<'de>(start: usize, input: &impl Input<'de>) -> Result<()> {
        if input.offset() == start {
            return Err(Error::new(ErrorKind::TrailingBytes(input.remaining()?)).at(start));
        }
        Ok(())
    }

    /// [`Input::read_elements`], for any extent. A counter has one kind of extent, so inlining
    /// leaves one loop, into which `read` is inlined in turn.
    #[inline(always)]
    pub fn read_each<'de, I: Input<'de>>(
        self,
        input: &mut I,
        min_len: usize,
        mut read: impl FnMut(&mut I, usize) -> Result<()>,
    ) -> Result<()> {
        if let Self::Elements(count) = self {
            return input.in_registers(|input| input.read_elements(count, min_len, read));
        }
        input.nested(|input| {
            let (mut index, mut start) = (0, input.offset());
            while self.has(index, input)? {
                read(input, index).map_err(|error| error.in_element(index))?;
                Self::check_progress(start, input)?;
                (index, start) = (index + 1, input.offset());
            }
            Ok(())
        })
    }

    /// `skip_elements`, for any extent.
    #[inline]
    pub fn skip_each<'de, 'o>(
        self,
        input: &mut SliceInput<'de, 'o>,
        min_len: usize,
        mut skip: impl FnMut(&mut SliceInput<'de, 'o>) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::Elements(count) => input.skip_elements(count, min_len, skip),
            _ => self.read_each(input, min_len, |input, _| skip(input)),
        }
    }

    /// [`Cursor::compare_elements`], for any two extents of one counter.
    #[inline]
    pub fn compare_each<'a, 'b>(
        extents: [Self; 2],
        a: &mut Cursor<'a>,
        b: &mut Cursor<'b>,
        min_len: usize,
        mut compare: impl FnMut(&mut Cursor<'a>, &mut Cursor<'b>) -> Result<Ordering>,
    ) -> Result<Ordering> {
        if let [Self::Elements(of_a), Self::Elements(of_b)] = extents {
            return a.compare_elements(b, (of_a, of_b), min_len, compare);
        }
        a.nested(|a| {
            let mut index = 0;
            loop {
                let start = a.offset();
                match (extents[0].has(index, a)?, extents[1].has(index, b)?) {
                    (true, true) => {}
                    (in_a, in_b) => return Ok(in_a.cmp(&in_b)),
                }
                match compare(a, b).map_err(|error| error.in_element(index))? {
                    Ordering::Equal => Self::check_progress(start, a)?,
                    order => return Ok(order),
                }
                index += 1;
            }
        })
    }

    /// [`SortKey::push_elements`], for any extent.
    #[inline]
    pub fn push_each<'c, 'k>(
        self,
        cursor: &mut Cursor<'c>,
        key: &mut SortKey<'k>,
        min_len: usize,
        mut push: impl FnMut(&mut Cursor<'c>, &mut SortKey<'k>) -> Result<()>,
    ) -> Result<()> {
        if let Self::Elements(count) = self {
            return key.push_elements(cursor, count, min_len, push);
        }
        self.read_each(cursor, min_len, |cursor, _| {
            key.push_u8(1);
            push(cursor, key)
        })?;
        key.push_u8(0);
        Ok(())
    }
}
