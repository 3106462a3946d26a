//! Reading what a compressed part decompressed to, under the limits of the value that holds it.

use super::{Input, InputState, SliceInput, Usage};
use crate::{Error, ErrorKind, Result};

pub(super) fn read<'de, 'e, T>(
    outer: &mut impl Input<'de>,
    bytes: &'e [u8],
    read: impl FnOnce(&mut SliceInput<'e, '_>) -> Result<T>,
) -> Result<T> {
    if bytes.len() > outer.expansion_limit() {
        let limit = outer.options().max_record_len;
        return Err(Error::new(ErrorKind::RecordTooLong(limit)));
    }
    outer.usage().expanded += bytes.len();
    let mut usage = *outer.usage();
    let value = SliceInput::with_options(bytes, outer.options()).read_only_value(|inner| {
        *inner.usage() = usage;
        inner.usage().is_partial = false;
        let value = read(inner);
        usage = Usage {
            is_partial: usage.is_partial,
            ..*inner.usage()
        };
        value
    });
    *outer.usage() = usage;
    // This error's offset counts decompressed bytes, so mark its path to say so.
    value.map_err(|error| error.in_field("(expanded)"))
}
