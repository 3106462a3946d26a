//! Reading any source's records as Rust values.

use std::mem;

use writable_core::{Readable, Writable, from_slice_with};

use super::{RecordSource, RecordTypes};
use crate::Result;
use crate::sequence_file::{Part, Passed};

/// Checks each pair of types against a source when it is first used.
#[derive(Default)]
pub(crate) struct TypedReads(Passed);

impl TypedReads {
    /// `also` is one more check of the types.
    #[inline]
    pub fn check<K: Writable, V: Writable>(
        &mut self,
        source: &impl RecordSource,
        also: impl FnOnce(&RecordTypes) -> Result<()>,
    ) -> Result<()> {
        self.0.or_check::<(K, V)>(|| {
            let wanted = RecordTypes::of::<K, V>();
            (source.types().check_reads_as(&wanted))
                .and_then(|()| also(&wanted))
                .map_err(|error| error.at(source.file_path(), None, None))
        })
    }
}

/// Reads the next record of a source that keeps its own [`TypedReads`], which `reads` finds.
#[inline]
pub(crate) fn read_next<'a, S: RecordSource, K: Readable<'a>, V: Readable<'a>>(
    source: &'a mut S,
    reads: impl Fn(&mut S) -> &mut TypedReads,
) -> Result<Option<(K, V)>> {
    let mut checked = mem::take(reads(source));
    checked.check::<K, V>(source, |_| Ok(()))?;
    *reads(source) = checked;
    source
        .advance()?
        .then(|| decode_current(source))
        .transpose()
}

/// Decodes the current record, with no check of the types.
#[inline]
pub(crate) fn decode_current<'a, K: Readable<'a>, V: Readable<'a>>(
    source: &'a mut impl RecordSource,
) -> Result<(K, V)> {
    source.load_value()?;
    let (source, options) = (&*source, (*source).decoding_options());
    let blame = |part: Part, error| source.locate_error(part.blame(error));
    Ok((
        from_slice_with(source.key(), options).map_err(|error| blame(Part::Key, error))?,
        from_slice_with(source.value(), options).map_err(|error| blame(Part::Value, error))?,
    ))
}
