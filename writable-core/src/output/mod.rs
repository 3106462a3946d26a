//! Where encoded bytes go: Java's `DataOutput`.

mod sinks;

use core::any::Any;

pub use sinks::Stateful;
#[cfg(feature = "std")]
pub use sinks::StreamOutput;

use crate::impls::float::JavaFloat;
use crate::path::Step;
use crate::{Error, ErrorKind, Result, modified_utf8, varint, vint};

/// What some bytes stand for. Only an explanation looks at it.
#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Bool(bool),
    Integer(i64),
    Float(f32),
    Double(f64),
    Length(usize),
    Str(&'a str),
    Bytes,
    Described(&'a str),
}

/// Seals [`Output`], and holds what only this crate calls.
pub trait Sink {
    /// Whether this wants the path of each part, and numbers one at a time.
    const EXPLAINS: bool = false;

    fn put(&mut self, bytes: &[u8], meaning: Meaning<'_>) -> Result<()>;

    /// Like `put`, for bytes whose length varies from call to call.
    #[inline]
    fn put_string(&mut self, bytes: &[u8], meaning: Meaning<'_>) -> Result<()> {
        self.put(bytes, meaning)
    }

    /// A `Text` whose length is one byte.
    #[inline]
    fn put_short_text(&mut self, bytes: &[u8]) -> Result<()> {
        self.put(&[bytes.len() as u8], Meaning::Length(bytes.len()))?;
        self.put(bytes, Meaning::Bytes)
    }

    #[inline]
    fn put_vlong(&mut self, value: i64, meaning: Meaning<'_>) -> Result<()> {
        let (bytes, len) = vint::encode(value);
        self.put(&bytes[..len], meaning)
    }

    fn enter(&mut self, _step: Step) {}

    fn leave(&mut self) {}

    #[inline]
    fn any_state(&mut self) -> Option<&mut dyn Any> {
        None
    }
}

macro_rules! write_integers {
    ($($method:ident($type:ty): $java:literal;)*) => {$(
        #[doc = concat!("`", $java, "`.")]
        #[inline]
        fn $method(&mut self, value: $type) -> Result<()> {
            self.put(&value.to_be_bytes(), Meaning::Integer(value.into()))
        }
    )*};
}

/// A `Vec<u8>` or stream that is being encoded into, with the primitives of Java's `DataOutput`.
pub trait Output: Sink + Sized {
    /// `write(byte[])`: the bytes, with no length.
    #[inline]
    fn write_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.put_string(bytes, Meaning::Bytes)
    }

    /// `writeBoolean`.
    #[inline]
    fn write_bool(&mut self, value: bool) -> Result<()> {
        self.put(&[value.into()], Meaning::Bool(value))
    }

    write_integers! {
        write_u8(u8): "writeByte";
        write_i8(i8): "writeByte";
        write_i16(i16): "writeShort";
        write_u16(u16): "writeChar";
        write_i32(i32): "writeInt";
        write_i64(i64): "writeLong";
    }

    /// `writeFloat`: every NaN is written as Java's canonical NaN.
    #[inline]
    fn write_f32(&mut self, value: f32) -> Result<()> {
        self.put(&value.java_bits().to_be_bytes(), Meaning::Float(value))
    }

    /// `writeDouble`: every NaN is written as Java's canonical NaN.
    #[inline]
    fn write_f64(&mut self, value: f64) -> Result<()> {
        self.put(&value.java_bits().to_be_bytes(), Meaning::Double(value))
    }

    /// `WritableUtils.writeVInt`.
    #[inline]
    fn write_vint(&mut self, value: i32) -> Result<()> {
        self.write_vlong(value.into())
    }

    /// `WritableUtils.writeVLong`.
    #[inline]
    fn write_vlong(&mut self, value: i64) -> Result<()> {
        self.put_vlong(value, Meaning::Integer(value))
    }

    /// `bits` as a [varint]. They stand for `value`, which [`explain`](crate::explain) shows.
    #[inline]
    fn write_varint(&mut self, bits: u64, value: i64) -> Result<()> {
        let (bytes, len) = varint::encode(bits);
        self.put_string(&bytes[..len], Meaning::Integer(value))
    }

    /// A length or count as an `i32`. One that does not fit is an error.
    #[inline]
    fn write_len(&mut self, len: usize) -> Result<()> {
        check_len(len, i32::MAX as usize)?;
        self.put(&(len as i32).to_be_bytes(), Meaning::Length(len))
    }

    /// Like [`write_len`](Self::write_len), but `None` is -1, Java's null.
    #[inline]
    fn write_nullable_len(&mut self, len: Option<usize>) -> Result<()> {
        match len {
            Some(len) => self.write_len(len),
            None => self.write_i32(-1),
        }
    }

    /// A length or count as a vint. One that does not fit is an error.
    #[inline]
    fn write_vint_len(&mut self, len: usize) -> Result<()> {
        #[inline(never)]
        fn write_large(out: &mut impl Sink, len: usize) -> Result<()> {
            check_len(len, i32::MAX as usize)?;
            out.put_vlong(len as i64, Meaning::Length(len))
        }

        if len < 0x80 {
            self.put(&[len as u8], Meaning::Length(len))
        } else {
            write_large(self, len)
        }
    }

    /// The bytes of a `Text`, after their length.
    #[inline]
    fn write_text_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        #[inline(never)]
        fn write_long(out: &mut impl Output, bytes: &[u8]) -> Result<()> {
            out.write_vint_len(bytes.len())?;
            out.write_bytes(bytes)
        }

        if bytes.len() < 0x80 {
            self.put_short_text(bytes)
        } else {
            write_long(self, bytes)
        }
    }

    /// `Text.writeString`.
    #[inline]
    fn write_text(&mut self, text: &str) -> Result<()> {
        self.write_text_bytes(text.as_bytes())
    }

    /// `writeUTF`. More than 65,535 encoded bytes are an error, and nothing is written.
    #[inline]
    fn write_utf(&mut self, text: &str) -> Result<()> {
        let bytes = modified_utf8::encode(text);
        let len = bytes.len();
        check_len(len, u16::MAX.into())?;
        self.put(&(len as u16).to_be_bytes(), Meaning::Length(len))?;
        self.put_string(&bytes, Meaning::Str(text))
    }

    /// Calls `write` on `value`, under a name that errors and [`explain`](crate::explain) show.
    #[inline]
    fn write_field<T>(
        &mut self,
        name: &str,
        value: T,
        write: impl FnOnce(T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        if Self::EXPLAINS {
            self.enter(Step::Field(name.into()));
        }
        if let Err(error) = write(value, self) {
            return Err(error.in_field(name));
        }
        if Self::EXPLAINS {
            self.leave();
        }
        Ok(())
    }

    /// Calls `write` on each element, under its index. It writes no count.
    #[inline]
    fn write_elements<T>(
        &mut self,
        elements: impl IntoIterator<Item = T>,
        mut write: impl FnMut(T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        for (index, element) in elements.into_iter().enumerate() {
            if Self::EXPLAINS {
                self.enter(Step::Element(index));
            }
            write(element, self).map_err(|error| error.in_element(index))?;
            if Self::EXPLAINS {
                self.leave();
            }
        }
        Ok(())
    }

    /// Whether this is the output of [`explain`](crate::explain).
    #[inline]
    fn is_explaining(&self) -> bool {
        Self::EXPLAINS
    }

    /// Like [`write_bytes`](Self::write_bytes), with what [`explain`](crate::explain) should show
    /// as their value.
    #[inline]
    fn write_described(&mut self, bytes: &[u8], description: &str) -> Result<()> {
        self.put_string(bytes, Meaning::Described(description))
    }

    /// The state given to [`append_with_state`](crate::append_with_state), if it is a `T`.
    #[inline]
    fn state<T: Any>(&mut self) -> Option<&mut T> {
        self.any_state()?.downcast_mut()
    }
}

#[inline]
fn check_len(len: usize, max: usize) -> Result<()> {
    if len > max {
        return Err(Error::new(ErrorKind::TooLong { len, max }));
    }
    Ok(())
}
