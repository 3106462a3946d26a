//! How many elements or bytes there are.

use writable_core::layout::Integer;
use writable_core::{Cursor, Error, ErrorKind, Input, Result};

use super::{Slot, Slots};

/// Where a count comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    Prefix(Integer),
    Nullable(Integer),
    Fixed(usize),
    Field(Slot),
    Rest,
    While,
    Until(u8),
}

/// What a [`Count`] has said.
#[derive(Clone, Copy)]
pub(crate) enum Len {
    Known(usize),
    Rest,
    While,
    Until(u8),
}

impl Len {
    /// The count, if `input` could hold so many elements of at least `min_len` bytes, and else 0.
    #[inline]
    pub fn plausible(self, min_len: usize, input: &Cursor<'_>) -> usize {
        match self {
            Self::Known(len) if len.saturating_mul(min_len.max(1)) <= input.rest().len() => len,
            _ => 0,
        }
    }
}

impl Count {
    pub const INT: Self = Self::Prefix(Integer::Int);

    pub fn is_nullable(self) -> bool {
        matches!(self, Self::Nullable(_))
    }

    /// The bytes of the count itself, at the least.
    pub fn min_len(self) -> usize {
        match self {
            Self::Prefix(integer) | Self::Nullable(integer) => integer.min_len(),
            Self::While | Self::Until(_) => 1,
            Self::Fixed(_) | Self::Field(_) | Self::Rest => 0,
        }
    }

    /// Reads a count of elements. `None` is null.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read(self, input: &mut Cursor<'_>, slots: &Slots) -> Result<Option<Len>> {
        let offset = input.offset();
        let count = match self {
            Self::Prefix(Integer::Int) => return Ok(Some(Len::Known(input.read_len()?))),
            Self::Prefix(Integer::VInt) => return Ok(Some(Len::Known(input.read_vint_len()?))),
            Self::Prefix(integer) | Self::Nullable(integer) => integer.widen(integer.read(input)?),
            Self::Field(slot) => slots[slot].get().into(),
            Self::Fixed(count) => return Ok(Some(Len::Known(count))),
            Self::Rest => return input.remaining().map(|_| Some(Len::Rest)),
            Self::While => return Ok(Some(Len::While)),
            Self::Until(byte) => return Ok(Some(Len::Until(byte))),
        };
        match usize::try_from(count) {
            Ok(count) => Ok(Some(Len::Known(count))),
            Err(_) if count == -1 && self.is_nullable() => Ok(None),
            Err(_) => {
                let shown = i32::try_from(count).unwrap_or(i32::MIN);
                Err(Error::new(ErrorKind::NegativeLength(shown)).at(offset))
            }
        }
    }

    /// Reads a count of bytes. `None` is null.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_size(self, input: &mut Cursor<'_>, slots: &Slots) -> Result<Option<usize>> {
        Ok(self.read(input, slots)?.map(|len| match len {
            Len::Known(len) => len,
            // The compiler lets bytes have neither `while` nor `until`.
            Len::Rest | Len::While | Len::Until(_) => input.rest().len(),
        }))
    }

    /// Reads a count of bytes, and the bytes.
    #[inline]
    pub fn read_bytes<'de>(
        self,
        input: &mut Cursor<'de>,
        slots: &Slots,
    ) -> Result<Option<&'de [u8]>> {
        let len = self.read_size(input, slots)?;
        len.map(|len| input.read_borrowed(len)).transpose()
    }
}

/// What a list or map repeats by.
#[derive(Debug)]
pub(crate) struct Repeat {
    pub count: Count,
    /// The least size of an element.
    pub min_len: usize,
    /// The running sums that start anew with each list.
    pub sums: Vec<Slot>,
    /// It is `array<T;N>` of elements that always or never have bytes. As in a derived type, that
    /// is no level of nesting, and [`Op::Empty`](super::Op::Empty) charges for empty elements.
    pub is_flat: bool,
}

impl Repeat {
    #[inline]
    pub fn start(&self, slots: &Slots) {
        self.sums.iter().for_each(|&sum| slots[sum].set(0));
    }

    /// Calls `read` for each element, with the checks that derived code makes. Under `SKIPS`, one
    /// element that has no bytes stands for them all.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn each<'de, const SKIPS: bool>(
        &self,
        len: Len,
        input: &mut Cursor<'de>,
        slots: &Slots,
        mut read: impl FnMut(&mut Cursor<'de>, usize) -> Result<()>,
    ) -> Result<()> {
        self.start(slots);
        match len {
            Len::Known(count) if self.is_flat => (0..count)
                .try_for_each(|index| read(input, index).map_err(|error| error.in_element(index))),
            Len::Known(count) if SKIPS && self.min_len == 0 => {
                input.skip_elements(count, 0, |x| read(x, 0))
            }
            Len::Known(count) => input.read_elements(count, self.min_len, read),
            _ => uncounted(len, input, &mut read),
        }
    }
}

fn uncounted<'de>(
    len: Len,
    input: &mut Cursor<'de>,
    read: &mut dyn FnMut(&mut Cursor<'de>, usize) -> Result<()>,
) -> Result<()> {
    let has_next = |input: &mut Cursor<'de>| match len {
        Len::While => input.read_bool(),
        Len::Until(end) if input.rest().first().is_some_and(|&next| next != end) => Ok(true),
        Len::Until(_) => input.read_u8().map(|_| false),
        Len::Rest | Len::Known(_) => Ok(!input.rest().is_empty()),
    };
    for index in 0.. {
        let start = input.offset();
        if !has_next(input)? {
            break;
        }
        (input.nested(|input| read(input, index))).map_err(|error| error.in_element(index))?;
        if input.offset() == start {
            return Err(Error::custom("a list of elements with no bytes never ends").at(start));
        }
    }
    Ok(())
}
