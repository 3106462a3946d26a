//! Tells records of no bytes from the zeros that a crash leaves. Such a record is stored as eight
//! zeros, so the types and the shape of the whole run must decide.

use std::io::Read;
use std::ops::Range;

use writable_core::{Options, SliceInput};
use writable_layout::RuntimeLayout;

use super::Reader;
use crate::sequence_file::types::is_hadoops;
use crate::sequence_file::{Header, Part, RECORD_HEAD_LEN, SYNC_INTERVAL};
use crate::{Error, Result};

/// The most empty records that a writer puts between two syncs by default, in bytes.
const LONGEST_RUN: usize = SYNC_INTERVAL + RECORD_HEAD_LEN;
/// The most zeros at the start of a record that is not empty.
const LEADING_ZEROS: usize = 3;
/// A file system leaves at least a sector.
const SHORTEST_TAIL: usize = 512;

/// What a reader has found out about the zeros in its file.
#[derive(Default)]
pub(super) struct Zeros {
    /// The offsets of the last run that was taken for records.
    records: Range<u64>,
    /// Where the last run that was refused starts.
    refused_at: Option<u64>,
    tail: Option<u64>,
    /// Worked out when the first zeros are met.
    is_empty: Option<IsEmpty>,
}

/// Whether a record takes no bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum IsEmpty {
    Never,
    Maybe,
    Always,
}

impl IsEmpty {
    fn of(header: &Header, options: &Options) -> Self {
        let of_part = |part| match header.look_up(part, options).map(|found| found.layout) {
            Some(Ok(layout)) if layout.validate(&[]).is_err() => Self::Never,
            Some(Ok(layout)) if never_has_bytes(&layout) => Self::Always,
            Some(Ok(_)) => Self::Maybe,
            _ if is_hadoops(header.class(part)) => Self::Never,
            _ => Self::Maybe,
        };
        match header.codec_class {
            Some(_) => Self::Never,
            None => of_part(Part::Key).min(of_part(Part::Value)),
        }
    }
}

/// For a layout that can be empty. One that can also have bytes takes them whenever any are left.
fn never_has_bytes(layout: &RuntimeLayout) -> bool {
    let left = SliceInput::new(&[0]).read_value(|x| layout.skip(x).map(|()| x.rest().len()));
    left.is_ok_and(|left| left == 1)
}

impl Zeros {
    /// To be called when the header changes.
    pub fn forget_types(&mut self) {
        self.is_empty = None;
    }

    /// After a seek, the last run may have been entered at another place.
    fn has_record_at(&self, offset: u64) -> bool {
        self.records.contains(&offset)
            && (offset - self.records.start).is_multiple_of(RECORD_HEAD_LEN as u64)
    }

    /// Whether eight zeros at `offset` may be a record, as far as is known without reading on.
    pub fn may_be_record(&self, offset: u64, header: &Header, options: &Options) -> bool {
        let is_empty = (self.is_empty).unwrap_or_else(|| IsEmpty::of(header, options));
        is_empty != IsEmpty::Never && self.refused_at != Some(offset)
    }
}

impl<R: Read> Reader<R> {
    /// Fails unless the eight zeros that come next are a record.
    pub(super) fn check_zeros(&mut self) -> Result<()> {
        let (state, start) = (&mut self.state, self.source.offset());
        let of_file = || IsEmpty::of(&state.header, &state.decoding);
        let is_empty = *state.zeros.is_empty.get_or_insert_with(of_file);
        let mut advice = "";
        if is_empty == IsEmpty::Always || state.zeros.has_record_at(start) {
            return Ok(());
        } else if is_empty == IsEmpty::Maybe {
            let (len, is_at_end) = self.measure_zeros();
            let (whole, spare) = (len - len % RECORD_HEAD_LEN, len % RECORD_HEAD_LEN);
            let lacks_a_sync = whole > LONGEST_RUN && self.state.header.sync.is_some();
            if !lacks_a_sync && spare <= if is_at_end { 0 } else { LEADING_ZEROS } {
                let zeros = &mut self.state.zeros;
                zeros.records = start..start + whole as u64;
                zeros.tail = Some(start).filter(|_| is_at_end && len >= SHORTEST_TAIL);
                return Ok(());
            } else if lacks_a_sync {
                advice = ", for too long to have no sync; if they are empty records, \
                          --key null --value null reads them as such";
            }
        }
        self.state.zeros.refused_at = Some(start);
        Err(Error::damaged(format_args!(
            "zeros stand where a record should start{advice}"
        )))
    }

    /// How many zeros come next, up to a record more than the longest run, and whether they end the
    /// file.
    fn measure_zeros(&mut self) -> (usize, bool) {
        let (mut len, most) = (0, LONGEST_RUN + RECORD_HEAD_LEN);
        loop {
            let rest = self.source.unread()[len..].iter().take(most - len);
            len += rest.take_while(|byte| **byte == 0).count();
            if len == most || len < self.source.unread().len() {
                return (len, false);
            }
            match self.source.peek_ahead(|source| source.fill(len + 1)) {
                Some(true) => {}
                Some(false) => return (len, true),
                // The records before the failure are given first.
                None => return (len - len % RECORD_HEAD_LEN, false),
            }
        }
    }
}

impl<R> Reader<R> {
    /// Where the zeros start, if the file ends in 512 or more that were read as empty records.
    ///
    /// A crash can leave the same bytes. This happens only in an uncompressed file whose types allow
    /// a record of no bytes, or are not known. A layout for them in the
    /// [options](super::ReaderOptions::decoding) decides which it is.
    pub fn empty_tail(&self) -> Option<u64> {
        self.state.zeros.tail
    }
}
