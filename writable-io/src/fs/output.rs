use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::InputFile;
use super::append::AppendedFile;
use super::commit::Commit;
use super::staged_file::StagedFile;
use crate::error::InFile;
use crate::remote::{Place, Upload};
use crate::{Error, Result};

/// A file whose writing takes effect when its writer finishes, and is undone otherwise.
///
/// A new file is written under a hidden name beside its target, synced to disk, and then renamed.
/// So a failure, a kill or a power cut leaves no partial file under the target's name, and an
/// existing target as it was. In an object store, it is an upload that is completed on commit.
///
/// ```
/// use std::io::Write;
/// use writable_io::fs::OutputFile;
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("report.csv");
/// let mut file = OutputFile::create(&path)?;
/// file.write_all(b"id,name\n")?;
/// assert!(!path.exists());
/// file.commit()?;
/// assert!(path.exists());
/// # Ok::<(), writable_io::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "the output is discarded unless it is committed"]
pub struct OutputFile {
    path: PathBuf,
    state: State,
}

/// Dropping a state undoes its writing.
#[derive(Debug)]
enum State {
    Staged(StagedFile),
    Appending(AppendedFile),
    Remote(Box<dyn Upload>),
    Closed,
}

impl OutputFile {
    /// Starts a file at a path or URL. One that is there already is an error, now and again on
    /// [`commit`](Self::commit). Small writes to a local file need a buffer.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Self::start(path.as_ref(), Commit::durably(false))
    }

    /// Like [`create`](Self::create), but a file that is there is replaced on commit.
    pub fn replace(path: impl AsRef<Path>) -> Result<Self> {
        Self::start(path.as_ref(), Commit::durably(true))
    }

    pub(crate) fn start(path: &Path, commit: Commit) -> Result<Self> {
        let state = match Place::of(path)? {
            Place::Local(local) => StagedFile::create(local, commit).map(State::Staged),
            Place::Remote(_) if path.to_string_lossy().ends_with('/') => {
                Err(Error::refused("names a directory, not a file"))
            }
            Place::Remote(remote) => remote.create(commit.overwrite).map(State::Remote),
        };
        Ok(Self {
            path: path.to_owned(),
            state: state.in_file(path)?,
        })
    }

    /// Opens `path` for adding to its end. The input reads the same file through the same lock,
    /// and must not be used after the first write.
    pub(crate) fn append(path: &Path, commit: Commit) -> Result<(Self, InputFile)> {
        let Place::Local(local) = Place::of(path)? else {
            let why = "a remote file cannot be appended to; write another file beside it";
            return Err(Error::refused(why));
        };
        let file = AppendedFile::open(local, commit)?;
        let input = file.input()?;
        let (path, state) = (path.to_owned(), State::Appending(file));
        Ok((Self { path, state }, input))
    }

    /// Whether [`commit`](Self::commit) waits until a local file is on disk, as it does by default.
    /// If it does not, a power cut may leave the file incomplete.
    pub fn sync_to_disk(mut self, syncs: bool) -> Self {
        if let State::Staged(file) = &mut self.state {
            file.commit.durable = syncs;
        }
        self
    }

    /// The hidden file being written, for a signal handler to remove. A remote file has none:
    /// see [`abandon_remote_outputs`](super::abandon_remote_outputs).
    pub fn temporary_path(&self) -> Option<&Path> {
        match &self.state {
            State::Staged(file) => Some(file.temporary_path()),
            State::Appending(_) | State::Remote(_) | State::Closed => None,
        }
    }

    /// Makes the writing take effect.
    pub fn commit(&mut self) -> Result<()> {
        match std::mem::replace(&mut self.state, State::Closed) {
            State::Staged(file) => file.commit(),
            State::Appending(file) => file.commit(),
            State::Remote(upload) => upload.commit(),
            State::Closed => Err(closed().into()),
        }
        .in_file(&self.path)
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.state {
            State::Staged(file) => file.write(bytes),
            State::Appending(file) => file.write(bytes),
            State::Remote(upload) => upload.write(bytes),
            State::Closed => Err(closed()),
        };
        // Undone at once, because the caller may exit on the error without dropping anything.
        if (written.as_ref()).is_err_and(|error| error.kind() != io::ErrorKind::Interrupted) {
            self.state = State::Closed;
        }
        written
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn closed() -> io::Error {
    io::Error::other("the file is closed")
}
