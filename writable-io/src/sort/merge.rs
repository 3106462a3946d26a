//! Merging sources that are already sorted.

use std::{fmt, mem};

use writable_core::{Options, RawComparator, Readable, ReadableOwned};

use super::progress::Meter;
use super::sorted::failed_earlier;
use super::tournament::{Run, Tournament};
use super::{SortOptions, Sorted};
use crate::order::Order;
use crate::records::{RecordSource, RecordTypes, TypedReads, read_next};
use crate::sequence_file::until_error;
use crate::{Error, ErrorKind, Result};

/// The records of several sorted sources, in order. They are merged as they are read, and records
/// with equal keys come in the order of their sources.
///
/// A key that is less than the one before it in its source is an
/// [`OutOfOrder`](ErrorKind::OutOfOrder) error, and every later read fails too.
///
/// ```
/// use writable_io::sort::{Merge, Sorter};
///
/// let [mut odd, mut even] = [Sorter::new::<i32>(), Sorter::new::<i32>()];
/// odd.push(&1, "one")?;
/// odd.push(&3, "three")?;
/// even.push(&2, "two")?;
///
/// let mut merged = Merge::new::<i32>([odd.finish()?, even.finish()?])?;
/// assert_eq!(merged.read()?, Some((1, "one")));
/// assert_eq!(merged.read()?, Some((2, "two")));
/// # Ok::<(), writable_io::Error>(())
/// ```
#[must_use = "the records are lost unless they are read"]
pub struct Merge<S> {
    tournament: Tournament<Input<S>>,
    types: RecordTypes,
    reads: TypedReads,
    decoding: Options,
    pub(super) reading: Meter,
    /// The message of the read that failed, after which records are missing.
    failure: Option<String>,
}

impl<S: RecordSource> Merge<S> {
    /// Merges sources that are sorted by keys of the type `K`, with the default [`SortOptions`].
    /// [`SortOptions::merger_by`] takes any order.
    pub fn new<K: RawComparator + ?Sized + 'static>(
        sources: impl IntoIterator<Item = S>,
    ) -> Result<Self> {
        let mut merger = SortOptions::new().merger::<K, S>();
        (sources.into_iter()).try_for_each(|source| merger.push(source))?;
        merger.finish()
    }

    pub(super) fn start(
        order: Order,
        inputs: Vec<Input<S>>,
        types: RecordTypes,
        reading: Meter,
    ) -> Self {
        Self {
            decoding: order.options.clone(),
            tournament: Tournament::new(order, inputs),
            types,
            reads: TypedReads::default(),
            reading,
            failure: None,
        }
    }

    /// The next record's encoded key and value, or `None` at the end.
    #[inline]
    pub fn read_raw(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        self.next_record()
    }

    /// The next record, or `None` at the end. It may borrow from its source, as `&str` does.
    #[inline]
    pub fn read<'a, K: Readable<'a>, V: Readable<'a>>(&'a mut self) -> Result<Option<(K, V)>> {
        read_next(self, |merge| &mut merge.reads)
    }

    /// The records that are left, as owned values. The iterator ends after its first error.
    pub fn into_records<K: ReadableOwned, V: ReadableOwned>(
        mut self,
    ) -> impl Iterator<Item = Result<(K, V)>> {
        until_error(move || self.read())
    }
}

impl<S: RecordSource> RecordSource for Merge<S> {
    #[inline]
    fn advance(&mut self) -> Result<bool> {
        if let Some(why) = &self.failure {
            return Err(failed_earlier(why));
        }
        let winner = self.tournament.advance(&mut self.reading);
        Ok(winner
            .inspect_err(|error| self.failure = Some(error.to_string()))?
            .is_some())
    }

    #[inline]
    fn key(&self) -> &[u8] {
        self.tournament.winner().map_or(&[], Run::key)
    }

    #[inline]
    fn value(&self) -> &[u8] {
        match self.tournament.winner() {
            Some(Input::Open(open)) => open.source.value(),
            Some(Input::Spilled(sorted)) => sorted.value(),
            None => &[],
        }
    }

    #[inline]
    fn load_value(&mut self) -> Result<()> {
        match self.tournament.winner_mut() {
            Some(Input::Open(open)) => open.source.load_value(),
            Some(Input::Spilled(_)) | None => Ok(()),
        }
    }

    fn types(&self) -> RecordTypes {
        self.types.clone()
    }

    #[inline]
    fn decoding_options(&self) -> &Options {
        &self.decoding
    }

    fn bytes_read(&self) -> u64 {
        self.reading.progress.done
    }

    fn locate_error(&self, error: Error) -> Error {
        match self.tournament.winner() {
            Some(Input::Open(open)) => open.source.locate_error(error),
            Some(Input::Spilled(_)) | None => error,
        }
    }
}

impl<S> fmt::Debug for Merge<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Merge").finish_non_exhaustive()
    }
}

pub(super) enum Input<S> {
    Open(Checked<S>),
    /// Earlier sources, whose order was checked on their way to the temporary file.
    Spilled(Box<Sorted>),
}

impl<S> Input<S> {
    pub fn new(source: S, order: &Order) -> Self {
        Self::Open(Checked {
            source,
            order: order.clone(),
            last_key: None,
            counted: 0,
        })
    }
}

impl<S: RecordSource> Run for Input<S> {
    type Shared = Meter;

    #[inline]
    fn advance(&mut self, reading: &mut Meter) -> Result<bool> {
        match self {
            Self::Open(open) => open.advance(reading),
            Self::Spilled(sorted) => sorted.advance(),
        }
    }

    #[inline]
    fn key(&self) -> &[u8] {
        match self {
            Self::Open(open) => open.source.key(),
            Self::Spilled(sorted) => sorted.key(),
        }
    }
}

/// A source whose keys must be well formed and never decrease.
pub(super) struct Checked<S> {
    source: S,
    order: Order,
    last_key: Option<Vec<u8>>,
    /// The bytes that have been reported as read.
    counted: u64,
}

impl<S: RecordSource> Checked<S> {
    #[inline]
    fn advance(&mut self, reading: &mut Meter) -> Result<bool> {
        let found = self.source.advance()?;
        let before = mem::replace(&mut self.counted, self.source.bytes_read());
        reading.add(self.counted.saturating_sub(before));
        if found {
            (self.check_key()).map_err(|error| self.source.locate_error(error))?;
        } else {
            reading.report();
        }
        Ok(found)
    }

    #[inline]
    fn check_key(&mut self) -> Result<()> {
        let key = self.source.key();
        self.order.check(key)?;
        if let Some(last) = &self.last_key
            && self.order.compare(last, key)?.is_gt()
        {
            return Err(ErrorKind::OutOfOrder.into());
        }
        key.clone_into(self.last_key.get_or_insert_default());
        Ok(())
    }
}
