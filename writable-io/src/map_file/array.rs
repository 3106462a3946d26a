//! ArrayFile: a MapFile whose keys are the `LongWritable`s 0, 1, 2, ...

use std::io::{Read, Seek};
use std::path::Path;

use writable_core::{RawOrder, Readable, ReadableOwned, Writable};
use writable_std::LongWritable;

use super::{Reader, Writer};
use crate::Result;
use crate::fs::InputFile;
use crate::sequence_file::{Part, ReaderOptions, WriterOptions, until_error};

const ORDER: RawOrder<LongWritable> = RawOrder::new();

/// Writes an ArrayFile, as a [`Writer`] does.
#[derive(Debug)]
#[must_use = "the ArrayFile does not appear until `finish` succeeds"]
pub struct ArrayWriter(Writer);

impl ArrayWriter {
    /// Starts an ArrayFile of `V`s with the default [`WriterOptions`].
    pub fn create<V: Writable + ?Sized>(path: impl AsRef<Path>) -> Result<Self> {
        Self::create_with(path, &WriterOptions::new().value_type::<V>())
    }

    /// As [`Writer::create_with`]. The options need not give a key type.
    pub fn create_with(path: impl AsRef<Path>, options: &WriterOptions) -> Result<Self> {
        let options = options.clone().key_type::<LongWritable>();
        Writer::create_with(path, ORDER, &options).map(Self)
    }

    /// Adds a value.
    #[inline]
    pub fn append<V: Writable + ?Sized>(&mut self, value: &V) -> Result<()> {
        self.0.append(&key(self.0.records()), value)
    }

    /// Adds an encoded value.
    #[inline]
    pub fn append_raw(&mut self, value: &[u8]) -> Result<()> {
        self.0.append_raw(&self.0.records().to_be_bytes(), value)
    }

    /// Writes what is left, and renames the directory to its final name.
    pub fn finish(self) -> Result<()> {
        self.0.finish()
    }
}

/// Reads an ArrayFile's values by number, as a [`Reader`] does by key.
#[derive(Debug)]
pub struct ArrayReader<R = InputFile>(Reader<R>);

impl ArrayReader {
    /// Opens an ArrayFile.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Reader::open::<LongWritable>(path).map(Self)
    }

    /// Opens an ArrayFile with these options.
    pub fn open_with(path: impl AsRef<Path>, options: &ReaderOptions) -> Result<Self> {
        let mut reader = Reader::open_with(path, ORDER, options)?;
        (reader.searcher.data).check_type::<LongWritable>(Part::Key)?;
        Ok(Self(reader))
    }
}

impl<R: Read + Seek> ArrayReader<R> {
    /// As [`Reader::new`].
    pub fn new(data: R, index: Option<impl Read>) -> Result<Self> {
        Reader::new::<LongWritable>(data, index).map(Self)
    }

    /// The value numbered `number`, from 0, or `None` past the end. The one after it is read next.
    pub fn get<'a, V: Readable<'a>>(&'a mut self, number: u64) -> Result<Option<V>> {
        self.0.get(&key(number))
    }

    /// [`get`](Self::get) on encoded bytes.
    pub fn get_raw(&mut self, number: u64) -> Result<Option<&[u8]>> {
        let record = self.0.get_raw(&key(number).0.to_be_bytes())?;
        Ok(record.map(|(_, value)| value))
    }

    /// Moves so that the value numbered `number` is read next, and says whether there is one.
    pub fn seek(&mut self, number: u64) -> Result<bool> {
        self.0.seek(&key(number))
    }

    /// How many values there are. This reads the last of them, and leaves the reader at the end.
    pub fn count(&mut self) -> Result<u64> {
        let last = self.0.closest_before_raw(&i64::MAX.to_be_bytes())?;
        let number = last.and_then(|(key, _)| key.try_into().ok());
        Ok(number.map_or(0, |key| u64::from_be_bytes(key).saturating_add(1)))
    }

    /// The next value, or `None` at the end.
    #[inline]
    pub fn read<'a, V: Readable<'a>>(&'a mut self) -> Result<Option<V>> {
        Ok(self.0.read::<LongWritable, V>()?.map(|(_, value)| value))
    }

    /// The values that are left, as owned values. The iterator ends after its first error.
    pub fn values<V: ReadableOwned>(&mut self) -> impl Iterator<Item = Result<V>> {
        until_error(move || self.read())
    }
}

/// No file holds enough records to reach the greatest key.
fn key(number: u64) -> LongWritable {
    LongWritable(number.try_into().unwrap_or(i64::MAX))
}
