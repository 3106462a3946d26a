//! Reading records as Rust values.

use std::io::Read;
use std::iter;

use writable_core::{Readable, ReadableOwned, Writable, from_slice_into_with, from_slice_with};

use super::Reader;
use crate::Result;
use crate::sequence_file::Part;

/// Each of these first checks its types against the file's classes and layouts, and fails with
/// [`WrongType`](crate::ErrorKind::WrongType) if they differ.
impl<R: Read> Reader<R> {
    /// The records that are left, as owned values. The iterator ends after its first error.
    pub fn records<K: ReadableOwned, V: ReadableOwned>(
        &mut self,
    ) -> impl Iterator<Item = Result<(K, V)>> {
        until_error(move || self.read())
    }

    /// As [`records`](Self::records), with the reader inside the iterator.
    pub fn into_records<K: ReadableOwned, V: ReadableOwned>(
        mut self,
    ) -> impl Iterator<Item = Result<(K, V)>> {
        until_error(move || self.read())
    }

    /// The keys that are left. No value is decompressed or decoded.
    pub fn keys<K: ReadableOwned>(&mut self) -> impl Iterator<Item = Result<K>> {
        until_error(move || self.read_key())
    }

    /// The next record, or `None` at the end. It may borrow from the reader, as `&str` does.
    #[inline]
    pub fn read<'a, K: Readable<'a>, V: Readable<'a>>(&'a mut self) -> Result<Option<(K, V)>> {
        if !self.advance_as::<K, V>()? {
            return Ok(None);
        }
        Ok(Some((
            self.decode(Part::Key, self.key())?,
            self.decode(Part::Value, self.value())?,
        )))
    }

    /// Reads the next record into `key` and `value`, reusing their allocations. False at the end.
    #[inline]
    pub fn read_into<K: ReadableOwned, V: ReadableOwned>(
        &mut self,
        key: &mut K,
        value: &mut V,
    ) -> Result<bool> {
        if !self.advance_as::<K, V>()? {
            return Ok(false);
        }
        let options = &self.state.decoding;
        from_slice_into_with(key, self.key(), options)
            .map_err(|error| self.locate(Part::Key.blame(error)))?;
        from_slice_into_with(value, self.value(), options)
            .map_err(|error| self.locate(Part::Value.blame(error)))?;
        Ok(true)
    }

    /// The next record's key. Its value is not decompressed unless
    /// [`current_value`](Self::current_value) asks for it.
    #[inline]
    pub fn read_key<'a, K: Readable<'a>>(&'a mut self) -> Result<Option<K>> {
        self.check_type::<K>(Part::Key)?;
        if !self.advance()? {
            return Ok(None);
        }
        self.decode(Part::Key, self.key()).map(Some)
    }

    /// The value of the record that was read last.
    #[inline]
    pub fn current_value<'a, V: Readable<'a>>(&'a mut self) -> Result<V> {
        self.check_type::<V>(Part::Value)?;
        self.load_value()?;
        self.decode(Part::Value, self.value())
    }

    /// The record that was read last.
    #[inline]
    pub(crate) fn current_record<'a, K: Readable<'a>, V: Readable<'a>>(
        &'a mut self,
    ) -> Result<(K, V)> {
        self.check_types::<K, V>()?;
        self.load_value()?;
        Ok((
            self.decode(Part::Key, self.key())?,
            self.decode(Part::Value, self.value())?,
        ))
    }

    pub(crate) fn decoding(&self) -> &writable_core::Options {
        &self.state.decoding
    }

    /// Checks the types without reading a record.
    #[inline]
    pub fn check_types<K: Writable + ?Sized, V: Writable + ?Sized>(&mut self) -> Result<()> {
        self.check_type::<K>(Part::Key)?;
        self.check_type::<V>(Part::Value)
    }

    #[inline]
    pub(crate) fn check_type<T: Writable + ?Sized>(&mut self, part: Part) -> Result<()> {
        let state = &mut self.state;
        state
            .types
            .check::<T>(&state.header, part)
            .map_err(|error| error.at(state.path.as_deref(), None, None))
    }

    #[inline]
    fn advance_as<K: Writable, V: Writable>(&mut self) -> Result<bool> {
        self.check_types::<K, V>()?;
        self.advance_with_value()
    }

    #[inline]
    fn decode<'a, T: Readable<'a>>(&self, part: Part, bytes: &'a [u8]) -> Result<T> {
        from_slice_with(bytes, &self.state.decoding).map_err(|error| self.locate(part.blame(error)))
    }
}

/// Damage repeats if it is read again, and a loop that logs errors must not spin on it.
pub(crate) fn until_error<T>(
    mut read: impl FnMut() -> Result<Option<T>>,
) -> impl Iterator<Item = Result<T>> {
    let mut failed = false;
    iter::from_fn(move || {
        if failed {
            None
        } else {
            read().inspect_err(|_| failed = true).transpose()
        }
    })
}
