//! Continuing after damage, skipping as little as possible.

use std::io::Read;
use std::ops::Range;

use memchr::memmem;

use super::Reader;
use super::seek::longest;
use crate::Result;
use crate::sequence_file::{RECORD_HEAD_LEN, SYNC_ESCAPE, SYNC_LEN, record_head};

/// A marker with at most this many wrong bytes is still recognized as the file's marker.
const MARKER_TOLERANCE: usize = 2;
/// This many consecutive records, each starting where the last one ends, are unlikely to be chance.
const CONVINCING_RUN: usize = 16;
/// How far ahead to look for them.
const LONGEST_RUN: usize = 4 << 20;

impl<R: Read> Reader<R> {
    /// After an error that [`is_damage`](crate::Error::is_damage), moves on to the next record that
    /// may be undamaged. Returns the range of offsets that it skipped.
    ///
    /// | damage | what is skipped |
    /// | --- | --- |
    /// | a key or value does not decode | that record; inside a block, the range is empty |
    /// | bytes fail their `.crc` | the records or the block that overlap them |
    /// | the `.crc` ends early, or a sync marker has a wrong byte | nothing |
    /// | a record's sizes, or a block | all up to the next sync |
    pub fn salvage(&mut self) -> Result<Range<u64>> {
        let start = self.state.start;
        if self.state.block.next > 0 && self.load_value().is_ok() {
            return Ok(start..start);
        }
        let had_record = self.state.key.end > 0 || self.state.block.next > 0;
        self.state.forget_current();
        self.source.step_back_to(start);

        let was_in_header = self.state.header_damage.take().is_some();
        let checksums_ended = !had_record && self.source.cross_empty_gap();
        let is_mended = self.learn_damaged_marker() || was_in_header || checksums_ended;
        if !is_mended || start < self.source.trusted_from() {
            self.pass_damage(had_record)
                .map_err(|error| self.locate(error))?;
        }
        Ok(start..self.source.offset())
    }

    /// If a sync that is almost the header's comes next, accepts both from now on. Either may be
    /// the damaged one.
    fn learn_damaged_marker(&mut self) -> bool {
        self.source.peek_ahead(|source| source.fill(SYNC_LEN));
        let found = self.source.unread().first_chunk().copied();
        let is_new =
            found.is_some_and(|found| self.is_like_sync(&found) && !self.state.is_sync(&found));
        if is_new {
            self.state.other_sync = found;
        }
        is_new
    }

    fn is_like_sync(&self, found: &[u8]) -> bool {
        let is_close = |sync: [u8; SYNC_LEN]| {
            sync.iter().zip(found).filter(|(a, b)| a != b).count() <= MARKER_TOLERANCE
        };
        found.starts_with(&SYNC_ESCAPE) && self.state.header.sync.is_some_and(is_close)
    }

    fn pass_damage(&mut self, had_record: bool) -> Result<()> {
        let marks = self.restart_marks();
        let has_blocks = self.state.header.blocks;
        let mut floor = self.source.offset() + 1;
        let is_numbered = self.state.numbered && had_record;
        self.state.numbered = false;
        loop {
            if !has_blocks && let Some(passed) = self.pass_records(&marks) {
                self.state.numbered = is_numbered && passed == 1;
                return Ok(());
            }
            // The sizes in a damaged record may reach over good syncs, so search from its start.
            if self.source.offset() < floor && !self.source.unread().is_empty() {
                self.source.consume(1);
            }
            while let Err(error) = self.find(&marks) {
                if !self.source.cross_gap() {
                    return Err(error);
                }
            }
            let offset = self.source.offset();
            if self.state.finished || offset + SYNC_LEN as u64 >= self.source.trusted_from() {
                return Ok(());
            }
            floor = offset + 1;
        }
    }

    /// What reading can start again at: a sync, or the header of a like file joined to this one.
    fn restart_marks(&self) -> Vec<Vec<u8>> {
        let syncs = [self.state.header.sync, self.state.other_sync];
        let mut marks: Vec<_> = syncs.into_iter().flatten().map(Vec::from).collect();
        marks.push(self.state.header.encode_classes());
        marks
    }

    /// Passes over the next record, and any more that overlap bytes that failed their checksum, by
    /// their own sizes. Returns how many, unless the sizes cannot be believed.
    fn pass_records(&mut self, marks: &[Vec<u8>]) -> Option<usize> {
        for passed in 1.. {
            self.buffer_across_gaps(RECORD_HEAD_LEN)?;
            let is_suspect = self.source.offset() < self.source.trusted_from();
            let len = if self.source.unread().starts_with(&SYNC_ESCAPE) {
                self.buffer_across_gaps(SYNC_LEN)?;
                let is_own = self.source.offset() < self.state.split_end;
                (is_own && self.is_like_sync(self.source.unread())).then_some(SYNC_LEN)?
            } else {
                let len = self.record_len_at(0)?;
                self.buffer_record(len, marks).map(|()| len)?
            };
            self.source.consume(len);
            if self.source.offset() >= self.source.trusted_from() {
                return (!is_suspect || self.records_follow()).then_some(passed);
            }
        }
        None
    }

    fn buffer_across_gaps(&mut self, len: usize) -> Option<()> {
        loop {
            match self.source.peek_ahead(|source| source.fill(len)) {
                Some(filled) => return filled.then_some(()),
                None => self.source.cross_gap().then_some(())?,
            }
        }
    }

    /// The stored size of the record that starts `at` bytes ahead, if its sizes are possible.
    fn record_len_at(&self, at: usize) -> Option<usize> {
        let (len, key_len) = record_head(self.source.unread().get(at..)?)?;
        self.check_sizes(len, key_len).ok()?;
        let (state, offset) = (&self.state, self.source.offset() + at as u64);
        (len > 0 || (state.zeros).may_be_record(offset, &state.header, &state.decoding))
            .then_some(RECORD_HEAD_LEN + len)
    }

    /// Buffers `len` bytes, across failed checksums. `None` if they are cut, or a mark starts there.
    fn buffer_record(&mut self, len: usize, marks: &[Vec<u8>]) -> Option<()> {
        let overlap = longest(marks) - 1;
        let reach = len + overlap;
        let mut searched = 0;
        loop {
            let step = reach.min(searched + LONGEST_RUN);
            let filled = self.source.peek_ahead(|source| source.fill(step));
            let unread = self.source.unread();
            let new = &unread[searched..unread.len().min(reach)];
            let is_inside = |at| searched + at < len;
            if marks
                .iter()
                .any(|mark| memmem::find(new, mark).is_some_and(is_inside))
            {
                return None;
            } else if unread.len() >= reach || unread.len() >= len && filled != Some(true) {
                return Some(());
            }
            searched = unread.len().saturating_sub(overlap);
            filled
                .unwrap_or_else(|| self.source.cross_gap())
                .then_some(())?;
        }
    }

    /// Whether what comes next is framed as records are, which shows that a size that failed its
    /// checksum was right.
    fn records_follow(&mut self) -> bool {
        let mut at = 0;
        for run in 0..CONVINCING_RUN {
            if at > LONGEST_RUN {
                return run > 1;
            }
            let filled = self.source.peek_ahead(|source| source.fill(at + SYNC_LEN));
            let unread = self.source.unread();
            if filled == Some(false) && unread.len() == at
                || unread
                    .get(at..at + SYNC_LEN)
                    .is_some_and(|next| self.is_like_sync(next))
            {
                return true;
            } else if unread.len() < at + RECORD_HEAD_LEN {
                // More damage hides the rest.
                return run > 1;
            }
            match self.record_len_at(at) {
                Some(len) => at += len,
                None => return false,
            }
        }
        true
    }
}
