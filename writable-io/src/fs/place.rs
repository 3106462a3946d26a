//! Questions about a path, which may be a URL.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::InputFile;
use crate::error::InFile;
use crate::remote::{self, Place};
use crate::{ErrorKind, Result};

/// What is at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    is_dir: bool,
    size: Option<u64>,
}

impl Metadata {
    pub(crate) const DIRECTORY: Self = Self {
        is_dir: true,
        size: None,
    };

    pub(crate) fn file(size: u64) -> Self {
        Self {
            is_dir: false,
            size: Some(size),
        }
    }

    /// Whether it is a directory. In an object store, that is a name with objects below it.
    pub fn is_dir(self) -> bool {
        self.is_dir
    }

    /// Its size in bytes, unless it is a directory, a pipe or a device.
    pub fn size(self) -> Option<u64> {
        self.size
    }
}

/// Looks up a path or URL. It follows links.
pub fn metadata(path: impl AsRef<Path>) -> Result<Metadata> {
    let path = path.as_ref();
    match Place::of(path)? {
        Place::Local(local) => {
            let found = local.metadata().in_file(path)?;
            Ok(match found.is_dir() {
                true => Metadata::DIRECTORY,
                false if found.is_file() => Metadata::file(found.len()),
                false => Metadata {
                    is_dir: false,
                    size: None,
                },
            })
        }
        Place::Remote(remote) => remote.metadata().in_file(path),
    }
}

/// Like [`metadata`], but `None` if nothing is there.
pub(crate) fn find(path: &Path) -> Result<Option<Metadata>> {
    match metadata(path) {
        Err(error) => match error.kind() {
            ErrorKind::Io(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            _ => Err(error),
        },
        found => found.map(Some),
    }
}

/// Whether `path` is a regular file. False also if that cannot be found out.
pub(crate) fn is_file(path: &Path) -> bool {
    metadata(path).is_ok_and(|found| found.size.is_some())
}

/// The paths in a directory, in no order. A store's listing also says what each one is.
pub(crate) fn entries(directory: &Path) -> Result<Vec<(PathBuf, Option<Metadata>)>> {
    match Place::of(directory)? {
        Place::Local(local) => (local.read_dir()?)
            .map(|entry| Ok((directory.join(entry?.file_name()), None)))
            .collect(),
        Place::Remote(remote) => Ok((remote.list()?.into_iter())
            .map(|(name, found)| (directory.join(name), Some(found)))
            .collect()),
    }
}

/// Reads all of the file at a path or URL.
pub fn read(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    (InputFile::open(&path)?.read_to_end(&mut bytes)).in_file(path)?;
    Ok(bytes)
}

/// The path on this machine that `path` names: itself, or the one in a `file:` URL. `None` for any
/// other URL.
///
/// ```
/// use std::path::Path;
/// use writable_io::fs::local_path;
///
/// assert_eq!(local_path("file:///data/x"), Some(Path::new("/data/x")));
/// assert_eq!(local_path("s3://bucket/x"), None);
/// ```
pub fn local_path(path: &(impl AsRef<Path> + ?Sized)) -> Option<&Path> {
    remote::local_path(path.as_ref())
}

/// The canonical form of a path or URL, which is the same for all the paths that lead to a file, so
/// that they can be compared. A local file must exist.
pub fn canonicalize(path: impl AsRef<Path>) -> Result<PathBuf> {
    remote::canonicalize(path.as_ref()).in_file(path)
}

/// Removes what this process's unfinished outputs have put in remote stores, and makes all remote
/// output fail from now on. It is for the thread that handles a fatal signal.
///
/// An output that is being committed at that moment is left to finish.
pub fn abandon_remote_outputs() {
    remote::abandon_outputs();
}
