//! Where each column comes from. This is kept in the schema's metadata, so the schema alone is
//! enough to read a split.

use arrow_schema::Field;
use writable_core::Error;
use writable_io::ErrorKind;

use crate::forms::with_entry;

const KEY: &str = "writable.origin";

/// Starts the name of an entry of a schema's metadata that was in the files' headers.
pub(crate) const HEADER_ENTRY: &str = "writable.header.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Half {
    Key,
    Value,
}

impl Half {
    pub const BOTH: [Self; 2] = [Self::Key, Self::Value];

    pub const fn word(self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::Value => "value",
        }
    }

    /// The entries of a schema's metadata that hold its class and its layout.
    pub const fn metadata_keys(self) -> [&'static str; 2] {
        match self {
            Self::Key => ["writable.key.class", "writable.key.layout"],
            Self::Value => ["writable.value.class", "writable.value.layout"],
        }
    }

    /// The entry that holds its [`Labels`](crate::labels::Labels), if it has any.
    pub const fn labels_key(self) -> &'static str {
        match self {
            Self::Key => "writable.key.labels",
            Self::Value => "writable.value.labels",
        }
    }

    /// Bytes that do not fit their layout count as damage, but a value that does not fit its column
    /// does not.
    #[cold]
    pub fn blame(self, error: Error) -> writable_io::Error {
        match (crate::error::carried_misfit(&error), self) {
            (Some(misfit), _) => misfit,
            (None, Self::Key) => ErrorKind::Key(error),
            (None, Self::Value) => ErrorKind::Value(error),
        }
        .into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Whole(Half),
    Field(Half, String),
    Partition,
    SourceFile,
}

impl Origin {
    pub fn of(field: &Field) -> Option<Self> {
        let text = field.metadata().get(KEY)?;
        let half = |word| Half::BOTH.into_iter().find(|half| half.word() == word);
        match (text.as_str(), text.split_once('.')) {
            ("partition", _) => Some(Self::Partition),
            ("file", _) => Some(Self::SourceFile),
            (word, None) => half(word).map(Self::Whole),
            (_, Some((word, name))) => Some(Self::Field(half(word)?, name.into())),
        }
    }

    pub fn half(&self) -> Option<Half> {
        match self {
            Self::Whole(half) | Self::Field(half, _) => Some(*half),
            Self::Partition | Self::SourceFile => None,
        }
    }

    pub fn mark(&self, field: Field) -> Field {
        match self {
            Self::Whole(half) => with_entry(field, KEY, half.word()),
            Self::Field(half, name) => with_entry(field, KEY, &format!("{}.{name}", half.word())),
            Self::Partition => with_entry(field, KEY, "partition"),
            Self::SourceFile => with_entry(field, KEY, "file"),
        }
    }
}
