//! Writing records from Rust values.

use std::io::Write;
use std::path::Path;

use writable_core::Writable;
use writable_std::Value;

use super::{Writer, WriterOptions};
use crate::Result;
use crate::sequence_file::Part;

impl Writer {
    /// Starts a file of these types with the default [`WriterOptions`]: block compression with
    /// zlib.
    pub fn create<K: Writable + ?Sized, V: Writable + ?Sized>(
        path: impl AsRef<Path>,
    ) -> Result<Self> {
        WriterOptions::new().types::<K, V>().create(path)
    }
}

impl<W: Write> Writer<W> {
    /// Adds a record. Types that are not those of the header are refused.
    #[inline]
    pub fn append<K: Writable + ?Sized, V: Writable + ?Sized>(
        &mut self,
        key: &K,
        value: &V,
    ) -> Result<()> {
        self.check_types::<K, V>()
            .map_err(|error| self.refuse(error))?;
        self.append_with(|part, encoder, out| match part {
            Part::Key => encoder.encode(key, out),
            Part::Value => encoder.encode(value, out),
        })
    }

    #[inline]
    pub(crate) fn check_types<K: Writable + ?Sized, V: Writable + ?Sized>(&mut self) -> Result<()> {
        self.types.check::<K>(&self.header, Part::Key)?;
        self.types.check::<V>(&self.header, Part::Value)
    }

    /// Adds a record of dynamic values, such as [`read_dynamic`](crate::sequence_file::Reader::read_dynamic)
    /// gives. Each must fit the file's layout, or be a custom value of its class.
    pub fn append_dynamic(&mut self, key: &Value, value: &Value) -> Result<()> {
        self.append_with(|part, encoder, out| {
            encoder.encode_dynamic(if part == Part::Key { key } else { value }, out)
        })
    }
}
