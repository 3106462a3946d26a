mod advance;
mod ahead;
mod block;
mod column;
mod decompressor;
mod dynamic;
mod joined;
mod options;
mod piece;
mod ready;
mod records;
mod salvage;
mod seek;
pub(super) mod typed;
mod zeros;

use std::cell::OnceCell;
use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use options::ReaderOptions;
pub(crate) use piece::Piece;

use self::ahead::ReadAhead;
use self::block::Block;
use self::decompressor::Decompressor;
use self::dynamic::Decoder;
use self::zeros::Zeros;
use super::types::Purpose;
use super::types::TypeCheck;
use super::{Header, SYNC_LEN};
use crate::fs::InputFile;
use crate::read_buffer::{ChecksumFault, ReadBuffer};
use crate::{Error, ErrorKind, Result};

/// Reads a SequenceFile of any version and compression, in constant memory.
///
/// A truncated or damaged file gives the complete records before the damage, and then an error.
/// [`salvage`](Self::salvage) goes on from there.
///
/// ```
/// use writable_io::sequence_file::Reader;
///
/// # let options = writable_io::sequence_file::WriterOptions::new().types::<str, i32>();
/// # let mut writer = options.write_to(Vec::new())?;
/// # writer.append("apple", &3)?;
/// # let file = writer.into_inner()?;
/// let mut reader = Reader::new(file.as_slice())?;
/// assert_eq!(reader.header().key_class(), "org.apache.hadoop.io.Text");
/// while let Some((word, count)) = reader.read::<&str, i32>()? {
///     assert_eq!((word, count), ("apple", 3));
/// }
/// # Ok::<(), writable_io::Error>(())
/// ```
pub struct Reader<R = InputFile> {
    source: ReadBuffer<R>,
    state: State,
}

/// All of a reader that does not depend on the type of its input.
struct State {
    header: Header,
    header_end: u64,
    path: Option<PathBuf>,
    limit: usize,
    decoding: writable_core::Options,
    types: TypeCheck,
    /// For the keys and the values; made on the first dynamic read.
    decoders: OnceCell<[Decoder; 2]>,
    /// A record that is smaller than this takes the fast path. Zero turns the fast path off.
    fast_below: usize,
    /// Made on the first read, so that opening is cheap and works with any codec.
    decompressor: Option<Decompressor>,
    /// The current record in the source's buffer, unless the file has blocks. Empty at 0 if none.
    key: Range<usize>,
    value: Range<usize>,
    decompressed_value: Vec<u8>,
    block: Block,
    ahead: ReadAhead,
    /// The offset of the current record or block, or of what failed to read.
    start: u64,
    /// Records handed out.
    records: u64,
    /// No seek or salvage has passed over records, so `records` numbers them.
    numbered: bool,
    /// A sync at or after this offset ends the split.
    split_end: u64,
    finished: bool,
    last_sync_end: Option<u64>,
    adjacent_syncs: Option<u64>,
    /// A marker that a salvage found to be the header's but for damage to one of them.
    other_sync: Option<[u8; SYNC_LEN]>,
    /// The header lies in bytes that the checksums do not vouch for. Reading fails until a salvage.
    header_damage: Option<ChecksumFault>,
    zeros: Zeros,
    joined_at: Option<u64>,
    next_file_differs: bool,
    checks_types: bool,
}

impl Reader {
    /// Opens a file with the default [`ReaderOptions`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        ReaderOptions::new().open(path)
    }
}

impl<R: Read> Reader<R> {
    /// Reads from `input`, which needs no buffering, with the default [`ReaderOptions`].
    pub fn new(input: R) -> Result<Self> {
        ReaderOptions::new().read_from(input)
    }

    fn start(input: R, options: &ReaderOptions) -> Result<Self> {
        let mut source = ReadBuffer::new(input);
        let mut header_damage = None;
        let header = loop {
            let read = source.attempt(|source| Header::read(source, options.limit()));
            match (read, source.fault()) {
                (Ok(header), _) => break header,
                // The damage may be in the records that share the header's chunk.
                (Err(_), Some(fault)) => {
                    header_damage.get_or_insert(fault);
                    source.cross_gap();
                }
                (Err(error), None) => {
                    let error = header_damage.map_or(error, Error::from);
                    let offset = error.is_damage().then_some(0);
                    return Err(error.at(None, offset, None));
                }
            }
        };
        let mut state = State::new(header, source.offset(), options);
        state.header_damage = header_damage;
        Ok(Self { source, state })
    }

    /// The next record's encoded key and value, or `None` at the end.
    #[inline]
    pub fn read_raw(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        Ok(self
            .advance_with_value()?
            .then(|| (self.key(), self.value())))
    }

    /// The next record's encoded key. Its value is not decompressed unless
    /// [`current_raw`](Self::current_raw) asks for it.
    #[inline]
    pub fn read_raw_key(&mut self) -> Result<Option<&[u8]>> {
        Ok(self.advance()?.then(|| self.key()))
    }

    /// The encoded key and value of the record that was read last.
    #[inline]
    pub fn current_raw(&mut self) -> Result<(&[u8], &[u8])> {
        self.load_value()?;
        Ok((self.key(), self.value()))
    }

    #[inline]
    fn advance_with_value(&mut self) -> Result<bool> {
        if !self.advance()? {
            return Ok(false);
        }
        self.load_value().map(|()| true)
    }
}

impl<R> Reader<R> {
    /// The file's header.
    pub fn header(&self) -> &Header {
        &self.state.header
    }

    /// Fails if the header lies in a chunk that failed its `.crc`, as the first read then does.
    /// Opening succeeds all the same, so that the records after that chunk can be salvaged.
    pub fn check_header(&self) -> Result<()> {
        match self.state.header_damage {
            Some(fault) => Err(Error::from(fault).at(self.path(), Some(0), None)),
            None => Ok(()),
        }
    }

    /// Sets the name that errors give for this input.
    #[must_use]
    pub fn with_name(mut self, name: impl Into<PathBuf>) -> Self {
        self.state.path = Some(name.into());
        self
    }

    /// The path or name that errors give.
    pub fn path(&self) -> Option<&Path> {
        self.state.path.as_deref()
    }

    /// How far into the file reading has come, for showing progress.
    #[inline]
    pub fn bytes_consumed(&self) -> u64 {
        self.source.offset()
    }

    /// The offset of the first sync marker so far that directly follows another. Hadoop takes that
    /// for the end of the file, and silently drops the records after it. This reader reads on.
    pub fn adjacent_syncs(&self) -> Option<u64> {
        self.state.adjacent_syncs
    }

    /// Gives an error the path, offset and number of the record that was read last.
    #[cold]
    pub fn locate(&self, error: impl Into<Error>) -> Error {
        self.state.locate(error.into(), self.state.records)
    }

    pub(super) fn last_sync_end(&self) -> Option<u64> {
        self.state.last_sync_end
    }

    /// The current key. There must be a current record.
    #[inline]
    fn key(&self) -> &[u8] {
        let state = &self.state;
        if state.header.blocks {
            state.block.keys.get(state.block.next - 1)
        } else {
            self.source.consumed(state.key.clone())
        }
    }

    /// The current value, after `load_value`.
    #[inline]
    fn value(&self) -> &[u8] {
        let state = &self.state;
        if state.header.blocks {
            state.block.values.get(state.block.next - 1)
        } else if state.decompressor.is_some() {
            &state.decompressed_value
        } else {
            self.source.consumed(state.value.clone())
        }
    }

    #[inline]
    fn load_value(&mut self) -> Result<()> {
        let state = &self.state;
        let ready = if state.header.blocks {
            state.block.has_values && state.block.next > 0
        } else {
            state.decompressor.is_none() && state.key.end > 0
        };
        if ready {
            Ok(())
        } else {
            self.decompress_value().map_err(|error| self.locate(error))
        }
    }

    #[inline(never)]
    fn decompress_value(&mut self) -> Result<()> {
        let State {
            decompressor,
            block,
            key,
            value,
            decompressed_value,
            ..
        } = &mut self.state;
        match decompressor {
            Some(decompressor) if block.next > 0 => {
                block.load_values(self.source.consumed(block.stored.clone()), decompressor)
            }
            Some(decompressor) if key.end > 0 => decompressor.decompress(
                "value",
                self.source.consumed(value.clone()),
                decompressed_value,
                key.len(),
            ),
            _ => Err(ErrorKind::NoCurrentRecord.into()),
        }
    }
}

impl State {
    fn new(header: Header, header_end: u64, options: &ReaderOptions) -> Self {
        Self {
            header,
            header_end,
            path: None,
            limit: options.limit(),
            decoding: options.decoding.clone(),
            types: TypeCheck::new(options.check_types.then_some(Purpose::Reading)),
            decoders: OnceCell::new(),
            fast_below: 0,
            decompressor: None,
            key: 0..0,
            value: 0..0,
            decompressed_value: Vec::new(),
            block: Block::default(),
            ahead: ReadAhead::new(options.threads),
            start: header_end,
            records: 0,
            numbered: true,
            split_end: u64::MAX,
            finished: false,
            last_sync_end: None,
            adjacent_syncs: None,
            other_sync: None,
            header_damage: None,
            zeros: Zeros::default(),
            joined_at: None,
            next_file_differs: false,
            checks_types: options.check_types,
        }
    }

    /// To be called when the header changes.
    fn forget_types(&mut self) {
        self.types = TypeCheck::new(self.checks_types.then_some(Purpose::Reading));
        self.decoders.take();
        self.zeros.forget_types();
    }

    fn is_sync(&self, found: &[u8]) -> bool {
        [self.header.sync, self.other_sync]
            .iter()
            .flatten()
            .any(|sync| sync == found)
    }

    #[cold]
    fn locate(&self, error: Error, record: u64) -> Error {
        let record = (self.numbered && record > 0).then_some(record);
        error.at(self.path.as_deref(), Some(self.start), record)
    }

    /// To be called before the source's buffer moves, as the current record points into it.
    fn forget_current(&mut self) {
        (self.key, self.value) = (0..0, 0..0);
        self.block.unload();
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("path", &self.path())
            .field("header", self.header())
            .field("position", &self.position())
            .finish_non_exhaustive()
    }
}
