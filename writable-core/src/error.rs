//! The one error type.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::path::{self, Step};

/// The result of encoding, decoding or comparing.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// What was wrong, at which byte, and in which field.
///
/// ```
/// let error = writable_core::from_slice::<(i32, Vec<i16>)>(&[0, 0, 0, 7, 255, 255, 255, 255]);
/// assert_eq!(error.unwrap_err().to_string(), "negative length -1 at byte 4, in 1");
/// ```
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    offset: Option<u64>,
    /// Innermost first: an error gains steps as it travels outward.
    steps: Vec<Step>,
    key_index: Option<usize>,
    note: Option<String>,
}

/// The cause of an [`Error`].
#[derive(Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input ended inside a value, or is too short for a length or count that it states.
    UnexpectedEnd {
        /// The least number of bytes that was needed.
        needed: usize,
        /// The bytes that were there.
        available: usize,
    },
    /// This many bytes follow the one value that was expected.
    TrailingBytes(usize),
    /// A length or count is negative.
    NegativeLength(i32),
    /// A vint holds this number, which does not fit an `i32`.
    VIntOutOfRange(i64),
    /// A varint holds more than this many bits.
    VarIntTooWide(u32),
    /// A Rust string was asked for, and the bytes are not UTF-8.
    InvalidUtf8,
    /// The bytes are not ones that Java's `readUTF` accepts.
    InvalidModifiedUtf8,
    /// A Java string holds half of a surrogate pair, which a Rust string cannot.
    LoneSurrogate(u16),
    /// A string or collection is too long for its length prefix.
    TooLong {
        /// Its length.
        len: usize,
        /// The most that the prefix can state.
        max: usize,
    },
    /// An enum has no variant with the index or name that was read.
    UnknownVariant {
        /// The enum.
        type_name: String,
        /// The index in decimal, or the name in quotes.
        variant: String,
    },
    /// The version byte is not the type's.
    VersionMismatch {
        /// The type's version.
        expected: u8,
        /// The input's version.
        found: u8,
    },
    /// The version is not among the several that can be read.
    UnreadableVersion {
        /// The first version that can be read.
        oldest: i64,
        /// The last.
        current: i64,
        /// The input's version.
        found: i64,
    },
    /// A number is not one that its field allows.
    OutOfRange {
        /// The number.
        found: i128,
        /// The least that is allowed.
        least: i128,
        /// The most that is allowed.
        most: i128,
    },
    /// The number of elements or bytes differs from the count in an earlier field, or in the type.
    CountMismatch {
        /// What the field or type says.
        expected: i64,
        /// How many there are.
        found: usize,
    },
    /// A part takes the rest of its record, and a stream does not say where a record ends.
    NeedsRecordEnd,
    /// The input names a Java class that is not registered.
    UnknownClass(String),
    /// Values nest deeper than this [`Options::max_depth`](crate::Options::max_depth).
    TooDeep(usize),
    /// A value exceeds this [`Options::max_empty_elements`](crate::Options::max_empty_elements).
    TooManyEmptyElements(usize),
    /// A value exceeds this [`Options::max_record_len`](crate::Options::max_record_len).
    RecordTooLong(usize),
    /// A value exceeds this [`Options::max_value_memory`](crate::Options::max_value_memory).
    TooMuchMemory(usize),
    /// The text of a value is longer than this, which is the limit on a record.
    TextTooLong(usize),
    /// A stream failed.
    #[cfg(feature = "std")]
    Io(std::io::Error),
    /// Any other cause, in words.
    Custom(String),
}

impl ErrorKind {
    /// Whether the cause is a limit in [`Options`](crate::Options). If so, the bytes may be valid.
    pub fn is_limit(&self) -> bool {
        matches!(
            self,
            Self::TooDeep(_)
                | Self::TooManyEmptyElements(_)
                | Self::RecordTooLong(_)
                | Self::TooMuchMemory(_)
                | Self::TextTooLong(_)
        )
    }
}

impl Error {
    /// An error with no offset or field yet. The calls that it passes through add those.
    #[cold]
    #[inline(never)]
    pub fn new(kind: ErrorKind) -> Self {
        Self(Box::new(Details {
            kind,
            offset: None,
            steps: Vec::new(),
            key_index: None,
            note: None,
        }))
    }

    /// An error of a hand-written type or encoding.
    #[cold]
    pub fn custom(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Custom(message.to_string()))
    }

    /// What was wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// Where it was wrong, in bytes from the start of the outermost value.
    pub fn offset(&self) -> u64 {
        self.0.offset.unwrap_or(0)
    }

    /// The field that was wrong, such as `Trip.stops[2].name`; empty for the value as a whole.
    pub fn path(&self) -> String {
        path::join(self.0.steps.iter().rev())
    }

    /// The position of the malformed key among those given to a sort.
    pub fn key_index(&self) -> Option<usize> {
        self.0.key_index
    }

    /// Sets the offset, unless the error has one already.
    #[cold]
    #[must_use]
    pub fn at(mut self, offset: usize) -> Self {
        self.0.offset.get_or_insert(offset as u64);
        self
    }

    /// Puts a field in front of the path. `Type.field` shows its type only at the path's start.
    #[cold]
    #[must_use]
    pub fn in_field(mut self, name: &str) -> Self {
        self.0.steps.push(Step::Field(name.into()));
        self
    }

    /// Puts an element's index in front of the path.
    #[cold]
    #[must_use]
    pub fn in_element(mut self, index: usize) -> Self {
        self.0.steps.push(Step::Element(index));
        self
    }

    /// Adds a remark, which the message ends with.
    #[cold]
    #[must_use]
    pub fn with_note(mut self, note: impl fmt::Display) -> Self {
        self.0.note = Some(note.to_string());
        self
    }

    #[cold]
    pub(crate) fn in_key(mut self, index: usize) -> Self {
        self.0.key_index = Some(index);
        self
    }

    #[cold]
    pub(crate) fn unexpected_end(needed: usize, available: usize, offset: usize) -> Self {
        Self::new(ErrorKind::UnexpectedEnd { needed, available }).at(offset)
    }
}

impl From<ErrorKind> for Error {
    #[inline]
    fn from(kind: ErrorKind) -> Self {
        Self::new(kind)
    }
}

#[cfg(feature = "std")]
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io(error))
    }
}

#[cfg(feature = "std")]
impl From<Error> for std::io::Error {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Io(cause) => cause.kind(),
            ErrorKind::UnexpectedEnd { .. } => std::io::ErrorKind::UnexpectedEof,
            _ => std::io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN_STEPS: usize = 12;

        match self.0.offset {
            Some(offset) => write!(f, "{} at byte {offset}", self.0.kind)?,
            // Some causes end with a comma, to set off the " at byte N" that normally follows.
            None => f.write_str(self.0.kind.to_string().trim_end_matches(','))?,
        }
        if let Some(index) = self.0.key_index {
            write!(f, " of key {index}")?;
        }
        let steps = &self.0.steps;
        if !steps.is_empty() {
            write!(
                f,
                ", in {}",
                path::join(steps.iter().rev().take(SHOWN_STEPS))
            )?;
        }
        if steps.len() > SHOWN_STEPS {
            write!(f, " and {} steps further down", steps.len() - SHOWN_STEPS)?;
        }
        self.0
            .note
            .iter()
            .try_for_each(|note| write!(f, "; {note}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Error").field(&self.to_string()).finish()
    }
}

impl core::error::Error for Error {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self.kind() {
            #[cfg(feature = "std")]
            ErrorKind::Io(cause) => Some(cause),
            _ => None,
        }
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count: &usize| if *count == 1 { "" } else { "s" };
        match self {
            Self::UnexpectedEnd { needed, available } => write!(
                f,
                "unexpected end of input ({needed} byte{} needed, {available} left)",
                plural(needed)
            ),
            Self::TrailingBytes(count) => {
                write!(f, "{count} byte{} left over after the value", plural(count))
            }
            Self::NegativeLength(len) => write!(f, "negative length {len}"),
            Self::VIntOutOfRange(value) => write!(f, "vint {value} is out of range for an i32"),
            Self::VarIntTooWide(bits) => write!(f, "varint of more than {bits} bits"),
            Self::InvalidUtf8 => f.write_str("invalid UTF-8"),
            Self::InvalidModifiedUtf8 => f.write_str("invalid modified UTF-8"),
            Self::LoneSurrogate(unit) => {
                write!(
                    f,
                    "lone surrogate U+{unit:04X}, which a Rust string cannot hold,"
                )
            }
            Self::TooLong { len, max } => {
                write!(f, "length {len} is too long for its prefix (at most {max})")
            }
            Self::UnknownVariant { type_name, variant } => {
                write!(f, "unknown variant {variant} of enum {type_name}")
            }
            Self::VersionMismatch { expected, found } => {
                write!(f, "version mismatch (expected {expected}, found {found})")
            }
            Self::UnreadableVersion {
                oldest,
                current,
                found,
            } => write!(
                f,
                "version mismatch (expected {oldest} to {current}, found {found})"
            ),
            Self::OutOfRange { found, least, most } if least == most => {
                write!(f, "expected the constant {least}, found {found}")
            }
            Self::OutOfRange { found, least, most } => {
                write!(f, "{found} is out of range ({least} to {most})")
            }
            Self::CountMismatch { expected, found } => {
                write!(f, "expected {expected} elements, found {found}")
            }
            Self::NeedsRecordEnd => f.write_str(
                "a part that runs to the end of its record, which only a slice can show,",
            ),
            Self::UnknownClass(class) => write!(f, "unknown class {class:?}"),
            Self::TooDeep(limit) => write!(f, "nesting deeper than the limit of {limit}"),
            Self::TooManyEmptyElements(limit) => {
                write!(
                    f,
                    "more than the limit of {limit} elements that occupy no bytes"
                )
            }
            Self::RecordTooLong(limit) => {
                write!(f, "value longer than the limit of {limit} bytes")
            }
            Self::TooMuchMemory(limit) => write!(
                f,
                "decoded value larger than the limit of {limit} bytes (`max_value_memory`)"
            ),
            Self::TextTooLong(limit) => {
                write!(
                    f,
                    "the value's text is longer than the limit of {limit} bytes"
                )
            }
            #[cfg(feature = "std")]
            Self::Io(error) => error.fmt(f),
            Self::Custom(message) => f.write_str(message),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clause_keeps_its_comma_only_before_an_offset() {
        let error = || Error::custom("a map, which is full,");
        assert_eq!(error().at(3).to_string(), "a map, which is full, at byte 3");
        assert_eq!(error().to_string(), "a map, which is full");
        let in_field = error().in_field("tags");
        assert_eq!(in_field.to_string(), "a map, which is full, in tags");
    }
}
