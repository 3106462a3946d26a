//! The bits that one radix pass sorts by.

use super::entry::Entry;

/// Up to three runs of bits, packed together. Letters and digits have bits that never vary, which
/// would only add empty buckets.
#[derive(Clone, Copy)]
pub struct Digit {
    /// Which [`Entry::word`] holds the runs.
    word: usize,
    /// A mask, and the shift that brings it into place.
    runs: [(u64, u32); 3],
    pub bits: u32,
}

impl Digit {
    /// At most `max_bits` of the highest bits of `varying`, which must have some.
    pub fn choose(varying: u128, max_bits: u32) -> Self {
        let word = (varying.ilog2() as usize / 8).saturating_sub(7);
        let varying = (varying >> (8 * word)) as u64;
        // A gap of one bit is not worth a run.
        let mut left = varying | (varying << 1 & varying >> 1);
        let mut runs = [(0, 0); 3];
        let mut bits = 0;
        for (mask, shift) in &mut runs {
            if left == 0 || bits == max_bits {
                break;
            }
            let above = left.leading_zeros();
            let len = (left << above).leading_ones().min(max_bits - bits);
            let below = u64::BITS - above - len;
            bits += len;
            (*mask, *shift) = (((1 << len) - 1) << below, below + bits);
            left &= !*mask;
        }
        let runs = runs.map(|(mask, shift)| (mask, shift.saturating_sub(bits)));
        Self { word, runs, bits }
    }

    #[inline]
    pub fn of(&self, entry: &Entry) -> usize {
        let word = entry.word(self.word);
        let placed = self.runs.map(|(mask, shift)| (word & mask) >> shift);
        (placed[0] | placed[1] | placed[2]) as usize
    }
}
