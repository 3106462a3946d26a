//! Encoding JSON Lines on several threads.

use std::io::{self, BufReader, Chain, Cursor, Read};
use std::num::NonZeroUsize;
use std::{fmt, mem};

use super::SHARED_LIMIT;
use crate::text::{JsonLinesReader, RecordFormat};
use crate::workers::{Workers, thread_count};
use crate::{Error, Result};

/// How much text a thread gets at a time.
const CHUNK_LEN: usize = 256 << 10;

type Rest<R> = JsonLinesReader<BufReader<Chain<Cursor<Vec<u8>>, R>>>;

/// Gives the records of a [`JsonLinesReader`], in order, while other threads encode the coming
/// lines. Do not read on after an error.
///
/// The class ids of maps may change from one record to a later one. A SequenceFile's
/// [`Writer`](crate::sequence_file::Writer) renumbers them.
///
/// ```
/// use writable_io::scan::JsonLinesScan;
/// use writable_io::text::{Format, RecordFormat};
///
/// let format = RecordFormat { key: Format::new("text".parse()?), value: Format::new("vint".parse()?) };
/// let mut lines = JsonLinesScan::new(&br#"{"key": "a", "value": 7}"#[..], format, 0);
/// assert_eq!(lines.read_raw()?, Some((&b"\x01a"[..], &b"\x07"[..])));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct JsonLinesScan<R> {
    /// `None` once it has ended, or has gone to `rest`.
    input: Option<R>,
    format: RecordFormat,
    workers: Workers<Chunk>,
    /// Text that has been read, and comes after the last chunk.
    carried: Vec<u8>,
    current: Chunk,
    /// How many of the current chunk's records have been given.
    given: usize,
    /// The lines before the current chunk, or before `rest`.
    lines_before: u64,
    /// Reads on in this thread after the last chunk, if there is one thread or a very long line.
    rest: Option<Box<Rest<R>>>,
}

/// Whole lines, and their records.
#[derive(Default)]
struct Chunk {
    text: Vec<u8>,
    encoded: Vec<u8>,
    records: Vec<Place>,
    lines: u64,
    /// What stopped the encoding after `records`.
    error: Option<Error>,
}

struct Place {
    /// Where the key starts, the value starts and the value ends.
    bounds: [usize; 3],
    line: u64,
}

impl<R: Read> JsonLinesScan<R> {
    /// Reads from `input`, which needs no buffering. 0 `threads` means one for each core, up to
    /// four. With 1, no thread starts and no line is read before it is needed.
    pub fn new(input: R, format: RecordFormat, threads: usize) -> Self {
        let mut scan = Self {
            input: Some(input),
            format,
            workers: Workers::new(thread_count(NonZeroUsize::new(threads), 4)),
            carried: Vec::new(),
            current: Chunk::default(),
            given: 0,
            lines_before: 0,
            rest: None,
        };
        // Only an explicit 1 skips the chunks. The default uses them even on one core, so that maps
        // get the same class ids on every machine.
        if threads == 1 {
            scan.read_rest_alone();
        }
        scan
    }

    /// The number of the line that the last record came from, from 1.
    pub fn line(&self) -> u64 {
        let in_chunk = self
            .given
            .checked_sub(1)
            .map(|last| self.current.records[last].line);
        let in_rest = || self.rest.as_ref().map_or(0, |rest| rest.line());
        self.lines_before + in_chunk.unwrap_or_else(in_rest)
    }

    /// The next record's encoded key and value, or `None` at the end.
    #[inline]
    pub fn read_raw(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        while self.given == self.current.records.len() {
            if !self.next_chunk().inspect_err(|_| self.stop())? {
                let lines_before = self.lines_before;
                let read = self.rest.as_mut().map_or(Ok(None), |rest| rest.read_raw());
                return read.map_err(|error| error.after_lines(lines_before));
            }
        }
        let [start, middle, end] = self.current.records[self.given].bounds;
        self.given += 1;
        Ok(Some(
            self.current.encoded[start..end].split_at(middle - start),
        ))
    }

    /// False if no chunk is left.
    fn next_chunk(&mut self) -> Result<bool> {
        if let Some(error) = self.current.error.take() {
            return Err(error.after_lines(self.lines_before));
        }
        self.lines_before += mem::take(&mut self.current.lines);
        self.current.records.clear();
        self.given = 0;
        while self.input.is_some() && self.workers.under_way() < 2 * self.workers.threads() {
            let mut chunk = mem::take(&mut self.current);
            self.read_lines(&mut chunk.text)?;
            let format = &self.format;
            self.workers.submit(chunk, || {
                let format = format.clone();
                Ok(move |chunk: &mut Chunk| {
                    chunk.error = chunk.encode(&format).err();
                    Ok(())
                })
            })?;
        }
        let collected = self.workers.collect().transpose()?;
        Ok(collected.map(|chunk| self.current = chunk).is_some())
    }

    /// Replaces `text` with the next whole lines.
    fn read_lines(&mut self, text: &mut Vec<u8>) -> io::Result<()> {
        text.clear();
        text.append(&mut self.carried);
        while let Some(input) = &mut self.input {
            let searched = text.len().saturating_sub(1);
            text.reserve(CHUNK_LEN);
            if input.take(CHUNK_LEN as u64).read_to_end(text)? < CHUNK_LEN {
                self.input = None;
            // Not the last byte, which may be the first half of a CRLF.
            } else if let Some(at) = memchr::memrchr2(b'\n', b'\r', &text[searched..text.len() - 1])
            {
                let end = searched + at + 1;
                self.carried
                    .extend(text.drain(end + usize::from(text[end] == b'\n')..));
                break;
            } else if text.len() > SHARED_LIMIT {
                self.carried = mem::take(text);
                self.read_rest_alone();
            }
        }
        Ok(())
    }

    fn read_rest_alone(&mut self) {
        self.rest = self.input.take().map(|input| {
            let input = Cursor::new(mem::take(&mut self.carried)).chain(input);
            Box::new(JsonLinesReader::new(
                BufReader::with_capacity(CHUNK_LEN, input),
                self.format.clone(),
            ))
        });
    }

    fn stop(&mut self) {
        (self.input, self.rest, self.workers) = (None, None, Workers::new(1));
    }
}

impl Chunk {
    fn encode(&mut self, format: &RecordFormat) -> Result<()> {
        self.encoded.clear();
        let mut lines = JsonLinesReader::new(&self.text[..], format.clone());
        while let Some((key, value)) = lines.read_raw()? {
            let start = self.encoded.len();
            self.encoded.extend_from_slice(key);
            self.encoded.extend_from_slice(value);
            let bounds = [start, start + key.len(), self.encoded.len()];
            self.records.push(Place {
                bounds,
                line: lines.line(),
            });
        }
        self.lines = lines.line();
        Ok(())
    }
}

impl<R> fmt::Debug for JsonLinesScan<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JsonLinesScan")
            .field("format", &self.format)
            .finish_non_exhaustive()
    }
}
