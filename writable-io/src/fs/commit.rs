//! The steps that files and directories share on their way from a hidden name to their own.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind, Result};

/// How finished output takes its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Commit {
    /// It may replace what is there.
    pub overwrite: bool,
    /// It is synced to disk before it gets its name, and the name afterwards.
    pub durable: bool,
}

impl Commit {
    pub(super) fn durably(overwrite: bool) -> Self {
        Self {
            overwrite,
            durable: true,
        }
    }

    /// Whether there is something at `path` to replace. That is an error unless it was asked for.
    pub(super) fn replaces(self, path: &Path) -> Result<bool> {
        let exists = match super::local_path(path).map(fs::symlink_metadata) {
            Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => false,
            Some(found) => found.map(|_| true)?,
            None => super::find(path)?.is_some(),
        };
        match exists && !self.overwrite {
            true => Err(ErrorKind::AlreadyExists.into()),
            false => Ok(exists),
        }
    }

    /// Syncs and closes a file. A network file system may report a full quota no sooner than this.
    pub fn close(self, file: File) -> io::Result<()> {
        if self.durable {
            file.sync_all()?;
        }
        // Dropping a `File` discards the error.
        #[cfg(unix)]
        nix::unistd::close(file)?;
        Ok(())
    }

    /// Runs `change`, and then syncs the names in `directory`.
    pub(super) fn sync_names(
        self,
        directory: &Path,
        change: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};

        if !(self.durable && cfg!(unix)) {
            return change();
        }
        // Opened first, so that a lack of descriptors is an error while nothing has changed.
        let directory = match File::open(directory) {
            // A directory may be writable but not readable.
            Err(error) if error.kind() == PermissionDenied => return change(),
            result => result?,
        };
        change()?;
        match directory.sync_all() {
            // Some network file systems cannot sync a directory.
            Err(error) if matches!(error.kind(), InvalidInput | Unsupported) => Ok(()),
            result => Ok(result?),
        }
    }
}

/// Gives `new` the permissions, owner and group of the file or directory that it replaces.
pub(super) fn inherit_access(new: &File, old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Two calls, either of which may fail: a group's member may set the group, but only root
        // may set the owner.
        let _ = fchown(new, None, Some(old.gid()));
        let _ = fchown(new, Some(old.uid()), None);
    }
    new.set_permissions(old.permissions())
}

/// Follows links, and refuses directories and devices, which a rename would destroy.
pub(super) fn regular_file(path: &Path) -> Result<PathBuf> {
    if !fs::metadata(path)?.is_file() {
        return Err(Error::refused("not a regular file"));
    }
    Ok(fs::canonicalize(path)?)
}

/// Names unfinished output so that Hadoop, and [`data_files`](super::data_files), pass over it.
pub(super) fn hidden_name() -> tempfile::Builder<'static, 'static> {
    let mut name = tempfile::Builder::new();
    name.prefix(".writable-").suffix(".tmp");
    name
}

pub(super) fn directory_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}
