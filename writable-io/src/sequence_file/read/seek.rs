//! Moving about in a file: seeks and splits.

use std::io::{Read, Seek};
use std::ops::Range;

use memchr::memmem;

use super::Reader;
use crate::sequence_file::SYNC_LEN;
use crate::{Error, ErrorKind, Result};

impl<R> Reader<R> {
    /// The offset to [`seek`](Self::seek) to in order to read the next record again.
    ///
    /// In a block-compressed file it is the start of that record's block, so reading resumes with
    /// the block's first record.
    #[inline]
    pub fn position(&self) -> u64 {
        let block = &self.state.block;
        if block.next < block.count {
            self.state.start
        } else {
            self.source.offset()
        }
    }

    /// Where the current record, or its block, starts.
    pub(crate) fn record_start(&self) -> u64 {
        self.state.start
    }

    /// In a file of sorted keys, passes over records of the current block by binary search.
    ///
    /// `is_before` must hold for the keys up to some point and for none after. Of those it holds
    /// for, the last is left to be read next. Outside a block this does nothing.
    pub(crate) fn skip_sorted_keys(
        &mut self,
        mut is_before: impl FnMut(&[u8]) -> Result<bool>,
    ) -> Result<()> {
        let block = &mut self.state.block;
        block.is_searched = true;
        let (mut low, mut high) = (block.next, block.count);
        while high - low > 1 {
            let middle = low.midpoint(high);
            if is_before(block.keys.get(middle))? {
                low = middle;
            } else {
                high = middle;
            }
        }
        self.state.records += (low - block.next) as u64;
        block.next = low;
        Ok(())
    }

    fn finish(&mut self) {
        self.state.finished = true;
        self.state.fast_below = 0;
    }
}

impl<R: Read> Reader<R> {
    /// Moves to the first of `marks`. Finishes if the split or the file ends first.
    pub(super) fn find(&mut self, marks: &[impl AsRef<[u8]>]) -> Result<()> {
        let longest = longest(marks);
        while self.source.offset() < self.state.split_end {
            let more = self.source.fill(longest);
            let unread = self.source.unread();
            // Each search ends where an earlier one succeeded, or the cost could be quadratic.
            let found = marks.iter().fold(None, |best: Option<usize>, mark| {
                let before =
                    &unread[..best.map_or(unread.len(), |at| unread.len().min(at + longest))];
                memmem::find(before, mark.as_ref())
                    .into_iter()
                    .chain(best)
                    .min()
            });
            if let Some(found) = found {
                self.source.postpone(more);
                self.source.consume(found);
                return Ok(());
            } else if !more? {
                self.source.consume(unread.len());
                break;
            }
            // The last bytes may be the first of a mark.
            self.source.consume(unread.len() - (longest - 1));
        }
        self.finish();
        Ok(())
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Moves to an offset that a reader's or writer's `position` gave. A split's end still holds.
    ///
    /// A seek to the block that is loaded does not decompress it again.
    pub fn seek(&mut self, offset: u64) -> Result<()> {
        if offset < self.state.header_end {
            let error = Error::from(ErrorKind::SeekBeforeRecords);
            return Err(error.at(self.path(), Some(offset), None));
        }
        self.jump(offset, |reader| {
            // Read the byte before the offset, to tell the end of the file from an offset beyond
            // it.
            reader.source.seek(offset - 1)?;
            if !reader.source.fill(1)? {
                return Err(Error::damaged("the file ends before this offset"));
            }
            reader.source.consume(1);
            Ok(())
        })
    }

    /// Moves to the start of the split `range`, and makes the reader stop at its end.
    ///
    /// As in Hadoop, a record belongs to the split in which the last sync marker before it starts,
    /// and the end of the header counts as a sync marker. So adjacent ranges that cover the file
    /// give each record exactly once.
    pub fn seek_split(&mut self, range: Range<u64>) -> Result<()> {
        if let Some(offset) = self.state.joined_at {
            return Err(Error::from(ErrorKind::NextFileInSplit).at(
                self.path(),
                Some(offset),
                None,
            ));
        }
        let header_end = self.state.header_end;
        let start = range.start.max(header_end);
        self.state.split_end = range.end;
        self.state.forget_current();
        self.jump(start, |reader| {
            reader.source.seek(start)?;
            if range.contains(&header_end) {
                Ok(())
            } else {
                let sync = reader.state.header.sync;
                reader.find(sync.as_slice())
            }
        })
    }

    /// The length of the file.
    pub(crate) fn file_len(&mut self) -> Result<u64> {
        self.source.end_offset()
    }

    /// Resets the reader for `offset`, and calls `move_source` unless that block is loaded.
    fn jump(
        &mut self,
        offset: u64,
        move_source: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.check_header()?;
        let state = &mut self.state;
        let is_first = offset == state.header_end && state.joined_at.is_none();
        (state.records, state.numbered, state.next_file_differs) = (0, is_first, false);
        (state.finished, state.last_sync_end) = (false, None);
        if state.block.count > 0 && state.start == offset {
            state.block.next = 0;
            return Ok(());
        }
        state.forget_current();
        state.start = offset;
        move_source(self).map_err(|error| self.locate(error))
    }
}

pub(super) fn longest(marks: &[impl AsRef<[u8]>]) -> usize {
    marks
        .iter()
        .map(|mark| mark.as_ref().len())
        .fold(SYNC_LEN, usize::max)
}
