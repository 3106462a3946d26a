use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::{env, fmt};

use writable_core::{KeyOrder, Options, RawComparator, RawOrder};

use super::budget::Budget;
use super::inputs::Inputs;
use super::progress::Reporter;
use super::{Merger, Progress, Sorter};
use crate::order::Order;
use crate::records::{RecordSource, RecordTypes};
use crate::sequence_file::{Agreement, Compression, Description};
use crate::workers::thread_count;

/// Settings for a sort or a merge.
#[derive(Clone)]
#[must_use]
pub struct SortOptions {
    pub(super) memory: usize,
    threads: Option<NonZeroUsize>,
    temp_dir: Option<PathBuf>,
    pub(super) decoding: Options,
    pub(super) reporter: Reporter,
    pub(super) compression: Option<Compression>,
    pub(super) map_file: bool,
    pub(super) overwrite: bool,
    pub(super) sync_to_disk: bool,
    pub(crate) agreement: Agreement,
}

impl Default for SortOptions {
    fn default() -> Self {
        Self {
            memory: 512 << 20,
            threads: None,
            temp_dir: None,
            decoding: Options::new(),
            reporter: Reporter::default(),
            compression: None,
            map_file: false,
            overwrite: false,
            sync_to_disk: true,
            agreement: Agreement::new(),
        }
    }
}

impl SortOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most bytes that the sort holds: records, tables and buffers, on all its threads. The
    /// default is 512 MiB and the least is 16 KiB. Memory is taken as it is needed.
    ///
    /// A record larger than this is still sorted. It is held in memory whole while it is being
    /// returned.
    pub fn memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self
    }

    /// How many threads sort; with 1, the caller's does. 0 means the default, which is one for each
    /// core. Fewer are used if the memory limit leaves less than 3 MiB for each.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = NonZeroUsize::new(threads);
        self
    }

    /// The directory for the records that do not fit in memory. The default is
    /// [`std::env::temp_dir`].
    pub fn temp_dir(mut self, directory: impl Into<PathBuf>) -> Self {
        self.temp_dir = Some(directory.into());
        self
    }

    /// The limits and the registry for reading keys and values.
    pub fn decoding(mut self, options: Options) -> Self {
        self.decoding = options;
        self
    }

    /// Calls `callback` on the caller's thread after about every MiB, and at the end of each stage.
    pub fn progress(mut self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.reporter = Reporter(Some(Arc::new(callback)));
        self
    }

    /// The compression that [`sort_files`](Self::sort_files) writes, in place of the first input's.
    pub fn compression(mut self, compression: Compression) -> Self {
        self.compression = Some(compression);
        self
    }

    /// Whether [`sort_files`](Self::sort_files) writes a MapFile. By default it writes a
    /// SequenceFile.
    pub fn map_file(mut self, map_file: bool) -> Self {
        self.map_file = map_file;
        self
    }

    /// Whether [`sort_files`](Self::sort_files) may replace its output, which may then be one of its
    /// inputs. By default it may not.
    pub fn overwrite(mut self, overwrite: bool) -> Self {
        self.overwrite = overwrite;
        self
    }

    /// Whether [`sort_files`](Self::sort_files) waits until its output is on disk, as it does by
    /// default.
    pub fn sync_to_disk(mut self, sync: bool) -> Self {
        self.sync_to_disk = sync;
        self
    }

    /// Sets an entry of the output's metadata. Input files may then differ in that entry, which
    /// would otherwise be an error.
    pub fn metadata(mut self, name: impl Into<Vec<u8>>, value: impl Into<Vec<u8>>) -> Self {
        self.agreement = self.agreement.metadata(name, value);
        self
    }

    /// A sorter for keys of the type `K`.
    pub fn sorter<K: RawComparator + ?Sized + 'static>(&self) -> Sorter {
        self.start_sorter(self.keys_of::<K>())
    }

    /// A sorter for any order, such as a layout's or a `Box<dyn KeyOrder + Send + Sync>`.
    pub fn sorter_by(&self, order: impl KeyOrder + Send + Sync + 'static) -> Sorter {
        self.start_sorter(self.keys_by(order))
    }

    /// A merger for sources that are sorted by keys of the type `K`.
    pub fn merger<K: RawComparator + ?Sized + 'static, S: RecordSource>(&self) -> Merger<S> {
        Merger::start(self, self.keys_of::<K>())
    }

    /// A merger for sources that are sorted in any one order.
    pub fn merger_by<S: RecordSource>(
        &self,
        order: impl KeyOrder + Send + Sync + 'static,
    ) -> Merger<S> {
        Merger::start(self, self.keys_by(order))
    }

    pub(super) fn keys_of<K: RawComparator + ?Sized + 'static>(&self) -> (Order, Inputs) {
        let (order, mut inputs) = self.keys_by(RawOrder::<K>::new());
        inputs.types = RecordTypes::of_keys(Description::of::<K>());
        (order, inputs)
    }

    pub(super) fn keys_by(&self, order: impl KeyOrder + Send + Sync + 'static) -> (Order, Inputs) {
        let inputs = Inputs {
            types: RecordTypes::unknown(),
            files: self.agreement.clone(),
        };
        (Order::new(order, &self.decoding), inputs)
    }

    pub(super) fn start_sorter(&self, (order, inputs): (Order, Inputs)) -> Sorter {
        let budget = Budget::new(self.memory, thread_count(self.threads, usize::MAX));
        Sorter::start(
            order,
            inputs,
            budget,
            self.spill_directory(),
            self.reporter.clone(),
        )
    }

    pub(super) fn spill_directory(&self) -> PathBuf {
        self.temp_dir.clone().unwrap_or_else(env::temp_dir)
    }

    /// For the reader and the writer, whose default is at most four. More would outgrow their memory.
    pub(super) fn codec_threads(&self) -> usize {
        self.threads.map_or(0, |threads| threads.get().min(4))
    }
}

impl fmt::Debug for SortOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SortOptions")
            .field("memory", &self.memory)
            .field("threads", &self.threads)
            .field("temp_dir", &self.temp_dir)
            .finish_non_exhaustive()
    }
}
