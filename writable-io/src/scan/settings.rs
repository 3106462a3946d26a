use std::fmt;
use std::io::Read;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::thread;

use super::dealer::{Dealer, SMALL_FILE};
use super::lanes::Lanes;
use super::worker::{Depth, Job};
use super::{Converter, Event, Events, Outcome, Outlet};
use crate::Result;
use crate::fs::{DataFile, InputFile, Prefetch};
use crate::sequence_file::{Header, Reader, ReaderOptions};
use crate::workers::thread_count;

/// More threads than this would together take more than 64 MiB.
pub(super) const MOST_THREADS: usize = 4;

type Opener<R> = dyn Fn(&DataFile, &ReaderOptions) -> Result<Reader<R>> + Send + Sync;

/// The files of a [scan](crate::scan), and how to read them.
#[must_use]
pub struct Scan<R = InputFile> {
    pub(super) settings: Settings,
    pub(super) open: Box<Opener<R>>,
}

#[derive(Debug)]
pub(super) struct Settings {
    pub files: Vec<DataFile>,
    pub options: ReaderOptions,
    pub threads: Option<NonZeroUsize>,
    pub batch_size: usize,
    pub salvage: bool,
    /// How many more records are wanted.
    pub left: Option<AtomicU64>,
}

impl Scan {
    /// A scan of `files`, which a [`Listing`](crate::fs::Listing) gives.
    pub fn new(files: impl IntoIterator<Item = DataFile>) -> Self {
        Self {
            settings: Settings {
                files: files.into_iter().collect(),
                options: ReaderOptions::new(),
                threads: None,
                batch_size: 1 << 20,
                salvage: false,
                left: None,
            },
            open: Box::new(|file, options| options.open(file.path())),
        }
    }
}

impl<R: Read + Send + 'static> Scan<R> {
    /// The options to open each file with. Only [`readers`](Self::readers) uses their `threads`.
    pub fn options(mut self, options: ReaderOptions) -> Self {
        self.settings.options = options;
        self
    }

    /// How many threads read and convert. 0 means the default, which is one for each core, up to
    /// four.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = NonZeroUsize::new(threads);
        self
    }

    /// How many bytes of keys and values make a batch; 1 MiB by default. A batch also ends at the
    /// end of a file or of a piece.
    pub fn batch_size(mut self, bytes: usize) -> Self {
        self.settings.batch_size = bytes;
        self
    }

    /// Whether to [`salvage`](Reader::salvage) after damage, and go on. Each file is then read by
    /// one thread.
    pub fn salvage(mut self, salvage: bool) -> Self {
        self.settings.salvage = salvage;
        self
    }

    /// Stops after this many records in all. A single thread reads them, and reads no further.
    pub fn limit(mut self, records: u64) -> Self {
        self.settings.left = Some(records.into());
        self
    }

    /// Opens each file by `open`, which may read a pipe, count bytes or seek to a split.
    pub fn open_with<S>(
        self,
        open: impl Fn(&DataFile, &ReaderOptions) -> Result<Reader<S>> + Send + Sync + 'static,
    ) -> Scan<S> {
        Scan {
            settings: self.settings,
            open: Box::new(open),
        }
    }

    /// Starts the threads. `make` makes a converter for a file, and may be called more than once for
    /// each.
    pub fn convert<C: Converter>(
        self,
        make: impl Fn(&DataFile, &Header) -> Result<C> + Send + Sync + 'static,
    ) -> Result<Events<C::Batch>> {
        self.start(Depth::Records, make)
    }

    /// Reads only each file's header.
    pub fn headers(self) -> Result<impl Iterator<Item = Outcome> + use<R>> {
        self.outcomes(Depth::Header)
    }

    /// [Counts](Reader::count_records) each file's records.
    pub fn count_records(self) -> Result<impl Iterator<Item = Outcome> + use<R>> {
        self.outcomes(Depth::Count)
    }

    pub(crate) fn reader_options(&self) -> &ReaderOptions {
        &self.settings.options
    }

    fn outcomes(self, depth: Depth) -> Result<impl Iterator<Item = Outcome> + use<R>> {
        let events = self.start(depth, |_, _| Ok(NoConverter))?;
        Ok(events.filter_map(|event| match event {
            Event::End(outcome) => Some(*outcome),
            Event::Batch(()) | Event::Skipped(_) => None,
        }))
    }

    fn start<C: Converter>(
        self,
        depth: Depth,
        make: impl Fn(&DataFile, &Header) -> Result<C> + Send + Sync + 'static,
    ) -> Result<Events<C::Batch>> {
        let settings = &self.settings;
        let is_small = matches!(&settings.files[..], [file] if file.size().is_some_and(|size| size <= SMALL_FILE));
        let threads = match is_small || settings.left.is_some() {
            true => 1,
            false => thread_count(settings.threads, MOST_THREADS),
        };
        let (lanes, ended) = (Lanes::new(threads + 2), Arc::new(AtomicUsize::new(0)));
        let events = Events::new(lanes.clone(), ended.clone());
        let reads_all = depth != Depth::Header && settings.left.is_none();
        let job = Arc::new(Job {
            prefetch: Prefetch::new(&settings.files, reads_all),
            scan: self,
            make: Box::new(make),
            depth,
            threads,
            ended,
        });
        let dealer = Arc::new(Mutex::new(Dealer::new()));
        for _ in 0..threads {
            let (job, dealer, lanes) = (job.clone(), dealer.clone(), lanes.clone());
            // Converters recurse as deep as values nest.
            let builder = thread::Builder::new()
                .name("writable-scan".into())
                .stack_size(4 << 20);
            builder.spawn(move || job.work(&dealer, &lanes))?;
        }
        Ok(events)
    }
}

impl<R> fmt::Debug for Scan<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.settings.fmt(f)
    }
}

/// For the scans that look at no record.
struct NoConverter;

impl Converter for NoConverter {
    type Batch = ();

    fn convert(&mut self, _: &[u8], _: &[u8], _: &mut Outlet<()>) -> Result<()> {
        Ok(())
    }

    fn take_batch(&mut self) -> Result<()> {
        Ok(())
    }
}
