//! Finding a key. The index only says where to start: every answer comes from `data`.

use std::cmp::Ordering;
use std::io::{Read, Seek};

use super::files::Files;
use super::index::{Index, KeySequence, mismatch};
use crate::order::Order;
use crate::records::RecordSource;
use crate::sequence_file::{self, ReaderOptions};
use crate::{Error, ErrorKind, Result};

/// The data, cut into stretches at the index's entries. Stretch 0 is what comes before the first
/// entry, which is usually nothing, and stretch `n` starts at entry `n - 1`.
pub(super) struct Searcher<R> {
    pub data: sequence_file::Reader<R>,
    pub order: Order,
    pub index: Index,
    pub data_start: u64,
    /// The stretch that the last search was in.
    stretch: usize,
}

/// Where a search ended.
pub(super) struct Landing {
    /// How the current record, the first that is not less, compares with the key. `None` at the end.
    pub found: Option<Ordering>,
    /// The position of the record before it.
    before: Option<u64>,
}

impl<R: Read + Seek> Searcher<R> {
    pub fn new(files: Files<R, impl Read>, order: Order, options: &ReaderOptions) -> Result<Self> {
        let (Files { mut data, index }, memory) = (files, options.index_memory);
        let loaded = index.map(|index| Index::load(index, &mut data, &order, memory));
        let index = match loaded.transpose()?.flatten() {
            Some(index) => index,
            None => {
                let start = data.position();
                let index = Index::build(&mut data, &order, memory)?;
                data.seek(start).map(|()| index)?
            }
        };
        Ok(Self::with_index(data, index, order))
    }

    pub fn with_index(data: sequence_file::Reader<R>, index: Index, order: Order) -> Self {
        Self {
            data_start: data.position(),
            data,
            order,
            index,
            stretch: 0,
        }
    }

    /// As `find`, when the current record is where a search for a key no greater than `key` landed.
    /// It reads on from there if that is nearer.
    pub fn find_further(&mut self, key: &[u8]) -> Result<Option<Ordering>> {
        let current = self.order.compare(self.data.key(), key)?;
        if current.is_ge() {
            return Ok(Some(current));
        }
        let landing = match self.index.get(self.stretch) {
            Some((next, _)) if self.order.compare(next, key)?.is_lt() => self.find(key),
            _ => self.read_to(Some(key)),
        };
        Ok(landing?.found)
    }

    /// Makes the first record that is not less than `key` current.
    pub fn find(&mut self, key: &[u8]) -> Result<Landing> {
        self.order.check(key)?;
        // Start before any entry with this very key, since equal keys may come before that entry.
        let stretch = self.index.count_before(key, &self.order)?;
        self.scan(stretch, Some(key))
    }

    /// Makes the last record current. False if there is none.
    pub fn find_last(&mut self) -> Result<bool> {
        let landing = self.scan(self.index.len(), None)?;
        self.step_back(None, &landing)
    }

    /// Makes the record before the one that a search for `key` landed on current. False if there is
    /// none.
    pub fn step_back(&mut self, key: Option<&[u8]>, landing: &Landing) -> Result<bool> {
        let Some(position) = landing.before else {
            return Ok(false);
        };
        self.data.seek(position)?;
        if self.data.header().is_block_compressed() {
            // Only a block that is loaded can be searched.
            self.data.read_raw_key()?;
            self.data.seek(position)?;
        }
        Ok(self.compare_next(key)?.is_some())
    }

    /// `None` stands for a key greater than all others.
    fn scan(&mut self, stretch: usize, key: Option<&[u8]>) -> Result<Landing> {
        self.enter(stretch)?;
        self.read_to(key)
    }

    fn read_to(&mut self, key: Option<&[u8]>) -> Result<Landing> {
        let mut before = None;
        loop {
            let position = self.data.position();
            let found = self.compare_next(key);
            match found.map_err(|error| self.data.locate(error))? {
                Some(Ordering::Less) => before = Some(position),
                found => return Ok(Landing { found, before }),
            }
        }
    }

    /// Reads on, in a block to the last key that is less than `key`, and compares with that.
    #[inline]
    fn compare_next(&mut self, key: Option<&[u8]>) -> Result<Option<Ordering>> {
        let compare =
            |other: &[u8]| key.map_or(Ok(Ordering::Less), |key| self.order.compare(other, key));
        self.data
            .skip_sorted_keys(|other| compare(other).map(Ordering::is_lt))?;
        self.data.read_raw_key()?.map(compare).transpose()
    }

    fn enter(&mut self, stretch: usize) -> Result<()> {
        // Stretch 0 is usually empty. A search that ends there relies on stretch 1 being in order,
        // so check that too.
        for stretch in stretch..=stretch.max(1).min(self.index.len()) {
            if !self.index.checked[stretch] {
                self.check(stretch)?;
                self.index.checked[stretch] = true;
            }
        }
        self.stretch = stretch;
        self.data.seek(self.start_of(stretch))
    }

    fn start_of(&self, stretch: usize) -> u64 {
        let entry = stretch.checked_sub(1).and_then(|n| self.index.get(n));
        entry.map_or(self.data_start, |(_, offset)| offset)
    }

    /// Reads a stretch and the record after it, for their order and for the entry's key.
    #[cold]
    fn check(&mut self, stretch: usize) -> Result<()> {
        let start = self.start_of(stretch);
        let end = self.index.get(stretch).map_or(u64::MAX, |entry| entry.1);
        let entry = stretch.checked_sub(1).and_then(|n| self.index.get(n));
        let mut awaited = entry.map(|(key, _)| key);
        let wrong_entry = |what: &dyn std::fmt::Display| {
            mismatch(format_args!("at offset {start} there is {what}")).at(
                self.index.name.as_deref(),
                None,
                None,
            )
        };

        self.data.seek(start)?;
        let mut keys = KeySequence::default();
        let mut position = start;
        while position == start || awaited.is_none() {
            let key = match self.data.read_raw_key() {
                Ok(Some(key)) => key,
                Ok(None) => break,
                // Either file may be at fault, unless a checksum says which.
                Err(error) if awaited.is_some() && is_misframed(&error) => {
                    return Err(wrong_entry(&format_args!("no record ({error})")));
                }
                Err(error) => return Err(error),
            };
            let followed = keys.follow(key, &self.order).and_then(|()| {
                if let Some(expected) = awaited
                    && self.order.compare(expected, key)?.is_eq()
                {
                    awaited = None;
                }
                Ok(())
            });
            followed.map_err(|error| self.data.locate(error))?;
            if position >= end {
                break;
            }
            position = self.data.position();
        }
        awaited.map_or(Ok(()), |_| Err(wrong_entry(&"another key")))
    }
}

fn is_misframed(error: &Error) -> bool {
    error.is_damage()
        && !matches!(
            error.kind(),
            ErrorKind::Checksum { .. } | ErrorKind::ChecksumsEnd(_)
        )
}
