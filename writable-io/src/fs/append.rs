//! Adding to the end of a file, in a way that can be undone.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use super::commit::{Commit, directory_of, hidden_name, regular_file};
use super::{InputFile, side_path};
use crate::error::InFile;
use crate::{Error, Result};

/// It holds a lock that keeps this crate's other writers away, and watches for those that take no
/// lock. Dropping it restores the file and its `.crc`.
#[derive(Debug)]
pub(super) struct AppendedFile {
    /// The one handle for reading and writing: on Windows and SMB no other can use a locked file.
    file: Handle,
    path: PathBuf,
    original_len: u64,
    len: u64,
    /// From the first write until the commit: the hidden and the proper name of each `.crc`. They
    /// are moved aside because a kill must not leave stale checksums, which Hadoop rejects.
    checksums: Option<Vec<(TempPath, PathBuf)>>,
    commit: Commit,
}

impl AppendedFile {
    pub fn open(path: &Path, commit: Commit) -> Result<Self> {
        let file = (File::options().read(true).write(true)).open(regular_file(path)?)?;
        if let Err(fs4::TryLockError::WouldBlock) = fs4::FileExt::try_lock(&file) {
            return Err(Error::refused(
                "another writer is appending to this file, or replacing it",
            ));
        }
        let len = file.metadata()?.len();
        Ok(Self {
            file: Handle::from_file(file)?,
            path: std::path::absolute(path)?,
            original_len: len,
            len,
            checksums: None,
            commit,
        })
    }

    pub fn input(&self) -> Result<InputFile> {
        InputFile::checked(self.file.as_file().try_clone()?, &self.path)
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.check_len()?;
        if self.checksums.is_none() {
            self.check_name()?;
            self.file.as_file().seek(SeekFrom::Start(self.len))?;
            self.hide_checksums()?;
        }
        let written = self.file.as_file().write(bytes)?;
        self.len += written as u64;
        Ok(written)
    }

    pub fn commit(mut self) -> Result<()> {
        if self.checksums.is_some() {
            // Closing any descriptor reports a late error. This one keeps the lock until the end.
            self.commit.close(self.file.as_file().try_clone()?)?;
            self.check_len()?;
            self.check_name()?;
            self.checksums = None;
        }
        Ok(())
    }

    fn hide_checksums(&mut self) -> Result<()> {
        let hidden = self.checksums.insert(Vec::new());
        // A link and the file that it leads to may each have one.
        for side in [&self.path, &fs::canonicalize(&self.path)?].map(|path| side_path(path)) {
            if side.is_file() {
                let directory = directory_of(&side);
                self.commit.sync_names(directory, || {
                    let moved = hidden_name().make_in(directory, |name| fs::rename(&side, name));
                    hidden.push((moved.in_file(&side)?.into_temp_path(), side.clone()));
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    fn check_len(&self) -> Result<()> {
        if self.file.as_file().metadata()?.len() == self.len {
            return Ok(());
        }
        Err(Error::refused(
            "another program changed the file during the append",
        ))
    }

    fn check_name(&self) -> Result<()> {
        match Handle::from_path(&self.path) {
            Ok(named) if named == self.file => Ok(()),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
            _ => Err(Error::refused(
                "the file was replaced or removed during the append, so it lacks the new records",
            )),
        }
    }

    fn undo(&self, checksums: Vec<(TempPath, PathBuf)>) -> Result<()> {
        // If another program has changed the file, do not truncate its data or restore the old
        // checksums.
        self.check_len()?;
        self.file.as_file().set_len(self.original_len)?;
        self.check_name()?;
        for (hidden, side) in checksums {
            hidden.persist(side).map_err(io::Error::from)?;
        }
        Ok(())
    }
}

impl Drop for AppendedFile {
    fn drop(&mut self) {
        if let Some(checksums) = self.checksums.take() {
            // If even this fails, the earlier records are still whole, and readers report the rest.
            let _ = self.undo(checksums);
        }
    }
}
