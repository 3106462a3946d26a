//! What a scan gives its caller.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fmt, vec};

use super::lanes::Lanes;
use crate::fs::DataFile;
use crate::sequence_file::{Header, until_error};
use crate::{Error, Result};

/// One step of a scan. The events of one file come together, and the last is its `End`.
#[derive(Debug)]
pub enum Event<B> {
    /// Some records, converted.
    Batch(B),
    /// Damage that a [salvage](super::Scan::salvage) went past.
    Skipped(Skipped),
    /// The file has ended, or failed. The scan goes on with the next.
    End(Box<Outcome>),
}

/// Damage, and the bytes that were skipped to get past it.
#[derive(Debug)]
pub struct Skipped {
    /// The damage.
    pub error: Error,
    /// What [`salvage`](crate::sequence_file::Reader::salvage) returned.
    pub offsets: Range<u64>,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use crate::ErrorKind::{Key, Value};
        let (error, Range { start, end }) = (&self.error, &self.offsets);
        match (end - start, error.kind()) {
            (0, Key(_) | Value(_)) => write!(f, "{error}; skipped this record"),
            (0, _) => write!(f, "{error}; went on, and skipped nothing"),
            (len, _) => write!(f, "{error}; skipped {len} bytes ({start}..{end})"),
        }
    }
}

/// How the reading of one file went.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The file.
    pub file: DataFile,
    /// Its header, if that could be read.
    pub header: Option<Header>,
    /// How many records were read.
    pub records: u64,
    /// Why reading stopped early.
    pub error: Option<Error>,
    /// See [`Reader::adjacent_syncs`](crate::sequence_file::Reader::adjacent_syncs).
    pub adjacent_syncs: Option<u64>,
    /// See [`Reader::empty_tail`](crate::sequence_file::Reader::empty_tail).
    pub empty_tail: Option<u64>,
    /// See [`Reader::joined_at`](crate::sequence_file::Reader::joined_at).
    pub joined_at: Option<u64>,
}

impl Outcome {
    pub(super) fn new(file: &DataFile) -> Box<Self> {
        Box::new(Self {
            file: file.clone(),
            header: None,
            records: 0,
            error: None,
            adjacent_syncs: None,
            empty_tail: None,
            joined_at: None,
        })
    }
}

/// What a worker sends. Each has the number of its file.
pub(super) enum Message<B> {
    Batch(usize, B),
    Skipped(usize, Skipped),
    /// The outcome of a piece, which ends the file only if it has an error.
    Piece(usize, Box<Outcome>),
    End(usize, Box<Outcome>),
}

/// The [`Event`]s of a scan that is under way, in order. Dropping it stops the threads.
#[must_use]
pub struct Events<B> {
    lanes: Arc<Lanes<Message<B>>>,
    parcel: vec::IntoIter<Message<B>>,
    /// How many files have ended. More may still come from the last of them, if it failed.
    ended: Arc<AtomicUsize>,
    /// The sum of the current file's pieces.
    records: u64,
    adjacent_syncs: Option<u64>,
}

impl<B> Events<B> {
    pub(super) fn new(lanes: Arc<Lanes<Message<B>>>, ended: Arc<AtomicUsize>) -> Self {
        Self {
            lanes,
            parcel: Vec::new().into_iter(),
            ended,
            records: 0,
            adjacent_syncs: None,
        }
    }

    /// Only the batches. The iterator ends after its first error, so it is not for a salvage.
    pub fn batches(mut self) -> impl Iterator<Item = Result<B>> {
        until_error(move || {
            let mut results = self.by_ref().filter_map(|event| match event {
                Event::Batch(batch) => Some(Ok(batch)),
                Event::Skipped(skipped) => Some(Err(skipped.error)),
                Event::End(outcome) => outcome.error.map(Err),
            });
            results.next().transpose()
        })
    }

    fn add(&mut self, outcome: &Outcome) {
        self.records += outcome.records;
        self.adjacent_syncs = self.adjacent_syncs.or(outcome.adjacent_syncs);
    }
}

impl<B> Iterator for Events<B> {
    type Item = Event<B>;

    fn next(&mut self) -> Option<Event<B>> {
        loop {
            let Some(message) = self.parcel.next() else {
                self.parcel = self.lanes.receive()?.into_iter();
                continue;
            };
            let (Message::Batch(file, _)
            | Message::Skipped(file, _)
            | Message::Piece(file, _)
            | Message::End(file, _)) = message;
            if file < self.ended.load(Ordering::Relaxed) {
                continue;
            }
            match message {
                Message::Batch(_, batch) => return Some(Event::Batch(batch)),
                Message::Skipped(_, skipped) => return Some(Event::Skipped(skipped)),
                Message::Piece(_, outcome) if outcome.error.is_none() => self.add(&outcome),
                Message::Piece(_, mut outcome) | Message::End(_, mut outcome) => {
                    self.add(&outcome);
                    outcome.records = std::mem::take(&mut self.records);
                    outcome.adjacent_syncs = self.adjacent_syncs.take();
                    self.ended.store(file + 1, Ordering::Relaxed);
                    return Some(Event::End(outcome));
                }
            }
        }
    }
}

impl<B> Drop for Events<B> {
    /// The threads are not joined, because one may be waiting for a pipe.
    fn drop(&mut self) {
        self.lanes.abandon();
    }
}

impl<B> fmt::Debug for Events<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Events")
            .field("ended", &self.ended)
            .finish_non_exhaustive()
    }
}
