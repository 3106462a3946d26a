//! What each thread of a scan does.

use std::io::{self, Read};
use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::dealer::{Dealer, Origin, SMALL_FILE, Task};
use super::events::Message;
use super::lanes::Lanes;
use super::{Converter, Outcome, Outlet, Scan, Skipped};
use crate::fs::{DataFile, Prefetch};
use crate::records::RecordSource;
use crate::sequence_file::{Header, Piece, Reader};
use crate::{Error, ErrorKind, Result};

/// Only the earliest task under way may hold a record or a block larger than this.
pub(crate) const SHARED_LIMIT: usize = 4 << 20;
/// What a record adds to a batch beside its bytes, so that empty ones fill it too.
const RECORD_WEIGHT: usize = 8;

type Maker<C> = dyn Fn(&DataFile, &Header) -> Result<C> + Send + Sync;

/// How much of each file is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Header,
    Count,
    Records,
}

/// What the threads share.
pub(super) struct Job<R, C> {
    pub scan: Scan<R>,
    pub make: Box<Maker<C>>,
    pub depth: Depth,
    pub prefetch: Prefetch,
    pub threads: usize,
    /// How many files the caller has seen the end of.
    pub ended: Arc<AtomicUsize>,
}

/// A thread's reader and converter for the pieces of one file.
struct PieceReader<C> {
    file: usize,
    reader: Reader<io::Empty>,
    converter: C,
}

impl<R: Read, C: Converter> Job<R, C> {
    pub fn work(&self, dealer: &Mutex<Dealer<R, C>>, lanes: &Arc<Lanes<Message<C::Batch>>>) {
        let mut pieces: Option<PieceReader<C>> = None;
        while let Ok(mut dealer) = dealer.lock()
            && let Some(lane) = lanes.open()
        {
            let buffer = pieces.as_mut().map(|pieces| pieces.reader.unload());
            let Some(task) = dealer.deal(self, buffer.unwrap_or_default()) else {
                return lanes.close();
            };
            drop(dealer);
            if self
                .run(task, &mut pieces, &mut Outlet { lane, file: 0 })
                .is_err()
            {
                return;
            }
        }
    }

    /// Fails only if the scan has been dropped.
    fn run(
        &self,
        task: Task<R, C>,
        pieces: &mut Option<PieceReader<C>>,
        outlet: &mut Outlet<C::Batch>,
    ) -> Result<()> {
        match task {
            Task::Files(mut files) => files.try_for_each(|file| self.read_file(file, None, outlet)),
            Task::Rest(file, opened) => self.read_file(file, Some(*opened), outlet),
            Task::Failed(file, outcome) => outlet.lane.send(Message::End(file, outcome), 0),
            Task::Piece(origin, piece) => {
                outlet.file = origin.file;
                let mut outcome = Outcome::new(&self.scan.settings.files[origin.file]);
                outcome.error = self
                    .read_piece(&origin, piece, pieces, &mut outcome, outlet)
                    .err();
                outcome.header = outcome.error.is_some().then(|| origin.header.clone());
                outlet.lane.send(Message::Piece(origin.file, outcome), 0)
            }
        }
    }

    /// How many more records are wanted.
    pub fn left(&self) -> u64 {
        let left = self.scan.settings.left.as_ref();
        left.map_or(u64::MAX, |left| left.load(Ordering::Relaxed))
    }

    pub fn open(&self, file: usize, outcome: &mut Outcome) -> Result<(Reader<R>, C)> {
        let settings = &self.scan.settings;
        let is_alone =
            settings.files.len() == 1 && outcome.file.size().is_none_or(|size| size > SMALL_FILE);
        // A file that cannot be cut can still have its blocks decompressed ahead.
        let options = settings
            .options
            .clone()
            .threads(if is_alone { self.threads } else { 1 });
        let open = || (self.scan.open)(&settings.files[file], &options);
        let mut reader = self.prefetch.open(file, open)?;
        outcome.header = Some(reader.header().clone());
        reader.set_limit(options.limit().min(SHARED_LIMIT));
        let converter = self.converter(&outcome.file, &reader)?;
        Ok((reader, converter))
    }

    fn converter<S>(&self, file: &DataFile, reader: &Reader<S>) -> Result<C> {
        (self.make)(file, reader.header()).map_err(|error| error.at(reader.path(), None, None))
    }

    fn read_file(
        &self,
        file: usize,
        opened: Option<(Reader<R>, C)>,
        outlet: &mut Outlet<C::Batch>,
    ) -> Result<()> {
        if self.left() == 0 {
            return Ok(());
        }
        outlet.file = file;
        let mut outcome = Outcome::new(&self.scan.settings.files[file]);
        let opened = opened.map_or_else(|| self.open(file, &mut outcome), Ok);
        let read = opened.and_then(|(mut reader, mut converter)| {
            outcome
                .header
                .get_or_insert_with(|| reader.header().clone());
            self.read(&mut reader, &mut converter, &mut outcome, outlet)?;
            drop(reader);
            converter.end_file(outlet)
        });
        outcome.error = read.err();
        let header_len = outcome.header.as_ref().map_or(0, |header| {
            header
                .metadata()
                .iter()
                .map(|(name, value)| name.len() + value.len())
                .sum()
        });
        outlet.lane.send(Message::End(file, outcome), header_len)
    }

    fn read_piece(
        &self,
        origin: &Origin,
        piece: Piece,
        kept: &mut Option<PieceReader<C>>,
        outcome: &mut Outcome,
        outlet: &mut Outlet<C::Batch>,
    ) -> Result<()> {
        let options = &self.scan.settings.options;
        let limit = options.limit().min(SHARED_LIMIT);
        let mut pieces = match kept.take().filter(|kept| kept.file == origin.file) {
            Some(kept) => kept,
            None => {
                let mut reader =
                    Reader::of_pieces(origin.header.clone(), origin.name.clone(), options);
                reader.set_limit(limit);
                let converter = self.converter(&outcome.file, &reader)?;
                PieceReader {
                    file: origin.file,
                    reader,
                    converter,
                }
            }
        };
        pieces.reader.load(piece);
        self.read(&mut pieces.reader, &mut pieces.converter, outcome, outlet)?;
        // Buffers that have grown large are not kept.
        *kept = Some(pieces).filter(|pieces| pieces.reader.limit() == limit);
        Ok(())
    }

    /// Reads to the end of `reader`, continuing after errors where that is possible.
    fn read<S: Read>(
        &self,
        reader: &mut Reader<S>,
        converter: &mut C,
        outcome: &mut Outcome,
        outlet: &mut Outlet<C::Batch>,
    ) -> Result<()> {
        let settings = &self.scan.settings;
        let result = loop {
            let result = match self.depth {
                Depth::Header => reader.check_header(),
                Depth::Count => {
                    let counted =
                        self.patiently(reader, outlet, |reader| reader.count_records().map(drop));
                    outcome.records = reader.records_read();
                    counted
                }
                Depth::Records => self.convert(reader, converter, &mut outcome.records, outlet),
            };
            let went_on = match result {
                Err(error) if matches!(error.kind(), ErrorKind::NextFileDiffers(_)) => {
                    let entered = reader
                        .next_file()
                        .and_then(|is_in| is_in.then_some(()).ok_or(error));
                    let made = entered.and_then(|()| self.converter(&outcome.file, reader));
                    made.map(|made| *converter = made)
                }
                Err(error) if settings.salvage && error.is_damage() => {
                    reader.salvage().and_then(|offsets| {
                        let message = Message::Skipped(outlet.file, Skipped { error, offsets });
                        outlet.lane.send(message, size_of::<Error>())
                    })
                }
                end => break end,
            };
            if went_on.is_err() {
                break went_on;
            }
        };
        (outcome.adjacent_syncs, outcome.joined_at) = (reader.adjacent_syncs(), reader.joined_at());
        outcome.empty_tail = reader.empty_tail();
        result
    }

    /// Converts records until they end or one fails, and delivers all those before.
    fn convert<S: Read>(
        &self,
        reader: &mut Reader<S>,
        converter: &mut C,
        records: &mut u64,
        outlet: &mut Outlet<C::Batch>,
    ) -> Result<()> {
        let settings = &self.scan.settings;
        loop {
            let mut batch = Filled { records: 0, len: 0 };
            let filled = self.fill(reader, converter, &mut batch, outlet);
            *records += batch.records;
            if let Some(left) = &settings.left {
                left.fetch_sub(batch.records, Ordering::Relaxed);
            }
            let mut deliver = || outlet.send(converter.take_batch()?, mem::take(&mut batch.len));
            let delivered = if batch.records > 0 { deliver() } else { Ok(()) };
            let is_more = filled?;
            delivered.map_err(|error| error.at(reader.path(), None, None))?;
            if !is_more {
                return Ok(());
            }
        }
    }

    /// Converts one batch, and says whether more records may follow.
    fn fill<S: Read>(
        &self,
        reader: &mut Reader<S>,
        converter: &mut C,
        batch: &mut Filled,
        outlet: &mut Outlet<C::Batch>,
    ) -> Result<bool> {
        let (most, batch_size) = (self.left(), self.scan.settings.batch_size.max(1));
        while batch.len < batch_size {
            if batch.records == most || !self.patiently(reader, outlet, RecordSource::advance)? {
                return Ok(false);
            }
            self.patiently(reader, outlet, RecordSource::load_value)?;
            let (mut filled, mut result) = (*batch, Ok(()));
            reader.visit_ready(
                #[inline(always)]
                |key, value| {
                    if let Err(error) = converter.convert(key, value, outlet) {
                        result = Err(error);
                        return false;
                    }
                    filled.records += 1;
                    filled.len += key.len() + value.len() + RECORD_WEIGHT;
                    filled.len < batch_size && filled.records < most
                },
            );
            *batch = filled;
            result.map_err(|error| reader.locate(error))?;
        }
        Ok(true)
    }

    /// Runs `read`. If that needs much memory, waits for this task's turn and runs it again.
    #[inline(always)]
    fn patiently<S, T>(
        &self,
        reader: &mut Reader<S>,
        outlet: &mut Outlet<C::Batch>,
        read: impl Fn(&mut Reader<S>) -> Result<T>,
    ) -> Result<T> {
        loop {
            match read(reader) {
                Ok(found) => return Ok(found),
                Err(error) => self.lift_limit(reader, outlet, error)?,
            }
        }
    }

    #[cold]
    fn lift_limit<S>(
        &self,
        reader: &mut Reader<S>,
        outlet: &mut Outlet<C::Batch>,
        error: Error,
    ) -> Result<()> {
        let limit = self.scan.settings.options.limit();
        if !matches!(error.kind(), ErrorKind::TooLarge { .. }) || reader.limit() == limit {
            return Err(error);
        }
        outlet.wait_for_turn().map(|()| reader.set_limit(limit))
    }
}

/// How much of a batch has been converted.
#[derive(Clone, Copy)]
struct Filled {
    records: u64,
    len: usize,
}
