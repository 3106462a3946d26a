//! Where in the file the next record will be, and how large the file has become.

use std::io::Write;

use super::Writer;
use super::pipeline::Pipeline;
use crate::Result;
use crate::sequence_file::SYNC_LEN;

impl<W: Write> Writer<W> {
    /// Whether a reader can seek straight to the next record: always, except inside a block.
    #[inline]
    pub fn at_seek_point(&self) -> bool {
        !self.batch.is_block || self.batch.count == 0
    }

    /// The offset that a reader can seek to for the next record, or for its block.
    ///
    /// This waits for the compressing threads. To keep them busy, use [`mark`](Self::mark).
    pub fn position(&mut self) -> Result<u64> {
        if self.at_seek_point() && self.pipeline.is_some() {
            self.send_batch(true)?;
        }
        self.guard(Self::drain)?;
        Ok(match self.batch.bytes.len() as u64 {
            0 => self.sink.offset,
            len if self.sink.syncs_before(&self.batch) => self.sink.offset + SYNC_LEN as u64 + len,
            len => self.sink.offset + len,
        })
    }

    /// Whether the file has reached `len` bytes, at a place where it can end. The compressing
    /// threads are waited for only when that size may be near.
    #[inline]
    pub(crate) fn has_reached(&mut self, len: u64) -> Result<bool> {
        let under_way = self.pipeline.as_ref().map_or(0, Pipeline::stored_bound);
        let bound = self.sink.offset + under_way + self.batch.stored_bound();
        Ok(bound >= len && self.at_seek_point() && self.position()? >= len)
    }

    /// Asks for the [`position`](Self::position) of the next record without waiting for it. The
    /// answer comes from [`marked_positions`](Self::marked_positions) once that record is written.
    #[inline]
    pub fn mark(&mut self) {
        self.mark_next = true;
    }

    /// Takes the positions of marked records that have become known, in order. After
    /// [`flush`](Self::flush) that is all of them.
    pub fn marked_positions(&mut self) -> impl Iterator<Item = u64> {
        self.sink.marked.drain(..)
    }
}
