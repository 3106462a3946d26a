//! Look-ups across the MapFiles of a job's output.

mod many;
mod part;

use std::fmt;
use std::ops::Range;
use std::path::Path;

use writable_core::{KeyOrder, RawComparator, RawOrder, Readable, Writable, to_vec};

use self::part::{MapPart, Shared};
use super::Reader;
use super::files::Files;
use crate::error::InFile;
use crate::fs::{Listing, unreplaced};
use crate::order::Order;
use crate::records::RecordSource;
use crate::sequence_file::{Description, Header, Part, ReaderOptions};
use crate::{Error, ErrorKind, Result};

/// This many parts stay open. The others keep only their indexes.
const MOST_OPEN: usize = 12;

type Partitioner = Box<dyn Fn(&[u8], usize) -> usize + Send + Sync>;

/// Looks keys up in a directory of MapFiles, as a job writes with `MapFileOutputFormat`, or in one
/// MapFile.
///
/// The answer comes from the first part that has the key, so it does not matter how the keys were
/// partitioned. Any number of parts takes a bounded amount of memory and of open files.
///
/// ```
/// use writable_io::map_file::{FolderReader, Writer};
///
/// # let directory = tempfile::tempdir()?;
/// # let job_output = directory.path();
/// for (part, word) in [("part-r-00000", "pear"), ("part-r-00001", "apple")] {
///     let mut writer = Writer::create::<str, i32>(job_output.join(part))?;
///     writer.append(word, &3)?;
///     writer.finish()?;
/// }
/// let mut reader = FolderReader::open::<str>(job_output)?;
/// assert_eq!(reader.get("apple")?, Some(3));
/// # Ok::<(), writable_io::Error>(())
/// ```
pub struct FolderReader {
    shared: Shared,
    parts: Vec<MapPart>,
    /// The parts that are open.
    open: Vec<usize>,
    partitioner: Option<Partitioner>,
}

impl FolderReader {
    /// Opens MapFiles whose keys are of the type `K`.
    pub fn open<K: RawComparator + ?Sized + 'static>(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &ReaderOptions::new(), |header| {
            Description::of::<K>().check(header, Part::Key)?;
            Ok(RawOrder::<K>::new())
        })
    }

    /// Opens MapFiles that are sorted in the order that `order` gives for their header, as
    /// [`Header::key_order`] does. They must agree in their classes and layouts.
    pub fn open_with<O: KeyOrder + Send + Sync + 'static>(
        path: impl AsRef<Path>,
        options: &ReaderOptions,
        order: impl FnOnce(&Header) -> Result<O>,
    ) -> Result<Self> {
        let path = path.as_ref();
        let files = Listing::of([path])?.files;
        let parts = files.iter().map(|file| {
            let path = file
                .map_file()
                .ok_or(ErrorKind::NotMapFile)
                .in_file(file.path())?;
            Ok(MapPart::new(path))
        });
        let parts: Vec<_> = parts.collect::<Result<_>>()?;
        let first = &parts
            .first()
            .ok_or(ErrorKind::NotMapFile)
            .in_file(path)?
            .path;
        let header = unreplaced(first, || Files::open(first, options))?
            .0
            .data
            .header()
            .clone();
        let order = Order::new(order(&header).in_file(files[0].path())?, &options.decoding);
        let options = options
            .clone()
            .index_memory(options.index_memory / parts.len());
        let options = if parts.len() > 1 {
            options.threads(1)
        } else {
            options
        };
        Ok(Self {
            shared: Shared {
                has_large_records: parts.len() == 1,
                header,
                order,
                options,
            },
            parts,
            open: Vec::new(),
            partitioner: None,
        })
    }

    /// Searches only the part that `partitioner` gives for an encoded key and the number of parts, as
    /// Hadoop's `MapFileOutputFormat.getEntry` does. Keys in any other part are then missed.
    #[must_use]
    pub fn partitioned_by(
        mut self,
        partitioner: impl Fn(&[u8], usize) -> usize + Send + Sync + 'static,
    ) -> Self {
        self.partitioner = Some(Box::new(partitioner));
        self
    }

    /// The header of the first part's `data`.
    pub fn header(&self) -> &Header {
        &self.shared.header
    }

    /// The value of `key`. It may borrow from the reader, as `&str` does.
    pub fn get<'a, K: Writable + ?Sized, V: Readable<'a>>(
        &'a mut self,
        key: &K,
    ) -> Result<Option<V>> {
        let encoded = to_vec(key).map_err(ErrorKind::Key)?;
        let first = self.candidates(&encoded)?.start;
        self.patiently(|this| this.part(first)?.searcher.data.check_types::<K, V>())?;
        let found = self.find(&encoded)?;
        found
            .map(|part| part.searcher.data.current_value())
            .transpose()
    }

    /// [`get`](Self::get) on encoded bytes. It gives the key as it is stored, too.
    pub fn get_raw(&mut self, key: &[u8]) -> Result<Option<(&[u8], &[u8])>> {
        self.find(key)?
            .map(|part| part.searcher.data.current_raw())
            .transpose()
    }

    /// The parts that may have `key`.
    fn candidates(&self, key: &[u8]) -> Result<Range<usize>> {
        self.shared.order.check(key)?;
        let count = self.parts.len();
        match self
            .partitioner
            .as_ref()
            .map(|partitioner| partitioner(key, count))
        {
            None => Ok(0..count),
            Some(part) if part < count => Ok(part..part + 1),
            Some(part) => Err(Error::refused(format_args!(
                "the partitioner chose part {part} of {count}"
            ))),
        }
    }

    /// The first part that has `key`, with that record current.
    fn find(&mut self, key: &[u8]) -> Result<Option<&mut Reader>> {
        let found = self.patiently(|this| {
            for number in this.candidates(key)? {
                let part = this.part(number)?;
                if part.seek_raw(key)? {
                    return part.load_value().map(|()| Some(number));
                }
            }
            Ok(None)
        })?;
        found.map(|number| self.part(number)).transpose()
    }

    /// Runs `search`. If that meets a large record or block, runs it again with one part open at a
    /// time, as all later searches are.
    fn patiently<T>(&mut self, search: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match search(self) {
            // A size that is too large, at an offset from the index, is reported as a wrong index.
            Err(error) if error.is_damage() && !self.shared.has_large_records => {
                self.shared.has_large_records = true;
                self.open
                    .drain(..)
                    .for_each(|number| self.parts[number].close());
                search(self)
            }
            result => result,
        }
    }

    fn part(&mut self, number: usize) -> Result<&mut Reader> {
        if !self.open.contains(&number) {
            // Searches go through the parts in turn, so the one opened last is the one to close.
            if (self.open.len() == MOST_OPEN || self.shared.has_large_records)
                && let Some(last) = self.open.pop()
            {
                self.parts[last].close();
            }
            self.open.push(number);
        }
        self.parts[number].open(&self.shared)
    }
}

impl fmt::Debug for FolderReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FolderReader")
            .field("parts", &self.parts.len())
            .finish_non_exhaustive()
    }
}
