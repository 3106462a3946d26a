//! SetFile: a MapFile whose values are `NullWritable`.

use std::io::{Read, Seek};
use std::path::Path;

use writable_core::{KeyOrder, RawComparator, RawOrder, Readable, ReadableOwned, Writable};
use writable_std::NullWritable;

use super::{Reader, Writer};
use crate::Result;
use crate::fs::InputFile;
use crate::sequence_file::{ReaderOptions, WriterOptions, until_error};

/// Writes a SetFile from keys that never decrease, as a [`Writer`] does. Like Hadoop's, it keeps a
/// key that is given twice.
#[derive(Debug)]
#[must_use = "the SetFile does not appear until `finish` succeeds"]
pub struct SetWriter(Writer);

impl SetWriter {
    /// Starts a SetFile of `K`s with the default [`WriterOptions`].
    pub fn create<K: RawComparator + ?Sized + 'static>(path: impl AsRef<Path>) -> Result<Self> {
        let options = WriterOptions::new().key_type::<K>();
        Self::create_with(path, RawOrder::<K>::new(), &options)
    }

    /// As [`Writer::create_with`]. The options need not give a value type.
    pub fn create_with(
        path: impl AsRef<Path>,
        order: impl KeyOrder + Send + Sync + 'static,
        options: &WriterOptions,
    ) -> Result<Self> {
        let options = options.clone().value_type::<NullWritable>();
        Writer::create_with(path, order, &options).map(Self)
    }

    /// Adds a key.
    #[inline]
    pub fn append<K: Writable + ?Sized>(&mut self, key: &K) -> Result<()> {
        self.0.append(key, &NullWritable)
    }

    /// Adds an encoded key.
    #[inline]
    pub fn append_raw(&mut self, key: &[u8]) -> Result<()> {
        self.0.append_raw(key, &[])
    }

    /// Writes what is left, and renames the directory to its final name.
    pub fn finish(self) -> Result<()> {
        self.0.finish()
    }
}

/// Looks keys up in a SetFile, as a [`Reader`] does.
#[derive(Debug)]
pub struct SetReader<R = InputFile>(Reader<R>);

impl SetReader {
    /// Opens a SetFile of `K`s.
    pub fn open<K: RawComparator + ?Sized + 'static>(path: impl AsRef<Path>) -> Result<Self> {
        Reader::open::<K>(path).map(Self)
    }

    /// As [`Reader::open_with`].
    pub fn open_with(
        path: impl AsRef<Path>,
        order: impl KeyOrder + Send + Sync + 'static,
        options: &ReaderOptions,
    ) -> Result<Self> {
        Reader::open_with(path, order, options).map(Self)
    }
}

impl<R: Read + Seek> SetReader<R> {
    /// As [`Reader::new`].
    pub fn new<K: RawComparator + ?Sized + 'static>(
        data: R,
        index: Option<impl Read>,
    ) -> Result<Self> {
        Reader::new::<K>(data, index).map(Self)
    }

    /// Whether the set has `key`. The first key that is not less is read next.
    pub fn contains(&mut self, key: &(impl Writable + ?Sized)) -> Result<bool> {
        self.0.seek(key)
    }

    /// [`contains`](Self::contains) on encoded bytes.
    pub fn contains_raw(&mut self, key: &[u8]) -> Result<bool> {
        self.0.seek_raw(key)
    }

    /// The greatest key that is not greater than `key`.
    pub fn closest_before<'a, K: Readable<'a>>(
        &'a mut self,
        key: &(impl Writable + ?Sized),
    ) -> Result<Option<K>> {
        self.0.closest_before(key).map(key_of)
    }

    /// The least key that is not less than `key`.
    pub fn closest_after<'a, K: Readable<'a>>(
        &'a mut self,
        key: &(impl Writable + ?Sized),
    ) -> Result<Option<K>> {
        self.0.closest_after(key).map(key_of)
    }

    /// The next key, or `None` at the end.
    #[inline]
    pub fn read<'a, K: Readable<'a>>(&'a mut self) -> Result<Option<K>> {
        self.0.read().map(key_of)
    }

    /// The keys that are left, as owned values. The iterator ends after its first error.
    pub fn keys<K: ReadableOwned>(&mut self) -> impl Iterator<Item = Result<K>> {
        until_error(move || self.read())
    }
}

fn key_of<K>(record: Option<(K, NullWritable)>) -> Option<K> {
    record.map(|(key, _)| key)
}
