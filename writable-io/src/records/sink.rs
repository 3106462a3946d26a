use super::{RecordSource, RecordTypes};
use crate::Result;

/// Takes encoded records. Whatever ends it, such as a writer's `finish`, is left to its owner.
pub trait RecordSink {
    /// Adds a record from its encoded key and value.
    fn put(&mut self, key: &[u8], value: &[u8]) -> Result<()>;

    /// Announces the types of the records that follow, and fails if the sink cannot take them. By
    /// default it takes any.
    fn admit(&mut self, types: &RecordTypes) -> Result<()> {
        let _ = types;
        Ok(())
    }
}

macro_rules! forward_record_sink {
    ($($pointer:ty),*) => {$(
        impl<S: RecordSink + ?Sized> RecordSink for $pointer {
            #[inline]
            fn put(&mut self, key: &[u8], value: &[u8]) -> Result<()> {
                S::put(self, key, value)
            }

            fn admit(&mut self, types: &RecordTypes) -> Result<()> {
                S::admit(self, types)
            }
        }
    )*};
}

forward_record_sink!(&mut S, Box<S>);

/// Moves the records that are left in `source` to `sink`, and returns how many there were. It
/// fails before the first record if their types are known to differ.
pub fn copy(mut source: impl RecordSource, sink: &mut (impl RecordSink + ?Sized)) -> Result<u64> {
    sink.admit(&source.types())?;
    let mut records = 0;
    while let Some((key, value)) = source.next_record()? {
        sink.put(key, value)?;
        records += 1;
    }
    Ok(records)
}
