//! A read buffer that gives whole records as slices, and knows its offset in the file.

use std::io::{self, Read, Seek};
use std::ops::Range;

use writable_core::vint;

use crate::{Error, ErrorKind, Result};

/// Reads start small, for small files and single lookups, and double while reading goes on.
const FIRST_READ: usize = 8 << 10;
const LARGEST_READ: usize = 128 << 10;
/// For more than this, the buffer holds nothing else and gets no spare room.
const LARGE: usize = 8 << 20;

pub(crate) struct ReadBuffer<R> {
    /// `None` once all of it is in the buffer, and it has been closed.
    inner: Option<R>,
    buffer: Vec<u8>,
    /// `buffer[pos..end]` is unread. What lies before stays until the next `fill`.
    pos: usize,
    end: usize,
    /// The file offset of `buffer[0]`.
    base: u64,
    read_len: usize,
    gap: Option<Gap>,
    /// Buffered bytes before this offset may have failed their checksum.
    trusted_from: u64,
    /// Consumed bytes are kept, so that an attempt can be undone.
    is_attempting: bool,
    /// A failure met while looking ahead, kept until reading gets there.
    postponed: Option<Error>,
}

/// What stops reading after the buffered bytes, until a salvage crosses it.
struct Gap {
    cause: ChecksumFault,
    /// The bytes that failed, which `inner` has passed.
    bytes: Vec<u8>,
}

/// A checksum error, in a form that can be given again.
#[derive(Clone, Copy)]
pub(crate) enum ChecksumFault {
    Mismatch { start: u64, end: u64 },
    End(u64),
}

impl From<ChecksumFault> for Error {
    fn from(fault: ChecksumFault) -> Self {
        Self::from(match fault {
            ChecksumFault::Mismatch { start, end } => ErrorKind::Checksum { start, end },
            ChecksumFault::End(offset) => ErrorKind::ChecksumsEnd(offset),
        })
    }
}

impl ReadBuffer<io::Empty> {
    /// The bytes that lie at `offset` in a file, and nothing after them.
    pub fn holding(buffer: Vec<u8>, offset: u64) -> Self {
        Self {
            inner: None,
            end: buffer.len(),
            buffer,
            base: offset,
            read_len: 0,
            ..Self::new(io::empty())
        }
    }

    pub fn into_buffer(self) -> Vec<u8> {
        self.buffer
    }
}

impl<R> ReadBuffer<R> {
    pub fn new(inner: R) -> Self {
        Self {
            inner: Some(inner),
            buffer: Vec::new(),
            pos: 0,
            end: 0,
            base: 0,
            read_len: FIRST_READ,
            gap: None,
            trusted_from: 0,
            is_attempting: false,
            postponed: None,
        }
    }

    #[inline]
    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.pos..self.end]
    }

    #[inline]
    pub fn offset(&self) -> u64 {
        self.base + self.pos as u64
    }

    /// Moves past `len` unread bytes, and returns the index of the first for [`Self::consumed`].
    #[inline]
    pub fn consume(&mut self, len: usize) -> usize {
        self.pos += len;
        self.pos - len
    }

    #[inline]
    pub fn consumed(&self, indices: Range<usize>) -> &[u8] {
        &self.buffer[indices]
    }

    /// Moves to `offset` if it is in the buffer, whether or not the bytes there are trusted.
    pub fn step_back_to(&mut self, offset: u64) -> bool {
        let buffered = (self.base..=self.base + self.end as u64).contains(&offset);
        if buffered {
            self.pos = (offset - self.base) as usize;
        }
        buffered
    }

    /// Runs `read`, and leaves what it consumed unread if it fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let start = self.offset();
        self.is_attempting = true;
        let result = read(self);
        self.is_attempting = false;
        if result.is_err() {
            self.step_back_to(start);
        }
        result
    }

    /// The checksum error that stops reading after the buffered bytes.
    pub fn fault(&self) -> Option<ChecksumFault> {
        self.gap.as_ref().map(|gap| gap.cause)
    }

    /// Buffers the bytes that failed their checksum, if that is what stops reading.
    pub fn cross_gap(&mut self) -> bool {
        let Some(gap) = self.gap.take() else {
            return false;
        };
        if !gap.bytes.is_empty() {
            self.buffer.truncate(self.end);
            self.buffer.extend(gap.bytes);
            self.end = self.buffer.len();
            self.trusted_from = self.base + self.end as u64;
        }
        true
    }

    /// Crosses a gap only if no bytes failed: the file or its checksums ended early.
    pub fn cross_empty_gap(&mut self) -> bool {
        self.gap.take_if(|gap| gap.bytes.is_empty()).is_some()
    }

    pub fn is_closed(&self) -> bool {
        self.inner.is_none()
    }

    pub fn trusted_from(&self) -> u64 {
        self.trusted_from
    }

    fn restart_at(&mut self, offset: u64) {
        (self.base, self.pos, self.end) = (offset, 0, 0);
        (self.read_len, self.trusted_from) = (FIRST_READ, 0);
        (self.gap, self.postponed) = (None, None);
    }

    /// Notes a failed checksum, so that reading on meets it again.
    #[cold]
    fn note_gap(&mut self, mut error: Error) -> Error {
        let cause = match *error.kind() {
            ErrorKind::Checksum { start, end } => ChecksumFault::Mismatch { start, end },
            ErrorKind::ChecksumsEnd(offset) => ChecksumFault::End(offset),
            _ => return error,
        };
        let mut bytes = error.take_suspect_bytes();
        if let ChecksumFault::Mismatch { end, .. } = cause {
            // A seek may have led into the middle of the chunk.
            let unseen = end.saturating_sub(self.base + self.end as u64);
            bytes.drain(..bytes.len().saturating_sub(unseen as usize));
        }
        self.gap = Some(Gap { cause, bytes });
        error
    }
}

impl<R: Read> ReadBuffer<R> {
    /// Buffers at least `len` unread bytes. False if the input ends first.
    pub fn fill(&mut self, len: usize) -> Result<bool> {
        while self.end - self.pos < len {
            if let Some(fault) = self.fault() {
                return Err(fault.into());
            } else if let Some(error) = self.postponed.take() {
                return Err(error);
            }
            let room = self.make_room(len);
            let inner = self.inner.as_mut();
            match inner.map_or(Ok(0), |inner| inner.read(&mut self.buffer[room])) {
                Ok(0) => return Ok(false),
                Ok(count) => {
                    self.end += count;
                    if count == self.read_len {
                        self.read_len = (count * 2).min(LARGEST_READ);
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(self.note_gap(error.into())),
            }
        }
        Ok(true)
    }

    /// Buffers the rest of the input and closes it, unless that is over `most` bytes or fails.
    pub fn close_if_within(&mut self, most: usize) {
        if self.peek_ahead(|buffer| buffer.fill(most + 1)) == Some(false) {
            // Reading at the end must not make room.
            (self.inner, self.read_len) = (None, 0);
        }
    }

    /// Space for one read, on the way to `wanted` unread bytes. The buffer grows only as bytes
    /// arrive, whatever length the file states.
    fn make_room(&mut self, wanted: usize) -> Range<usize> {
        // Moving only when that frees more than it copies keeps the total cost linear.
        let is_worth_moving = self.pos >= self.end - self.pos || wanted > LARGE;
        if is_worth_moving && self.pos > 0 && !self.is_attempting {
            self.buffer.copy_within(self.pos..self.end, 0);
            self.base += self.pos as u64;
            self.end -= self.pos;
            self.pos = 0;
        }
        let room = self.end..self.end + self.read_len;
        if self.buffer.len() < room.end {
            if wanted > LARGE && self.buffer.capacity() < room.end {
                let capacity = (2 * room.end).min(self.pos + wanted + LARGEST_READ);
                self.buffer.reserve_exact(capacity - self.buffer.len());
            }
            self.buffer.resize(room.end, 0);
        }
        room
    }

    /// The next `len` bytes, left unread. They belong to `inside`, which the error names.
    pub fn peek(&mut self, len: usize, inside: &'static str) -> Result<&[u8]> {
        if !self.fill(len)? {
            return Err(ErrorKind::Truncated {
                inside,
                end: self.base + self.end as u64,
            }
            .into());
        }
        Ok(&self.unread()[..len])
    }

    /// Peeks at bytes that are not needed yet. Damage will be met again, and other errors are kept.
    pub fn peek_ahead<T>(&mut self, peek: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let peeked = peek(self);
        self.postpone(peeked)
    }

    /// Keeps a failure until reading gets there.
    pub fn postpone<T>(&mut self, result: Result<T>) -> Option<T> {
        let keep = |error: Error| {
            self.postponed = self
                .postponed
                .take()
                .or(Some(error).filter(|error| !error.is_damage()))
        };
        result.map_err(keep).ok()
    }

    /// The vint that starts `*at` bytes ahead, as a size. Moves `*at` past it.
    pub fn peek_size(&mut self, at: &mut usize, inside: &'static str) -> Result<usize> {
        let start = *at;
        *at += vint::size_from_first_byte(self.peek(start + 1, inside)?[start]);
        match vint::decode(&self.peek(*at, inside)?[start..]) {
            Some((size @ 0..=0x7fff_ffff, _)) => Ok(size as usize),
            _ => Err(Error::damaged(format_args!(
                "a size in {inside} is out of range"
            ))),
        }
    }
}

impl<R: Seek> ReadBuffer<R> {
    pub fn seek(&mut self, offset: u64) -> Result<()> {
        if offset < self.trusted_from || !self.step_back_to(offset) {
            // Relative, because the SequenceFile may start partway through `inner`.
            let passed = self.gap.as_ref().map_or(0, |gap| gap.bytes.len());
            let current = self.base + (self.end + passed) as u64;
            let target = i64::try_from(offset).map_err(io::Error::other)?;
            self.seekable()?.seek_relative(target - current as i64)?;
            self.restart_at(offset);
        }
        Ok(())
    }

    fn seekable(&mut self) -> io::Result<&mut R> {
        self.inner.as_mut().ok_or(io::ErrorKind::NotSeekable.into())
    }

    /// The offset at which the input ends.
    pub fn end_offset(&mut self) -> Result<u64> {
        let passed = self.gap.as_ref().map_or(0, |gap| gap.bytes.len());
        let inner = self.seekable()?;
        let here = inner.stream_position()?;
        let end = inner.seek(io::SeekFrom::End(0))?;
        inner.seek(io::SeekFrom::Start(here))?;
        Ok(self.base + (self.end + passed) as u64 + end.saturating_sub(here))
    }
}
