//! The calls that encode a value.

use alloc::vec::Vec;
use core::any::Any;

use crate::output::Stateful;
use crate::{Error, Result, Writable};

/// Encodes `value` into a new vector.
///
/// ```
/// assert_eq!(writable_core::to_vec(&(7i16, "hi"))?, b"\x00\x07\x02hi");
/// # Ok::<(), writable_core::Error>(())
/// ```
#[inline]
pub fn to_vec<T: Writable + ?Sized>(value: &T) -> Result<Vec<u8>> {
    // Start with room for a few short strings, so that most records need no reallocation.
    let mut bytes = Vec::with_capacity(T::MIN_LEN + 96);
    append(&mut bytes, value)?;
    Ok(bytes)
}

/// Encodes `value` at the end of `bytes`. On an error, `bytes` is left as it was.
#[inline]
pub fn append<T: Writable + ?Sized>(bytes: &mut Vec<u8>, value: &T) -> Result<()> {
    let start = bytes.len();
    value
        .encode(bytes)
        .map_err(|error| roll_back(bytes, start, error))
}

/// Like [`append`], with state that lasts from one record to the next, such as the class table of
/// a file's maps. Encoders find it with [`Output::state`](crate::Output::state).
#[inline]
pub fn append_with_state<T: Writable + ?Sized>(
    bytes: &mut Vec<u8>,
    value: &T,
    state: &mut dyn Any,
) -> Result<()> {
    let start = bytes.len();
    let result = value.encode(&mut Stateful { bytes, state });
    result.map_err(|error| roll_back(bytes, start, error))
}

#[cold]
fn roll_back(bytes: &mut Vec<u8>, start: usize, error: Error) -> Error {
    let offset = bytes.len() - start;
    bytes.truncate(start);
    error.at(offset)
}

/// Encodes `value` into a stream, a field at a time: give it a buffered one.
///
/// On an error, the stream may hold the start of the value.
#[cfg(feature = "std")]
#[inline]
pub fn to_writer<T: Writable + ?Sized>(writer: impl std::io::Write, value: &T) -> Result<()> {
    let mut out = crate::output::StreamOutput { writer, written: 0 };
    value
        .encode(&mut out)
        .map_err(|error| error.at(out.written))
}
