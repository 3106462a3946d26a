//! Where records come from and where they go, whatever holds them.
//!
//! Readers and sorts are [`RecordSource`]s, and writers and sorters are [`RecordSink`]s. Anything
//! that takes one of them also takes a type of your own.
//!
//! ```
//! use writable_io::records::copy;
//! use writable_io::sequence_file::WriterOptions;
//! use writable_io::sort::Sorter;
//!
//! let mut sorter = Sorter::new::<str>();
//! sorter.push("pear", &1)?;
//! let mut writer = WriterOptions::new().types::<str, i32>().write_to(Vec::new())?;
//! assert_eq!(copy(sorter.finish()?, &mut writer)?, 1);
//! # Ok::<(), writable_io::Error>(())
//! ```

mod sink;
mod source;
mod typed;
mod types;
mod writers;

pub use sink::{RecordSink, copy};
pub use source::RecordSource;
pub(crate) use typed::{TypedReads, decode_current, read_next};
pub use types::RecordTypes;
