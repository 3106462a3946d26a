//! The same sort on several threads.
//!
//! They share out the making of prefixes, the buckets and the moving of records. The pass that
//! splits a large group into buckets stays on the caller's thread.

use alloc::vec::Vec;
use core::num::NonZeroUsize;
use core::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

use super::entry::{Entry, Spread};
use super::radix::CACHED_ENTRIES;
use super::records::{Keys, Records};
use super::repeats::Repeats;
use super::sorter::{Crew, Progress, Sorter};
use super::window::{Indexes, Window};
use super::{count_to_sort, sort_by_order};
use crate::{KeyOrder, Options, RawComparator, RawOrder, Result};

/// Starting a thread costs about as much as sorting a tenth of this many keys.
const MIN_KEYS_PER_THREAD: usize = CACHED_ENTRIES;

/// [`sort_raw`](crate::sort_raw) using every core, with the same result and the same errors.
///
/// It takes about 32 bytes of memory for each key. Up to 65,535 keys are sorted on the caller's
/// thread alone.
///
/// ```
/// let numbers: Vec<[u8; 4]> = (0..100_000_i32).rev().map(i32::to_be_bytes).collect();
/// let mut keys: Vec<&[u8]> = numbers.iter().map(|number| &number[..]).collect();
/// writable_core::par_sort_raw::<i32>(&mut keys)?;
/// assert_eq!(keys[1], [0, 0, 0, 1]);
/// # Ok::<(), writable_core::Error>(())
/// ```
pub fn par_sort_raw<T: RawComparator + ?Sized>(keys: &mut [&[u8]]) -> Result<()> {
    par_sort_by_order(&RawOrder::<T>::new(), keys, |key| *key, Options::DEFAULT, 0)
}

/// [`sort_by_order`] on at most this many threads, including the caller's. 0 means one for each
/// core.
pub fn par_sort_by_order<'k, R: Copy + Send + Sync>(
    order: &(impl KeyOrder + Sync + ?Sized),
    records: &mut [R],
    key_of: impl Fn(&R) -> &'k [u8] + Sync,
    options: &Options,
    threads: usize,
) -> Result<()> {
    let threads = thread_count(threads, records.len());
    if threads < 2 || count_to_sort(records, &key_of)? < records.len() {
        return sort_by_order(order, records, key_of, options);
    }
    let keys = Records {
        order,
        records,
        key_of,
        options,
    };
    let entries = sorted_entries(&keys, records.len(), threads)?;

    let share = records.len().div_ceil(threads);
    let sorted = on_threads(entries.chunks(share), |entries| {
        Vec::from_iter(entries.iter().map(|entry| records[entry.index()]))
    });
    on_threads(
        records.chunks_mut(share).zip(&sorted),
        |(records, sorted)| {
            records.copy_from_slice(sorted);
        },
    );
    Ok(())
}

fn thread_count(wanted: usize, keys: usize) -> usize {
    let useful = keys / MIN_KEYS_PER_THREAD;
    match wanted {
        0 if useful > 1 => useful.min(thread::available_parallelism().map_or(1, NonZeroUsize::get)),
        _ => useful.min(wanted),
    }
}

fn sorted_entries(keys: &(dyn Keys + Sync), count: usize, threads: usize) -> Result<Vec<Entry>> {
    if let Some(repeats) = Repeats::find(keys, count) {
        return repeats.sorted_entries(keys);
    }
    let mut entries = Entry::zeroed(count);
    let mut crew = Threads {
        keys,
        threads,
        largest_bucket: (count / (4 * threads)).max(CACHED_ENTRIES),
        first_entry: entries.as_ptr().addr(),
        deferred: Vec::new(),
    };
    Sorter::new(keys, Some(&mut crew)).sort_all(&mut entries, Indexes::From(0))?;
    crew.sort_deferred(&mut entries)?;
    Ok(entries)
}

struct Threads<'a> {
    keys: &'a (dyn Keys + Sync),
    threads: usize,
    /// A larger bucket is split further, so that no thread is left working alone.
    largest_bucket: usize,
    /// The address of the first entry, from which a bucket's place follows.
    first_entry: usize,
    deferred: Vec<(Range<usize>, Progress)>,
}

impl Crew for Threads<'_> {
    fn fill(&self, window: &Window, group: &mut [Entry], indexes: Indexes) -> Result<Spread> {
        let share = group.len().div_ceil(self.threads).max(MIN_KEYS_PER_THREAD);
        let spreads = on_threads(group.chunks_mut(share).enumerate(), |(nth, part)| {
            let indexes = match indexes {
                Indexes::Held => Indexes::Held,
                Indexes::From(first) => Indexes::From(first + nth * share),
            };
            window.fill(self.keys, part, indexes)
        });
        (spreads.into_iter()).try_fold(Spread::OF_NOTHING, |all, part| Ok(all.join(part?)))
    }

    fn defer(&mut self, bucket: &[Entry], progress: Progress) -> bool {
        let is_taken = (2..=self.largest_bucket).contains(&bucket.len());
        if is_taken {
            let start = (bucket.as_ptr().addr() - self.first_entry) / size_of::<Entry>();
            self.deferred.push((start..start + bucket.len(), progress));
        }
        is_taken
    }
}

impl Threads<'_> {
    fn sort_deferred(mut self, mut entries: &mut [Entry]) -> Result<()> {
        self.deferred.sort_unstable_by_key(|(place, _)| place.start);
        let buckets = self.deferred.iter().rev().map(|(place, progress)| {
            let rest = entries.split_off_mut(place.start..).unwrap_or_default();
            (&mut rest[..place.len()], *progress)
        });
        let buckets = Mutex::new(buckets);
        let next = || {
            buckets
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .next()
        };
        let outcomes = on_threads(0..self.threads, |_| {
            let mut sorter = Sorter::new(self.keys, None);
            while let Some((bucket, progress)) = next() {
                sorter.sort_bucket(bucket, progress)?;
            }
            Ok(())
        });
        outcomes.into_iter().collect()
    }
}

/// Works on the first part here, and on each of the others on a thread of its own.
fn on_threads<P: Send, T: Send>(
    mut parts: impl Iterator<Item = P>,
    work: impl Fn(P) -> T + Sync,
) -> Vec<T> {
    thread::scope(|scope| {
        let (first, work) = (parts.next(), &work);
        let others = Vec::from_iter(parts.map(|part| scope.spawn(move || work(part))));
        let others = others.into_iter().map(|thread| thread.join());
        let others =
            others.map(|outcome| outcome.unwrap_or_else(|cause| panic::resume_unwind(cause)));
        first.map(work).into_iter().chain(others).collect()
    })
}
