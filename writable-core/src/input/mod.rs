//! Where encoded bytes come from: Java's `DataInput`.

#[cfg(feature = "std")]
mod allowance;
mod dynamic;
mod expansion;
mod slice;
#[cfg(feature = "std")]
mod stream;

use alloc::borrow::Cow;
use alloc::vec::Vec;

use byteorder::{BigEndian, ByteOrder};

#[cfg(feature = "std")]
pub use allowance::Allowance;
pub use dynamic::{Decoder, DynDecoder};
pub use slice::{Cursor, SliceInput};
#[cfg(feature = "std")]
pub use stream::StreamInput;

use crate::{Error, ErrorKind, Options, Result, modified_utf8, utf8};

/// What one value has used of its limits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    depth: usize,
    empty_elements: usize,
    /// The bytes that its compressed parts have decompressed to.
    expanded: usize,
    /// The memory of the dynamic values built from it.
    memory: usize,
    /// The bytes are the front of a stream, so their end is not the record's.
    is_partial: bool,
    #[cfg(feature = "std")]
    deferral: allowance::Deferral,
}

/// Seals [`Input`], and holds what only this crate calls.
pub trait InputState {
    fn usage(&mut self) -> &mut Usage;

    /// Fails if `len` more bytes cannot be there.
    fn require(&self, len: usize) -> Result<()>;

    /// How many more bytes are known to be there.
    fn known_len(&self) -> usize;

    /// Runs a loop of small reads. A slice input runs it on a copy of itself, which can stay in
    /// registers.
    #[inline(always)]
    fn in_registers<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        read(self)
    }

    /// See [`Input::read_vint_len`].
    fn vint_len(&mut self) -> Result<usize>;
}

macro_rules! read_numbers {
    ($($method:ident -> $type:ty: $java:literal;)*) => {$(
        #[doc = concat!("`", $java, "`.")]
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(&mut self) -> Result<$type> {
            self.read_bytes(size_of::<$type>()).map(BigEndian::$method)
        }
    )*};
}

/// A slice or stream that is being decoded, with the primitives of Java's `DataInput`.
///
/// It carries the offset and the [`Options`]. No length that it reads is trusted: memory grows
/// only with bytes that are really there.
pub trait Input<'de>: InputState + Sized {
    /// `readFully`: the next `len` bytes.
    fn read_bytes(&mut self, len: usize) -> Result<&[u8]>;

    /// The next `len` bytes, borrowed from the input for `'de`. This fails on a stream.
    fn read_borrowed(&mut self, len: usize) -> Result<&'de [u8]>;

    /// `WritableUtils.readVLong`.
    fn read_vlong(&mut self) -> Result<i64>;

    /// Reads a value whose decoder was chosen at run time.
    fn read_dyn<V>(&mut self, decoder: &dyn DynDecoder<V>) -> Result<V>;

    /// Runs `read`, and appends the bytes that it consumed to `bytes`.
    fn capture(
        &mut self,
        bytes: &mut Vec<u8>,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()>;

    /// Runs `read`, which needs a slice, on the bytes ahead. On a stream, `read` is retried with
    /// more bytes each time that it runs out.
    fn read_as_slice<T>(&mut self, read: impl FnMut(&mut Cursor<'_>) -> Result<T>) -> Result<T>;

    /// How many bytes of the record are left. A stream cannot tell, so there it is an error.
    fn remaining(&self) -> Result<usize>;

    /// How many bytes have been read.
    fn offset(&self) -> usize;

    /// The limits and context.
    fn options(&self) -> &Options;

    /// The next `N` bytes.
    #[inline]
    fn read_array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.read_bytes(N)?);
        Ok(array)
    }

    /// `readUnsignedByte`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_u8(&mut self) -> Result<u8> {
        self.read_bytes(1).map(|bytes| bytes[0])
    }

    /// `readByte`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_i8(&mut self) -> Result<i8> {
        self.read_u8().map(u8::cast_signed)
    }

    /// `readBoolean`: any byte but zero is true.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_bool(&mut self) -> Result<bool> {
        self.read_u8().map(|byte| byte != 0)
    }

    read_numbers! {
        read_i16 -> i16: "readShort";
        read_u16 -> u16: "readChar";
        read_i32 -> i32: "readInt";
        read_i64 -> i64: "readLong";
        read_f32 -> f32: "readFloat";
        read_f64 -> f64: "readDouble";
    }

    /// `WritableUtils.readVInt`: a number beyond `i32` is an error.
    #[inline]
    fn read_vint(&mut self) -> Result<i32> {
        let offset = self.offset();
        narrow(self.read_vlong()?, offset)
    }

    /// A length or count written as an `i32`. A negative one is an error.
    #[inline]
    fn read_len(&mut self) -> Result<usize> {
        let offset = self.offset();
        non_negative(self.read_i32()?, offset)
    }

    /// Like [`read_len`](Self::read_len), but -1 is Java's null.
    #[inline]
    fn read_nullable_len(&mut self) -> Result<Option<usize>> {
        let offset = self.offset();
        match self.read_i32()? {
            -1 => Ok(None),
            len => non_negative(len, offset).map(Some),
        }
    }

    /// A length or count written as a vint. A negative one is an error.
    #[inline(always)]
    fn read_vint_len(&mut self) -> Result<usize> {
        self.vint_len()
    }

    /// The next `len` bytes, which must be UTF-8.
    #[inline(always)]
    fn read_str(&mut self, len: usize) -> Result<&str> {
        let offset = self.offset();
        utf8::to_str(self.read_bytes(len)?, offset)
    }

    /// The bytes of a `Text`, unchecked.
    #[inline(always)]
    fn read_text_bytes(&mut self) -> Result<&[u8]> {
        let len = self.read_vint_len()?;
        self.read_bytes(len)
    }

    /// `Text.readString`, except that invalid UTF-8 is an error.
    #[inline(always)]
    fn read_text(&mut self) -> Result<&str> {
        let len = self.read_vint_len()?;
        self.read_str(len)
    }

    /// `readUTF`.
    #[inline]
    fn read_utf(&mut self) -> Result<Cow<'_, str>> {
        let len = self.read_u16()?;
        let offset = self.offset();
        modified_utf8::decode(self.read_bytes(len.into())?, offset)
    }

    /// Runs `read` one level of nesting deeper. A recursive type must read its contents through
    /// this, so that the limit on depth applies.
    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let limit = self.options().max_depth;
        if self.usage().depth >= limit {
            return Err(Error::new(ErrorKind::TooDeep(limit)).at(self.offset()));
        }
        self.usage().depth += 1;
        let result = read(self);
        self.usage().depth -= 1;
        result
    }

    /// Calls `read` with each index of a collection whose elements take at least `min_len` bytes
    /// each. It refuses a count that is too large for the input, enforces the limits, and puts the
    /// index into errors.
    #[inline]
    fn read_elements(
        &mut self,
        count: usize,
        min_len: usize,
        mut read: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        if count == 0 {
            return Ok(());
        }
        self.require(count.saturating_mul(min_len))?;
        self.nested(|input| {
            let start = input.offset();
            for index in 0..count {
                read(input, index).map_err(|error| error.in_element(index))?;
                // If the first element took no bytes, the others read at the same place and take
                // none either.
                if min_len == 0 && index == 0 && input.offset() == start {
                    input.count_empty_elements(count)?;
                }
            }
            Ok(())
        })
    }

    /// Like [`read_elements`](Self::read_elements), for a caller that keeps nothing. Elements that
    /// occupy no bytes then take no time, however many they are.
    #[inline]
    fn skip_elements(
        &mut self,
        count: usize,
        min_len: usize,
        mut skip: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if min_len > 0 || count == 0 {
            return self.read_elements(count, min_len, |input, _| skip(input));
        }
        self.nested(|input| {
            let start = input.offset();
            for index in 0..count {
                let before = input.usage().empty_elements;
                skip(input).map_err(|error| error.in_element(index))?;
                if input.offset() == start {
                    // Every other element holds as many empty elements as this one.
                    let inside = input.usage().empty_elements - before;
                    return input.count_empty_elements(
                        inside.saturating_mul(count - 1).saturating_add(count),
                    );
                }
            }
            Ok(())
        })
    }

    /// Counts elements that occupy no bytes against [`Options::max_empty_elements`].
    #[inline]
    fn count_empty_elements(&mut self, count: usize) -> Result<()> {
        let limit = self.options().max_empty_elements;
        let total = self.usage().empty_elements.saturating_add(count);
        if total > limit {
            return Err(Error::new(ErrorKind::TooManyEmptyElements(limit)).at(self.offset()));
        }
        self.usage().empty_elements = total;
        Ok(())
    }

    /// Counts the memory for `count` dynamic values of type `T` against
    /// [`Options::max_value_memory`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn count_memory<T>(&mut self, count: usize) -> Result<()> {
        let limit = self.options().max_value_memory;
        let total = (self.usage().memory).saturating_add(count.saturating_mul(size_of::<T>()));
        if total > limit {
            return Err(Error::new(ErrorKind::TooMuchMemory(limit)).at(self.offset()));
        }
        self.usage().memory = total;
        Ok(())
    }

    /// A handle on this value's limits, for a compressed part that will be decompressed later.
    #[cfg(feature = "std")]
    fn allowance(&mut self) -> Allowance {
        let options = self.options().clone();
        Allowance::new(self.usage(), options)
    }

    /// How many more bytes the compressed parts of this value may decompress to, in all.
    fn expansion_limit(&mut self) -> usize {
        let expanded = self.usage().expanded;
        self.options().max_record_len.saturating_sub(expanded)
    }

    /// Reads all of `bytes`, which a part of this value decompressed to. They, and what `read` finds
    /// in them, count against this value's limits.
    fn read_expanded<'e, T>(
        &mut self,
        bytes: &'e [u8],
        read: impl FnOnce(&mut SliceInput<'e, '_>) -> Result<T>,
    ) -> Result<T> {
        expansion::read(self, bytes, read)
    }

    /// How many `T` it is safe to make room for, when the input claims to hold `count`.
    #[inline]
    fn capacity_for<T>(&self, count: usize) -> usize {
        // Every level of nesting may claim the same bytes, hence a fixed cap as well.
        const MAX_BYTES: usize = 64 << 10;
        count
            .min(self.known_len())
            .min(MAX_BYTES / size_of::<T>().max(1))
    }
}

/// Runs `read`, which makes a `T` on the stack. A large one counts as more levels of nesting, so
/// that the default limit keeps a recursive type within a thread's 2 MiB.
#[inline(always)]
pub(crate) fn with_stack_for<'de, T, I: Input<'de>, R>(
    input: &mut I,
    read: impl FnOnce(&mut I) -> R,
) -> R {
    const BYTES_PER_LEVEL: usize = 1 << 10;
    // The cap leaves some levels free, so that even a very large value can hold lists.
    const MAX_LEVELS: usize = 64;
    let levels = (size_of::<T>() / BYTES_PER_LEVEL).min(MAX_LEVELS);
    input.usage().depth += levels;
    let result = read(input);
    input.usage().depth -= levels;
    result
}

/// A vlong that stood at `offset`, as a length.
#[inline]
fn to_len(value: i64, offset: usize) -> Result<usize> {
    non_negative(narrow(value, offset)?, offset)
}

#[inline]
fn narrow(value: i64, offset: usize) -> Result<i32> {
    i32::try_from(value).map_err(|_| Error::new(ErrorKind::VIntOutOfRange(value)).at(offset))
}

#[inline]
fn non_negative(len: i32, offset: usize) -> Result<usize> {
    usize::try_from(len).map_err(|_| Error::new(ErrorKind::NegativeLength(len)).at(offset))
}
