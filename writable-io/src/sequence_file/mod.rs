//! SequenceFiles: a header, then key and value records, plain or compressed.

mod agreement;
mod class;
mod header;
mod layouts;
mod read;
pub(crate) mod types;
mod write;

pub use agreement::Agreement;
pub use class::MistakenClass;
pub(crate) use header::MAGIC;
pub use header::{Compression, Header, Metadata};
pub(crate) use read::Piece;
pub(crate) use read::typed::until_error;
pub use read::{Reader, ReaderOptions};
pub(crate) use types::{Description, Passed, Purpose};
pub use write::{Writer, WriterOptions};

/// What stands in place of a record's size to announce a sync.
const SYNC_ESCAPE: [u8; 4] = [0xff; 4];
/// The escape and the file's 16-byte marker.
const SYNC_LEN: usize = 20;
/// The bytes from one sync to the next, by default, here and in Hadoop 3. Before, it was less.
const SYNC_INTERVAL: usize = 102_400;
/// A record's total size and key size.
const RECORD_HEAD_LEN: usize = 8;
pub(crate) const DEFAULT_MAX_RECORD_LEN: usize =
    writable_core::Options::DEFAULT.get_max_record_len();

/// The total size and key size at the front of `bytes`. Negative ones come out above `i32::MAX`.
#[inline]
fn record_head(bytes: &[u8]) -> Option<(usize, usize)> {
    let head = u64::from_be_bytes(*bytes.first_chunk()?);
    Some(((head >> 32) as usize, head as u32 as usize))
}

#[inline]
pub(crate) fn put_vint(out: &mut Vec<u8>, value: usize) {
    if value < 0x80 {
        out.push(value as u8);
    } else {
        let (bytes, len) = writable_core::vint::encode(value as i64);
        out.extend_from_slice(&bytes[..len]);
    }
}

/// One half of a record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Key,
    Value,
}

impl Part {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::Value => "value",
        }
    }

    #[cold]
    pub(crate) fn blame(self, error: writable_core::Error) -> crate::Error {
        match self {
            Self::Key => crate::ErrorKind::Key(error),
            Self::Value => crate::ErrorKind::Value(error),
        }
        .into()
    }
}
