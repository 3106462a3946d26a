//! The index in memory, and the rule for which records are in it.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use writable_core::Writable;
use writable_std::LongWritable;

use super::DEFAULT_INDEX_INTERVAL;
use crate::order::Order;
use crate::sequence_file::{self, Compression, Header, WriterOptions};
use crate::{Codec, Error, ErrorKind, Result};

/// An entry with a longer key is left out: the data between its neighbours is searched as one.
const LONGEST_KEY: usize = 1 << 20;
/// When so many bytes of such keys have been decompressed, the rest of the index is left out too.
const MOST_LEFT_OUT: usize = 256 << 20;

/// Hadoop's rule: the first record is indexed, and then the first that is both `interval` records
/// after the last entry and at another offset.
pub(super) struct Spacing {
    pub interval: u64,
    /// `None` before the first entry.
    records_since: Option<u64>,
    has_moved: bool,
}

impl Spacing {
    pub fn new() -> Self {
        Self {
            interval: DEFAULT_INDEX_INTERVAL,
            records_since: None,
            has_moved: false,
        }
    }

    /// Whether the next record is due, given whether it has an offset of its own.
    #[inline]
    pub fn is_due(&mut self, at_seek_point: bool) -> bool {
        self.has_moved |= at_seek_point;
        (self.records_since).is_none_or(|records| self.has_moved && records >= self.interval)
    }

    #[inline]
    pub fn count(&mut self, indexed: bool) {
        self.has_moved &= !indexed;
        let before = self.records_since.filter(|_| !indexed);
        self.records_since = Some(before.unwrap_or(0) + 1);
    }
}

/// How Hadoop writes the index of `data`, whatever compression that has.
pub(super) fn writer_options(data: &Header) -> WriterOptions {
    WriterOptions::new()
        .key_class(data.key_class())
        .value_type::<LongWritable>()
        .compression(Compression::Block(Codec::Zlib))
        .threads(1)
}

/// Whether the file at `index` starts as the index of the file at `data` would.
pub(crate) fn is_index_of(index: &Path, data: &Path) -> bool {
    let compare = || -> Result<bool> {
        let data = sequence_file::Reader::open(data)?;
        let mut index = sequence_file::Reader::open(index)?;
        let start = data.position().to_be_bytes();
        Ok(has_index_classes(index.header(), data.header())
            && index.read_raw()?.is_none_or(|(_, offset)| offset == start))
    };
    compare().unwrap_or(false)
}

fn has_index_classes(index: &Header, data: &Header) -> bool {
    index.key_class() == data.key_class() && Some(index.value_class()) == LongWritable::CLASS
}

pub(super) fn check_classes<I, D>(
    index: &sequence_file::Reader<I>,
    data: &sequence_file::Reader<D>,
) -> Result<()> {
    let header = index.header();
    if has_index_classes(header, data.header()) {
        return Ok(());
    }
    let why = format!("it maps {} to {}", header.key_class(), header.value_class());
    Err(mismatch(why).at(index.path(), None, None))
}

/// Keys that never decrease, at offsets that increase.
///
/// It only says where to start reading, so it can leave entries out to stay within its memory.
pub(super) struct Index {
    keys: Vec<u8>,
    entries: Vec<Entry>,
    memory: usize,
    /// Only every `stride`th entry is kept.
    stride: usize,
    offered: usize,
    last_offset: Option<u64>,
    /// For each stretch of the data, whether it has been found to be in order and as the index says.
    pub checked: Vec<bool>,
    /// What errors call the index.
    pub name: Option<PathBuf>,
}

#[derive(Clone, Copy)]
struct Entry {
    key_start: u32,
    key_end: u32,
    offset: u64,
}

impl Entry {
    #[inline]
    fn key(self, keys: &[u8]) -> &[u8] {
        &keys[self.key_start as usize..self.key_end as usize]
    }
}

impl Index {
    fn new(memory: usize) -> Self {
        Self {
            keys: Vec::new(),
            entries: Vec::new(),
            memory: memory.min(i32::MAX as usize),
            stride: 1,
            offered: 0,
            last_offset: None,
            checked: Vec::new(),
            name: None,
        }
    }

    /// Reads an index file, and checks all that can be checked without reading `data`. `None` if it
    /// has no entries.
    pub fn load(
        mut reader: sequence_file::Reader<impl Read>,
        data: &mut sequence_file::Reader<impl Read + Seek>,
        order: &Order,
        memory: usize,
    ) -> Result<Option<Self>> {
        check_classes(&reader, data)?;
        let data_len = data.file_len()?;
        let (mut index, mut keys, mut left_out) = (Self::new(memory), KeySequence::default(), 0);
        while left_out < MOST_LEFT_OUT
            && let Some((key, value)) = reader.read_raw()?
        {
            let added = order.check(key).and_then(|()| {
                match key.len() {
                    ..=LONGEST_KEY => keys.follow(key, order)?,
                    len => left_out += len,
                }
                let offset: i64 = writable_core::from_slice(value).map_err(ErrorKind::Value)?;
                match u64::try_from(offset) {
                    Ok(offset) if offset >= data_len => Err(mismatch(format_args!(
                        "it names offset {offset}, and the data ends at {data_len}"
                    ))),
                    Ok(offset) if offset >= index.last_offset.unwrap_or(data.position()) => {
                        index.offer(key, offset);
                        Ok(())
                    }
                    _ => Err(mismatch(format_args!("offset {offset} is out of order"))),
                }
            });
            added.map_err(|error| reader.locate(error))?;
        }
        index.name = reader.path().map(PathBuf::from);
        Ok(index.last_offset.is_some().then(|| index.finish(false)))
    }

    /// Makes the index of `data` by reading all its keys, which also checks their order.
    pub fn build(
        data: &mut sequence_file::Reader<impl Read>,
        order: &Order,
        memory: usize,
    ) -> Result<Self> {
        let mut index = Self::new(memory);
        let (mut keys, mut spacing) = (KeySequence::default(), Spacing::new());
        let mut last_offset = 0;
        loop {
            let offset = data.position();
            let Some(key) = data.read_raw_key()? else {
                return Ok(index.finish(true));
            };
            if let Err(error) = keys.follow(key, order) {
                return Err(data.locate(error));
            }
            let is_due = spacing.is_due(offset != last_offset);
            if is_due {
                index.offer(key, offset);
            }
            spacing.count(is_due);
            last_offset = offset;
        }
    }

    fn finish(mut self, is_checked: bool) -> Self {
        self.keys.shrink_to_fit();
        self.entries.shrink_to_fit();
        self.checked = vec![is_checked; self.len() + 1];
        self
    }

    fn offer(&mut self, key: &[u8], offset: u64) {
        // Old versions of Hadoop index one block many times.
        if self.last_offset.replace(offset) == Some(offset) || key.len() > LONGEST_KEY {
            return;
        }
        self.offered += 1;
        if (self.offered - 1).is_multiple_of(self.stride) {
            let key_start = self.keys.len() as u32;
            self.keys.extend_from_slice(key);
            self.entries.push(Entry {
                key_start,
                key_end: self.keys.len() as u32,
                offset,
            });
        }
        while self.keys.len() + size_of_val(&self.entries[..]) > self.memory && self.len() > 1 {
            self.drop_every_second_entry();
        }
    }

    fn drop_every_second_entry(&mut self) {
        let (mut end, mut is_kept) = (0, false);
        self.entries.retain_mut(|entry| {
            is_kept = !is_kept;
            if is_kept {
                self.keys.copy_within(
                    entry.key_start as usize..entry.key_end as usize,
                    end as usize,
                );
                (entry.key_start, entry.key_end) = (end, end + entry.key_end - entry.key_start);
                end = entry.key_end;
            }
            is_kept
        });
        self.keys.truncate(end as usize);
        self.stride *= 2;
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// An entry's key and offset.
    #[inline]
    pub fn get(&self, number: usize) -> Option<(&[u8], u64)> {
        let entry = self.entries.get(number)?;
        Some((entry.key(&self.keys), entry.offset))
    }

    /// How many entries have keys less than `key`.
    pub fn count_before(&self, key: &[u8], order: &Order) -> Result<usize> {
        let mut failure = None;
        let count = self.entries.partition_point(|entry| {
            let order = order.compare(entry.key(&self.keys), key);
            order
                .map_err(|e| failure = Some(e))
                .is_ok_and(|o| o.is_lt())
        });
        failure.map_or(Ok(count), Err)
    }
}

/// Checks that keys never decrease.
#[derive(Default)]
pub(super) struct KeySequence {
    last: Option<Vec<u8>>,
}

impl KeySequence {
    #[inline]
    pub fn check(&self, key: &[u8], order: &Order) -> Result<()> {
        match &self.last {
            Some(last) if order.compare(last, key)?.is_gt() => Err(ErrorKind::OutOfOrder.into()),
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn accept(&mut self, key: &[u8]) {
        key.clone_into(self.last.get_or_insert_default());
    }

    #[inline]
    pub fn follow(&mut self, key: &[u8], order: &Order) -> Result<()> {
        self.check(key, order).map(|()| self.accept(key))
    }
}

#[cold]
pub(super) fn mismatch(why: impl std::fmt::Display) -> Error {
    ErrorKind::WrongIndex(why.to_string()).into()
}
