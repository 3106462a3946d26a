//! Sorting entries by their prefixes: most significant digit first, then insertion.

use alloc::vec::Vec;
use core::ops::{Add, Range};

use super::digit::Digit;
use super::entry::{Entry, Spread};

/// Up to this many entries, comparing each with every other is quicker than a radix pass.
const FEW: usize = 16;
/// Buckets shorter than this are left to insertion, and so may be those up to twice as long.
const STRIDE: usize = 8;
const MAX_DIGIT_BITS: u32 = 13;
/// Up to this many entries stay in the cache, and are sorted by way of a copy. A `u16` counts them.
pub const CACHED_ENTRIES: usize = 1 << 15;
/// Once the entries outgrow the cache, writing to more buckets than 2^this at a time stalls.
const PARTITION_BITS: u32 = 10;

/// Sorts entries by prefix, then by index. `scratch` is reused from call to call.
pub fn sort(entries: &mut [Entry], spread: Spread, scratch: &mut Vec<Entry>) {
    if entries.len() <= FEW {
        sort_few(entries);
    } else if is_sorted(entries) {
    } else if entries.len() <= CACHED_ENTRIES {
        sort_cached(entries, spread.varying(), scratch);
    } else {
        for bucket in partition(entries, spread.varying()) {
            sort_bucket(&mut entries[bucket], scratch);
        }
    }
}

fn sort_bucket(entries: &mut [Entry], scratch: &mut Vec<Entry>) {
    sort(entries, Spread::of(entries), scratch);
}

pub fn is_sorted(entries: &[Entry]) -> bool {
    entries.is_sorted_by_key(|entry| entry.rank())
}

/// Splits entries into buckets by the highest of the `varying` bits. It works in place, since fresh
/// memory for a copy would cost more than the sort, and so it is not stable.
#[inline(never)]
pub fn partition(entries: &mut [Entry], varying: u128) -> Vec<Range<usize>> {
    const BUCKETS: usize = 1 << PARTITION_BITS;
    let digit = Digit::choose(varying, PARTITION_BITS);
    let mut next = bucket_starts::<u32, BUCKETS>(entries, digit);
    let starts = next[..1 << digit.bits].iter().map(|&start| start as usize);
    let ends = starts.clone().skip(1).chain([entries.len()]);
    let buckets: Vec<_> = starts.zip(ends).map(|(start, end)| start..end).collect();

    // Each swap puts one entry into its bucket. The entry that it displaces waits for the next
    // sweep, so that no swap depends on the one before.
    let mut unfinished: Vec<_> = (0..buckets.len()).collect();
    while !unfinished.is_empty() {
        unfinished.retain(|&bucket| {
            let end = buckets[bucket].end;
            for place in next[bucket] as usize..end {
                let home = &mut next[digit.of(&entries[place]) % BUCKETS];
                entries.swap(place, *home as usize);
                *home += 1;
            }
            (next[bucket] as usize) < end
        });
    }
    buckets
}

fn sort_cached(entries: &mut [Entry], varying: u128, scratch: &mut Vec<Entry>) {
    let digit = Digit::choose(varying, MAX_DIGIT_BITS.min(entries.len().ilog2() + 3));
    scratch.clear();
    scratch.reserve_exact(entries.len());
    scratch.extend_from_slice(entries);
    match digit.bits {
        ..=8 => scatter::<{ 1 << 8 }>(scratch, entries, digit),
        9..=11 => scatter::<{ 1 << 11 }>(scratch, entries, digit),
        _ => scatter::<{ 1 << MAX_DIGIT_BITS }>(scratch, entries, digit),
    }

    // Probing at a stride finds the long buckets without a mispredicted branch for each short one.
    let (mut sorted, mut probe) = (0, 0);
    while probe + STRIDE < entries.len() {
        let bucket = digit.of(&entries[probe]);
        let in_bucket = |entry: &&Entry| digit.of(entry) == bucket;
        if !in_bucket(&&entries[probe + STRIDE]) {
            probe += STRIDE;
            continue;
        }
        let before = entries[sorted..probe].iter().rev().take_while(in_bucket);
        let start = probe - before.count();
        let end = probe + run_len(&entries[probe..], |entry| in_bucket(&entry));
        insertion_sort(&mut entries[sorted..start]);
        sort_bucket(&mut entries[start..end], scratch);
        (sorted, probe) = (end, end);
    }
    insertion_sort(&mut entries[sorted..]);
}

/// How many entries are `in_run`, given that those come first.
fn run_len(entries: &[Entry], in_run: impl Fn(&Entry) -> bool) -> usize {
    let mut bound = 2 * STRIDE;
    while entries.get(bound).is_some_and(&in_run) {
        bound *= 4;
    }
    entries[..bound.min(entries.len())].partition_point(in_run)
}

/// A stable counting sort. It is a call of its own to keep the counts off the recursion's stack.
#[inline(never)]
fn scatter<const BUCKETS: usize>(entries: &[Entry], scattered: &mut [Entry], digit: Digit) {
    let mut next = bucket_starts::<u16, BUCKETS>(entries, digit);
    for entry in entries {
        let slot = &mut next[digit.of(entry) % BUCKETS];
        scattered[*slot as usize] = *entry;
        *slot += 1;
    }
}

#[inline(always)]
fn bucket_starts<Count, const BUCKETS: usize>(entries: &[Entry], digit: Digit) -> [Count; BUCKETS]
where
    Count: Copy + From<u8> + Add<Output = Count>,
{
    let mut next = [Count::from(0); BUCKETS];
    for entry in entries {
        let count = &mut next[digit.of(entry) % BUCKETS];
        *count = *count + Count::from(1);
    }
    let mut total = Count::from(0);
    for slot in &mut next[..1 << digit.bits] {
        (*slot, total) = (total, total + *slot);
    }
    next
}

/// No two entries are equal, so counting the lesser ones places each, with nothing to mispredict.
fn sort_few(entries: &mut [Entry]) {
    let mut copy = [Entry::default(); FEW];
    let copy = &mut copy[..entries.len()];
    copy.copy_from_slice(entries);
    for entry in &*copy {
        let lesser = copy.iter().filter(|other| other.rank() < entry.rank());
        entries[lesser.count()] = *entry;
    }
}

#[inline(never)]
fn insertion_sort(entries: &mut [Entry]) {
    for unsorted in 1..entries.len() {
        let entry = entries[unsorted];
        let mut hole = unsorted;
        while hole > 0 && entry.rank() < entries[hole - 1].rank() {
            entries[hole] = entries[hole - 1];
            hole -= 1;
        }
        entries[hole] = entry;
    }
}
