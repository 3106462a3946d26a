//! Limits and context for the calls that read bytes.

use alloc::sync::Arc;
use core::any::Any;

use crate::{Error, ErrorKind, Result};

/// What the `_with` calls take: limits on untrusted input, and context for self-describing types.
///
/// ```
/// use writable_core::{Options, from_slice_with, to_vec};
///
/// let bytes = to_vec(&vec![vec![1]])?;
/// let shallow = Options::new().max_depth(1);
/// assert!(from_slice_with::<Vec<Vec<i32>>>(&bytes, &shallow).is_err());
/// # Ok::<(), writable_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) max_depth: usize,
    pub(crate) max_empty_elements: usize,
    pub(crate) max_record_len: usize,
    pub(crate) max_value_memory: usize,
    context: Option<Arc<dyn Any + Send + Sync>>,
}

impl Options {
    /// The defaults, for a caller that needs them to outlive it.
    pub const DEFAULT: &'static Self = &Self::new();

    /// The default limits, and no context.
    pub const fn new() -> Self {
        Self {
            max_depth: 128,
            max_empty_elements: 1 << 24,
            max_record_len: 1 << 30,
            max_value_memory: 256 << 20,
            context: None,
        }
    }

    /// How deep boxes, lists and maps may nest; 128 by default. Large values use more stack, so
    /// decoding counts one extra level for each KiB of a value's `size_of`.
    #[must_use]
    pub const fn max_depth(mut self, depth: usize) -> Self {
        self.max_depth = depth;
        self
    }

    /// How many elements that occupy no bytes one value may hold in all; 2^24 by default.
    #[must_use]
    pub const fn max_empty_elements(mut self, count: usize) -> Self {
        self.max_empty_elements = count;
        self
    }

    /// How many bytes one value may occupy, or decompress to; 1 GiB by default.
    #[must_use]
    pub const fn max_record_len(mut self, bytes: usize) -> Self {
        self.max_record_len = bytes;
        self
    }

    /// How much memory the `Value`s decoded from one record may take, not counting the contents of
    /// their strings; 256 MiB by default. Each takes at least 32 bytes, however short its encoding
    /// is.
    #[must_use]
    pub const fn max_value_memory(mut self, bytes: usize) -> Self {
        self.max_value_memory = bytes;
        self
    }

    /// Sets [`max_record_len`](Self::max_record_len), up to the 2 GiB that Java allows, and raises
    /// the limits on elements and on `Value`s in proportion. It does not lower those.
    ///
    /// ```
    /// let options = writable_core::Options::new().sized_for_records(usize::MAX);
    /// assert_eq!(options.get_max_record_len(), i32::MAX as usize);
    /// ```
    #[must_use]
    pub fn sized_for_records(mut self, bytes: usize) -> Self {
        self.max_record_len = bytes.min(i32::MAX as usize);
        self.max_empty_elements = self.max_empty_elements.max(bytes.div_ceil(64));
        self.max_value_memory = self.max_value_memory.max(bytes / 4);
        self
    }

    /// Gives decoders a value to consult, such as a registry of classes.
    #[must_use]
    pub fn context(mut self, context: impl Any + Send + Sync) -> Self {
        self.context = Some(Arc::new(context));
        self
    }

    /// The [`context`](Self::context), if it is a `T`.
    pub fn get_context<T: Any>(&self) -> Option<&T> {
        self.context.as_ref()?.downcast_ref()
    }

    /// The [`max_depth`](Self::max_depth).
    pub const fn get_max_depth(&self) -> usize {
        self.max_depth
    }

    /// The [`max_record_len`](Self::max_record_len).
    #[inline]
    pub const fn get_max_record_len(&self) -> usize {
        self.max_record_len
    }

    #[inline]
    pub(crate) fn check_record_len(&self, len: usize, offset: usize) -> Result<()> {
        if len > self.max_record_len {
            return Err(Error::new(ErrorKind::RecordTooLong(self.max_record_len)).at(offset));
        }
        Ok(())
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

#[cfg(test)]
mod tests {
    use super::Options;

    #[test]
    fn a_larger_record_may_have_more_parts() {
        let limits = |bytes| {
            let options = Options::new().sized_for_records(bytes);
            (options.max_empty_elements, options.max_value_memory)
        };
        assert_eq!(limits(100), (1 << 24, 256 << 20));
        assert_eq!(limits(2 << 30), (1 << 25, 512 << 20));
    }
}
