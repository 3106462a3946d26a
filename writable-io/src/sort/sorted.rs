use std::fmt;

use writable_core::{Options, Readable, ReadableOwned};

use super::frame;
use super::progress::Meter;
use super::run::MergedRuns;
use super::spill::Spill;
use crate::records::{RecordSink, RecordSource, RecordTypes, TypedReads, copy, read_next};
use crate::sequence_file::until_error;
use crate::{Error, Result, map_file};

/// A [`Sorter`](super::Sorter)'s records, in order. They are merged as they are read.
///
/// Reading them as a type, or writing them to a file, fails if that does not match the types that
/// were sorted.
#[must_use = "the records are lost unless they are read"]
pub struct Sorted {
    runs: MergedRuns,
    spill: Spill,
    types: RecordTypes,
    reads: TypedReads,
    decoding: Options,
    meter: Meter,
    /// Records handed out.
    records: u64,
    /// The message of the read that failed, after which the order cannot be trusted.
    failure: Option<String>,
}

impl Sorted {
    pub(super) fn new(
        runs: MergedRuns,
        spill: Spill,
        types: RecordTypes,
        decoding: Options,
        meter: Meter,
    ) -> Self {
        Self {
            runs,
            spill,
            types,
            reads: TypedReads::default(),
            decoding,
            meter,
            records: 0,
            failure: None,
        }
    }

    /// The next record's encoded key and value, or `None` at the end.
    #[inline]
    pub fn read_raw(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        self.next_record()
    }

    /// The next record, or `None` at the end. It may borrow from the sort, as `&str` does.
    #[inline]
    pub fn read<'a, K: Readable<'a>, V: Readable<'a>>(&'a mut self) -> Result<Option<(K, V)>> {
        read_next(self, |sorted| &mut sorted.reads)
    }

    /// The records that are left, as owned values. The iterator ends after its first error.
    pub fn into_records<K: ReadableOwned, V: ReadableOwned>(
        mut self,
    ) -> impl Iterator<Item = Result<(K, V)>> {
        until_error(move || self.read())
    }

    /// Appends the records that are left to a writer or any other sink, which is then still to be
    /// finished.
    pub fn write_to(self, sink: &mut (impl RecordSink + ?Sized)) -> Result<()> {
        copy(self, sink).map(drop)
    }

    /// [`write_to`](Self::write_to), for a MapFile.
    pub fn write_to_map_file(self, writer: &mut map_file::Writer) -> Result<()> {
        self.write_to(writer)
    }
}

impl RecordSource for Sorted {
    #[inline]
    fn advance(&mut self) -> Result<bool> {
        if let Some(why) = &self.failure {
            return Err(failed_earlier(why));
        }
        if let Err(error) = self.runs.advance(&mut self.spill) {
            self.failure = Some(error.to_string());
            return Err(error);
        }
        let Some((key, value)) = self.runs.current() else {
            self.meter.report();
            return Ok(false);
        };
        self.records += 1;
        self.meter.add(frame::len(key, value) as u64);
        Ok(true)
    }

    #[inline]
    fn key(&self) -> &[u8] {
        self.runs.current().unwrap_or_default().0
    }

    #[inline]
    fn value(&self) -> &[u8] {
        self.runs.current().unwrap_or_default().1
    }

    #[inline]
    fn next_record(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        self.advance()?;
        Ok(self.runs.current())
    }

    fn types(&self) -> RecordTypes {
        self.types.clone()
    }

    #[inline]
    fn decoding_options(&self) -> &Options {
        &self.decoding
    }

    #[cold]
    fn locate_error(&self, error: Error) -> Error {
        error.at(None, None, Some(self.records))
    }
}

#[cold]
pub(super) fn failed_earlier(why: &str) -> Error {
    Error::refused(format_args!("the sort has failed: {why}"))
}

impl fmt::Debug for Sorted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sorted")
            .field("records_read", &self.records)
            .finish_non_exhaustive()
    }
}
