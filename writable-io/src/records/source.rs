use std::path::Path;

use writable_core::Options;

use super::RecordTypes;
use crate::sequence_file::Header;
use crate::{Error, Result};

/// Gives encoded records one at a time, as borrowed slices.
///
/// Only [`advance`](Self::advance), [`key`](Self::key) and [`value`](Self::value) are required.
///
/// ```
/// use writable_io::Result;
/// use writable_io::records::{RecordSource, RecordTypes};
/// use writable_io::sort::Sorter;
///
/// /// The numbers below a limit, from the greatest down, with no values.
/// struct Countdown([u8; 4]);
///
/// impl RecordSource for Countdown {
///     fn advance(&mut self) -> Result<bool> {
///         let last = i32::from_be_bytes(self.0);
///         self.0 = (last - 1).max(0).to_be_bytes();
///         Ok(last > 0)
///     }
///
///     fn key(&self) -> &[u8] {
///         &self.0
///     }
///
///     fn value(&self) -> &[u8] {
///         &[]
///     }
///
///     fn types(&self) -> RecordTypes {
///         RecordTypes::of::<i32, ()>()
///     }
/// }
///
/// let mut sorter = Sorter::new::<i32>();
/// sorter.push_all(&mut Countdown([0, 0, 0, 3]))?;
/// assert_eq!(sorter.finish()?.read()?, Some((0, ())));
/// # Ok::<(), writable_io::Error>(())
/// ```
pub trait RecordSource {
    /// Makes the next record current. Returns `false` at the end.
    fn advance(&mut self) -> Result<bool>;

    /// The encoded key of the current record.
    ///
    /// # Panics
    ///
    /// It may panic unless the last call of [`advance`](Self::advance) returned `true`.
    fn key(&self) -> &[u8];

    /// The encoded value of the current record.
    ///
    /// # Panics
    ///
    /// It may panic unless [`load_value`](Self::load_value) has succeeded for this record.
    fn value(&self) -> &[u8];

    /// Fetches or decompresses the current value, in a source that puts this off because a value
    /// may be skipped. It may be called several times for one record. By default it does nothing.
    #[inline]
    fn load_value(&mut self) -> Result<()> {
        Ok(())
    }

    /// Moves to the next record and returns its encoded key and value, or `None` at the end.
    #[inline]
    fn next_record(&mut self) -> Result<Option<(&[u8], &[u8])>> {
        if !self.advance()? {
            return Ok(None);
        }
        self.load_value()?;
        Ok(Some((Self::key(self), Self::value(self))))
    }

    /// The classes and layouts of the records. By default they are unknown, and no type is refused.
    fn types(&self) -> RecordTypes {
        RecordTypes::unknown()
    }

    /// The header of the file that holds the records, if there is one.
    fn file_header(&self) -> Option<&Header> {
        None
    }

    /// The name that errors give for that file.
    fn file_path(&self) -> Option<&Path> {
        None
    }

    /// The limits and the registry for decoding the records.
    fn decoding_options(&self) -> &Options {
        Options::DEFAULT
    }

    /// How many bytes of input have been read, for showing progress. By default it stays at 0.
    fn bytes_read(&self) -> u64 {
        0
    }

    /// Adds the place of the current record to an error about it.
    fn locate_error(&self, error: Error) -> Error {
        error
    }
}

macro_rules! forward_record_source {
    ($($pointer:ty),*) => {$(
        impl<S: RecordSource + ?Sized> RecordSource for $pointer {
            #[inline]
            fn advance(&mut self) -> Result<bool> {
                S::advance(self)
            }

            #[inline]
            fn key(&self) -> &[u8] {
                S::key(self)
            }

            #[inline]
            fn value(&self) -> &[u8] {
                S::value(self)
            }

            #[inline]
            fn load_value(&mut self) -> Result<()> {
                S::load_value(self)
            }

            #[inline]
            fn next_record(&mut self) -> Result<Option<(&[u8], &[u8])>> {
                S::next_record(self)
            }

            fn types(&self) -> RecordTypes {
                S::types(self)
            }

            fn file_header(&self) -> Option<&Header> {
                S::file_header(self)
            }

            fn file_path(&self) -> Option<&Path> {
                S::file_path(self)
            }

            #[inline]
            fn decoding_options(&self) -> &Options {
                S::decoding_options(self)
            }

            #[inline]
            fn bytes_read(&self) -> u64 {
                S::bytes_read(self)
            }

            fn locate_error(&self, error: Error) -> Error {
                S::locate_error(self, error)
            }
        }
    )*};
}

forward_record_source!(&mut S, Box<S>);
