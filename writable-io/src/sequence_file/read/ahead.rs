//! Decompresses the coming blocks on other threads while the caller reads the current one.
//!
//! This only ever guesses. A block that is damaged, large or not the one wanted next is left to
//! the caller's thread, so results and errors are the same with and without it.

use std::collections::VecDeque;
use std::io::Read;
use std::mem;
use std::num::NonZeroUsize;
use std::ops::Range;

use super::block::{Block, Frame};
use super::decompressor::Decompressor;
use crate::read_buffer::ReadBuffer;
use crate::sequence_file::{Header, SYNC_LEN};
use crate::workers::{Workers, thread_count};
use crate::{Codec, Result};

/// After this many consecutive blocks, the reader is taken to be scanning rather than looking up.
const SCAN_FROM: usize = 3;
/// The decompressed sizes for which a block is worth passing to a thread, and takes little memory.
const WORTHWHILE: Range<usize> = 32 << 10..4 << 20;
/// No block is started on beyond this many stored bytes ahead.
const WINDOW: usize = 2 << 20;

#[derive(Default)]
pub(super) struct ReadAhead {
    threads: Option<NonZeroUsize>,
    workers: Option<Workers<Job>>,
    /// Where the blocks under way lie in the file. Each starts where the one before ends.
    under_way: VecDeque<Range<u64>>,
    spare: Vec<Job>,
    /// Where the last block ended, and how many in a row led there.
    run_end: u64,
    run_len: usize,
    /// The last block's decompressed size, and whether its values were decompressed.
    last_len: usize,
    wants_values: bool,
}

#[derive(Default)]
struct Job {
    stored: Vec<u8>,
    frame: Frame,
    with_values: bool,
    block: Block,
}

impl ReadAhead {
    pub fn new(threads: Option<NonZeroUsize>) -> Self {
        Self {
            threads,
            ..Self::default()
        }
    }

    /// Drops the workers, which are equipped for one codec.
    pub fn stop(&mut self) {
        *self = Self::new(self.threads);
    }

    /// Learns from the block that the reader is leaving what the next ones will need.
    pub fn leave(&mut self, block: &Block) {
        (self.last_len, self.wants_values) = (block.decompressed_len(), block.has_values);
    }

    /// Puts the block that lies at `place` in `block`, if it was decompressed ahead.
    pub fn take(&mut self, place: Range<u64>, block: &mut Block) -> bool {
        self.run_len = if place.start == self.run_end {
            self.run_len + 1
        } else {
            1
        };
        self.run_end = place.end;
        while let Some(found) = self.under_way.pop_front() {
            let Some(Ok(mut job)) = self.workers.as_mut().and_then(Workers::collect) else {
                if found == place { break } else { continue }
            };
            if found == place {
                mem::swap(block, &mut job.block);
                self.spare.push(job);
                return true;
            }
        }
        false
    }

    /// Starts on the blocks after the one that was asked of [`take`](Self::take) last, which is
    /// still unread in `source`. `None` says where the guessing stopped, and is no failure.
    pub fn refill(
        &mut self,
        source: &mut ReadBuffer<impl Read>,
        header: &Header,
        limit: usize,
        split_end: u64,
    ) -> Option<()> {
        if self.run_len < SCAN_FROM || !WORTHWHILE.contains(&self.last_len) {
            return None;
        }
        // LZ4 decompresses a block as fast as another core could hand it over.
        let codec = header
            .compression()
            .ok()?
            .codec()
            .filter(|codec| *codec != Codec::Lz4)?;
        let limit = limit.min(WORTHWHILE.end);
        let workers = self
            .workers
            .get_or_insert_with(|| Workers::new(thread_count(self.threads, codec.most_threads())));
        while workers.threads() > 1 && self.under_way.len() <= workers.threads() {
            let start = self.under_way.back().map_or(self.run_end, |last| last.end);
            let at = (start - source.offset()) as usize;
            if start >= split_end || at > WINDOW {
                return None;
            }
            let frame = source.peek_ahead(|source| Frame::peek(source, at, limit))?;
            let stored = &source.unread()[at..at + frame.len()];
            if header.sync? != stored[..SYNC_LEN] {
                return None;
            }
            let mut job = self.spare.pop().unwrap_or_default();
            stored.clone_into(&mut job.stored);
            (job.frame, job.with_values) = (frame, self.wants_values);
            workers.submit(job, || decompressor(codec, limit)).ok()?;
            self.under_way.push_back(start..start + stored.len() as u64);
        }
        Some(())
    }
}

fn decompressor(
    codec: Codec,
    limit: usize,
) -> Result<impl FnMut(&mut Job) -> Result<()> + Send + 'static> {
    let mut decompressor = Decompressor::new(codec, true, limit)?;
    Ok(move |job: &mut Job| {
        job.block.unload();
        job.block
            .load_keys(job.frame.clone(), &job.stored, &mut decompressor, limit)?;
        if job.with_values {
            job.block.load_values(&job.stored, &mut decompressor)
        } else {
            Ok(())
        }
    })
}
