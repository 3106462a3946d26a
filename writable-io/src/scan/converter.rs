use std::fmt;

use super::events::Message;
use super::lanes::Lane;
use crate::Result;

/// Turns the records of one file into batches, on one of a [`Scan`](super::Scan)'s threads.
///
/// A large file has several converters, and each sees only some of its records.
pub trait Converter: Send + 'static {
    /// What a run of records becomes.
    type Batch: Send + 'static;

    /// Adds a record to the batch. The scan gives an error its file, offset and record number.
    ///
    /// On an error, leave the batch as it was, so that the records before can be delivered. If
    /// that is not possible, fail in [`take_batch`](Self::take_batch) too.
    fn convert(&mut self, key: &[u8], value: &[u8], outlet: &mut Outlet<Self::Batch>)
    -> Result<()>;

    /// Takes the batch, which has at least one record, and starts the next.
    fn take_batch(&mut self) -> Result<Self::Batch>;

    /// Whether one converter must see all the records of the file, in order.
    fn is_sequential(&self) -> bool {
        false
    }

    /// Called on one of a file's converters when its last batch has been taken.
    fn end_file(&mut self, _outlet: &mut Outlet<Self::Batch>) -> Result<()> {
        Ok(())
    }
}

/// Lets a [`Converter`] deliver a batch early, so that a large result need not be held whole.
pub struct Outlet<B> {
    pub(super) lane: Lane<Message<B>>,
    /// The number of the file being read.
    pub(super) file: usize,
}

impl<B> Outlet<B> {
    /// Delivers a batch that takes about `len` bytes, and waits if too many are waiting already.
    /// Fails if the scan has been dropped.
    pub fn send(&mut self, batch: B, len: usize) -> Result<()> {
        self.lane.send(Message::Batch(self.file, batch), len)
    }

    /// Waits until the batches of all earlier tasks have been delivered. Call it before taking much
    /// memory, so that only one converter at a time holds that much.
    pub fn wait_for_turn(&mut self) -> Result<()> {
        self.lane.wait_for_turn()
    }
}

impl<B> fmt::Debug for Outlet<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Outlet").finish_non_exhaustive()
    }
}
