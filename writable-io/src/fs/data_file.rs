use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checksum::Checksums;

/// What Hive names the directory of the rows whose partition value is null.
const NULL_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// A file of records that [`walk`](super::walk) found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataFile {
    pub(super) path: PathBuf,
    pub(super) len: Option<u64>,
    pub(super) is_empty: bool,
    pub(super) is_map_file: bool,
    /// The caller gave this very path.
    pub(super) is_named: bool,
    pub(super) partitions: Arc<[Partition]>,
}

impl DataFile {
    /// An input of which only the name is known, such as standard input.
    pub fn named(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            len: None,
            is_empty: false,
            is_map_file: false,
            is_named: true,
            partitions: Arc::default(),
        }
    }

    /// The SequenceFile. For a MapFile, that is its `data`.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its size in bytes, unless it is a pipe or a device.
    pub fn size(&self) -> Option<u64> {
        self.len
    }

    /// Whether nothing was ever written to it, not even a header.
    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// Whether it is empty and its name starts with `_`, as `_SUCCESS` does.
    pub fn is_marker(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default();
        self.is_empty && name.as_encoded_bytes().starts_with(b"_")
    }

    /// Whether it has a `.crc` file that can be read.
    pub fn has_checksums(&self) -> bool {
        self.len.is_some() && Checksums::open(&self.path).is_ok_and(|sums| sums.is_some())
    }

    /// The MapFile's directory, if this is the `data` of one. Its index may be missing.
    pub fn map_file(&self) -> Option<&Path> {
        let directory = self.path.parent().filter(|_| self.is_map_file)?;
        Some(match directory.as_os_str().is_empty() {
            true => Path::new("."),
            false => directory,
        })
    }

    /// The directories named `name=value` on the way to the file, outermost first.
    ///
    /// Such directories at the end of the given path count too, so `orders/dt=*` gives the same
    /// partitions as `orders`.
    pub fn partitions(&self) -> &[Partition] {
        &self.partitions
    }
}

impl AsRef<Path> for DataFile {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

/// A directory named `name=value`, as Hive and Spark write for each value of a partition column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    name: String,
    value: Option<String>,
}

impl Partition {
    /// The column's name, with escapes such as `%3A` decoded.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The value, with its escapes decoded. `__HIVE_DEFAULT_PARTITION__` is `None`.
    pub fn value(&self) -> Option<&str> {
        self.value.as_deref()
    }

    pub(super) fn of(directory: &Path) -> Option<Self> {
        let text = directory.file_name()?.as_encoded_bytes();
        let equals = memchr::memchr(b'=', text).filter(|&at| at > 0)?;
        Some(Self {
            name: unescape(&text[..equals]),
            value: Some(unescape(&text[equals + 1..])).filter(|value| value != NULL_PARTITION),
        })
    }

    /// The partitions at the end of a directory's path.
    pub(super) fn ending(directory: &Path) -> Arc<[Self]> {
        let mut partitions: Vec<_> = directory.ancestors().map_while(Self::of).collect();
        partitions.reverse();
        partitions.into()
    }
}

/// Bytes that are not UTF-8 are taken one by one as Latin-1, which is how Hive decodes an escape.
fn unescape(mut text: &[u8]) -> String {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut bytes = Vec::new();
    while let Some((&byte, rest)) = text.split_first() {
        let digits = rest
            .first()
            .and_then(digit)
            .zip(rest.get(1).and_then(digit));
        let escape = digits.filter(|_| byte == b'%');
        bytes.push(escape.map_or(byte, |(high, low)| (high * 16 + low) as u8));
        text = &rest[escape.map_or(0, |_| 2)..];
    }
    String::from_utf8(bytes)
        .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect())
}
