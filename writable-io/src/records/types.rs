//! Tracks the types of records, so that none is written as one type and read as another.

use std::mem;

use writable_core::{Layout, Writable};

use crate::sequence_file::{Description, Header, Part, Purpose};
use crate::{Error, ErrorKind, Result};

const PARTS: [Part; 2] = [Part::Key, Part::Value];

/// The Java classes and the layouts of some records' keys and values, as far as they are known.
#[derive(Clone, Debug, Default)]
pub struct RecordTypes {
    parts: [Description; 2],
    /// Errors then speak of the file's keys and values.
    is_file: bool,
}

impl RecordTypes {
    /// Unknown types, which are compatible with any type.
    pub fn unknown() -> Self {
        Self::default()
    }

    /// Keys of the type `K` and values of the type `V`.
    pub fn of<K: Writable + ?Sized, V: Writable + ?Sized>() -> Self {
        Self {
            parts: [Description::of::<K>(), Description::of::<V>()],
            is_file: false,
        }
    }

    /// The records of the file with this header.
    pub fn of_file(header: &Header) -> Self {
        Self {
            parts: PARTS.map(|part| Description::of_file(header, part)),
            is_file: true,
        }
    }

    /// The layout of the keys, if it is known.
    pub fn key_layout(&self) -> Option<&Layout> {
        self.parts[Part::Key as usize].layout.as_ref()
    }

    /// The layout of the values, if it is known.
    pub fn value_layout(&self) -> Option<&Layout> {
        self.parts[Part::Value as usize].layout.as_ref()
    }

    /// Fails if records of the types `given` are known not to belong among these.
    pub fn check_accepts(&self, given: &Self) -> Result<()> {
        self.check(Purpose::Writing, given)
    }

    /// Fails if these records are known not to decode as the types `wanted`.
    pub(crate) fn check_reads_as(&self, wanted: &Self) -> Result<()> {
        self.check(Purpose::Reading, wanted)
    }

    /// Fails if the keys are known not to start with the fields of `prefix`.
    pub(crate) fn check_keys_start_with(&self, prefix: &Layout) -> Result<()> {
        match self.key_layout() {
            Some(keys) if !writable_layout::compatibility::starts_with(keys, prefix) => {
                Err(Error::refused(format_args!(
                    "the keys are `{keys}`, which does not start with `{prefix}`"
                )))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn of_keys(keys: Description) -> Self {
        Self {
            parts: [keys, Description::default()],
            is_file: false,
        }
    }

    /// Adds what `other` knows about the same records. A file's header takes precedence over a Rust
    /// type, which may be only one way to read them.
    pub(crate) fn learn(&mut self, other: &Self) {
        for (held, mut given) in self.parts.iter_mut().zip(other.parts.clone()) {
            if other.is_file {
                mem::swap(held, &mut given);
            }
            held.complete_from(given);
        }
    }

    /// Fails if `other` is known to hold other records than these, and otherwise learns from it.
    pub(crate) fn unite(&mut self, other: &Self) -> Result<()> {
        if other.is_file {
            other.check_reads_as(self)?;
        } else {
            self.check_accepts(other)?;
        }
        self.learn(other);
        Ok(())
    }

    fn check(&self, purpose: Purpose, given: &Self) -> Result<()> {
        let checked = PARTS.into_iter().try_for_each(|part| {
            given.parts[part as usize].check_against(purpose, &self.parts[part as usize], part)
        });
        checked.map_err(|error| match error.kind() {
            ErrorKind::WrongType { part, file, given } if !self.is_file => {
                Error::refused(format_args!("the sort's {part}s are {file}, not {given}"))
            }
            _ => error,
        })
    }
}
