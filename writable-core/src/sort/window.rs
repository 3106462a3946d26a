//! Choosing which twelve bytes of their sort keys a group of entries holds, and fetching those.

use alloc::vec::Vec;

use super::entry::{Entry, Spread};
use super::prefix::PREFIX_LEN;
use super::records::Keys;
use crate::Result;

/// How many keys are fetched from memory at a time.
pub const BATCH: usize = 128;
const SAMPLE_LEN: usize = 16;
/// Passing over fewer bytes than this does not repay checking them. The first prefix is the
/// quickest to make, so it is given up only if it would be of little use.
const MIN_GAIN: usize = 4;
const MIN_FIRST_GAIN: usize = 9;

#[derive(Default)]
pub struct Window {
    /// How many bytes of each sort key come before it.
    pub skip: usize,
    /// Those bytes, if they are only a guess that each key must be checked against.
    pub start: Vec<u8>,
}

/// Which keys some entries stand for.
#[derive(Clone, Copy)]
pub enum Indexes {
    /// Those that the entries name.
    Held,
    /// Those in turn from this one. The entries are still zero.
    From(usize),
}

impl Indexes {
    #[inline]
    pub fn at(self, entries: &[Entry], place: usize) -> usize {
        match self {
            Self::Held => entries[place].index(),
            Self::From(first) => first + place,
        }
    }
}

impl Window {
    pub fn at(skip: usize) -> Self {
        Self {
            skip,
            start: Vec::new(),
        }
    }

    /// The window after the start that a sample of the keys share, given that all share `known`
    /// bytes. The first key is in the sample.
    pub fn guess(keys: &dyn Keys, group: &[Entry], indexes: Indexes, known: usize) -> Self {
        let (mut start, mut other) = (Vec::new(), Vec::new());
        let samples = SAMPLE_LEN.min(group.len());
        let stride = group.len() / samples;
        for sample in 0..samples {
            // An uneven step keeps the sample from lining up with keys that repeat in a cycle.
            let place = sample * stride + sample * sample % stride;
            let entry = Entry::blank(indexes.at(group, place));
            let whole = if sample == 0 { &mut start } else { &mut other };
            whole.clear();
            // Filling reports the first malformed key, which need not be this one.
            if keys.append_sort_key(entry, whole).is_err() || whole.len() <= PREFIX_LEN {
                return Self::at(known);
            }
            if sample > 0 && !other.starts_with(&start) {
                let equal = start.iter().zip(&other).take_while(|(a, b)| a == b);
                start.truncate(equal.count());
            }
            if start.len() < (known + MIN_GAIN).max(MIN_FIRST_GAIN) {
                return Self::at(known);
            }
        }
        let skip = start.len();
        Self { skip, start }
    }

    /// Gives each entry its prefix.
    pub fn fill(&self, keys: &dyn Keys, group: &mut [Entry], indexes: Indexes) -> Result<Spread> {
        let mut spread = Spread::OF_NOTHING;
        if let Indexes::From(first) = indexes {
            for (index, entry) in (first..).zip(group) {
                self.fill_one(keys, entry, index)?;
                spread = spread.with(*entry);
            }
            return Ok(spread);
        }
        for batch in group.chunks_mut(BATCH) {
            // The processor fetches neighbouring keys by itself.
            if batch[batch.len() - 1].index().abs_diff(batch[0].index()) >= 2 * batch.len() {
                keys.prefetch(batch);
            }
            for entry in batch {
                self.fill_one(keys, entry, entry.index())?;
                spread = spread.with(*entry);
            }
        }
        Ok(spread)
    }

    #[inline(always)]
    fn fill_one(&self, keys: &dyn Keys, entry: &mut Entry, index: usize) -> Result<()> {
        match self.skip {
            0 => keys.fill_first(entry, index),
            _ => keys.fill(entry, index, self),
        }
    }
}

/// Moves the outliers that are less than the other keys to the front, and the rest of them to the
/// back, and returns how many there are of each.
pub fn set_outliers_aside(keys: &dyn Keys, group: &mut [Entry]) -> Result<[usize; 2]> {
    let (mut lesser, mut greater, mut kept) = (Vec::new(), Vec::new(), 0);
    let typical = group[0];
    for place in 0..group.len() {
        let entry = group[place];
        if !entry.is_outlier() {
            group[kept] = entry;
            kept += 1;
        } else if keys.compare(entry, typical)?.is_lt() {
            lesser.push(entry.index() as u32);
        } else {
            greater.push(entry.index() as u32);
        }
    }
    group.copy_within(..kept, lesser.len());
    let (front, rest) = group.split_at_mut(lesser.len());
    let places = front.iter_mut().chain(&mut rest[kept..]);
    for (entry, &index) in places.zip(lesser.iter().chain(&greater)) {
        *entry = Entry::blank(index as usize);
    }
    Ok([lesser.len(), greater.len()])
}
