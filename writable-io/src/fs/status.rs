//! What is at a path, and whether it is still the same thing.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use crate::Result;

/// A path that is replaced more often than this while it is read gives what the last try did.
const MOST_TRIES: usize = 100;

pub(crate) fn exists(path: &Path) -> Result<bool> {
    Ok(super::find(path)?.is_some())
}

pub(crate) fn is_directory(path: &Path) -> Result<bool> {
    Ok(super::metadata(path)?.is_dir())
}

/// Distinguishes a file or directory from another that has replaced it under the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Identity {
    /// The device and the inode, whose number may be used again.
    place: Option<(u64, u64)>,
    created: Option<SystemTime>,
}

impl Identity {
    pub fn of(path: &Path) -> Self {
        // A remote file notices for itself that it has been replaced.
        let metadata = super::local_path(path).and_then(|path| fs::metadata(path).ok());
        #[cfg(unix)]
        let place = {
            use std::os::unix::fs::MetadataExt;
            metadata
                .as_ref()
                .map(|metadata| (metadata.dev(), metadata.ino()))
        };
        #[cfg(not(unix))]
        let place = None;
        Self {
            place,
            created: metadata.and_then(|metadata| metadata.created().ok()),
        }
    }
}

/// Runs `open` until the directory at `path` has not been replaced meanwhile, so that all that it
/// opened comes from one directory.
pub(crate) fn unreplaced<T>(
    path: &Path,
    mut open: impl FnMut() -> Result<T>,
) -> Result<(T, Identity)> {
    let mut before = Identity::of(path);
    for _ in 1..MOST_TRIES {
        let opened = open();
        let after = Identity::of(path);
        if std::mem::replace(&mut before, after) == after {
            return Ok((opened?, after));
        }
    }
    Ok((open()?, before))
}
