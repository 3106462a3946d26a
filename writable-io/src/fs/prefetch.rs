//! Opens remote files before their turn.

use std::cell::Cell;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::DataFile;
use crate::Result;
use crate::remote::{Background, Download, Place, local_path, read_ahead};

const MOST_FILES: usize = 32;
const MOST_BYTES: u64 = 16 << 20;
const MOST_BYTES_OF_A_FILE: u64 = 4 << 20;

type Opening = Background<Box<dyn Download>>;

thread_local! {
    /// For as long as [`Prefetch::open`] runs on this thread.
    static OFFERED: Cell<Option<(PathBuf, Opening)>> = const { Cell::new(None) };
}

/// Fetches the starts of the next files in a list while the earlier ones are read, so that a tree of
/// small remote files does not wait for the network once for each. Local files are left alone.
///
/// A [`Scan`](crate::scan::Scan) does this by itself.
///
/// ```no_run
/// use writable_io::fs::{Listing, Prefetch};
/// use writable_io::sequence_file::Reader;
///
/// let files = Listing::of(["s3://bucket/job-output"])?.files;
/// let prefetch = Prefetch::records(&files);
/// for (index, file) in files.iter().enumerate() {
///     let records = prefetch.open(index, || Reader::open(file))?.count_records()?;
/// }
/// # Ok::<(), writable_io::Error>(())
/// ```
#[derive(Debug)]
pub struct Prefetch {
    reads_all: bool,
    /// `None` if no file is remote.
    queue: Option<Mutex<Queue>>,
}

#[derive(Debug)]
struct Queue {
    slots: Vec<Slot>,
    /// The bytes that the started slots may hold.
    held: u64,
}

#[derive(Debug)]
enum Slot {
    /// With the number of bytes to fetch.
    Waiting(PathBuf, u64),
    Started(PathBuf, u64, Opening),
    Done,
}

impl Prefetch {
    /// For files that will be read to their ends.
    pub fn records(files: &[DataFile]) -> Self {
        Self::new(files, true)
    }

    /// For files of which only the header or the first records will be read.
    pub fn headers(files: &[DataFile]) -> Self {
        Self::new(files, false)
    }

    pub(crate) fn new(files: &[DataFile], reads_all: bool) -> Self {
        let is_remote = |file: &DataFile| local_path(file.path()).is_none();
        let most = if reads_all { MOST_BYTES_OF_A_FILE } else { 0 };
        let slot = |file: &DataFile| match is_remote(file) {
            true => Slot::Waiting(file.path.clone(), file.len.unwrap_or(0).min(most)),
            false => Slot::Done,
        };
        let queue = files.iter().any(is_remote).then(|| {
            let slots = files.iter().map(slot).collect();
            Mutex::new(Queue { slots, held: 0 })
        });
        Self { reads_all, queue }
    }

    /// Runs `open`, which should open the file at `index`. However it opens that file, the bytes
    /// that were fetched ahead are used.
    pub fn open<T>(&self, index: usize, open: impl FnOnce() -> T) -> T {
        let Some(queue) = &self.queue else {
            return open();
        };
        let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
        OFFERED.set(queue.take(index, self.reads_all));
        drop(queue);
        let opened = open();
        OFFERED.take();
        opened
    }
}

impl Queue {
    /// Starts the file at `index` and as many of those after it as there is room for.
    fn take(&mut self, index: usize, reads_all: bool) -> Option<(PathBuf, Opening)> {
        let slots = self.slots.get_mut(index..)?;
        for (distance, slot) in slots.iter_mut().take(MOST_FILES).enumerate() {
            let &mut Slot::Waiting(ref mut path, len) = slot else {
                continue;
            };
            // The file in its turn fetches for itself, and may want only a split.
            let len = if distance == 0 { 0 } else { len };
            if len > 0 && self.held + len > read_ahead(MOST_BYTES) {
                break;
            }
            // Whatever stops it here is reported when the file is opened in its turn.
            if let Some(opening) = start(path, len, reads_all) {
                self.held += len;
                *slot = Slot::Started(mem::take(path), len, opening);
            }
        }
        let Slot::Started(path, len, opening) = mem::replace(slots.first_mut()?, Slot::Done) else {
            return None;
        };
        self.held -= len;
        Some((path, opening))
    }
}

fn start(path: &Path, len: u64, reads_all: bool) -> Option<Opening> {
    let Ok(Place::Remote(remote)) = Place::of(path) else {
        return None;
    };
    Background::start(move || {
        let mut download = remote.open()?;
        download.fetch_start(len)?;
        if reads_all {
            download.expect(0..u64::MAX);
        }
        Ok(download)
    })
}

/// What [`Prefetch::open`] has fetched of `path`, if it is running for that file.
pub(super) fn take_offered(path: &Path) -> Option<Result<Box<dyn Download>>> {
    let mut offered = OFFERED.take();
    let taken = offered.take_if(|(name, _)| name == path);
    OFFERED.set(offered);
    taken.map(|(_, opening)| opening.wait())
}
