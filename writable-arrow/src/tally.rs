//! Counts of the values that a conversion has changed.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A way in which a value was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// A Hive cell that is not of its column's type became null.
    Nulled,
    /// A Hive cell was rounded or cut to fit its column's type.
    Shortened,
    /// A Hive row or struct lost the cells after its last column.
    ExtraCells,
    /// A Hive map lost an entry whose key is null or repeated.
    DroppedEntry,
    /// A string's invalid UTF-8 became U+FFFD.
    Replaced,
    /// A CSV cell that a spreadsheet would run as a formula got a `'` in front.
    Guarded,
    /// A CSV cell lost the `'` in front of a formula.
    Unguarded,
    /// A CSV row that has only empty cells was skipped.
    BlankRow,
    /// A file ended in zeros that were read as empty records, although a crash may have left them.
    EmptyTail,
    /// A row of only nulls, in a CSV table of only strings, got an empty string so as not to be blank.
    NullRow,
}

const CHANGES: [(Change, &str); 10] = [
    (
        Change::Nulled,
        "cells that are not of their column's type and became NULL, as in Hive",
    ),
    (
        Change::Shortened,
        "cells that were rounded or cut to fit their column's type, as in Hive",
    ),
    (
        Change::ExtraCells,
        "rows or structs whose extra cells were dropped, as in Hive",
    ),
    (
        Change::DroppedEntry,
        "map entries with a null or repeated key that were dropped, as in Hive",
    ),
    (Change::Replaced, "strings whose invalid UTF-8 was replaced"),
    (
        Change::Guarded,
        "cells that a spreadsheet would run as formulas, and that got a ' in front (--exact turns this off)",
    ),
    (
        Change::Unguarded,
        "cells that lost the ' in front of a formula (--exact turns this off)",
    ),
    (
        Change::BlankRow,
        "rows of empty cells that were skipped (--exact keeps them)",
    ),
    (
        Change::EmptyTail,
        "files that end in zeros which were read as empty records, although a crash can leave them too (`writable verify` names them)",
    ),
    (
        Change::NullRow,
        "rows of only nulls whose first cell became an empty string, because readers skip a blank row (Parquet and Arrow keep the null)",
    ),
];

/// How often each [`Change`] has been made so far. Clones share their counts, so one can be kept
/// when its reader is given away.
#[derive(Clone, Debug, Default)]
pub struct Tally(Arc<[AtomicU64; CHANGES.len()]>);

impl Tally {
    /// How often `change` has been made.
    pub fn count(&self, change: Change) -> u64 {
        self.0[change as usize].load(Ordering::Relaxed)
    }

    /// A line to show to the user for each kind of change that has been made.
    pub fn report(&self) -> Vec<String> {
        let made = CHANGES.iter().filter(|(change, _)| self.count(*change) > 0);
        made.map(|(change, what)| format!("{what}: {}", self.count(*change)))
            .collect()
    }

    #[cold]
    pub(crate) fn add(&self, change: Change) {
        self.0[change as usize].fetch_add(1, Ordering::Relaxed);
    }
}
