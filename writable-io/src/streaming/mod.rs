//! Mappers and reducers for Hadoop Streaming's `-io rawbytes`.
//!
//! A [`Task`] runs a function over typed records, and keeps a key's order and partition through
//! Hadoop's shuffle. [`FrameReader`] and [`FrameWriter`] are the framing alone.
//!
//! ```no_run
//! use writable_io::Result;
//! use writable_io::streaming::{Emitter, Task, Values};
//!
//! fn count(_offset: &i64, line: &String, out: &mut Emitter<str, i64>) -> Result<()> {
//!     line.split_whitespace().try_for_each(|word| out.emit(word, &1))
//! }
//!
//! fn add(word: String, counts: Values<i64>, out: &mut Emitter<str, i64>) -> Result<()> {
//!     out.emit(&word, &counts.sum::<Result<i64>>()?)
//! }
//!
//! fn main() -> Result<()> {
//!     let task = Task::from_env()?;
//!     match std::env::args().nth(1).as_deref() {
//!         Some("map") => task.map(count),
//!         _ => task.reduce(add),
//!     }
//! }
//! ```

mod emitter;
mod groups;
mod job;
mod lines;
mod reader;
mod report;
mod shuffle;
mod shuffled;
mod task;
mod writer;

pub use emitter::Emitter;
pub use groups::{Groups, Values};
pub use reader::FrameReader;
pub use report::{Counter, set_status};
pub use shuffle::split_point;
pub use task::Task;
pub use writer::FrameWriter;

use writable_core::Writable;

/// The `i32` before a key, and before a value.
const SIZE_LEN: usize = 4;

const BYTES_WRITABLE: &str = "org.apache.hadoop.io.BytesWritable";

/// Streaming passes a `BytesWritable` as its bare payload, so the size in the frame also serves as
/// its length prefix.
#[inline]
fn is_bytes_writable<T: Writable + ?Sized>() -> bool {
    T::CLASS == Some(BYTES_WRITABLE)
}
