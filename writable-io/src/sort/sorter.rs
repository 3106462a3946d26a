use std::path::PathBuf;
use std::{fmt, mem};

use writable_core::{RawComparator, Writable, append};

use super::budget::Budget;
use super::frame;
use super::inputs::Inputs;
use super::page::{Page, PageSorter};
use super::progress::{Meter, Reporter, Stage};
use super::runs::Runs;
use super::sorted::failed_earlier;
use super::spill::Spill;
use super::{SortOptions, Sorted};
use crate::order::Order;
use crate::records::{RecordSink, RecordSource, RecordTypes};
use crate::sequence_file::Passed;
use crate::workers::Workers;
use crate::{Error, ErrorKind, Result};

/// Takes records in any order; [`finish`](Self::finish) gives them back by key. Records with equal
/// keys keep their order.
///
/// A record that is refused leaves the sorter as it was. After a failure of the temporary file
/// every call fails, `finish` too.
#[must_use = "nothing is sorted until `finish`"]
pub struct Sorter {
    pub(super) order: Order,
    budget: Budget,
    max_record_len: usize,
    page: Page,
    /// What is left of the page. Both are zero until it has a buffer.
    free_bytes: usize,
    free_records: usize,
    /// Buffers whose runs have been spilled.
    free_buffers: Vec<Vec<u8>>,
    local: PageSorter,
    workers: Workers<Page>,
    runs: Runs,
    records: u64,
    framed_bytes: u64,
    inputs: Inputs,
    pushed: Passed,
    encoded: Vec<u8>,
    reporter: Reporter,
    pub(super) reading: Meter,
    /// The message of the failure that lost records.
    failure: Option<String>,
}

impl Sorter {
    /// A sorter for keys of the type `K`, with the default [`SortOptions`].
    pub fn new<K: RawComparator + ?Sized + 'static>() -> Self {
        SortOptions::new().sorter::<K>()
    }

    pub(super) fn start(
        order: Order,
        inputs: Inputs,
        budget: Budget,
        temp_dir: PathBuf,
        reporter: Reporter,
    ) -> Self {
        Self {
            budget,
            max_record_len: order.options.get_max_record_len().min(i32::MAX as usize),
            page: Page::default(),
            free_bytes: 0,
            free_records: 0,
            free_buffers: Vec::new(),
            local: PageSorter::new(order.clone()),
            workers: Workers::new(budget.threads),
            order,
            runs: Runs::new(budget, Spill::new(temp_dir)),
            records: 0,
            framed_bytes: 0,
            inputs,
            pushed: Passed::default(),
            encoded: Vec::new(),
            reading: reporter.start(Stage::Reading, None),
            reporter,
            failure: None,
        }
    }

    /// How many records the sorter has taken.
    pub fn records(&self) -> u64 {
        self.records
    }

    /// How many bytes have gone to the temporary file so far.
    pub fn spilled_bytes(&self) -> u64 {
        self.runs.spilled_bytes()
    }

    /// Adds a record. Types that are not those of the sorter's keys, or of earlier records, are
    /// refused.
    #[inline]
    pub fn push<K: Writable + ?Sized, V: Writable + ?Sized>(
        &mut self,
        key: &K,
        value: &V,
    ) -> Result<()> {
        let admit = || self.inputs.types.unite(&RecordTypes::of::<K, V>());
        (self.pushed.or_check::<(&K, &V)>(admit)).map_err(|error| self.refuse(error))?;
        let mut bytes = mem::take(&mut self.encoded);
        bytes.clear();
        append(&mut bytes, key).map_err(|error| self.refuse(ErrorKind::Key(error).into()))?;
        let key_len = bytes.len();
        append(&mut bytes, value).map_err(|error| self.refuse(ErrorKind::Value(error).into()))?;
        let pushed = self.push_raw(&bytes[..key_len], &bytes[key_len..]);
        if bytes.len() <= self.budget.min_read_len() {
            self.encoded = bytes;
        }
        pushed
    }

    /// Adds a record from its encoded key and value. A malformed key is refused.
    #[inline]
    pub fn push_raw(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        self.order.check(key).map_err(|error| self.refuse(error))?;
        self.push_checked(key, value)
    }

    /// Adds the records that are left in a source, such as a file's reader. They must have the
    /// types of earlier ones, and files must be in [`Agreement`](crate::sequence_file::Agreement).
    /// A malformed key is an error that gives its place in the source.
    pub fn push_all(&mut self, source: &mut (impl RecordSource + ?Sized)) -> Result<()> {
        self.inputs.admit(source)?;
        self.pushed = Passed::default();
        let mut counted = 0;
        while let Some((key, value)) = source.next_record()? {
            match self.order.check(key) {
                Ok(()) => self.push_checked(key, value)?,
                Err(error) => return Err(source.locate_error(error)),
            }
            let before = mem::replace(&mut counted, source.bytes_read());
            self.reading.add(counted.saturating_sub(before));
        }
        self.reading
            .add(source.bytes_read().saturating_sub(counted));
        self.reading.report();
        Ok(())
    }

    /// Sorts what is left, and starts the merge.
    pub fn finish(mut self) -> Result<Sorted> {
        self.guard(Self::sort_all_pages)?;
        // The merge needs their memory.
        drop((self.workers, self.local, self.page, self.free_buffers));
        let (merged, spill) = self.runs.merge(&self.order, &self.reporter)?;
        let meter = self.reporter.start(Stage::Writing, Some(self.framed_bytes));
        Ok(Sorted::new(
            merged,
            spill,
            self.inputs.types,
            self.order.options,
            meter,
        ))
    }

    #[inline]
    fn push_checked(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        let len = frame::len(key, value);
        if len > self.free_bytes
            || self.free_records == 0
            || len - frame::HEAD_LEN > self.max_record_len
        {
            return self.push_past_page(key, value);
        }
        self.page.push(key, value);
        self.free_bytes -= len;
        self.free_records -= 1;
        self.count(len);
        Ok(())
    }

    #[inline(never)]
    fn push_past_page(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        let len = frame::len(key, value);
        if len - frame::HEAD_LEN > self.max_record_len {
            return Err(self.refuse(Error::too_large("the record", self.max_record_len)));
        } else if len <= self.budget.page_len {
            self.guard(Self::turn_page)?;
            return self.push_checked(key, value);
        }
        self.guard(|sorter| {
            // Runs stay in the order of the input, so all that came before goes first.
            sorter.sort_all_pages()?;
            while let Some(buffer) = sorter.runs.spill_oldest()? {
                sorter.free_buffers.push(buffer);
            }
            sorter.runs.spill_record(key, value)
        })?;
        self.count(len);
        Ok(())
    }

    #[inline]
    fn count(&mut self, framed_len: usize) {
        self.records += 1;
        self.framed_bytes += framed_len as u64;
    }

    /// Sends the page off to be sorted, and starts another.
    fn turn_page(&mut self) -> Result<()> {
        self.sort_page(self.budget.threads > 1)?;
        self.page = Page::reusing(self.find_buffer()?);
        self.free_bytes = self.budget.page_len;
        self.free_records = self.budget.records_per_page();
        Ok(())
    }

    fn find_buffer(&mut self) -> Result<Vec<u8>> {
        if let Some(buffer) = self.free_buffers.pop() {
            return Ok(buffer);
        }
        if self.runs.in_memory.len() + self.workers.under_way() < self.budget.pages {
            return Ok(Vec::with_capacity(self.budget.page_len));
        }
        if self.runs.in_memory.is_empty() {
            self.runs
                .in_memory
                .extend(self.workers.collect().transpose()?);
        }
        Ok(self.runs.spill_oldest()?.unwrap_or_default())
    }

    fn sort_page(&mut self, on_worker: bool) -> Result<()> {
        let mut page = mem::take(&mut self.page);
        if page.records == 0 {
            Ok(())
        } else if on_worker {
            self.workers.submit(page, || {
                let mut sorter = PageSorter::new(self.order.clone());
                Ok(move |page: &mut Page| sorter.sort(page))
            })
        } else {
            self.local.sort(&mut page)?;
            self.runs.in_memory.push_back(page);
            Ok(())
        }
    }

    fn sort_all_pages(&mut self) -> Result<()> {
        // No thread starts for input that fits one page.
        let is_first = self.records == self.page.records as u64;
        self.sort_page(self.budget.threads > 1 && !is_first)?;
        while let Some(page) = self.workers.collect() {
            self.runs.in_memory.push_back(page?);
        }
        if self.budget.threads > 1 {
            // Free the local sorter's spare page, since the memory budget covers only the workers'
            // pages.
            self.local = PageSorter::new(self.order.clone());
        }
        Ok(())
    }

    /// Runs a step that moves pages, and remembers if it fails: records are then missing.
    fn guard(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if let Some(why) = &self.failure {
            return Err(failed_earlier(why));
        }
        (self.free_bytes, self.free_records) = (0, 0);
        step(self).inspect_err(|error| self.failure = Some(error.to_string()))
    }

    #[cold]
    fn refuse(&self, error: Error) -> Error {
        error.at(None, None, Some(self.records + 1))
    }
}

impl RecordSink for Sorter {
    #[inline]
    fn put(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
        self.push_raw(key, value)
    }

    fn admit(&mut self, types: &RecordTypes) -> Result<()> {
        self.pushed = Passed::default();
        self.inputs.types.unite(types)
    }
}

impl fmt::Debug for Sorter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sorter")
            .field("records", &self.records)
            .field("spilled_bytes", &self.spilled_bytes())
            .finish_non_exhaustive()
    }
}
