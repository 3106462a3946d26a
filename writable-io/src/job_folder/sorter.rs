use std::cmp::Ordering;
use std::fmt;

use writable_core::{Cursor, KeyOrder, RawComparator, SortKey, Writable, append};
use writable_std::HashPartitioner;

use super::{KeyHash, MAX_PARTS, Writer, ranges};
use crate::order::Order;
use crate::records::{RecordSink, RecordSource, RecordTypes};
use crate::sequence_file::{Agreement, Part, Passed};
use crate::sort::{SortOptions, Sorted, Sorter};
use crate::{Error, Result};

/// How keys are assigned to parts. Equal keys always share a part.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Partitioning {
    /// As Hadoop's default `HashPartitioner` assigns them.
    Hash(KeyHash),
    /// Each part takes the next range of keys, with about the same number of records. The keys that
    /// divide the parts are stored in the folder's [`PARTITION_FILE`](super::PARTITION_FILE), for
    /// Hadoop's `TotalOrderPartitioner`. With too few distinct keys, the last parts are empty.
    Range,
}

/// Takes records in any order, and writes the folder that a job with identity reducers would: a
/// given number of parts, each sorted by key. Records with equal keys keep their order.
///
/// ```
/// use writable::{RawOrder, Text};
/// use writable_io::job_folder::{KeyHash, PartSorter, Partitioning, Writer};
/// use writable_io::sequence_file::WriterOptions;
/// use writable_io::sort::SortOptions;
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("lookup");
/// let order = RawOrder::<Text>::new();
/// let folder = Writer::create(&path, &WriterOptions::new().types::<Text, i64>())?;
/// let by_hash = Partitioning::Hash(KeyHash::of::<Text>());
/// let mut sorter = PartSorter::new(folder.with_map_files(order), 4, by_hash, order, &SortOptions::new())?;
/// sorter.push("pear", &5_i64)?;
/// sorter.push("apple", &3_i64)?;
/// sorter.finish()?;
/// assert!(path.join("part-r-00003/index").exists());
/// # Ok::<(), writable_io::Error>(())
/// ```
#[must_use = "nothing is written until `finish`"]
pub struct PartSorter {
    sorter: Sorter,
    writer: Writer,
    order: Order,
    parts: usize,
    /// With a hash, each key in the sorter starts with the number of its part.
    hash: Option<(KeyHash, HashPartitioner)>,
    numbered_key: Vec<u8>,
    encoded: Vec<u8>,
    passed: Passed,
    agreement: Agreement,
}

impl PartSorter {
    /// Starts a sort in `order` into `parts` parts of `folder`, to which nothing has been written.
    pub fn new(
        folder: Writer,
        parts: usize,
        partitioning: Partitioning,
        order: impl KeyOrder + Send + Sync + 'static,
        options: &SortOptions,
    ) -> Result<Self> {
        if !(1..=MAX_PARTS).contains(&parts) {
            let why = format!("a folder has 1 to {MAX_PARTS} parts, not {parts}");
            return Err(Error::refused(why));
        } else if folder.parts() > 0 || folder.part_size.is_some() {
            return Err(Error::refused(
                "a sort into parts needs a folder with no parts yet and no part size",
            ));
        }
        let mut agreement = options.agreement.clone();
        agreement.admit(folder.header(), Some(&folder.folder.path))?;
        let order = Order::new(order, &folder.folder.options.decoding);
        let (sorter, hash) = match partitioning {
            Partitioning::Range => (options.sorter_by(order.keys.clone()), None),
            Partitioning::Hash(hash) => {
                hash.check(folder.header())?;
                let partitioner = HashPartitioner::new(parts).map_err(Error::refused)?;
                let sorter = options.sorter_by(ByPart(order.keys.clone()));
                (sorter, Some((hash, partitioner)))
            }
        };
        Ok(Self {
            sorter,
            writer: folder,
            order,
            parts,
            hash,
            numbered_key: Vec::new(),
            encoded: Vec::new(),
            passed: Passed::default(),
            agreement,
        })
    }

    /// Adds a record. Types that are not those of the folder are refused.
    pub fn push<K: Writable + ?Sized, V: Writable + ?Sized>(
        &mut self,
        key: &K,
        value: &V,
    ) -> Result<()> {
        (self.passed).or_check::<(&K, &V)>(|| self.writer.admit(&RecordTypes::of::<K, V>()))?;
        let mut bytes = std::mem::take(&mut self.encoded);
        bytes.clear();
        append(&mut bytes, key).map_err(|error| Part::Key.blame(error))?;
        let key_len = bytes.len();
        append(&mut bytes, value).map_err(|error| Part::Value.blame(error))?;
        let pushed = self.push_raw(&bytes[..key_len], &bytes[key_len..]);
        self.encoded = bytes;
        pushed
    }

    /// Adds a record from its encoded key and value. A malformed key is refused.
    #[inline]
    pub fn push_raw(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        let Some((hash, partitioner)) = &self.hash else {
            return self.sorter.push_raw(key, value);
        };
        let part = partitioner.partition_of_hash(hash.hash_code(key, &self.order.options)?);
        self.numbered_key.clear();
        self.numbered_key.extend((part as u16).to_be_bytes());
        self.numbered_key.extend_from_slice(key);
        self.sorter.push_raw(&self.numbered_key, value)
    }

    /// Adds the records that are left in a source, such as a file's reader. They must have the
    /// folder's types, and files must be in [`Agreement`] with the folder's header, except for the
    /// entries that [`SortOptions::metadata`] has set.
    pub fn push_all(&mut self, source: &mut (impl RecordSource + ?Sized)) -> Result<()> {
        let admitted = self.writer.admit(&source.types());
        admitted.map_err(|error| error.at(source.file_path(), None, None))?;
        if let Some(header) = source.file_header() {
            self.agreement.admit(header, source.file_path())?;
        }
        while let Some((key, value)) = source.next_record()? {
            match self.push_raw(key, value) {
                Err(error) if error.is_damage() => return Err(source.locate_error(error)),
                pushed => pushed?,
            }
        }
        Ok(())
    }

    /// Sorts the records and writes the parts. The folder appears when the result is finished.
    pub fn write_parts(mut self) -> Result<Writer> {
        let records = self.sorter.records();
        let sorted = self.sorter.finish()?;
        match self.hash {
            Some(_) => write_numbered(sorted, self.parts, &mut self.writer)?,
            None => ranges::write(sorted, records, &self.order, self.parts, &mut self.writer)?,
        }
        Ok(self.writer)
    }

    /// Sorts the records, writes the parts, and renames the folder to its final name.
    pub fn finish(self) -> Result<()> {
        self.write_parts()?.finish()
    }
}

fn write_numbered(mut sorted: Sorted, parts: usize, writer: &mut Writer) -> Result<()> {
    let mut current = 0;
    while let Some((key, value)) = sorted.read_raw()? {
        let part = usize::from(u16::from_be_bytes([key[0], key[1]]));
        (current..part).try_for_each(|_| writer.end_part())?;
        current = part;
        writer.append_raw(&key[2..], value)?;
    }
    (current..parts).try_for_each(|_| writer.end_part())
}

/// Orders keys that start with the number of their part, so that one sort serves all parts.
struct ByPart<O>(O);

impl<O: KeyOrder> KeyOrder for ByPart<O> {
    fn compare_raw(
        &self,
        a: &mut Cursor<'_>,
        b: &mut Cursor<'_>,
    ) -> writable_core::Result<Ordering> {
        match u16::compare_raw(a, b)? {
            Ordering::Equal => self.0.compare_raw(a, b),
            order => Ok(order),
        }
    }

    fn sort_key(
        &self,
        cursor: &mut Cursor<'_>,
        key: &mut SortKey<'_>,
    ) -> writable_core::Result<()> {
        u16::sort_key(cursor, key)?;
        self.0.sort_key(cursor, key)
    }
}

impl RecordSink for PartSorter {
    #[inline]
    fn put(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        self.push_raw(key, value)
    }

    fn admit(&mut self, types: &RecordTypes) -> Result<()> {
        self.writer.admit(types)
    }
}

impl fmt::Debug for PartSorter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PartSorter")
            .field("writer", &self.writer)
            .field("parts", &self.parts)
            .finish_non_exhaustive()
    }
}
