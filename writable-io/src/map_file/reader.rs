use std::cmp::Ordering;
use std::io::{Read, Seek};
use std::path::Path;
use std::{fmt, mem};

use writable_core::{
    KeyOrder, Options, RawComparator, RawOrder, Readable, ReadableOwned, Writable, append,
};

use super::files::Files;
use super::search::Searcher;
use super::{INDEX, index};
use crate::error::InFile;
use crate::fs::{InputFile, unreplaced};
use crate::order::Order;
use crate::records::{RecordSource, RecordTypes};
use crate::sequence_file::{Description, Header, Part, ReaderOptions, until_error};
use crate::{Error, ErrorKind, Result};

/// Looks keys up in a MapFile, and reads on from there.
///
/// If several records have the same key, a look-up finds the first. After any look-up, reading goes
/// on with the record that follows the one returned, or else with the first greater key.
///
/// The index is held in memory, up to [`ReaderOptions::index_memory`]. It is
/// checked against the data wherever it is used, so a wrong one
/// is an error. If it is missing or has no entries, opening reads all the keys to make one.
pub struct Reader<R = InputFile> {
    pub(super) searcher: Searcher<R>,
    /// The data's current record has not been handed out.
    is_pending: bool,
    encoded_key: Vec<u8>,
    /// It was opened by its path.
    is_in_directory: bool,
}

impl Reader {
    /// Opens a MapFile whose keys are of the type `K`.
    pub fn open<K: RawComparator + ?Sized + 'static>(path: impl AsRef<Path>) -> Result<Self> {
        let options = ReaderOptions::new();
        let order = Order::new(RawOrder::<K>::new(), &options.decoding);
        Self::start(path.as_ref(), order, &Description::of::<K>(), &options)
    }

    /// Opens a MapFile that is sorted in `order`: a [`RawOrder`], a layout's or any other.
    pub fn open_with(
        path: impl AsRef<Path>,
        order: impl KeyOrder + Send + Sync + 'static,
        options: &ReaderOptions,
    ) -> Result<Self> {
        let order = Order::new(order, &options.decoding);
        Self::start(path.as_ref(), order, &Description::default(), options)
    }

    fn start(
        path: &Path,
        order: Order,
        key_type: &Description,
        options: &ReaderOptions,
    ) -> Result<Self> {
        let (files, _) = unreplaced(path, || Files::open(path, options))?;
        key_type
            .check(files.data.header(), Part::Key)
            .in_file(path.join(super::DATA))?;
        Ok(Self {
            is_in_directory: true,
            ..Self::of(Searcher::new(files, order, options)?)
        })
    }

    /// Writes the index in memory to the MapFile, in place of any that is there. To repair a
    /// MapFile for Hadoop, as `MapFile.fix` does, remove its index, open it and call this.
    pub fn save_index(&self) -> Result<()> {
        let data = self.searcher.data.path().filter(|_| self.is_in_directory);
        let data = data.ok_or(ErrorKind::NotMapFile)?;
        let options = index::writer_options(self.header()).overwrite(true);
        let mut writer = options.create(data.with_file_name(INDEX))?;
        for (key, offset) in (0..).map_while(|number| self.searcher.index.get(number)) {
            writer.append_raw(key, &offset.to_be_bytes())?;
        }
        writer.finish()
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Reads a MapFile whose keys are of the type `K` from its two files, wherever they are. Neither
    /// needs buffering. To read `data` alone, give `None::<R>` for `index`.
    ///
    /// ```
    /// use std::io::Cursor;
    /// use writable_io::map_file::Reader;
    ///
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("map");
    /// # let mut writer = writable_io::map_file::Writer::create::<str, i32>(&path)?;
    /// # writer.append("apple", &3)?;
    /// # writer.finish()?;
    /// let (data, index) = (std::fs::read(path.join("data"))?, std::fs::read(path.join("index"))?);
    /// let mut reader = Reader::new::<str>(Cursor::new(data), Some(&index[..]))?;
    /// assert_eq!(reader.get("apple")?, Some(3));
    /// # Ok::<(), writable_io::Error>(())
    /// ```
    pub fn new<K: RawComparator + ?Sized + 'static>(
        data: R,
        index: Option<impl Read>,
    ) -> Result<Self> {
        let options = ReaderOptions::new();
        let mut files = Files::new(data, index, &options)?;
        files.data.check_type::<K>(Part::Key)?;
        let order = Order::new(RawOrder::<K>::new(), &options.decoding);
        Searcher::new(files, order, &options).map(Self::of)
    }

    /// As [`new`](Self::new), for a MapFile that is sorted in `order`.
    pub fn new_with(
        data: R,
        index: Option<impl Read>,
        order: impl KeyOrder + Send + Sync + 'static,
        options: &ReaderOptions,
    ) -> Result<Self> {
        let order = Order::new(order, &options.decoding);
        Searcher::new(Files::new(data, index, options)?, order, options).map(Self::of)
    }

    pub(super) fn of(searcher: Searcher<R>) -> Self {
        Self {
            searcher,
            is_pending: false,
            encoded_key: Vec::new(),
            is_in_directory: false,
        }
    }

    /// The header of `data`.
    pub fn header(&self) -> &Header {
        self.searcher.data.header()
    }

    /// The value of `key`. It may borrow from the reader, as `&str` does.
    pub fn get<'a, V: Readable<'a>>(
        &'a mut self,
        key: &(impl Writable + ?Sized),
    ) -> Result<Option<V>> {
        self.searcher.data.check_type::<V>(Part::Value)?;
        let found = self.with_encoded(key, Self::move_to_equal)?;
        found
            .then(|| self.searcher.data.current_value())
            .transpose()
    }

    /// The record with `key`, or else the last one with a lesser key.
    pub fn closest_before<'a, K: Readable<'a>, V: Readable<'a>>(
        &'a mut self,
        key: &(impl Writable + ?Sized),
    ) -> Result<Option<(K, V)>> {
        let found = self.with_encoded(key, Self::move_to_closest_before)?;
        self.record_if(found)
    }

    /// The record with `key`, or else the first one with a greater key.
    pub fn closest_after<'a, K: Readable<'a>, V: Readable<'a>>(
        &'a mut self,
        key: &(impl Writable + ?Sized),
    ) -> Result<Option<(K, V)>> {
        self.seek(key)?;
        self.read()
    }

    /// Moves so that the first record whose key is not less than `key` is read next, and says
    /// whether it has that very key. No value is decompressed.
    pub fn seek(&mut self, key: &(impl Writable + ?Sized)) -> Result<bool> {
        self.with_encoded(key, Self::seek_raw)
    }

    /// Moves so that the first record is read next.
    pub fn rewind(&mut self) -> Result<()> {
        self.is_pending = false;
        self.searcher.data.seek(self.searcher.data_start)
    }

    /// The next record, or `None` at the end.
    #[inline]
    pub fn read<'a, K: Readable<'a>, V: Readable<'a>>(&'a mut self) -> Result<Option<(K, V)>> {
        self.searcher.data.check_types::<K, V>()?;
        let found = self.advance()?;
        self.record_if(found)
    }

    /// The records that are left, as owned values. The iterator ends after its first error.
    pub fn records<K: ReadableOwned, V: ReadableOwned>(
        &mut self,
    ) -> impl Iterator<Item = Result<(K, V)>> {
        until_error(move || self.read())
    }

    /// The last record, or `None` if there are no records.
    pub fn last<'a, K: Readable<'a>, V: Readable<'a>>(&'a mut self) -> Result<Option<(K, V)>> {
        self.is_pending = false;
        let found = self.searcher.find_last()?;
        self.record_if(found)
    }

    /// [`get`](Self::get) on encoded bytes. It gives the key as it is stored, too.
    pub fn get_raw(&mut self, key: &[u8]) -> Result<Option<(&[u8], &[u8])>> {
        let found = self.move_to_equal(key)?;
        self.raw_record_if(found)
    }

    /// [`closest_before`](Self::closest_before) on encoded bytes.
    pub fn closest_before_raw(&mut self, key: &[u8]) -> Result<Option<(&[u8], &[u8])>> {
        let found = self.move_to_closest_before(key)?;
        self.raw_record_if(found)
    }

    /// [`closest_after`](Self::closest_after) on encoded bytes.
    pub fn closest_after_raw(&mut self, key: &[u8]) -> Result<Option<(&[u8], &[u8])>> {
        self.seek_raw(key)?;
        self.read_raw()
    }

    /// [`seek`](Self::seek) on encoded bytes.
    pub fn seek_raw(&mut self, key: &[u8]) -> Result<bool> {
        self.is_pending = false;
        let found = self.searcher.find(key)?.found;
        self.is_pending = found.is_some();
        Ok(found == Some(Ordering::Equal))
    }

    /// The next record's encoded key and value, or `None` at the end.
    #[inline]
    pub fn read_raw(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        let found = self.advance()?;
        self.raw_record_if(found)
    }

    /// [`seek_raw`](Self::seek_raw) for the next of some keys that never decrease, after a rewind.
    /// `None` if all the records are before the key.
    pub(super) fn seek_forward(&mut self, key: &[u8]) -> Result<Option<bool>> {
        let found = match mem::take(&mut self.is_pending) {
            true => self.searcher.find_further(key)?,
            false => self.searcher.find(key)?.found,
        };
        self.is_pending = found.is_some();
        Ok(found.map(Ordering::is_eq))
    }

    fn move_to_equal(&mut self, key: &[u8]) -> Result<bool> {
        Ok(self.seek_raw(key)? && self.advance()?)
    }

    fn move_to_closest_before(&mut self, key: &[u8]) -> Result<bool> {
        self.is_pending = false;
        let landing = self.searcher.find(key)?;
        if landing.found == Some(Ordering::Equal) || self.searcher.step_back(Some(key), &landing)? {
            return Ok(true);
        }
        self.is_pending = landing.found.is_some();
        Ok(false)
    }

    #[inline]
    fn advance(&mut self) -> Result<bool> {
        Ok(mem::take(&mut self.is_pending) || self.searcher.data.read_raw_key()?.is_some())
    }

    #[inline]
    fn record_if<'a, K: Readable<'a>, V: Readable<'a>>(
        &'a mut self,
        found: bool,
    ) -> Result<Option<(K, V)>> {
        let data = &mut self.searcher.data;
        found.then(|| data.current_record()).transpose()
    }

    #[inline]
    fn raw_record_if(&mut self, found: bool) -> Result<Option<(&[u8], &[u8])>> {
        found.then(|| self.searcher.data.current_raw()).transpose()
    }

    fn with_encoded<K: Writable + ?Sized>(
        &mut self,
        key: &K,
        look_up: fn(&mut Self, &[u8]) -> Result<bool>,
    ) -> Result<bool> {
        self.searcher.data.check_type::<K>(Part::Key)?;
        let mut encoded = mem::take(&mut self.encoded_key);
        encoded.clear();
        append(&mut encoded, key).map_err(ErrorKind::Key)?;
        let found = look_up(self, &encoded);
        self.encoded_key = encoded;
        found
    }
}

impl<R: Read + Seek> RecordSource for Reader<R> {
    #[inline]
    fn advance(&mut self) -> Result<bool> {
        Reader::advance(self)
    }

    #[inline]
    fn key(&self) -> &[u8] {
        self.searcher.data.key()
    }

    #[inline]
    fn value(&self) -> &[u8] {
        self.searcher.data.value()
    }

    #[inline]
    fn load_value(&mut self) -> Result<()> {
        self.searcher.data.load_value()
    }

    fn types(&self) -> RecordTypes {
        self.searcher.data.types()
    }

    fn file_header(&self) -> Option<&Header> {
        Some(self.header())
    }

    fn file_path(&self) -> Option<&Path> {
        self.searcher.data.path()
    }

    #[inline]
    fn decoding_options(&self) -> &Options {
        self.searcher.data.decoding()
    }

    #[inline]
    fn bytes_read(&self) -> u64 {
        self.searcher.data.bytes_consumed()
    }

    fn locate_error(&self, error: Error) -> Error {
        self.searcher.data.locate(error)
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("data", &self.searcher.data)
            .field("index_entries", &self.searcher.index.len())
            .finish_non_exhaustive()
    }
}
