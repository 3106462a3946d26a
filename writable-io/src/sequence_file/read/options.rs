use std::io::Read;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::Path;

use writable_core::Options;

use super::Reader;
use crate::Result;
use crate::error::InFile;
use crate::fs::InputFile;

/// Settings for a [`Reader`].
///
/// ```
/// use writable_io::ErrorKind;
/// use writable_io::sequence_file::ReaderOptions;
///
/// # let options = writable_io::sequence_file::WriterOptions::new().types::<i32, str>();
/// # let mut writer = options.write_to(Vec::new())?;
/// # writer.append(&1, &"long".repeat(1000))?;
/// # let file = writer.into_inner()?;
/// let mut reader = ReaderOptions::new().max_record_len(1024).read_from(&file[..])?;
/// assert!(matches!(reader.read_raw().unwrap_err().kind(), ErrorKind::TooLarge { .. }));
/// # Ok::<(), writable_io::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ReaderOptions {
    pub(crate) decoding: Options,
    /// Kept apart, so that `decoding` does not replace it.
    max_record_len: Option<usize>,
    pub(super) check_types: bool,
    pub(super) threads: Option<NonZeroUsize>,
    pub(crate) verify_checksums: bool,
    pub(crate) index_memory: usize,
}

impl Default for ReaderOptions {
    fn default() -> Self {
        Self {
            decoding: Options::new(),
            max_record_len: None,
            check_types: true,
            threads: None,
            verify_checksums: true,
            index_memory: 32 << 20,
        }
    }
}

impl ReaderOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The most bytes in one record or one decompressed block. The default is 1 GiB.
    pub fn max_record_len(mut self, bytes: usize) -> Self {
        self.max_record_len = Some(bytes);
        self.decoding = self.decoding.max_record_len(bytes);
        self
    }

    /// The limits and the registry for decoding keys and values. If
    /// [`max_record_len`](Self::max_record_len) is also called, before or after this, it overrides
    /// the limit in these options.
    pub fn decoding(mut self, options: Options) -> Self {
        self.decoding = match self.max_record_len {
            Some(bytes) => options.max_record_len(bytes),
            None => options,
        };
        self
    }

    /// Whether types are checked against the file's classes and layouts, as they are by default.
    /// Turn it off to read a class that was renamed, or a subclass of `Text` as a string.
    pub fn check_types(mut self, check: bool) -> Self {
        self.check_types = check;
        self
    }

    /// Whether [`open`](Self::open) checks the file against its `.crc` side file, if it has one.
    /// It does by default.
    pub fn verify_checksums(mut self, verify: bool) -> Self {
        self.verify_checksums = verify;
        self
    }

    /// How many threads decompress the coming blocks during a long scan. With 1, none starts and
    /// nothing is read ahead: choose that when many readers run at once.
    ///
    /// 0 means the default, which is one for each core, up to four (two for bzip2).
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = NonZeroUsize::new(threads);
        self
    }

    /// The most memory for the index of a MapFile, or for those of a folder of them together; 32
    /// MiB by default. If the index is larger, only some entries are kept, so look-ups read
    /// further.
    pub fn index_memory(mut self, bytes: usize) -> Self {
        self.index_memory = bytes;
        self
    }

    /// The limit on a record or block, which the format bounds too.
    pub(crate) fn limit(&self) -> usize {
        self.decoding.get_max_record_len().min(i32::MAX as usize)
    }

    /// Opens a file and reads its header.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Reader> {
        let path = path.as_ref();
        let file = InputFile::open_with(path, self.verify_checksums)?;
        Ok(self.read_from(file).in_file(path)?.with_name(path))
    }

    /// [`open`](Self::open) and then [`Reader::seek_split`]. Of a remote file, this fetches little
    /// but the header and the split.
    pub fn open_split(&self, path: impl AsRef<Path>, range: Range<u64>) -> Result<Reader> {
        let path = path.as_ref();
        let mut file = InputFile::open_with(path, self.verify_checksums)?;
        file.expect(range.clone());
        let mut reader = self.read_from(file).in_file(path)?.with_name(path);
        reader.seek_split(range).map(|()| reader)
    }

    /// Reads the header from `input`, which needs no buffering. Offsets count from where it stands.
    pub fn read_from<R: Read>(&self, input: R) -> Result<Reader<R>> {
        Reader::start(input, self)
    }
}
