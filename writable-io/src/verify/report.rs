use std::fmt;

use crate::scan::Outcome;

/// What a [`Verifier`](super::Verifier) found in one file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The file, its header, its number of valid records, and its first fault if it has one.
    pub outcome: Outcome,
    /// What could not be checked, so that damage there would not have been noticed.
    pub unchecked: Vec<Unchecked>,
}

/// Something that could not be checked.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Unchecked {
    /// There is no `.crc`, and no checksum of the codec's is sure to cover all keys and values.
    NoChecksum,
    /// A class with no layout, whose bytes were not looked at. It may be inside a map.
    UnknownClass(String),
    /// The order of a MapFile's keys, which are of this class, is not known.
    UnknownOrder(String),
    /// A directory has a MapFile's `data` and no `index`.
    NoIndex,
}

impl fmt::Display for Unchecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoChecksum => {
                f.write_str("changed bytes that still decode, as there is no checksum")
            }
            Self::UnknownClass(class) => write!(f, "the bytes of {class}, which has no layout"),
            Self::UnknownOrder(class) => {
                write!(f, "the order of the keys, as that of {class} is not known")
            }
            Self::NoIndex => f.write_str("the MapFile's index and order, as it has no index"),
        }
    }
}
