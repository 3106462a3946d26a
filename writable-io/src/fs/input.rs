use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::mem;
use std::ops::Range;
use std::path::Path;

use super::checksum::Checksums;
use super::prefetch::take_offered;
use crate::error::InFile;
use crate::remote::{Download, Place};
use crate::{Error, ErrorKind, Result};

/// A local or remote file. A local one is checked against its `.crc` side file, if it has one, as it
/// is read.
///
/// The bytes of a chunk that fails its checksum are never returned. The read that reaches such a
/// chunk returns [`ErrorKind::Checksum`] inside an [`io::Error`], and the next read starts after
/// that chunk. If the side file ends early, one read returns [`ErrorKind::ChecksumsEnd`], and the
/// rest is unchecked.
#[derive(Debug)]
pub struct InputFile {
    access: Access,
    unreadable_checksums: Option<Error>,
}

#[derive(Debug)]
enum Access {
    Plain(File),
    Verified(File, Box<Verifier>),
    Remote(Box<dyn Download>),
}

impl InputFile {
    /// Opens `path` and its side file. Like Hadoop, it goes on without one that cannot be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path.as_ref(), true)
    }

    pub(crate) fn open_with(path: &Path, verify_checksums: bool) -> Result<Self> {
        match Place::of(path)? {
            Place::Local(local) => match File::open(local).in_file(path)? {
                file if verify_checksums => Self::checked(file, local),
                file => Ok(file.into()),
            },
            Place::Remote(remote) => {
                let download = take_offered(path).unwrap_or_else(|| remote.open());
                Ok(Self {
                    access: Access::Remote(download.in_file(path)?),
                    unreadable_checksums: None,
                })
            }
        }
    }

    /// Reads `file`, which was opened at `path`.
    pub(super) fn checked(file: File, path: &Path) -> Result<Self> {
        let (checksums, unreadable_checksums) = match Checksums::open(path) {
            Err(error) if is_lasting(&error) => (None, Some(error)),
            opened => (opened?, None),
        };
        let verifier = checksums.map(|checksums| {
            Box::new(Verifier {
                checksums,
                verified: Vec::new(),
                start: 0,
                position: 0,
                ended: false,
                is_past_checksums: false,
            })
        });
        Ok(Self {
            access: match verifier {
                Some(verifier) => Access::Verified(file, verifier),
                None => Access::Plain(file),
            },
            unreadable_checksums,
        })
    }

    /// Whether the bytes are checked against a side file, or against the checksums of HDFS.
    pub fn has_checksums(&self) -> bool {
        match &self.access {
            Access::Plain(_) => false,
            Access::Verified(..) => true,
            Access::Remote(download) => download.has_checksums(),
        }
    }

    /// Says that `range` will be read straight through, and little after it. A remote file then
    /// fetches just that, at full speed from the start.
    pub fn expect(&mut self, range: Range<u64>) {
        if let Access::Remote(download) = &mut self.access {
            download.expect(range);
        }
    }

    /// Why the side file is not used, if there is one that cannot be read.
    pub fn unreadable_checksums(&self) -> Option<&Error> {
        self.unreadable_checksums.as_ref()
    }
}

/// A temporary failure, such as too many open files, is no reason to leave a file unchecked.
fn is_lasting(error: &Error) -> bool {
    use io::ErrorKind::{IsADirectory, PermissionDenied};
    match error.kind() {
        ErrorKind::Io(cause) => matches!(cause.kind(), PermissionDenied | IsADirectory),
        _ => true,
    }
}

/// A file that is read without checksums.
impl From<File> for InputFile {
    fn from(file: File) -> Self {
        Self {
            access: Access::Plain(file),
            unreadable_checksums: None,
        }
    }
}

impl Read for InputFile {
    fn read(&mut self, buf: &mut [u8]) -> io::Result<usize> {
        match &mut self.access {
            Access::Plain(file) => file.read(buf),
            Access::Verified(file, verifier) => verifier.read(file, buf),
            Access::Remote(download) => download.read(buf),
        }
    }
}

impl Seek for InputFile {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let (file, verifier) = match &mut self.access {
            Access::Plain(file) => return file.seek(target),
            Access::Verified(file, verifier) => (file, verifier),
            Access::Remote(download) => return download.seek(target),
        };
        file.seek(SeekFrom::Start(verifier.position))?;
        verifier.position = file.seek(target)?;
        (verifier.ended, verifier.is_past_checksums) = (false, false);
        Ok(verifier.position)
    }
}

#[derive(Debug)]
struct Verifier {
    checksums: Checksums,
    /// Whole chunks that passed, from file offset `start`.
    verified: Vec<u8>,
    start: u64,
    position: u64,
    /// The file has ended in a failing chunk, which has been reported.
    ended: bool,
    /// The end of the checksums has been reported.
    is_past_checksums: bool,
}

impl Verifier {
    fn read(&mut self, file: &File, buf: &mut [u8]) -> io::Result<usize> {
        if self.ready().is_empty() && !self.ended && !buf.is_empty() {
            self.refill(file, buf.len() as u64)
                .inspect_err(|_| self.verified.clear())?;
        }
        let len = self.ready().read(buf)?;
        self.position += len as u64;
        Ok(len)
    }

    fn ready(&self) -> &[u8] {
        let skip = self
            .position
            .checked_sub(self.start)
            .and_then(|skip| skip.try_into().ok());
        skip.and_then(|skip: usize| self.verified.get(skip..))
            .unwrap_or_default()
    }

    fn refill(&mut self, mut file: &File, wanted: u64) -> io::Result<()> {
        let chunk_len = self.checksums.chunk_len;
        let start = self.position - self.position % chunk_len;
        self.start = start;
        self.verified.clear();
        self.verified.reserve(wanted as usize);
        file.seek(SeekFrom::Start(start))?;
        let len = file
            .take(wanted.next_multiple_of(chunk_len))
            .read_to_end(&mut self.verified)?;

        if self.is_past_checksums {
            return Ok(());
        }
        let matching = self.checksums.matching_len(start, &self.verified)?;
        if matching > 0 || (len == 0 && !self.checksums.covers(start)?) {
            self.verified.truncate(matching);
            return Ok(());
        }
        self.verified.truncate(len.min(chunk_len as usize));
        if let Some(covered) = self.checksums.last_covered_len(start, &self.verified)? {
            let end = start + covered as u64;
            self.verified.truncate(covered);
            self.is_past_checksums = self.position >= end;
            return match self.is_past_checksums {
                true => Err(Error::from(ErrorKind::ChecksumsEnd(end)).into()),
                false => Ok(()),
            };
        }
        self.ended = (len as u64) < chunk_len;
        self.position = self.position.max(start + self.verified.len() as u64);
        Err(Error::checksum(start, mem::take(&mut self.verified)).into())
    }
}
