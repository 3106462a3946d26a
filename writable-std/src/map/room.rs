//! Memory for a map's entries, drawn from the record's budget before it is taken.

use writable_core::{Input, Result};

use super::classes::MapClasses;
use crate::ClassName;

/// How many entries have been counted against the memory limit. The map's own count is not used for
/// that, since repeated keys take no memory.
pub struct Room(usize);

impl Room {
    /// No room yet, in a map whose class table has been read.
    #[inline]
    pub fn beside<'de>(classes: &MapClasses, input: &mut impl Input<'de>) -> Result<Self> {
        // Each class takes a place in the table, and an allocation for its name.
        input.count_memory::<[ClassName; 3]>(classes.iter().len())?;
        Ok(Self(0))
    }

    /// Makes room for an entry after the first `len`, of the `left` that are still to be read. Each
    /// takes `EXTRA` bytes beside its own.
    #[inline]
    pub fn make<'de, T, const EXTRA: usize>(
        &mut self,
        entries: &mut Vec<T>,
        len: usize,
        left: usize,
        input: &mut impl Input<'de>,
    ) -> Result<()> {
        if len == self.0 {
            let more = input.capacity_for::<T>(left).max(len).clamp(1, left);
            input.count_memory::<(T, [u8; EXTRA])>(more)?;
            self.0 += more;
            entries.reserve_exact(self.0.saturating_sub(entries.len()));
        }
        Ok(())
    }
}
