//! Shares memory between the downloads and the uploads of a process.

use std::sync::atomic::{AtomicUsize, Ordering};

static UPLOADS: AtomicUsize = AtomicUsize::new(0);

/// Stands for an upload for as long as it lives.
#[cfg(feature = "_remote")]
pub(super) struct Uploading(());

#[cfg(feature = "_remote")]
impl Uploading {
    pub fn start() -> Self {
        UPLOADS.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

#[cfg(feature = "_remote")]
impl Drop for Uploading {
    fn drop(&mut self) {
        UPLOADS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// How much of `most` bytes may be fetched ahead now. An upload's buffers take the rest.
pub(crate) fn read_ahead(most: u64) -> u64 {
    match UPLOADS.load(Ordering::Relaxed) {
        0 => most,
        _ => most / 4,
    }
}
