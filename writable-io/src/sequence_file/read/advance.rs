//! Moving to the next record: a short inlined path, and a careful one for all else.
//!
//! A record or block is consumed only once it is whole, so reading again meets the same damage.

use std::io::Read;

use super::Reader;
use super::block::{self, Frame};
use super::decompressor::{Decompressor, stored_limit};
use crate::sequence_file::{RECORD_HEAD_LEN, SYNC_ESCAPE, SYNC_LEN, record_head};
use crate::{Error, Result};

const INSIDE: &str = "a record";

/// What comes where a record or a block may.
enum Next<T> {
    Found(T),
    /// The header of another file, which is now the reader's.
    File,
    End,
}

impl<R: Read> Reader<R> {
    /// Makes the next record current. False at the end.
    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool> {
        if self.state.block.next < self.state.block.count {
            self.state.block.next += 1;
            self.state.records += 1;
            return Ok(true);
        }
        let unread = self.source.unread();
        if let Some((len, key_len)) = record_head(unread)
            && (1..self.state.fast_below).contains(&len)
            && key_len <= len
            && len <= unread.len() - RECORD_HEAD_LEN
        {
            self.take_record(len, key_len);
            return Ok(true);
        }
        self.advance_slowly()
    }

    #[inline]
    pub(super) fn take_record(&mut self, len: usize, key_len: usize) {
        self.state.start = self.source.offset();
        let key = self.source.consume(RECORD_HEAD_LEN + len) + RECORD_HEAD_LEN;
        self.state.key = key..key + key_len;
        self.state.value = key + key_len..key + len;
        self.state.records += 1;
    }

    #[inline(never)]
    fn advance_slowly(&mut self) -> Result<bool> {
        self.check_header()?;
        // The end of a preloaded file needs no codec.
        if self.source.is_closed() && self.source.unread().is_empty() {
            return self.begin_unit();
        }
        loop {
            let state = &mut self.state;
            if state.decompressor.is_none() {
                state.decompressor = Decompressor::for_file(&state.header, state.limit)
                    .map_err(|error| error.at(state.path.as_deref(), None, None))?;
            }
            let found = match state.header.blocks {
                true => self.next_block(),
                false => self.next_record(),
            };
            match found.map_err(|error| self.state.locate(error, self.state.records + 1))? {
                Next::Found(()) => return Ok(true),
                Next::End => return Ok(false),
                Next::File => {}
            }
        }
    }

    /// Counts the records that are left, and checks their framing. Values are not decompressed, and
    /// the codec need not be one that we know.
    pub fn count_records(&mut self) -> Result<u64> {
        self.pass_over_records(self.header().compression().is_ok())
    }

    /// Checks the framing of the records or blocks that are left, and decompresses nothing.
    pub(crate) fn check_framing(&mut self) -> Result<()> {
        self.pass_over_records(!self.state.header.blocks).map(drop)
    }

    fn pass_over_records(&mut self, each_in_turn: bool) -> Result<u64> {
        self.check_header()?;
        let before = self.state.records;
        if each_in_turn {
            while self.advance()? {}
        } else {
            while self
                .skip_undecompressed()
                .map_err(|error| self.state.locate(error, self.state.records + 1))?
            {}
        }
        Ok(self.state.records - before)
    }

    fn skip_undecompressed(&mut self) -> Result<bool> {
        if !self.state.header.blocks {
            let found = self.next_record();
            self.state.fast_below = 0;
            self.state.forget_current();
            return Ok(!matches!(found?, Next::End));
        }
        let frame = match self.next_frame()? {
            Next::Found(frame) => frame,
            other => return Ok(matches!(other, Next::File)),
        };
        self.state.records += frame.count as u64;
        self.source.consume(frame.len());
        Ok(true)
    }

    fn next_record(&mut self) -> Result<Next<()>> {
        loop {
            if !self.begin_unit()? {
                return Ok(Next::End);
            } else if self.enter_like_file(INSIDE)? {
                return Ok(Next::File);
            } else if !self.at_sync(INSIDE)? {
                break;
            } else if !self.enter_sync()? {
                return Ok(Next::End);
            }
            self.source.consume(SYNC_LEN);
        }
        let (len, key_len) =
            record_head(self.source.peek(RECORD_HEAD_LEN, INSIDE)?).unwrap_or_default();
        self.check_sizes(len, key_len)?;
        if len == 0 {
            self.check_zeros()?;
        }
        self.source.peek(RECORD_HEAD_LEN + len, INSIDE)?;
        self.take_record(len, key_len);
        self.state.fast_below = self.state.limit + 1;
        Ok(Next::Found(()))
    }

    pub(super) fn check_sizes(&self, len: usize, key_len: usize) -> Result<()> {
        let (header, limit) = (self.header(), self.state.limit);
        if len > i32::MAX as usize || key_len > len {
            let (len, key_len) = (len as i32, key_len as i32);
            Err(Error::damaged(format_args!(
                "a record claims {len} bytes, {key_len} of them its key"
            )))
        } else if key_len > limit
            || len > header.codec_class().map_or(limit, |_| stored_limit(limit))
        {
            Err(Error::too_large("the record", limit))
        } else {
            Ok(())
        }
    }

    fn next_block(&mut self) -> Result<Next<()>> {
        self.state.ahead.leave(&self.state.block);
        loop {
            let frame = match self.next_frame()? {
                Next::Found(frame) => frame,
                Next::File => return Ok(Next::File),
                Next::End => return Ok(Next::End),
            };
            let (state, len) = (&mut self.state, frame.len());
            let decompressor = state
                .decompressor
                .as_mut()
                .expect("blocks always have a codec");
            let decompressed = state
                .ahead
                .take(state.start..state.start + len as u64, &mut state.block);
            state.ahead.refill(
                &mut self.source,
                &state.header,
                state.limit,
                state.split_end,
            );
            if !decompressed {
                state.block.load_keys(
                    frame,
                    &self.source.unread()[..len],
                    decompressor,
                    state.limit,
                )?;
            }
            if state.block.count == 0 {
                state
                    .block
                    .load_values(&self.source.unread()[..len], decompressor)?;
            }
            let start = self.source.consume(len);
            state.block.stored = start..start + len;
            if state.block.count > 0 {
                state.block.next = 1;
                state.records += 1;
                return Ok(Next::Found(()));
            }
        }
    }

    fn next_frame(&mut self) -> Result<Next<Frame>> {
        loop {
            if !self.begin_unit()? {
                return Ok(Next::End);
            } else if self.enter_like_file(block::INSIDE)? {
                return Ok(Next::File);
            } else if !self.at_sync(block::INSIDE)? {
                return Err(Error::damaged("a block does not start with a sync"));
            } else if !self.enter_sync()? {
                return Ok(Next::End);
            }
            // A block's count cannot start with the escape's first byte, which as a vint is -1. So
            // that byte means that another sync follows.
            if self.source.peek(SYNC_LEN + 1, block::INSIDE)?[SYNC_LEN] != SYNC_ESCAPE[0] {
                return Frame::peek(&mut self.source, 0, self.state.limit).map(Next::Found);
            }
            self.source.consume(SYNC_LEN);
        }
    }

    /// Starts on a record, sync or block. False if there is none.
    fn begin_unit(&mut self) -> Result<bool> {
        self.state.forget_current();
        self.state.start = self.source.offset();
        Ok(!self.state.finished && self.source.fill(1)?)
    }

    fn at_sync(&mut self, inside: &'static str) -> Result<bool> {
        Ok(self.source.peek(SYNC_ESCAPE.len(), inside)? == SYNC_ESCAPE)
    }

    /// Checks the sync that is next, and leaves it unread. False if it ends the split.
    fn enter_sync(&mut self) -> Result<bool> {
        let state = &mut self.state;
        // Checked even at the split's end, since the next split would not find a damaged one.
        let found = self.source.peek(SYNC_LEN, "a sync")?;
        if !state.is_sync(found) {
            return Err(Error::damaged("a sync marker differs from the header's"));
        }
        if state.last_sync_end == Some(state.start) {
            state.adjacent_syncs.get_or_insert(state.start);
        }
        state.last_sync_end = Some(state.start + SYNC_LEN as u64);
        Ok(state.start < state.split_end)
    }
}
