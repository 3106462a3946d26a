use std::collections::VecDeque;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::{fmt, mem};

use writable_core::{KeyOrder, RawComparator, RawOrder, Writable, append};
use writable_layout::RuntimeLayout;

use super::directory::MAP_FILE;
use super::index::{self, KeySequence, Spacing};
use super::{DATA, INDEX};
use crate::error::InFile;
use crate::fs::StagedDirectory;
use crate::order::Order;
use crate::sequence_file::{self, Header, WriterOptions};
use crate::{Error, ErrorKind, Result};

type PartWriter = sequence_file::Writer<File>;

/// Writes a MapFile from records whose keys never decrease.
///
/// The directory appears, whole, when [`finish`](Self::finish) succeeds. Until then, and after a
/// failure or a kill, a MapFile that it replaces is as it was. A record that is refused leaves the
/// writer as it was.
#[must_use = "the MapFile does not appear until `finish` succeeds"]
pub struct Writer {
    data: PartWriter,
    index: PartWriter,
    directory: StagedDirectory,
    path: PathBuf,
    order: Order,
    /// The order in which Hadoop will search, if the keys' class is built in.
    class_order: Option<Order>,
    keys: KeySequence,
    spacing: Spacing,
    /// The keys of index entries whose offsets are not known yet, as they are being compressed.
    awaiting_offsets: VecDeque<Vec<u8>>,
    encoded_key: Vec<u8>,
}

impl Writer {
    /// Starts a MapFile of these types with the default [`WriterOptions`]: block compression with
    /// zlib.
    pub fn create<K: RawComparator + ?Sized + 'static, V: Writable + ?Sized>(
        path: impl AsRef<Path>,
    ) -> Result<Self> {
        let options = WriterOptions::new().types::<K, V>();
        Self::create_with(path, RawOrder::<K>::new(), &options)
    }

    /// Starts a MapFile that is sorted in `order`: a [`RawOrder`], a layout's or any other.
    ///
    /// `options` are those of `data`. With [`overwrite`](WriterOptions::overwrite) a MapFile or an
    /// empty directory is replaced, but nothing else.
    pub fn create_with(
        path: impl AsRef<Path>,
        order: impl KeyOrder + Send + Sync + 'static,
        options: &WriterOptions,
    ) -> Result<Self> {
        Self::start(path.as_ref(), Order::new(order, &options.decoding), options)
    }

    pub(crate) fn start(path: &Path, order: Order, options: &WriterOptions) -> Result<Self> {
        let start = || -> Result<Self> {
            let mut directory = StagedDirectory::create(path, MAP_FILE, options.commit)?;
            let data = options.write_to(directory.create_file(DATA)?)?;
            let index = index::writer_options(data.header());
            let class_order = RuntimeLayout::of_class(data.header().key_class())
                .and_then(|layout| layout.order().ok())
                .map(|keys| Order::new(keys, &order.options));
            Ok(Self {
                class_order,
                index: index.write_to(directory.create_file(INDEX)?)?,
                data,
                directory,
                path: path.to_owned(),
                order,
                keys: KeySequence::default(),
                spacing: Spacing::new(),
                awaiting_offsets: VecDeque::new(),
                encoded_key: Vec::new(),
            })
        };
        start().in_file(path)
    }

    /// Sets the least number of records between index entries. The default is Hadoop's 128. A block
    /// has at most one entry.
    pub fn with_index_interval(mut self, records: u64) -> Self {
        self.spacing.interval = records;
        self
    }

    /// Lets keys of a built-in class go in an order that is not the class's own, such as a
    /// decreasing one. Hadoop then finds them only if its reader is given the matching comparator.
    pub fn with_custom_order(mut self) -> Self {
        self.class_order = None;
        self
    }

    /// Sets the name that errors give.
    pub(crate) fn with_name(mut self, name: PathBuf) -> Self {
        self.path = name;
        self
    }

    /// Whether `data` could end here and has `len` bytes.
    pub(crate) fn has_reached(&mut self, len: u64) -> Result<bool> {
        self.data.has_reached(len).in_file(&self.path)
    }

    /// The header of `data`.
    pub fn header(&self) -> &Header {
        self.data.header()
    }

    /// How many records this writer has taken.
    pub fn records(&self) -> u64 {
        self.data.records()
    }

    /// The hidden directory being written, for a signal handler to remove.
    pub fn temporary_path(&self) -> &Path {
        self.directory.temporary_path()
    }

    /// Adds a record. A key less than the one before is refused with
    /// [`OutOfOrder`](ErrorKind::OutOfOrder), and so are types that are not those of the header.
    #[inline]
    pub fn append<K: Writable + ?Sized, V: Writable + ?Sized>(
        &mut self,
        key: &K,
        value: &V,
    ) -> Result<()> {
        (self.data.check_types::<K, V>()).map_err(|error| self.refuse(error))?;
        let mut encoded = mem::take(&mut self.encoded_key);
        encoded.clear();
        append(&mut encoded, key).map_err(|error| self.refuse(ErrorKind::Key(error).into()))?;
        let appended = self.append_with(&encoded, |data| data.append(key, value));
        self.encoded_key = encoded;
        appended
    }

    /// Adds a record from its encoded key and value, which must be of the header's classes.
    #[inline]
    pub fn append_raw(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        self.order.check(key).map_err(|error| self.refuse(error))?;
        self.append_with(key, |data| data.append_raw(key, value))
    }

    #[inline]
    fn append_with(
        &mut self,
        key: &[u8],
        append: impl FnOnce(&mut PartWriter) -> Result<()>,
    ) -> Result<()> {
        self.check_order(key).map_err(|error| self.refuse(error))?;
        let is_indexed = self.spacing.is_due(self.data.at_seek_point());
        if is_indexed {
            // If the record is refused, the mark stays for the next one, which is then due.
            self.data.mark();
        }
        append(&mut self.data).in_file(&self.path)?;
        self.keys.accept(key);
        self.spacing.count(is_indexed);
        if is_indexed {
            self.awaiting_offsets.push_back(key.to_vec());
            self.write_index_entries().in_file(&self.path)?;
        }
        Ok(())
    }

    #[inline]
    fn check_order(&self, key: &[u8]) -> Result<()> {
        self.keys.check(key, &self.order)?;
        match &self.class_order {
            Some(order) if self.keys.check(key, order).is_err() => {
                Err(Error::refused(format_args!(
                    "the keys are not in the order of {}, so Hadoop's look-ups would miss them; \
                     see `with_custom_order`",
                    self.header().key_class()
                )))
            }
            _ => Ok(()),
        }
    }

    fn write_index_entries(&mut self) -> Result<()> {
        for offset in self.data.marked_positions() {
            let key = self.awaiting_offsets.pop_front().unwrap_or_default();
            self.index.append_raw(&key, &offset.to_be_bytes())?;
        }
        Ok(())
    }

    /// Writes what is left, and renames the directory to its final name.
    pub fn finish(mut self) -> Result<()> {
        let path = mem::take(&mut self.path);
        self.complete().in_file(path)
    }

    fn complete(mut self) -> Result<()> {
        self.data.flush()?;
        self.write_index_entries()?;
        let parts = [self.data.into_inner()?, self.index.into_inner()?];
        self.directory.commit(parts)
    }

    #[cold]
    fn refuse(&self, error: Error) -> Error {
        error.at(Some(&self.path), None, Some(self.records() + 1))
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer")
            .field("path", &self.path)
            .field("header", self.header())
            .field("records", &self.records())
            .finish_non_exhaustive()
    }
}
