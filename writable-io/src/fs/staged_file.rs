//! A new file, which is built beside its target and then takes its name in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use super::commit::{Commit, directory_of, hidden_name, inherit_access, regular_file};
use super::{checksum, open_descriptor};
use crate::{Error, ErrorKind, Result};

/// Dropping it removes the hidden file.
#[derive(Debug)]
pub(super) struct StagedFile {
    file: File,
    temporary: TempPath,
    path: PathBuf,
    /// `path`, or the file that it links to.
    target: PathBuf,
    /// The file to be replaced, and its length when this one was started.
    old: Option<(Handle, u64)>,
    pub commit: Commit,
}

impl StagedFile {
    pub fn create(path: &Path, commit: Commit) -> Result<Self> {
        let exists = fs::symlink_metadata(path).is_ok();
        let target = if open_descriptor(path).is_some() {
            return Err(Error::refused(
                "names an open descriptor, whose file must not be replaced; write to it as a stream",
            ));
        } else if exists {
            regular_file(path)?
        } else if path.to_string_lossy().ends_with(std::path::is_separator) {
            // The rename would find this out, but only after all the work.
            return Err(Error::refused("names a directory, not a file"));
        } else {
            path.to_owned()
        };
        let replacing = commit.replaces(path)?;
        // Not tempfile's own opener, which makes files that only their owner can read.
        let (file, temporary) = hidden_name()
            .make_in(directory_of(&target), |path| File::create_new(path))?
            .into_parts();
        let mut old = None;
        if replacing {
            let metadata = fs::metadata(&target)?;
            inherit_access(&file, &metadata)?;
            old = open_old(&target)?.map(|handle| (handle, metadata.len()));
        }
        Ok(Self {
            file,
            temporary,
            path: path.to_owned(),
            target,
            old,
            commit,
        })
    }

    pub fn temporary_path(&self) -> &Path {
        &self.temporary
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    /// Gives the file its name, and removes any `.crc` left from an older one.
    pub fn commit(self) -> Result<()> {
        let (commit, target) = (self.commit, &self.target);
        commit.close(self.file)?;
        let _appends_wait = match commit.replaces(target)? {
            true => lock_out_appends(target, self.old)?,
            false => None,
        };
        commit.sync_names(directory_of(target), || {
            // Before the rename: a file without checksums is readable, one with stale ones is not.
            checksum::remove(&self.path)?;
            checksum::remove(target)?;
            rename(self.temporary, target, commit.overwrite)
        })
    }
}

/// `None` for a file that has gone, or that we may replace but not read.
fn open_old(target: &Path) -> io::Result<Option<Handle>> {
    use io::ErrorKind::{NotFound, PermissionDenied};

    match Handle::from_path(target) {
        Err(error) if matches!(error.kind(), NotFound | PermissionDenied) => Ok(None),
        result => result.map(Some),
    }
}

/// Fails if replacing `target` would lose records that were appended while its replacement was
/// being written. No append can start while the result is held.
fn lock_out_appends(target: &Path, at_start: Option<(Handle, u64)>) -> Result<Option<Handle>> {
    let Some(old) = open_old(target)? else {
        return Ok(None);
    };
    if let Err(fs4::TryLockError::WouldBlock) = fs4::FileExt::try_lock_shared(old.as_file()) {
        return Err(Error::refused(
            "another writer is appending to this file, so it is not replaced",
        ));
    }
    let len = old.as_file().metadata()?.len();
    if at_start.is_some_and(|(file, old_len)| file == old && old_len != len) {
        return Err(Error::refused(
            "another writer changed this file while its replacement was being written, so it is not replaced",
        ));
    }
    Ok(Some(old))
}

fn rename(mut temporary: TempPath, target: &Path, overwrite: bool) -> Result<()> {
    if overwrite {
        // Unlike tempfile's, this rename can replace an open file on Windows too.
        fs::rename(&temporary, target)?;
        temporary.disable_cleanup(true);
        return Ok(());
    }
    (temporary.persist_noclobber(target)).map_err(|failure| match failure.error.kind() {
        io::ErrorKind::AlreadyExists => ErrorKind::AlreadyExists.into(),
        _ => failure.error.into(),
    })
}
