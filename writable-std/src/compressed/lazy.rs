//! `CompressedWritable`.

use std::fmt;
use std::sync::OnceLock;

use writable_core::layout::{NoLayout, Scope};
use writable_core::{
    Allowance, Input, Layout, Output, Readable, ReadableOwned, Result, SliceInput, Writable, to_vec,
};

use super::zlib::{self, Format};
use crate::ClassTable;

/// A value that is stored as an `i32` length and a zlib stream, and decompressed on first use.
///
/// Until it is changed, it encodes as the bytes that it was read from, so copying a record need not
/// compress or decompress. The exception is a value that holds a map, which a file's [`ClassTable`]
/// has to inspect.
///
/// Damage inside it shows when it is decompressed. That happens under the limits of the record that
/// it was read from, which all the compressed values in that record share.
///
/// Java's class is abstract: wrap this in a newtype that names the subclass.
///
/// ```
/// use writable_core::{from_slice, to_vec};
/// use writable_std::CompressedWritable;
///
/// let bytes = to_vec(&CompressedWritable::new("ha".repeat(1000)))?;
/// assert!(bytes.len() < 100);
///
/// let page: CompressedWritable<String> = from_slice(&bytes)?;
/// assert_eq!(page.get()?.len(), 2000);
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Clone)]
pub struct CompressedWritable<T> {
    /// The length and the stream. At least one of this and `value` is set.
    encoded: OnceLock<Vec<u8>>,
    value: OnceLock<T>,
    /// Set by decoding. The function is kept so that encoding needs no more of `T` than `Writable`.
    reading: Option<(Allowance, Decompress<T>)>,
}

type Decompress<T> = fn(&Allowance, &[u8]) -> Result<T>;

fn decompress<T: ReadableOwned>(allowance: &Allowance, encoded: &[u8]) -> Result<T> {
    allowance.read(encoded, |input| {
        super::read(input, |input| T::decode(input))
    })
}

impl<T> CompressedWritable<T> {
    /// Wraps a value, which is compressed when it is first encoded.
    pub fn new(value: T) -> Self {
        Self {
            encoded: OnceLock::new(),
            value: value.into(),
            reading: None,
        }
    }

    /// Whether the value is at hand without decompressing anything.
    pub fn is_expanded(&self) -> bool {
        self.value.get().is_some()
    }

    fn decompress(&self) -> Result<T> {
        let was_read = self.reading.as_ref().zip(self.encoded.get());
        let ((allowance, decompress), encoded) = was_read.expect("there are bytes or a value");
        decompress(allowance, encoded)
    }
}

impl<T: ReadableOwned> CompressedWritable<T> {
    /// The value, which the first call decompresses.
    pub fn get(&self) -> Result<&T> {
        if let Some(value) = self.value.get() {
            return Ok(value);
        }
        let value = self.decompress()?;
        Ok(self.value.get_or_init(|| value))
    }

    /// The value, to change. It will be compressed anew.
    pub fn get_mut(&mut self) -> Result<&mut T> {
        self.get()?;
        self.encoded.take();
        Ok(self.value.get_mut().expect("`get` has set the value"))
    }

    /// The value.
    pub fn into_inner(mut self) -> Result<T> {
        self.value.take().map_or_else(|| self.decompress(), Ok)
    }
}

impl<T: Writable> Writable for CompressedWritable<T> {
    const MIN_LEN: usize = 4;

    fn encode<O: Output>(&self, out: &mut O) -> Result<()> {
        if out
            .state::<ClassTable>()
            .is_some_and(ClassTable::may_concern::<T>)
        {
            return self.encode_with_table(out);
        }
        self.encode_alone(out)
    }

    fn layout(scope: &mut Scope) -> Result<Layout, NoLayout> {
        scope.mark_unordered::<Self>();
        Ok(Layout::Compressed(Box::new(T::layout(scope)?)))
    }
}

impl<T: Writable> CompressedWritable<T> {
    /// A map inside may need new class ids, and only decompressing the value shows whether it does.
    fn encode_with_table(&self, out: &mut impl Output) -> Result<()> {
        let decompressed;
        let value = match self.value.get() {
            Some(value) => value,
            None => {
                decompressed = self.decompress()?;
                &decompressed
            }
        };
        let plain = super::encode_fields(out, value)?;
        if self.encoded.get().is_some() && plain == to_vec(value)? {
            return self.encode_alone(out);
        }
        super::write(out, &plain)
    }

    fn encode_alone(&self, out: &mut impl Output) -> Result<()> {
        let encoded = match (self.encoded.get(), self.value.get()) {
            (Some(encoded), _) => encoded,
            (None, value) => {
                let plain = to_vec(value.expect("there are bytes or a value"))?;
                let encoded = zlib::compress(Format::Zlib, &plain, to_vec)?;
                self.encoded.get_or_init(|| encoded)
            }
        };
        encoded[size_of::<i32>()..].encode(out)
    }
}

impl<'de, T: ReadableOwned> Readable<'de> for CompressedWritable<T> {
    fn decode<I: Input<'de>>(input: &mut I) -> Result<Self> {
        let mut compressed = Self {
            encoded: OnceLock::new(),
            value: OnceLock::new(),
            reading: None,
        };
        compressed.decode_into(input)?;
        Ok(compressed)
    }

    fn decode_into<I: Input<'de>>(&mut self, input: &mut I) -> Result<()> {
        let len = input.read_len()?;
        let stream = input.read_bytes(len)?;
        let mut encoded = self.encoded.take().unwrap_or_default();
        encoded.clear();
        encoded.extend((len as i32).to_be_bytes());
        encoded.extend_from_slice(stream);
        self.encoded = encoded.into();
        self.value.take();
        self.reading = Some((input.allowance(), decompress));
        Ok(())
    }

    fn skip(input: &mut SliceInput<'de, '_>) -> Result<()> {
        Vec::<u8>::skip(input)
    }
}

impl<T> From<T> for CompressedWritable<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Default> Default for CompressedWritable<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

/// Compares the values, decompressing them. Damaged ones are equal if their bytes are.
impl<T: ReadableOwned + PartialEq> PartialEq for CompressedWritable<T> {
    fn eq(&self, other: &Self) -> bool {
        match (self.get(), other.get()) {
            (Ok(a), Ok(b)) => a == b,
            (Err(_), Err(_)) => self.encoded == other.encoded,
            _ => false,
        }
    }
}

impl<T: ReadableOwned + Eq> Eq for CompressedWritable<T> {}

/// Shows the value only if it is decompressed already.
impl<T: fmt::Debug> fmt::Debug for CompressedWritable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value.get() {
            Some(value) => f.debug_tuple("CompressedWritable").field(value).finish(),
            None => f.write_str("CompressedWritable(..)"),
        }
    }
}
