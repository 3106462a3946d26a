//! Which rows of a column are null.

use arrow_buffer::{BooleanBufferBuilder, NullBuffer};

/// A row that is not null costs one addition: the bits catch up only when a null comes.
pub(super) struct Nulls {
    len: usize,
    /// The rows up to the last null.
    bits: BooleanBufferBuilder,
}

impl Nulls {
    pub fn new() -> Self {
        let bits = BooleanBufferBuilder::new(0);
        Self { len: 0, bits }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push_value(&mut self) {
        self.len += 1;
    }

    #[inline]
    pub fn push_null(&mut self) {
        self.catch_up();
        self.bits.append(false);
        self.len += 1;
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
        self.bits.truncate(len);
    }

    pub fn finish(&mut self) -> Option<NullBuffer> {
        let nulls = (!self.bits.is_empty()).then(|| {
            self.catch_up();
            NullBuffer::new(self.bits.finish())
        });
        self.len = 0;
        nulls.filter(|nulls| nulls.null_count() > 0)
    }

    #[inline]
    fn catch_up(&mut self) {
        if self.len > self.bits.len() {
            self.bits.append_n(self.len - self.bits.len(), true);
        }
    }
}
