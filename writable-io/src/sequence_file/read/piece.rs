//! Cutting a file into pieces for other threads to decompress and read.
//!
//! Only sizes are looked at. The reader of a piece checks all else, and whatever is unusual is left
//! to the file's own reader, so results and errors are the same with and without pieces.

use std::io::{self, Read};
use std::mem;
use std::path::PathBuf;

use super::block::Frame;
use super::{Reader, ReaderOptions, State};
use crate::read_buffer::ReadBuffer;
use crate::sequence_file::{Header, RECORD_HEAD_LEN, SYNC_ESCAPE, SYNC_LEN, record_head};

/// The stored bytes that make a piece worth handing over: plain, and compressed.
const PIECE_LEN: [usize; 2] = [512 << 10, 64 << 10];

const PRELOADED_BLOCK: usize = 2 << 20;

/// Whole records or blocks, as they are stored.
pub(crate) struct Piece {
    bytes: Vec<u8>,
    offset: u64,
    /// How many records come before, if that is known.
    records: Option<u64>,
}

impl<R: Read> Reader<R> {
    /// Takes the next piece, reusing `bytes`. No record may have been read.
    pub(crate) fn cut(&mut self, mut bytes: Vec<u8>) -> Option<Piece> {
        let state = &self.state;
        if state.finished || state.header_damage.is_some() {
            return None;
        }
        let offset = self.source.offset();
        let records = state.numbered.then_some(state.records);
        let wanted = PIECE_LEN[usize::from(state.header.codec_class.is_some())];
        // The file's own reader finds the end of a split.
        let room = state.split_end.saturating_sub(offset);
        let wanted = wanted.min(room.try_into().unwrap_or(usize::MAX));
        let (len, count) = match state.header.blocks {
            true => self.measure_blocks(wanted),
            false => self.measure_records(wanted),
        };
        self.source.unread()[..len].clone_into(&mut bytes);
        self.source.consume(len);
        self.state.records += count;
        (len > 0).then_some(Piece {
            bytes,
            offset,
            records,
        })
    }

    /// Reads all of a small file and decompresses its first block, ahead of the first call to read.
    /// Returns about how much memory that takes.
    pub(crate) fn preload(&mut self) -> usize {
        self.source.close_if_within(PIECE_LEN[0]);
        let (limit, stored) = (self.state.limit, self.source.unread().len());
        self.set_limit(limit.min(PRELOADED_BLOCK));
        // Whatever fails here fails again when it is read.
        if self.state.header.blocks
            && self.source.is_closed()
            && self.advance().is_ok_and(|found| found)
        {
            let is_loaded = self.load_value().is_ok();
            self.state.block.next -= 1;
            self.state.records -= 1;
            if is_loaded {
                // Some codecs have large tables.
                self.state.decompressor = None;
            }
        }
        self.set_limit(limit);
        2 * (stored + self.state.block.decompressed_len())
    }

    /// The size and the number of records of the blocks that start in the next `wanted` bytes.
    fn measure_blocks(&mut self, wanted: usize) -> (usize, u64) {
        let (mut len, mut count, limit) = (0, 0, self.state.limit);
        while len < wanted
            && self.source.peek_ahead(|source| source.fill(len + SYNC_LEN)) == Some(true)
            && self
                .state
                .is_sync(&self.source.unread()[len..len + SYNC_LEN])
            && let Some(frame) = self
                .source
                .peek_ahead(|source| Frame::peek(source, len, limit))
        {
            len += frame.len();
            count += frame.count as u64;
        }
        (len, count)
    }

    /// As `measure_blocks`. The piece ends with a record, so that adjacent syncs stay together.
    fn measure_records(&mut self, wanted: usize) -> (usize, u64) {
        self.source
            .peek_ahead(|source| source.fill(wanted + RECORD_HEAD_LEN));
        let (mut at, mut len, mut count) = (0, 0, 0);
        while at < wanted
            && let Some(rest) = self.source.unread().get(at..)
            && let Some((size, _)) = record_head(rest)
        {
            // Zeros that go on for more than one record must be seen whole.
            if size == 0 && record_head(&rest[RECORD_HEAD_LEN..]).is_none_or(|next| next.0 == 0) {
                break;
            } else if size <= self.state.limit {
                at += RECORD_HEAD_LEN + size;
                if at > self.source.unread().len()
                    && self.source.peek_ahead(|source| source.fill(at)) != Some(true)
                {
                    break;
                }
                (len, count) = (at, count + 1);
            } else if rest.starts_with(&SYNC_ESCAPE) {
                at += SYNC_LEN;
            } else {
                break;
            }
        }
        (len, count)
    }
}

impl Reader<io::Empty> {
    /// A reader for the pieces of the file that has this header.
    pub(crate) fn of_pieces(
        header: Header,
        path: Option<PathBuf>,
        options: &ReaderOptions,
    ) -> Self {
        let mut state = State::new(header, 0, &options.clone().threads(1));
        state.path = path;
        Self {
            source: ReadBuffer::new(io::empty()),
            state,
        }
    }

    /// Starts on `piece`.
    pub(crate) fn load(&mut self, piece: Piece) {
        let state = &mut self.state;
        state.forget_current();
        (state.records, state.numbered) = (piece.records.unwrap_or(0), piece.records.is_some());
        self.source = ReadBuffer::holding(piece.bytes, piece.offset);
    }

    /// Gives back the last piece's buffer.
    pub(crate) fn unload(&mut self) -> Vec<u8> {
        self.state.forget_current();
        mem::replace(&mut self.source, ReadBuffer::new(io::empty())).into_buffer()
    }
}

impl<R> Reader<R> {
    pub(crate) fn limit(&self) -> usize {
        self.state.limit
    }

    /// How many records have been read since the last seek.
    pub(crate) fn records_read(&self) -> u64 {
        self.state.records
    }

    /// Changes the limit on a record or block. One that was too large can then be read again.
    pub(crate) fn set_limit(&mut self, limit: usize) {
        let state = &mut self.state;
        (state.limit, state.fast_below) = (limit.min(i32::MAX as usize), 0);
        if let Some(decompressor) = &mut state.decompressor {
            decompressor.limit = state.limit;
        }
    }
}
