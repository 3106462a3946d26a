//! The `.name.crc` file that Hadoop's local file system keeps beside `name`: a magic, a chunk size,
//! and a CRC-32 for each chunk.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind::*, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::error::InFile;
use crate::{Error, Result};

const MAGIC: &[u8] = b"crc\0";
const HEADER_LEN: u64 = 8;
const SUM_LEN: usize = 4;
/// A chunk is held whole until it has passed. Hadoop's have 512 bytes.
const LARGEST_CHUNK: u64 = 16 << 20;
/// Above this chunk size, trying every prefix against the checksum would too often match by chance.
const LONGEST_GUESS: usize = 4096;

pub(crate) fn side_path(path: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(".crc");
    path.with_file_name(name)
}

/// A name may be too long to have a side file at all.
fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), NotFound | InvalidFilename)
}

/// Removes the side file of `path`, if it has one. Hadoop rejects good data beside a stale one.
pub(super) fn remove(path: &Path) -> Result<()> {
    let side = side_path(path);
    match fs::remove_file(&side) {
        Err(error) if is_absent(&error) => Ok(()),
        result => result.in_file(side),
    }
}

#[derive(Debug)]
pub(super) struct Checksums {
    file: File,
    pub chunk_len: u64,
    sums: Vec<u8>,
}

impl Checksums {
    /// The checksums of `path`. Like Hadoop, ignores a side file that does not start as one.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let side = side_path(path);
        let file = match File::open(&side) {
            Err(error) if is_absent(&error) => return Ok(None),
            result => result.in_file(&side)?,
        };
        let mut header = Vec::new();
        (&file)
            .take(HEADER_LEN)
            .read_to_end(&mut header)
            .in_file(&side)?;
        let Some(&chunk_len) = header.strip_prefix(MAGIC).and_then(<[u8]>::first_chunk) else {
            return Ok(None);
        };
        let len = i32::from_be_bytes(chunk_len);
        let is_too_large = |len| len > LARGEST_CHUNK;
        if len < 1 || is_too_large(len as u64) && is_too_large(fs::metadata(path)?.len()) {
            return Err(Error::damaged(format_args!("the chunk size is {len}")).in_file(side));
        }
        Ok(Some(Self {
            file,
            chunk_len: len as u64,
            sums: Vec::new(),
        }))
    }

    /// How much of a failing `chunk` at `offset` the last checksum is for, if it is for only the
    /// start. The file has then been added to.
    pub fn last_covered_len(&mut self, offset: u64, chunk: &[u8]) -> io::Result<Option<usize>> {
        self.load(offset, 2)?;
        if self.sums.len() < SUM_LEN {
            return Ok(Some(0));
        }
        let mut hasher = crc32fast::Hasher::new();
        let last = chunk.iter().take(LONGEST_GUESS).position(|&byte| {
            hasher.update(&[byte]);
            hasher.clone().finalize().to_be_bytes() == *self.sums
        });
        Ok(last.map(|last| last + 1))
    }

    /// How many leading bytes of `data`, which starts at the chunk boundary `offset`, are right.
    pub fn matching_len(&mut self, offset: u64, data: &[u8]) -> io::Result<usize> {
        let chunks = data.chunks(self.chunk_len as usize);
        self.load(offset, chunks.len() as u64)?;
        let fresh = crc32fast::Hasher::new();
        let matching = chunks.zip(self.sums.chunks(4)).take_while(|(chunk, sum)| {
            let mut hasher = fresh.clone();
            hasher.update(chunk);
            hasher.finalize().to_be_bytes() == **sum
        });
        Ok(matching.map(|(chunk, _)| chunk.len()).sum())
    }

    /// Whether there is a checksum for the chunk that starts at `offset`.
    pub fn covers(&mut self, offset: u64) -> io::Result<bool> {
        self.load(offset, 1)?;
        Ok(self.sums.len() == SUM_LEN)
    }

    fn load(&mut self, offset: u64, chunks: u64) -> io::Result<()> {
        let first = (offset / self.chunk_len).saturating_mul(4);
        self.file
            .seek(SeekFrom::Start(first.saturating_add(HEADER_LEN)))?;
        self.sums.clear();
        (&self.file)
            .take(chunks * 4)
            .read_to_end(&mut self.sums)
            .map(drop)
    }
}
