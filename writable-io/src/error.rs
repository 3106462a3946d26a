use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::Escaped;

/// The result of a file operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong and where: the path, byte offset and record number, as far as they are known.
///
/// The message is one line, with any control characters from the file escaped.
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    path: Option<PathBuf>,
    offset: Option<u64>,
    record: Option<u64>,
    /// The bytes that failed their checksum, in which a salvage can still find sizes and syncs.
    suspect: Vec<u8>,
}

/// The cause of an [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system, or the caller's reader or writer, failed.
    #[error("{0}")]
    Io(#[source] io::Error),
    /// The input is some other kind of file.
    #[error("not a SequenceFile: {0}")]
    NotSequenceFile(String),
    /// The file ends inside its header, a record, a sync or a block.
    #[error("the file is cut short: it ends at offset {end}, inside {inside}")]
    Truncated {
        /// The part that is incomplete.
        inside: &'static str,
        /// The file's length.
        end: u64,
    },
    /// The bytes are not valid in the file format, or in the codec's format.
    #[error("damaged: {0}")]
    Damaged(String),
    /// The bytes differ from what the `.crc` file beside them records.
    #[error(
        "the bytes at {start}..{end} do not match the .crc file: the data is damaged or cut short, or the .crc is stale"
    )]
    Checksum {
        /// Where the failing chunk starts.
        start: u64,
        /// Where it ends.
        end: u64,
    },
    /// The `.crc` file covers only the start of the file.
    #[error(
        "the .crc file ends at offset {0}, before the data does: the writer was killed, or the file was added to"
    )]
    ChecksumsEnd(u64),
    /// A second file is concatenated to this one, and has different `"classes"` or `"metadata"`.
    /// [`next_file`](crate::sequence_file::Reader::next_file) goes on into it.
    #[error("another SequenceFile starts here, with other {0}; name the files one by one")]
    NextFileDiffers(&'static str),
    /// A second file is concatenated to this one, so splits would miss records.
    #[error("another SequenceFile starts here, and joined files cannot be split")]
    NextFileInSplit,
    /// A seek went to an offset before the records of the current file.
    #[error("cannot seek into the header, or back to an earlier file")]
    SeekBeforeRecords,
    /// The current record was asked for, and none has been read.
    #[error("there is no current record")]
    NoCurrentRecord,
    /// The path is not a MapFile.
    #[error("not a MapFile, which is a directory that holds `data` and `index`")]
    NotMapFile,
    /// A MapFile's index does not match its data.
    #[error(
        "damaged: the index does not match the data: {0}. Without the index file, the data is still read"
    )]
    WrongIndex(String),
    /// A record or block is larger than `max_record_len`.
    #[error("{what} is larger than the limit of {limit} bytes")]
    TooLarge {
        /// The part that is too large.
        what: &'static str,
        /// The limit in force.
        limit: usize,
    },
    /// The file's codec, named here by class, is not one that this build has.
    #[error("unsupported codec {0}")]
    UnsupportedCodec(String),
    /// A Rust type is not what the file holds.
    #[error("the file's {part}s are {file}, not {given}")]
    WrongType {
        /// `"key"` or `"value"`.
        part: &'static str,
        /// The file's class or layout.
        file: String,
        /// The caller's.
        given: String,
    },
    /// Two inputs for the same output have different values for a metadata entry.
    #[error("its metadata entry \"{entry}\" differs from that of {other}")]
    MetadataClash {
        /// The entry's name.
        entry: String,
        /// The other file's name.
        other: String,
    },
    /// A key could not be encoded, decoded or compared.
    #[error("bad key: {0}")]
    Key(#[source] writable_core::Error),
    /// A value could not be encoded or decoded.
    #[error("bad value: {0}")]
    Value(#[source] writable_core::Error),
    /// A line of JSON is not a record of the given format.
    #[error("line {line}: {cause}")]
    BadLine {
        /// Its number, from 1.
        line: u64,
        /// What is wrong, and in which field.
        #[source]
        cause: writable_core::Error,
    },
    /// A table's row cannot be made into a record.
    #[error("row {row}: {why}{}", .field.as_ref().map(|field| format!(", in {field}")).unwrap_or_default())]
    BadRow {
        /// Its number, from 1.
        row: u64,
        /// The part of the record, such as `value.stops[2].name`, if one is at fault.
        field: Option<String>,
        /// What is wrong.
        why: String,
    },
    /// A value does not fit its column of a table, or the column's type is not supported.
    #[error("column {column}: {why}")]
    BadColumn {
        /// Its name, such as `address.city`.
        column: String,
        /// What is wrong.
        why: String,
    },
    /// A key of a MapFile is less than the one before it.
    #[error("keys are out of order: this one is less than the one before")]
    OutOfOrder,
    /// A sort's temporary file, in the directory that the error names, is full or has failed.
    #[error("cannot use this temporary directory for the sort: {0}")]
    Spill(#[source] io::Error),
    /// A symbolic link leads back to a directory that is being listed.
    #[error("this link leads back to a directory that holds it")]
    LinkLoop,
    /// A remote file is no longer the one that was opened. Opening it again reads the new one.
    #[error("the file was changed or removed while it was being read")]
    Changed,
    /// The target exists, and replacing it was not asked for.
    #[error("already exists")]
    AlreadyExists,
    /// The request is not valid, or is not supported. The text says why.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The file concerned.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// Where the record, sync or block concerned starts in the file.
    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// The number of the record concerned, from 1. Unknown after a seek or a salvage.
    pub fn record(&self) -> Option<u64> {
        self.0.record
    }

    /// The part of the record or the column of the table concerned, such as `value.stops[2].name`.
    pub fn field(&self) -> Option<String> {
        let (half, path) = match self.kind() {
            ErrorKind::Key(cause) => ("key", cause.path()),
            ErrorKind::Value(cause) => ("value", cause.path()),
            ErrorKind::BadRow { field, .. } => return field.clone(),
            ErrorKind::BadColumn { column, .. } => return Some(column.clone()),
            _ => return None,
        };
        let is_joined = path.is_empty() || path.starts_with('[');
        Some(format!("{half}{}{path}", if is_joined { "" } else { "." }))
    }

    /// Whether the error is damage at one place in the file, so that
    /// [`salvage`](crate::sequence_file::Reader::salvage) may find good records after it.
    pub fn is_damage(&self) -> bool {
        use ErrorKind::{
            Checksum, ChecksumsEnd, Damaged, Key, TooLarge, Truncated, Value, WrongIndex,
        };
        matches!(
            self.kind(),
            Truncated { .. }
                | Damaged(_)
                | Checksum { .. }
                | ChecksumsEnd(_)
                | TooLarge { .. }
                | Key(_)
                | Value(_)
                | WrongIndex(_)
        )
    }

    /// Names the file, unless one is named already.
    #[must_use]
    pub fn in_file(mut self, path: impl AsRef<Path>) -> Self {
        self.0.path.get_or_insert_with(|| path.as_ref().to_owned());
        self
    }

    /// Fills in whichever parts of the place are still unknown.
    pub(crate) fn at(
        mut self,
        path: Option<&Path>,
        offset: Option<u64>,
        record: Option<u64>,
    ) -> Self {
        self.0.path = self.0.path.take().or_else(|| path.map(Path::to_owned));
        self.0.offset = self.0.offset.or(offset);
        self.0.record = self.0.record.or(record);
        self
    }

    /// The bytes from `start` on have failed their checksum.
    #[cold]
    pub(crate) fn checksum(start: u64, suspect: Vec<u8>) -> Self {
        let end = start + suspect.len() as u64;
        let mut error = Self::from(ErrorKind::Checksum { start, end });
        error.0.suspect = suspect;
        error
    }

    /// For an error in a part of the text that starts after so many lines.
    pub(crate) fn after_lines(mut self, lines: u64) -> Self {
        if let ErrorKind::BadLine { line, .. } = &mut self.0.kind {
            *line += lines;
        }
        self
    }

    pub(crate) fn take_suspect_bytes(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.0.suspect)
    }

    #[cold]
    pub(crate) fn damaged(why: impl fmt::Display) -> Self {
        ErrorKind::Damaged(why.to_string()).into()
    }

    #[cold]
    pub(crate) fn refused(why: impl fmt::Display) -> Self {
        ErrorKind::Refused(why.to_string()).into()
    }

    #[cold]
    pub(crate) fn too_large(what: &'static str, limit: usize) -> Self {
        ErrorKind::TooLarge { what, limit }.into()
    }
}

/// Adds a path to any error that converts to ours.
pub(crate) trait InFile<T> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Into<Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| error.into().in_file(path))
    }
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(Details {
            kind,
            path: None,
            offset: None,
            record: None,
            suspect: Vec::new(),
        }))
    }
}

impl From<io::Error> for Error {
    /// Unwraps one of our errors that travelled through [`io::Read`] or [`io::Write`].
    #[cold]
    fn from(error: io::Error) -> Self {
        error
            .downcast()
            .unwrap_or_else(|error| ErrorKind::Io(error).into())
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Io(cause) | ErrorKind::Spill(cause) => cause.kind(),
            ErrorKind::AlreadyExists => io::ErrorKind::AlreadyExists,
            ErrorKind::Refused(_) | ErrorKind::SeekBeforeRecords | ErrorKind::NoCurrentRecord => {
                io::ErrorKind::InvalidInput
            }
            _ => io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = self.path() {
            write!(f, "{}: ", Escaped(path.display()))?;
        }
        match (self.record(), self.offset()) {
            (Some(record), Some(offset)) => write!(f, "record {record} at offset {offset}: ")?,
            (Some(record), None) => write!(f, "record {record}: ")?,
            (None, Some(offset)) => write!(f, "offset {offset}: ")?,
            (None, None) => {}
        }
        Escaped(self.kind()).fmt(f)
    }
}

/// The message, because this is what `unwrap` and `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.kind().source()
    }
}
